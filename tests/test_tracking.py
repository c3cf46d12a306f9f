import subprocess
import sys
import weakref
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import pytest

from signreenactor.errors import InputError
from signreenactor.face_reader.network import read_picture, read_pictures
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Motion, Part
from signreenactor.tracking.body import BodyDetection
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.cuts import mark_cuts
from signreenactor.tracking.face_mesh import FaceMesh, face_crop
from signreenactor.tracking.hand import HandDetection, HandLandmarker
from signreenactor.tracking.person import KEPT_PICTURES
from signreenactor.tracking.search import HandSearch
from signreenactor.tracking.tracker import track_frames

RIGHT = Part.RIGHT_HAND


def track(pictures) -> Motion:
    return track_frames((number / 25, picture) for number, picture in enumerate(pictures))


@pytest.fixture(scope="module")
def example() -> list[np.ndarray]:
    with VideoReader(files("signreenactor") / "assets" / "example.mp4") as reader:
        return [picture for _, picture in reader]


@pytest.fixture(scope="module")
def spelling(example) -> list[np.ndarray]:
    """The middle of the example, where the right hand is up."""
    return example[20:44]


@pytest.fixture(scope="module")
def plain(spelling) -> Motion:
    return track(spelling)


def hand_gap(motion: Motion, plain: Motion, scale: float = 1, shift=(0, 0)) -> float:
    """How far the right hand is from where it should be, in the example's pixels."""
    hands = (motion.hands[-len(plain) :, RIGHT, :, :2] - shift) / scale
    return float(np.median(np.linalg.norm(hands - plain.hands[:, RIGHT, :, :2], axis=-1).mean(1)))


def test_landmarks_agree_with_holistic(plain):
    """As MediaPipe Holistic 0.10.21 reads the eighth frame: the face, then the right hand."""
    theirs = np.load(Path(__file__).parent / "data" / "holistic.npy")
    gaps = np.linalg.norm(np.vstack([plain.face[7], plain.hands[7, RIGHT]])[:, :2] - theirs, axis=1)
    assert gaps[landmarks.FACE].mean() < 0.5 and gaps[-21:].mean() < 4
    assert plain.seen[:, [RIGHT, Part.FACE, Part.TORSO]].all()
    assert plain.points.dtype == np.float32 and not plain.cuts and not plain.notes


def test_a_mirrored_signer_uses_the_other_hand(spelling, plain):
    mirrored = track(picture[:, ::-1] for picture in spelling)
    assert np.abs(plain.size[0] - mirrored.hands[:, 0, :, 0] - plain.hands[:, 1, :, 0]).mean() < 6


@pytest.mark.parametrize(
    ("canvas", "scale", "shift"), [((1080, 1920), 0.75, (1500, 680)), ((1280, 560), 1, (24, 400))]
)
def test_an_inset_or_portrait_signer_is_found(spelling, plain, canvas, scale, shift):
    matrix = np.column_stack([np.eye(2) * scale, shift])
    motion = track(cv2.warpAffine(picture, matrix, canvas[::-1]) for picture in spelling)
    assert motion.size == canvas[::-1]
    assert hand_gap(motion, plain, scale, shift) < 6


@pytest.mark.parametrize("signer_first", [True, False])
def test_the_one_who_signs_is_followed_and_a_poster_is_left_out(
    example, spelling, plain, signer_first
):
    order = 1 if signer_first else -1
    motion = track(np.hstack([picture, example[0]][::order]) for picture in spelling)
    assert hand_gap(motion, plain, shift=(0 if signer_first else plain.size[0], 0)) < 6
    assert not motion.notes


def test_a_signer_after_an_empty_shot_and_a_cut(spelling, plain):
    motion = track([np.zeros_like(spelling[0])] * 8 + spelling)
    assert motion.cuts == (8,)
    assert not motion.evidence[:8].any() and np.isnan(motion.points[:8]).all()
    assert hand_gap(motion, plain) < 1


def test_hands_missed_on_the_way_are_found_by_going_back(spelling, plain, monkeypatch):
    read, newest = HandLandmarker.__call__, []

    def blind_at_first(reader, picture, crop, hiding=None):
        return read(reader, picture if len(newest) > 10 else picture * 0, crop, hiding)

    monkeypatch.setattr(HandLandmarker, "__call__", blind_at_first)
    motion = track(newest.append(0) or picture for picture in spelling)
    assert (motion.evidence[:5, RIGHT] == Evidence.RECOVERED).all()
    assert np.abs(motion.hands - plain.hands)[:5, RIGHT, :, :2].mean() < 4


def test_a_hand_that_is_painted_out_is_not_invented(spelling, plain):
    pictures = [picture.copy() for picture in spelling]
    for picture, hand in zip(pictures[10:16], plain.hands[10:16, RIGHT], strict=True):
        outline = cv2.convexHull(hand[:, :2].astype(np.int32))
        cv2.fillConvexPoly(picture, outline, (40, 50, 90))
        cv2.polylines(picture, [outline], True, (40, 50, 90), 40)
    seen = track(pictures).seen
    assert not seen[10:16, RIGHT].any() and seen[16:, RIGHT].all()
    assert seen[:, Part.LEFT_HAND].sum() <= plain.seen[:, Part.LEFT_HAND].sum()


@pytest.mark.parametrize(("speed", "drop", "looks"), [(0.2, 0.3, 4), (1.5, 0.3, 1), (0.2, 1.3, 1)])
def test_only_a_held_sign_is_sought_again_where_nothing_was_seen(speed, drop, looks):
    points = np.full((33, 3), 300.0)
    points[11:13, 0], points[15:17, 1] = (350, 250), 300 + 100 * drop
    body, blank, read = BodyDetection(points, None), np.zeros((600, 600, 3), np.uint8), []

    def landmarker(picture, crop):
        read.append(crop)
        return HandDetection(np.ones((21, 3)), 0.01, 0.5, crop, None, None)

    search = HandSearch(blank, body, True, landmarker)
    search.speeds = [speed, speed]
    search.pursue(RIGHT, (Crop(np.array([100.0 * n, 300]), 80) for n in range(4)))
    assert len(read) == looks


def test_faces_read_together_are_read_as_each_is_alone(spelling, plain):
    mesh, pictures = FaceMesh(), spelling[::8]
    faces = [mesh(p, face_crop(face)) for p, face in zip(pictures, plain.face[::8], strict=True)]
    alone = [read_picture(picture, *face) for picture, face in zip(pictures, faces, strict=True)]
    together = read_pictures(pictures, *map(np.array, zip(*faces, strict=True)))
    np.testing.assert_allclose(together, alone, atol=1e-3)
    np.testing.assert_allclose(plain.readings[::8], alone, atol=0.15)


def test_only_a_few_pictures_are_kept(spelling):
    alive, most = [], []

    def pictures():
        for picture in spelling + spelling[::-1]:
            alive.append(weakref.ref(fresh := picture.copy()))
            most.append(sum(reference() is not None for reference in alive))
            yield fresh

    track(pictures())
    assert max(most) <= KEPT_PICTURES + 7


def test_repeated_frames_and_a_change_of_exposure_are_not_cuts(example):
    pictures = [picture for picture in example[::3] for _ in range(3)]
    pictures[40:] = [cv2.add(picture, (25, 25, 25, 0)) for picture in pictures[40:]]
    assert not any(is_cut for _, _, is_cut in mark_cuts(enumerate(pictures)))


def test_no_frames_is_an_input_error():
    with pytest.raises(InputError, match="no frames"):
        track([])


def test_tracking_is_silent():
    script = (
        "import numpy; from signreenactor.tracking.tracker import track_frames;"
        "track_frames([(0, numpy.zeros((90, 90, 3), 'uint8'))])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert result.stderr == result.stdout == b""
