"""Motion capture drives a target."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signreenactor import InputError, reenact
from signreenactor.identity.signer_video import write_signers
from signreenactor.media.mocap.alignment import PALM, PICTURE_AXES
from signreenactor.media.mocap.signers import NO_FACE, NO_FACING, NO_FINGERS
from signreenactor.media.pose import read_signers
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks as lm
from signreenactor.motion.hand import MIRRORS, Joint, hand_points, posed_hands
from signreenactor.pipeline.capture import capture
from signreenactor.progress import silent

FRAMES = 16
V_SHAPE = np.zeros((5, 7))
V_SHAPE[3:, [Joint.BASE, Joint.MIDDLE, Joint.TIP]] = np.radians([70, 95, 55])
V_SHAPE[0, [Joint.BASE, Joint.MIDDLE, Joint.TIP]] = np.radians([35, 30, 18])
# As a camera sees them: the left palm faces it, and the right the signer, fingers inward.
TURNS = Rotation.from_euler("yz", [[0, 0], [160, 60]], degrees=True).as_matrix().swapaxes(1, 2)
HANDS = hand_points(V_SHAPE) @ TURNS * MIRRORS[:, None]
FINGERS = "Thumb", "Index", "Middle", "Ring", "Pinky"


def body(hands="rig"):
    """Markers in mm: right, forward and up."""
    markers = {
        "Hips": (0, 0, 960),
        "Spine": (0, 0, 1190),
        "Neck": (0, 0, 1450),
        "Head": (0, 10, 1600),
    }
    for index, (side, sign) in enumerate((("Left", -1), ("Right", 1))):
        wrist = np.array([sign * 200, 280, 1150])
        points = HANDS[index] @ PICTURE_AXES * PALM + wrist
        across = np.array([1 / 3, 0, 0]) @ TURNS[index] * MIRRORS[index] @ PICTURE_AXES * PALM
        own = {"Hip": (sign * 90, 0, 900), "Shoulder": (sign * 175, 0, 1350)}
        own |= {"Elbow": (sign * 220, 50, 1080)}
        if hands == "tips":
            own |= {
                "WRA": wrist + across,
                "WRB": wrist - across,
                "HM2": points[5],
                "HM5": points[17],
            }
            own |= {
                f"{name}Tip": points[tip] for name, tip in zip(FINGERS, lm.FINGERTIPS, strict=True)
            }
        else:
            own |= {"Wrist": wrist}
        if hands == "rig":
            for name, finger in zip(FINGERS, lm.FINGERS, strict=True):
                own |= {f"{name}{n}": points[joint] for n, joint in enumerate(finger, 1)}
        if hands == "kinect":
            own |= {"Hand": points[9]}
        markers |= {side + name: place for name, place in own.items()}
    return markers


def write_trc(path, markers, turn=None, rate=25, frames=FRAMES):
    """The hands rise and fall."""
    points = np.tile(np.array(list(markers.values()), float), (frames, 1, 1))
    points[:, points[0, :, 1] > 100, 2] += 60 * np.sin(np.arange(frames) * 12 / rate)[:, None]
    points = points @ (turn or Rotation.identity()).as_matrix()
    rows = [
        "PathFileType\t4\t(X/Y/Z)\ta.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"{rate}\t{rate}\t{frames}\t{len(markers)}\tmm",
        "Frame#\tTime\t" + "\t\t\t".join(markers),
        "\t\t" + "\t".join(f"{axis}{n + 1}" for n in range(len(markers)) for axis in "XYZ"),
    ]
    rows += ["\t".join(map(str, [n + 1, n / rate, *p.ravel()])) for n, p in enumerate(points)]
    path.write_text("\n".join(rows))
    return path


@pytest.mark.parametrize(
    ("hands", "turn", "most"),
    [("rig", (0, 0), 0.05), ("rig", (90, 130), 0.05), ("tips", (-90, 0), 0.12)],
)
def test_handshape_and_orientation_arrive_in_any_axes(tmp_path, hands, turn, most):
    room = Rotation.from_euler("xz", turn, degrees=True)
    (performance,) = capture(write_trc(tmp_path / "a.trc", body(hands), room)).performances
    made = posed_hands(performance.hand_angles, performance.hand_turns)
    assert np.linalg.norm(made - HANDS, axis=-1).mean((0, 2)).max() < most
    assert (performance.hand_places[:, 0, 0] > 0.3).all() and performance.notes == (NO_FACE,)
    assert not performance.actions.any() and np.ptp(performance.hand_places[:, 1, 1]) > 0.25


def test_hands_without_fingers_are_noted_and_no_hands_are_refused(tmp_path):
    result = reenact(write_trc(tmp_path / "a.trc", body("kinect")), output=tmp_path / "a.pose")
    assert {NO_FINGERS, NO_FACING} < set(result.report.notes)
    with pytest.raises(InputError, match="b.trc: has no markers or joints on the hands"):
        reenact(write_trc(tmp_path / "b.trc", body(None)))


def test_a_quick_clip_keeps_its_length_and_a_subject_loses_her_name(tmp_path):
    markers = {f"Zoe:{name}": place for name, place in body().items()}
    result = reenact(write_trc(tmp_path / "Zoe_1.trc", markers, rate=200, frames=40), size=128)
    with VideoReader(result.path) as video:
        assert video.frame_count == 10 and result.report.duration == pytest.approx(0.2)
    assert "Zoe" not in result.path.name


def test_two_subjects_are_two_signers(tmp_path):
    both = {
        f"{who}:{name}": np.add(place, (x, 0, 0))
        for who, x in (("Ann", 0), ("Bo", 1500))
        for name, place in body().items()
    }
    result = reenact(write_trc(tmp_path / "a.trc", both, frames=30), output=tmp_path / "a.pose")
    assert len(read_signers(result.path)) == 2


def test_a_skeletons_headshake_is_kept(tmp_path):
    def joint(name, offset, *children):
        inner = "\n".join(children) or "End Site\n{\nOFFSET 0 8 0\n}"
        return f"JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 1 Yrotation\n{inner}\n}}"

    limbs = [
        joint(
            f"{side}Arm",
            f"{17 * x} 40 0",
            joint(f"{side}ForeArm", "0 -28 0", joint(f"{side}Hand", "0 0 25")),
        )
        + "\n"
        + joint(f"{side}UpLeg", f"{9 * x} -6 0")
        for side, x in (("Left", 1), ("Right", -1))
    ]
    tree = joint("Hips", "0 0 0", joint("Head", "0 57 0"), *limbs).replace("JOINT", "ROOT", 1)
    shake = 20 * np.sin(np.arange(25) * 2 * np.pi / 12.5)
    rows = "\n".join(f"0 {degrees}" + " 0" * 8 for degrees in shake)
    path = tmp_path / "a.bvh"
    path.write_text(f"HIERARCHY\n{tree}\nMOTION\nFrames: 25\nFrame Time: 0.04\n{rows}\n")
    turns = np.degrees(capture(path).performances[0].head_angles[:, 1])
    assert abs(turns - shake).max() < 4


def test_before_and_after_differ_only_by_the_edit(tmp_path):
    clip = write_trc(tmp_path / "a.trc", body(), frames=5)
    assert write_signers(tmp_path / "a.mp4", clip, clip, silent) == (NO_FACE,)
    with VideoReader(tmp_path / "a.mp4") as video:
        before, after = np.hsplit(next(iter(video))[1][40:].astype(int), 2)
    assert before.std() > 20 and abs(before - after).mean() < 2
