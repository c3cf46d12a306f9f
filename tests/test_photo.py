"""A target from one photo: what it looks like, what is refused, and what is recorded."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from photographer import GRIN, built_in, photograph
from PIL import Image, ImageCms
from test_consent import CONSENT, DIGEST, FORM

import signreenactor
from signreenactor import InputError, publish
from signreenactor.cli import main
from signreenactor.media.still import is_still, read_still
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import ACTIONS, per_action
from signreenactor.motion.face import to_template
from signreenactor.motion.face_measures import measure
from signreenactor.target.calibration import read_back
from signreenactor.target.consent import read_consent, write_consent
from signreenactor.target.store import BUILT_IN, open_target
from signreenactor.training.photo.assembly import assemble
from signreenactor.training.photo.editing import HAND, triangle_materials
from signreenactor.training.photo.matting import matte
from signreenactor.training.photo.portrait import find_portrait
from signreenactor.training.photo.retouching import lab

pytest_plugins = ["stand_in_hub"]
SECRET = "Zoe at 12 Example Street"
CHEEKS = [50, 280, 101, 330, 151]


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    """A dark-skinned man grinning before a green wall, saved sideways and tagged, as by a phone."""
    tags = Image.Exif()
    tags[0x0112], tags[0x010E] = 6, SECRET
    path = tmp_path_factory.mktemp("photo") / f"{SECRET}.JPG"
    Image.fromarray(np.rot90(photograph("sky", **GRIN))).save(path, "JPEG", quality=95, exif=tags)
    return path


@pytest.fixture(scope="module")
def made(photo):
    folder = photo.parent / "new" / "signer"
    assert main(["train", str(photo), "-o", str(folder), "--generated", "--body", "navy"]) == 0
    return folder


@pytest.fixture(scope="module")
def at_rest(made):
    return find_portrait(photograph(open_target(made)))


@pytest.fixture
def copy(made, tmp_path):
    return shutil.copytree(made, tmp_path / "signer")


def cheeks(portrait):
    columns, rows = portrait.face[CHEEKS, :2].astype(int).T
    return portrait.picture[rows, columns].mean(0)


def test_the_smile_does_not_stay(photo, at_rest):
    grinning, smile = find_portrait(read_still(photo)), ACTIONS.index("smile")
    assert grinning.actions[smile] > 0.5 and abs(at_rest.actions[smile]) < 0.15
    assert measure(to_template(at_rest.face)(at_rest.face)).mouth_gap < 0.012
    assert at_rest.picture[at_rest.polygon(lm.OUTER_LIPS)].min(1).max() < 170  # no tooth


def test_the_skin_keeps_its_colour_and_the_hands_take_it(photo, made, at_rest):
    skin, mesh = cheeks(find_portrait(read_still(photo))), open_target(made).mesh
    assert np.linalg.norm(lab(cheeks(at_rest)) - lab(skin)) < 5
    corners = mesh.uv_triangles[triangle_materials(mesh) == HAND]
    columns, rows = mesh.uvs[corners].mean(1).astype(int).T
    assert (
        np.linalg.norm(lab(np.percentile(mesh.texture[rows, columns, :3], 30, 0)) - lab(skin)) < 9
    )


def test_tall_hair_is_inside_the_picture(photo):
    portrait, navy = find_portrait(read_still(photo)), built_in("navy")
    head, (x, y) = matte(portrait), portrait.grid()
    head.opacity[(abs(x) < 0.3) & (y > -1.3) & (y < 0)] = 1
    mesh, proportions = assemble(navy.mesh, navy.proportions, portrait, head)
    assert 0 < mesh.vertices[:, 1].min() > proportions.head_surface[:, 1].min() - 20


def test_each_action_is_read_back_as_itself(made):
    signer = open_target(made)
    plain = [("brow_left", 1), ("brow_left", -1), ("smile", 1), ("pucker", 1), ("press", 1)]
    plain += [("squint", 1), ("jaw_open", 1), ("blink_left", 1), ("tongue", 1), ("cheek_puff", 1)]
    drawn = [per_action(0, **{name.removesuffix("_left"): 0.8 * sign}) for name, sign in plain]
    rest, *read = read_back(signer, signer.proportions, np.array([per_action(0), *drawn]))
    shown = {
        (n, s): s * (seen - rest)[ACTIONS.index(n)]
        for (n, s), seen in zip(plain, read, strict=True)
    }
    assert min(shown.values()) > 0.2, shown


def test_nothing_of_the_background_or_the_tags_reaches_the_target(made):
    assert not any(SECRET.encode() in file.read_bytes() for file in made.iterdir())
    signer = open_target(made)
    for colours in (signer.mesh.texture, signer.mesh.background, photograph(signer, background=0)):
        red, green, blue = np.moveaxis(colours[..., :3].astype(int), -1, 0)
        assert (green - np.maximum(red, blue)).max() < 25


def test_it_can_always_be_told_from_a_filmed_one(hub, copy, tmp_path, monkeypatch):
    (form := tmp_path / "form.txt").write_text(FORM, "utf-8")
    assert "no real person" in read_consent(copy).statement
    assert main(["consent", str(copy), str(form), "--overwrite"]) == 0
    signreenactor.load_target(copy).save_pretrained(copy)
    assert json.loads((copy / "config.json").read_text())["_class_name"] == "PhotoPuppet"
    assert json.loads((copy / "consent.json").read_text("utf-8"))["made_from"] == "photo"
    assert "Nobody was filmed" in (copy / "README.md").read_text("utf-8")

    monkeypatch.setenv("HF_TOKEN", "hf_zoe")
    assert "from-photo" in publish(copy, "zoe/signer").card
    assert hub.models["zoe/signer"].gated == "auto"
    assert signreenactor.targets(hub=True)[-1].description == "Made from one photo."
    assert type(signreenactor.load_target("zoe/signer")).__name__ == "PhotoPuppet"


def test_publishing_follows_the_same_rules(copy, tmp_path):
    assert publish(copy, "zoe/signer", dry_run=True).access == "on request"
    (copy / "footage.sha256").write_text(DIGEST)
    with pytest.raises(InputError, match="is for other footage"):
        publish(copy, "zoe/signer", dry_run=True)
    write_consent(copy, replace(CONSENT, access="nobody"), DIGEST, overwrite=True)
    with pytest.raises(InputError, match="nobody may download"):
        publish(copy, "zoe/signer", dry_run=True)
    write_consent(tmp_path, CONSENT, DIGEST)
    for record in (tmp_path, BUILT_IN / "navy"):  # a filmed actor's, and a built-in's
        shutil.copy(record / "consent.json", copy)
        with pytest.raises(InputError, match="whether it was made from a photo"):
            publish(copy, "zoe/signer", dry_run=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "appear to say.*--consent FORM, or --generated"),
        ({"consent": CONSENT, "generated": True}, "not both"),
        ({"generated": True, "body": "../sky"}, "not a built-in"),
        ({"generated": True, "renderer": "head2head"}, "needs footage"),
    ],
)
def test_a_photo_needs_a_form_or_the_statement(photo, tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        signreenactor.train(photo, tmp_path / "signer", **settings)
    assert not any(tmp_path.iterdir())


def test_a_photo_is_not_mixed_with_footage(photo, tmp_path):
    video = BUILT_IN.parent / "example.mp4"
    with pytest.raises(InputError, match="one photo by itself"):
        signreenactor.train([video, photo], tmp_path / "signer", generated=True)
    with pytest.raises(InputError, match="is not a photo"):
        signreenactor.train(video, tmp_path / "signer", generated=True)


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (lambda: np.random.default_rng(0).integers(0, 255, (300, 400, 3), np.uint8), "no face"),
        (lambda: np.zeros((1, 1, 3), np.uint8), "no face"),
        (lambda: np.hstack([photograph(n, 110, 3.5) for n in ("navy", "sky")]), "several faces"),
        (lambda: photograph("navy", 120, yaw=55), "profile"),
        (lambda: photograph("navy", 120, yaw=90), "profile"),
        (lambda: photograph("navy", 120)[75:], "top of the head"),
        (lambda: photograph("navy", 30, 5), "too small"),
        (lambda: photograph("navy", 120)[:, :185], "outside the photo|no face"),
    ],
)
def test_an_unusable_photo_is_refused_with_the_reason(tmp_path, picture, message):
    Image.fromarray(picture()).save(path := tmp_path / "photo.png")
    with pytest.raises(InputError, match=f"photo.png: .*({message})"):
        signreenactor.train(path, tmp_path / "signer", generated=True)
    assert list(tmp_path.iterdir()) == [path]


def test_a_photo_is_known_by_its_bytes_and_shown_in_srgb(tmp_path):
    picture = Image.new("RGB", (8, 8), (150, 100, 70))
    for kind in ("JPEG", "PNG", "WEBP"):
        picture.save(path := tmp_path / kind, kind)
        assert is_still(path) and abs(read_still(path) - np.array([150, 100, 70])).max() < 4
    assert not is_still(BUILT_IN.parent / "example.mp4") and not is_still(tmp_path)

    # sRGB with its red and blue primaries exchanged
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    for icc, seen in ((swapped, (70, 100, 150)), (b"damaged", (150, 100, 70))):
        picture.save(path, "PNG", icc_profile=icc)
        assert abs(read_still(path) - np.array(seen)).max() < 4
