import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from signreenactor.footage.chunks import track_footage
from signreenactor.footage.preparation import prepare
from signreenactor.motion import landmarks as lm
from signreenactor.pipeline import EXAMPLE
from signreenactor.progress import silent
from signreenactor.rendering.head2head.generator import Generator, InstanceNorm, Layout
from signreenactor.rendering.head2head.model import Head2Head, restore
from signreenactor.rendering.head2head.recurrence import segmented
from signreenactor.target.store import open_target
from signreenactor.training.head2head.module import PRESETS, Head2HeadModule
from signreenactor.training.head2head.rollouts import FLOW_UNIT, Reference, Rollout
from signreenactor.training.head2head.windows import mouths, signing_parts
from signreenactor.training.module import total

TINY = Layout(4, 1, 1)
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def cache():
    return prepare(track_footage(EXAMPLE, silent), silent)


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(0)
    plate = np.full((256, 256, 3), 30, np.uint8)
    return Head2Head.of(Generator(TINY), plate, open_target().proportions, "a test")


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("head2head")
    model.save_pretrained(folder)
    config = json.loads((folder / "config.json").read_bytes())
    return folder, config, load_file(folder / "diffusion_pytorch_model.safetensors")


@pytest.fixture
def motion(waving):
    motion = waving(6)
    return replace(motion, points=motion.points * np.float32(0.4), size=(256, 256))


def module_of(cache, preset, **changes):
    torch.manual_seed(0)
    preset = replace(PRESETS[preset], layout=TINY, discriminator_width=2, **changes)
    return Head2HeadModule(cache, open_target().proportions, preset)


def test_the_papers_generator_has_the_papers_size():
    with torch.device("meta"):
        generator = Generator(PRESETS["gpu"].layout)
    assert sum(weight.numel() for weight in generator.parameters()) == 70_806_531


def test_a_picture_is_normalised_alike_alone_and_in_a_batch():
    features = torch.randn(2, 3, 8, 8) * torch.tensor([1.0, 5.0])[:, None, None, None]
    torch.testing.assert_close(InstanceNorm()(features[1:]), InstanceNorm()(features)[1:])


def test_a_plate_of_one_colour_gives_the_same_picture_in_any_precision():
    torch.manual_seed(0)
    generator, conditions = Generator(TINY), torch.randn(1, 18, 64, 64)
    plate = torch.rand(1, 6, 1, 1).repeat(1, 1, 64, 64)
    single = generator(conditions, plate)
    double = generator.double()(conditions.double(), plate.double())
    torch.testing.assert_close(single, double.float(), atol=1e-3, rtol=0)


def test_rendering_remembers_its_own_frames_but_nothing_across_a_cut(model, motion):
    whole, later = list(model.render(motion)), list(model.render(motion[2:]))
    assert {(picture.shape, picture.dtype.name) for picture in whole} == {((256, 256, 3), "uint8")}
    assert (whole[4] != later[2]).any()  # the same three frames of conditioning
    np.testing.assert_array_equal(list(model.render(replace(motion, cuts=(2,))))[2:], later)


def test_segmenting_keeps_the_actor_and_wipes_faint_marks():
    plate = np.full((256, 256, 3), 100, np.uint8)
    clean = plate.copy()
    clean[50:90, 60:62] = 200  # as thin as a finger
    marked = clean.copy()
    marked[150:200] += 5
    np.testing.assert_array_equal(segmented(marked, plate), clean)


def test_a_saved_model_comes_back_the_same(model, saved, motion):
    folder, config, arrays = saved
    assert config["format_version"] == 3
    for copy in (restore(config, arrays), Head2Head.from_pretrained(folder, use_safetensors=True)):
        np.testing.assert_array_equal(next(copy.render(motion)), next(model.render(motion)))
        assert copy.proportions.picture.tolist() == [256, 256]
        np.testing.assert_allclose(
            2 * copy.proportions.rest_points, open_target().proportions.rest_points
        )


@pytest.mark.parametrize(
    ("settings", "weights", "cause"),
    [
        ({"width": 10**6}, {}, "width"),
        ({"encoder_blocks": "5"}, {}, "encoder_blocks"),
        ({"width": 256}, {}, "wrong shape"),
        ({"decoder_blocks": 2}, {}, "missing or unknown weights"),
        ({"colour": 1}, {}, "colour"),
        ({"description": None}, {}, "description"),
        ({}, {"neck": np.float32([0, np.nan, 0])}, "not finite"),
        ({}, {"neck": np.zeros(3)}, "wrong shape or type"),
    ],
)
def test_a_damaged_model_is_refused(saved, settings, weights, cause):
    _, config, arrays = saved
    with pytest.raises(ValueError, match=cause):
        restore(config | settings, arrays | weights)


def test_training_frames_keep_the_hands_and_take_the_plate_elsewhere(cache):
    reference = Reference(cache)
    filmed = reference.picture(40)
    reference.plate = np.full_like(reference.plate, (0, 255, 0))
    keyed = reference.picture(40)
    tips = reference.points(40)[lm.RIGHT_HAND][lm.FINGERTIPS, :2].round().astype(int)
    np.testing.assert_array_equal(keyed[tips[:, 1], tips[:, 0]], filmed[tips[:, 1], tips[:, 0]])
    assert keyed[0, 0].tolist() == [0, 255, 0]


def test_a_rollout_stays_in_its_shot_and_is_fed_its_own_frames(cache):
    reference = Reference(cache)
    reference.shots, reference.some_frame = [slice(0, 13), slice(13, len(cache))], lambda _: 10
    rollout = Rollout(reference, np.random.default_rng(0), length=8)
    while not rollout.finished:
        rollout.advance()
        rollout.remember(np.full_like(reference.plate, (255, 0, len(rollout.real))))
    np.testing.assert_array_equal(
        rollout.real, [reference.picture(frame) for frame in (10, 11, 12)]
    )
    assert rollout.previous()[9, 9].tolist() == [255, 0, 2, 255, 0, 3]
    assert (rollout.spaced(1), rollout.spaced(3)) == ([0, 1, 2], [0, 0, 2])


def test_the_flow_follows_the_real_frames(cache):
    rollout = Rollout(Reference(cache), np.random.default_rng(0), length=3)
    texture = np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8)
    rollout.real = [np.roll(texture.repeat(4, 0).repeat(4, 1), shift, 1) for shift in (0, 2, 6)]
    flow = np.median(rollout.flow(1), (0, 1)) * FLOW_UNIT
    np.testing.assert_allclose(flow, [-2, 0, -4, 0], atol=0.3)


def test_windows_lie_on_the_face_the_hands_and_the_mouth(motion):
    pose = motion.points[0]
    places = torch.stack(torch.meshgrid(*[torch.arange(256.0)] * 2, indexing="xy"))[None]
    squares = signing_parts([pose], 56, np.random.default_rng(0))(places).split(56, -1)
    for square, part in zip(squares, (lm.FACE, *lm.HANDS), strict=False):
        np.testing.assert_allclose(square.mean((0, 2, 3)), pose[part, :2].mean(0), atol=5)
    mouth = mouths([pose])(places)
    assert mouth.shape == (1, 2, 72, 72)
    np.testing.assert_allclose(mouth.mean((0, 2, 3)), pose[lm.UPPER_LIP, :2], atol=3)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_network_gets_a_gradient(cache, untrained_vgg, preset):
    module = module_of(cache, preset, vgg=((1, 1.0),))
    losses = module.losses(np.random.default_rng(0), CPU, done=0.9)
    assert {"image", "mouth", "dynamics_1"} <= set(module.discriminators)
    for terms, network in zip(losses, (module.generator, module.discriminators), strict=True):
        kernels = [weight for weight in network.parameters() if weight.ndim == 4]
        gradients = torch.autograd.grad(total(terms), kernels, retain_graph=True)
        assert all(gradient.isfinite().all() and gradient.any() for gradient in gradients)


def test_a_few_steps_bring_the_picture_nearer(cache, untrained_vgg):
    module, random = module_of(cache, "cpu", vgg=((1, 1.0),)), np.random.default_rng(0)

    def distance():
        real, made = np.split(module.preview().astype(float), 2)
        return abs(real - made).mean()

    before, optimiser = distance(), torch.optim.Adam(module.generator.parameters(), 3e-3)
    for _ in range(15):
        optimiser.zero_grad()
        total(module.losses(random, CPU, done=0).generator).backward()
        optimiser.step()
    assert distance() < 0.7 * before
