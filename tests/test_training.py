"""Training a target on the example video, and using it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file
from torch.utils.flop_counter import FlopCounterMode

from signreenactor import InputError, load_target, reenact, train
from signreenactor.footage.chunks import track_footage
from signreenactor.footage.preparation import prepare
from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import per_action
from signreenactor.motion.face import face_template, to_template
from signreenactor.motion.face_measures import measure
from signreenactor.pipeline import EXAMPLE
from signreenactor.progress import silent
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.filling import grown
from signreenactor.rendering.patches import CHANNELS, MASK, RIGHT
from signreenactor.rendering.refined_puppet import RefinedPuppet
from signreenactor.rendering.refinement import RefinedRenderer
from signreenactor.rendering.refiner import PatchNet, Refiner, as_input
from signreenactor.rendering.scene import Camera, Scene
from signreenactor.target.calibration import making_faces
from signreenactor.target.consent import read_consent
from signreenactor.target.folder import WEIGHTS
from signreenactor.target.form import form_text
from signreenactor.target.store import open_target
from signreenactor.training.build import actor_actions, built_like
from signreenactor.training.mannequin import Material, mannequin, share
from signreenactor.training.module import Losses, total
from signreenactor.training.puppet.alignment import face_offsets
from signreenactor.training.puppet.augmentation import augmented
from signreenactor.training.puppet.close_up import CloseUp
from signreenactor.training.puppet.cuffs import with_clean_cuff
from signreenactor.training.puppet.fitting import fit_puppet
from signreenactor.training.puppet.module import PRESETS
from signreenactor.training.puppet.preprocessing import puppet_module
from signreenactor.training.puppet.retouching import relaxed
from signreenactor.training.puppet.silhouette import fit_silhouette
from signreenactor.training.puppet.views import PosedFootage
from signreenactor.training.run_directory import locked, run_directory_of

CPU, CHEEK = torch.device("cpu"), 425
ANSWERS = {
    "name": "Test Actor",
    "date": "2026-03-14",
    "uses": "Tests",
    "licence": "CC-BY-4.0",
    "withdraw": "Write to the maker",
    "access": "on request",
    "agree": "yes",
}


@pytest.fixture(scope="module")
def cache():
    return prepare(track_footage(EXAMPLE, silent), silent)


@pytest.fixture(scope="module")
def trained(cache, untrained_vgg, tmp_path_factory):
    """Given no time, so that it is the fitted puppet alone."""
    folder = tmp_path_factory.mktemp("trained")
    (folder / "form.txt").write_text(form_text(ANSWERS), "utf-8")
    return train(EXAMPLE, folder / "actor", minutes=0.01, consent=folder / "form.txt").path


@pytest.fixture
def copy(trained, tmp_path):
    return shutil.copytree(trained.parent, tmp_path / "copy") / trained.name


@pytest.fixture
def module(cache, copy):
    torch.manual_seed(0)
    return puppet_module(cache, run_directory_of(copy), "cpu", 0.6, silent)[0]


@pytest.fixture(scope="module")
def avatar(trained):
    return Avatar.from_arrays(load_file(run_directory_of(trained) / "avatar.safetensors"))


def making(avatar, **actions):
    return making_faces(avatar.proportions, per_action(0, **actions)[None], np.eye(3)[None])


def brightening():
    refiner = Refiner(1)
    for network in (refiner.face, refiner.hand):
        network.paint.bias.data[3:] = 0.2
    return refiner


def spent(folder):
    return json.loads((run_directory_of(folder) / "preprocessing.json").read_text())["seconds"]


def test_the_folder_holds_consent_and_no_footage_or_paths(trained, cache):
    names = {"config.json", WEIGHTS, "consent.json", "README.md", "portrait.png", "footage.sha256"}
    assert {file.name for file in trained.iterdir()} == names
    assert read_consent(trained).footage_sha256 == cache.digest
    for file in trained.iterdir():
        assert str(trained.parent).encode() not in file.read_bytes()
        assert b"example.mp4" not in file.read_bytes()


def test_the_fitted_puppet_looks_like_the_actor(module, cache):
    frame = len(cache) // 2
    motion = module.footage.acted[frame : frame + 1]
    (drawn,) = RefinedRenderer(module.avatar, module.generator.arrays()).render(motion)
    errors = abs(drawn - cache.picture(frame).astype(int)).mean(-1)
    assert errors[cache.matte(frame) > 0.5].mean() < 15
    assert np.percentile(errors[cache.matte(frame) < 0.01], 90) < 3


def test_it_reenacts_and_its_hands_are_found_again(trained, tmp_path):
    result = reenact(EXAMPLE, trained, tmp_path / "out.mp4", progress=False)
    with VideoReader(result.path) as video:
        assert video.size == (512, 512)
    (motion,) = track_footage(result.path, silent).motions.values()
    assert motion.seen[:, 1:3].mean() > 0.8


def test_the_refiner_learns_and_paints_only_the_face_and_hands(module):
    def loss(done):
        return Losses(*map(total, module.losses(np.random.default_rng(0), CPU, done)))

    before = loss(0).generator.item()
    optimiser = torch.optim.Adam(module.generator.parameters(), 5e-4)
    for _ in range(12):
        optimiser.zero_grad()
        loss(0).generator.backward()
        optimiser.step()
    assert loss(0).generator.item() < 0.95 * before
    assert loss(0.5).discriminators.item() > 0
    terms = module.losses(np.random.default_rng(0), CPU, 0.5)
    assert {"face_pixel", "hand_perceptual", "hand_lsgan"} < terms.generator.keys()

    avatar, motion = module.avatar, module.footage.acted[40:41]
    (refined,) = RefinedRenderer(avatar, module.generator.arrays()).render(motion)
    view = next(module.footage.views(avatar.mesh, np.array([40]), avatar.billboard))
    (bare,) = RefinedRenderer(avatar, Refiner(1).arrays()).render(motion)
    changed = (refined != bare).any(-1)
    allowed = view.spread(avatar.attributes[:, :3].sum(1))[..., 0] > 0
    assert changed[allowed].mean() > 0.3 and not changed[~allowed].any()
    x, y = motion.points[0, lm.NOSE, :2].astype(int)
    assert allowed[y, x]


def test_the_refiner_stands_back_where_a_face_goes_beyond_the_footage(avatar):
    renderer = (
        RefinedRenderer(avatar, brightening().arrays()),
        RefinedRenderer(avatar, Refiner(1).arrays()),
    )

    def painted(place, **actions):
        motion = making(avatar, **actions)
        refined, bare = (next(each.render(motion)).astype(int) for each in renderer)
        x, y = motion.face[0, place, :2].astype(int)
        return (refined - bare)[y, x].mean()

    assert painted(CHEEK) > 15 and painted(lm.PUPILS[0]) == 0
    assert painted(CHEEK, cheek_puff=1) < 3 and painted(151, cheek_puff=1) > 15


def test_drawn_large_on_another_background_it_has_no_halo_and_no_unrefined_hand(avatar):
    motion, camera = making(avatar), Camera((500, 640), 2.3, (150, 30))
    motion.hands[0, 1] += (256, 530, -150) - motion.hands[0, 1, 9]
    motion.points[:, lm.WRISTS] = motion.hands[:, :, lm.WRIST]
    for view in (camera, camera._replace(corner=(150, 400))):
        scene = Scene(view, np.full((640, 500, 3), (0, 200, 0), np.uint8))
        refined, bare = (
            next(RefinedRenderer(avatar, refiner.arrays()).render(motion, scene)).astype(int)
            for refiner in (brightening(), Refiner(1))
        )
        behind = (bare == (0, 200, 0)).all(-1)
        assert behind.any() and abs(refined - bare)[behind].max() <= 3
    x, y = view.project(motion.hands[0, 1, 9, :2]).astype(int)
    assert (refined - bare)[y, x].mean() > 15


def test_teeth_are_white_irises_are_the_actors_and_shut_lids_are_skin(avatar, cache):
    grin = CloseUp(avatar.mesh, mouthSmile=0.8, mouthUpperUp=0.6)
    skin = np.median(grin.picture[grin.skin], 0)
    assert np.percentile(grin.picture[grin.shows(Material.MOUTH)].min(1), 60) > skin.mean()

    rest = CloseUp(avatar.mesh)
    x, y = (0.35 * rest.points[lm.PUPILS[0]] + 0.65 * rest.points[lm.IRISES[0][4]]).astype(int)
    red, green, _ = rest.picture[y, x]
    assert green < 0.5 * rest.picture[rest.shows(Material.EYE)].max() and red > 1.2 * green

    motion = making(avatar, blink=1)
    (shut,) = RefinedRenderer(avatar, Refiner(1).arrays()).render(motion)
    x, y = (avatar.mesh.rest_points[lm.PUPILS[0], :2] - (0, 1)).astype(int)
    assert shut[y, x].mean() > 0.65 * skin.mean()


def test_detail_that_only_large_footage_shows_is_kept(tmp_path):
    stripes, chest = (
        30 * (np.arange(120) % 3 == 0)[:, None].astype(np.uint8),
        np.s_[620:740, 480:600],
    )
    with (
        VideoReader(EXAMPLE) as small,
        VideoWriter(tmp_path / "a.mp4", (1024, 1024), 25, {}) as large,
    ):
        still = cv2.resize(next(iter(small))[1], (1024, 1024), interpolation=cv2.INTER_CUBIC)
        still[chest] += stripes
        for frame in range(4):
            large.write(frame / 25, still, 1 / 25)
    cache = prepare(track_footage(tmp_path / "a.mp4", silent), silent)
    actions = actor_actions(cache.motion)
    mesh, proportions = built_like(cache.motion, actions)
    footage = PosedFootage(cache, actions, proportions)
    avatar, real = fit_puppet(mesh, footage, 3, silent), cache.detailed_picture(0)
    scene = Scene(Camera(real.shape[:2], len(real) / 512))
    drawn = next(RefinedRenderer(avatar, Refiner(1).arrays()).render(footage.acted[:1], scene))

    def fine(picture):
        grey = picture.mean(-1)
        return grey - cv2.blur(grey, (3, 1))

    striped = cv2.blur(abs(fine(real)), (21, 21)) > 8
    assert len(real) > 800 and striped.sum() > 3000
    assert (fine(drawn) * fine(real))[striped].sum() > 0.45 * np.square(fine(real))[striped].sum()
    assert avatar.billboard.zoom == len(real) / 512


def test_low_brows_are_lifted_and_high_ones_are_left():
    mesh, proportions = mannequin()

    def brow_height(shift):
        rest = mesh.rest_points.copy()
        rest[np.ravel(lm.BROWS), 1] += shift
        face = relaxed(mesh._replace(rest_points=rest), proportions)[0].rest_points[lm.FACE]
        return measure(to_template(face)(face)).brow_height

    assert brow_height(2) == pytest.approx(measure(face_template()).brow_height, abs=0.004)
    assert brow_height(-4) - brow_height(-2) == pytest.approx(2 / 94, abs=0.004)


def test_the_real_face_is_warped_to_follow_brows_that_are_made_up(module):
    plain, frames = module.footage, np.arange(0, len(module.footage.acted), 8)
    views = (r.views(module.avatar.mesh, frames) for r in (plain, augmented(plain)))
    moves, warps = [], []
    for pair in zip(*views, strict=True):
        places = [v.footage.acted.face[v.frame, [105, 334], :2] for v in pair]
        before, after = (
            face_offsets(view)[tuple(place.astype(int).T[::-1])]
            for view, place in zip(pair, places, strict=True)
        )
        moves.append(places[1] - places[0])
        warps.append(before - after)
    assert (np.abs(moves).max((0, 2)) > 1).all()
    assert (np.abs(np.subtract(warps, moves)).sum((0, 2)) < 0.4 * np.abs(moves).sum((0, 2))).all()


def test_sleeves_swell_to_the_outline_and_an_unseen_arm_follows_the_other(module, cache):
    plain = built_like(cache.motion, module.footage.actions)[0]._replace(background=cache.plate)

    def swelling(mesh, side):
        own = share(plain, f"{side}_upper_arm", f"{side}_forearm") > 0.9
        fitted, before = (
            np.linalg.norm(each.vertices - plain.pivots, axis=1)[own].mean()
            for each in (mesh, plain)
        )
        return fitted / before

    assert not cache.motion.seen[:, 0].any()
    elbow_bent = fit_silhouette(plain, module.footage, np.array([20, 60]))
    for mesh in (module.avatar.mesh, elbow_bent):
        assert 1.05 < swelling(mesh, "right") == pytest.approx(swelling(mesh, "left"), abs=0.1)


def test_a_smeared_cuff_gets_one_edge_and_a_tan_gets_none():
    along = np.linspace(-1, 2, 600)
    cloth = np.clip(along / 0.6, 0, 1)[:, None]
    colours, cuff = with_clean_cuff([200, 150, 130] + cloth * [-180, -130, -100], along)
    assert 0.3 < cuff < 0.55
    assert colours[along < cuff - 0.03, 0].min() > 130 > 40 > colours[along > cuff + 0.03, 0].max()
    tanned = [200, 150, 130] - 30 * cloth
    assert with_clean_cuff(tanned, along) == (tanned, None)


def test_a_hand_shades_the_face_just_around_it(module):
    avatar, motion = module.avatar, module.footage.acted[40:41]
    motion.hands[:, 1] += motion.face[0, lm.CHIN] - motion.hands[0, 1, 9] - [0, 0, 50]
    motion.points[:, lm.WRISTS] = motion.hands[:, :, lm.WRIST]
    view = next(module.footage.views(avatar.mesh, np.array([40]), avatar.billboard))
    (shaded,) = RefinedRenderer(avatar, module.generator.arrays()).render(motion)
    darkening = (view.drawing.picture - shaded.astype(int)).max(-1)
    hand = view.spread(avatar.attributes[:, RIGHT])[..., 0] > 0.99
    assert np.percentile(darkening[hand], 90) < 2
    assert np.percentile(darkening[grown(hand, 2) & ~hand], 75) > 10


def test_the_refiner_cannot_see_what_is_behind_a_hand():
    torch.manual_seed(0)
    network = PatchNet(4)
    torch.nn.init.normal_(network.paint.weight)
    patches = torch.randint(0, 256, (1, 32, 32, CHANNELS), dtype=torch.uint8).repeat(2, 1, 1, 1)
    patches[..., MASK], patches[:, 8:24, 8:24, MASK] = 128, 255
    patches[1, :6, :, :3] = 0
    first, second = network(as_input(patches))
    assert first.abs().max() > 0
    torch.testing.assert_close(first, second)


def test_the_default_refiner_costs_under_its_budget():
    """For a face and two hands of the usual size."""
    with FlopCounterMode(display=False) as counter:
        PatchNet(PRESETS["cpu"].width)(torch.zeros(3, CHANNELS, 112, 112))
    assert 0.5e9 < counter.get_total_flops() / 2 < 0.8e9


def test_it_opens_the_same_in_diffusers(trained, module, tmp_path):
    load_target(trained).save_pretrained(tmp_path)
    plain = RefinedPuppet.from_pretrained(tmp_path, use_safetensors=True, low_cpu_mem_usage=False)
    motion = module.footage.acted[:1]
    for signer in (open_target(tmp_path), plain):
        assert (next(signer.render(motion)) == next(open_target(trained).render(motion))).all()


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("refiner.hand.paint.bias", None, "unknown weights: hand.paint.bias"),
        ("refiner.face.paint.bias", lambda a: a + np.float32("inf"), "not finite"),
        ("traits", np.zeros_like, "no face or no hand"),
        ("backing", None, "unknown weights: backing"),
    ],
)
def test_wrong_weights_are_refused(copy, name, spoil, message):
    arrays = {key: array.copy() for key, array in load_file(copy / WEIGHTS).items()}
    original = arrays.pop(name)
    save_file(arrays | ({name: spoil(original)} if spoil else {}), copy / WEIGHTS)
    with pytest.raises(InputError, match=message):
        open_target(copy)


def test_killed_it_resumes_from_a_cache_without_video_libraries(cache, copy):
    shutil.rmtree(copy)
    checkpoint, previews = (
        run_directory_of(copy) / "checkpoint.pt",
        run_directory_of(copy) / "previews",
    )
    checkpoint.unlink()
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["av", "mediapipe", "gradio"]))
from signreenactor import train
from signreenactor.training.puppet import preprocessing
preprocessing.FULL_SECONDS = float("inf")  # the fit that is there will do
train({str(cache.folder)!r}, {str(copy)!r}, minutes=5)"""
    with subprocess.Popen([sys.executable, "-c", script]) as child:
        while child.poll() is None and not checkpoint.exists():
            time.sleep(0.1)
        child.send_signal(signal.SIGKILL)
    assert child.returncode == -signal.SIGKILL and not copy.exists()

    saved, seen = torch.load(checkpoint)["effort"], []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("signreenactor.training.puppet.preprocessing.FULL_SECONDS", float("inf"))
        minutes = (spent(copy) + saved["seconds"] + 1.5) / 60
        result = train(cache.folder, copy, minutes=minutes, on_preview=seen.append)
    assert result.steps > saved["steps"] > 0
    assert seen[0] == previews / f"{saved['steps'] + 1:07}.jpg"
    assert open_target(copy).weights["hand.paint.weight"].any()


def test_two_processes_share_their_gradients(tmp_path):
    """Each pulls one weight its own way; both must end at the middle."""
    (tmp_path / "pull.py").write_text("""
import atexit, os, sys, numpy as np, torch
from pathlib import Path
from signreenactor.training.module import Losses
from signreenactor.training.trainer import train_module

@atexit.register
def list_threads():
    print(*(name.read_text() for name in Path("/proc/self/task").glob("*/comm")))

class Pull:
    generator, discriminators = torch.nn.Linear(1, 1), torch.nn.Linear(1, 1)
    fixed = torch.nn.Identity()
    learning_rates, betas = (0.3, 0.3), (0.5, 0.9)
    def losses(self, random, device, done):
        goal = 2 + 4 * int(os.environ["RANK"])
        return Losses({"pull": (self.generator.bias - goal).square().sum()}, {})
    def preview(self):
        return np.zeros((8, 8, 3), np.uint8)

effort = train_module(Pull(), Path(sys.argv[1]), 3)
Path(sys.argv[1], os.environ["RANK"]).write_text(f"{effort.steps} {Pull.generator.bias.item()}")
""")
    threads_at_exit = launch(tmp_path / "pull.py", tmp_path)
    assert "gloo" not in threads_at_exit  # one that is left aborts Python, now and then
    assert (tmp_path / "0").read_text() == (tmp_path / "1").read_text()
    assert float((tmp_path / "0").read_text().split()[1]) == pytest.approx(4, abs=0.3)


def test_two_processes_train_one_target_with_the_papers_renderer(cache, untrained_vgg, tmp_path):
    command = ["train", cache.folder, "-o", tmp_path / "two", "--minutes", "0.03"]
    said = launch("-m", "signreenactor", *command, "--renderer", "head2head")
    assert said.count("Wrote") == 1
    assert open_target(tmp_path / "two").proportions.picture[0] == 256


def launch(*arguments):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--standalone"]
    command = [*torchrun, "--local-addr=127.0.0.1", *arguments]
    settings = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""}
    return subprocess.run(
        command, env=settings, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def test_nothing_is_replaced_unasked(copy, cache, tmp_path):
    with pytest.raises(InputError, match="already holds a target"):
        train(EXAMPLE, copy)
    with pytest.raises(InputError, match="exists and is not a target"):
        train(EXAMPLE, copy.parent, overwrite=True)
    shutil.rmtree(copy)
    with pytest.raises(InputError, match="a run with other renderer"):
        train(cache.folder, copy, renderer="head2head")
    with locked(run_directory_of(copy)), pytest.raises(InputError, match="being trained already"):
        train(cache.folder, copy)
    (tmp_path / "mine.training").mkdir()
    (tmp_path / "mine.training" / "notes.txt").write_text("keep")
    with pytest.raises(InputError, match="needed for checkpoints"):
        train(cache.folder, tmp_path / "mine", overwrite=True)


def test_training_again_keeps_the_consent_and_drops_old_figures(copy, cache):
    (copy / "evaluation.json").write_text('{"frames": 1, "figures": {"psnr": 20}}')
    train(cache.folder, copy, minutes=0.01, overwrite=True)
    assert read_consent(copy).name == ANSWERS["name"]
    assert not (copy / "evaluation.json").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"minutes": 0}, "not a number of minutes"),
        ({"minutes": float("nan")}, "not a number of minutes"),
        ({"renderer": "gan"}, "no such renderer"),
        ({"preset": "huge"}, "no such preset"),
        ({"consent": "missing.txt"}, "missing.txt"),
    ],
)
def test_bad_settings_are_refused_before_any_work(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        train(EXAMPLE, tmp_path / "actor", **settings)
    assert not list(tmp_path.iterdir())
