"""`identity apply` with no model: what goes, what stays, and what is safe to hand over."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from pose_format import Pose

from signreenactor import identity
from signreenactor.cli import main
from signreenactor.errors import InputError
from signreenactor.identity.subjects import anonymise
from signreenactor.identity.synthetic import NAMES, synthetic_clip
from signreenactor.media.mocap import c3d_file, read_mocap, trc
from signreenactor.media.pose import write_pose
from signreenactor.motion.curves import length
from signreenactor.motion.marker_sets import LEFT, sites

ARM = "Shoulder", "Elbow", "BWrist"
CLIP = synthetic_clip(7, 24)


def at(clip, *names):
    return clip.points[:, [clip.names.index(name) for name in names]].mean(1)


def gap(clip, first, second):
    return length(at(clip, first) - at(clip, second))


def rig(size, finger):
    """A Mixamo-like BVH that bends its left elbow and index finger."""

    def joint(name, offset, *children):
        inner = " ".join(children) or "End Site\n{\nOFFSET 0 2 0\n}"
        place = " ".join(f"{size * x:g}" for x in offset)
        return f"JOINT {name}\n{{\nOFFSET {place}\nCHANNELS 1 Yrotation\n{inner}\n}}\n"

    def arm(side, x):
        index = joint(f"{side}HandIndex2", (finger * x, 0, 0))
        hand = joint(
            f"{side}Hand", (26 * x, 0, 0), joint(f"{side}HandIndex1", (9 * x, 0, 1), index)
        )
        fore = joint(f"{side}Twist", (14 * x, 0, 0), joint(f"{side}ForeArm", (14 * x, 0, 0), hand))
        return joint(f"{side}Shoulder", (3 * x, 18, 0), joint(f"{side}Arm", (15 * x, 0, 0), fore))

    neck = joint("Neck", (0, 25, 0), joint("Head", (0, 9, 0)))
    spine = joint("Spine", (0, 23, 0), arm("Left", 1), arm("Right", -1), neck)
    rows = np.zeros((30, 3 + spine.count("JOINT") + 1))
    rows[:, 8] = rows[:, 10] = np.linspace(0, -80, 30)
    channels = "CHANNELS 4 Xposition Yposition Zposition Yrotation"
    text = f"HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\n{channels}\n{spine}}}\nMOTION\nFrames: 30\n"
    return text + "Frame Time: 0.04\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def write_clip(path, waving=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".pose":
        write_pose(path, waving())
    elif path.suffix == ".bvh":
        path.write_text(rig(1, 4))
    elif path.suffix == ".tsv":
        header = "\t".join(["MARKER_NAMES", *NAMES])
        np.savetxt(path, CLIP.points.reshape(100, -1), "%.3f", "\t", header=header, comments="")
    else:
        (c3d_file if path.suffix == ".c3d" else trc).write(CLIP, path, CLIP.points)
    return path


@pytest.mark.parametrize(
    "labels",
    [
        "LSHO LELB LWRA LFIN LASI LKNE",  # Plug-in Gait
        "LShoulderTop LElbowOut LWristIn LHandOut WaistLFront LKneeOut",  # Motive, Qualisys
        "L_SAJ L_HLE L_RSP L_HM2 L_IAS L_FLE",
        "ShoulderLeft ElbowLeft WristLeft HandLeft HipLeft KneeLeft",  # Kinect
    ],
)
def test_marker_sets_are_understood(labels):
    found = sites(tuple(labels.split()))
    assert [site.part for site in found[:4] + found[5:]] == [
        "shoulder",
        "elbow",
        "wrist",
        "hand",
        "knee",
    ]
    assert found[4].part in ("pelvis", "hip") and {site.side for site in found} == {LEFT}


@pytest.mark.parametrize(
    "labels",
    [
        "mixamorig:LeftShoulder mixamorig:LeftArm mixamorig:LeftForeArm mixamorig:LeftHand",
        "clavicle_l upperarm_l lowerarm_l hand_l",
        "LShoulder LUArm LFArm LHand",
        "lCollar lShldr lForeArm lHand",
        "LeftCollar LeftShoulder LeftElbow LeftWrist",
    ],
)
def test_rigs_are_understood(labels):
    parts = [site.part for site in sites(tuple(labels.split()))]
    assert parts == ["trunk", "shoulder", "elbow", "wrist"]


def test_every_signer_gets_one_body_and_one_posture():
    sources = [synthetic_clip(signer, 21) for signer in range(6)]
    spreads = []
    for clips in (sources, [anonymise(clip, 0) for clip in sources]):
        bones = [[gap(c, f"R{a}", f"R{b}").mean() for a, b in pairwise(ARM)] for c in clips]
        heads = [np.median(at(c, "LFHead") - at(c, "Pelvis"), 0) for c in clips]
        spreads.append([np.std(bones, 0).max(), np.std(heads, 0).max()])
    assert min(spreads[0]) > 10 and max(spreads[1]) < 4


def test_contacts_with_the_other_hand_and_the_head_stay():
    edit, frame = anonymise(CLIP), gap(CLIP, "LFHand", "RFHand").argmin()
    assert abs(gap(edit, "LFHand", "RFHand") - gap(CLIP, "LFHand", "RFHand"))[frame] < 15
    raised = CLIP.points.copy()
    raised[:, 15:] += (at(CLIP, "RFHead") + [20, 60, -60] - at(CLIP, "RFHand"))[:, None]
    raised[:, 14] = (raised[:, 13] + raised[:, 15]) / 2 + [150, 150, -130]
    offsets = [
        at(clip, "RFHand") - at(clip, "RFHead")
        for clip in (replace(CLIP, points=raised), anonymise(replace(CLIP, points=raised)))
    ]
    assert np.median(length(offsets[0] - offsets[1])) < 25


def test_a_small_nod_and_a_tap_on_the_thigh_stay():
    beat = 12 * np.sin(np.arange(100) / 50 * 2 * np.pi * 2.5)
    points = np.repeat(CLIP.points[:1], 100, 0)
    points[:, 15:] += [0, -200, -100]
    points[:, [*range(3, 7), *range(15, 19)], 1] += beat[:, None]
    edit = anonymise(replace(CLIP, points=points))
    for name in ("RFHead", "RFHand"):
        before, after = (np.diff(y[10:90]) for y in (beat, at(edit, name)[:, 1]))
        assert 0.65 < after @ before / (before @ before) < 1.3


def test_a_second_person_is_anonymised_too_and_a_prop_is_dropped(tmp_path):
    points = np.concatenate([CLIP.points, 1.2 * CLIP.points + [2000, 0, 0], CLIP.points[:, :1]], 1)
    names = (*(f"{who}:{name}" for who in ("Ann", "Bob") for name in NAMES), "box:lid")
    trc.write(replace(CLIP, points=points, names=names), tmp_path / "a.trc", points)
    (applied,) = identity.apply(tmp_path / "a.trc", output=tmp_path / "b.trc")
    edit = read_mocap(applied.path).markers
    arms = [gap(edit, f"subject{n}_RElbow", f"subject{n}_RShoulder").mean() for n in (1, 2)]
    assert arms[0] == pytest.approx(arms[1], abs=1) and applied.dropped == ("subject3_lid",)
    assert 1700 < gap(edit, "subject1_Pelvis", "subject2_Pelvis").mean() < 2300


def test_two_rigs_come_out_with_the_same_bones_and_their_own_angles(tmp_path):
    bones = []
    for name, build in (("a", (0.9, 3.6)), ("b", (1.15, 4.4))):
        (tmp_path / f"{name}.bvh").write_text(rig(*build))
        (applied,) = identity.apply(tmp_path / f"{name}.bvh", output=tmp_path / "out", strength=0)
        clip = read_mocap(applied.path).markers
        chain = ("Arm", "Twist", "ForeArm", "Hand", "HandIndex1", "HandIndex2")
        steps = np.diff([at(clip, f"Left{joint}")[-1] for joint in chain], axis=0)
        bones.append(length(steps))
        elbow = np.degrees(np.arccos(steps[1] @ steps[2] / bones[-1][1:3].prod()))
        assert elbow == pytest.approx(80, abs=10)
    np.testing.assert_allclose(*bones, rtol=0.01)


def test_a_pose_keeps_neither_its_depths_nor_its_confidences(tmp_path, waving):
    pose = Pose.read(write_clip(tmp_path / "a.pose", waving).read_bytes())
    random, seen = np.random.default_rng(0), pose.body.confidence > 0
    pose.body.confidence = (seen * random.uniform(0.5, 0.99, seen.shape)).astype(np.float32)
    pose.body.data = pose.body.data + np.float32([0, 0, 1e-3]) * random.random(pose.body.data.shape)
    with (tmp_path / "a.pose").open("wb") as file:
        pose.write(file)
    identity.apply(tmp_path / "a.pose", output=tmp_path / "b.pose")
    edit = Pose.read((tmp_path / "b.pose").read_bytes()).body
    np.testing.assert_array_equal(edit.confidence, seen)
    assert not (edit.data[..., 2] == pose.body.data[..., 2].astype(np.float32))[seen].any()


def test_unlabelled_markers_need_a_model():
    with pytest.raises(InputError, match="labels do not tell where the trunk is"):
        anonymise(replace(CLIP, names=tuple(f"marker_{index}" for index in range(19))))


@pytest.mark.parametrize("suffix", [".trc", ".tsv", ".c3d", ".bvh", ".pose"])
def test_only_our_own_results_are_replaced(tmp_path, suffix, waving):
    source, other = (write_clip(tmp_path / f"{name}{suffix}", waving) for name in "ab")
    original, result = other.read_bytes(), tmp_path / f"c{suffix}"
    for output, cause in ((source, "also an input"), (other, "not an earlier result")):
        with pytest.raises(InputError, match=cause):
            identity.apply(source, output=output, overwrite=True)
    identity.apply(source, output=result)
    with pytest.raises(InputError, match="already exists"):
        identity.apply(source, output=result)
    identity.apply(source, output=result, strength=2, overwrite=True)
    assert other.read_bytes() == original == source.read_bytes()
    assert len(read_mocap(result).markers) == len(read_mocap(source).markers)


def test_pictures_need_no_model(tmp_path):
    source, plot = write_clip(tmp_path / "a.trc"), tmp_path / "a.svg"
    identity.apply(source, output=tmp_path / "b.trc", plot=plot)
    identity.apply(source, output=tmp_path / "b.trc", plot=plot, overwrite=True)
    assert "vertically, from the root" in plot.read_text()


def test_a_folder_names_nobody_and_goes_on_past_a_bad_clip(tmp_path, capsys):
    write_clip(tmp_path / "in/Jane_Doe/Jane_hello_1.trc")
    named = replace(CLIP, names=tuple(f"Bob_{name}" for name in NAMES))
    trc.write(named, tmp_path / "in/bob_1.trc", CLIP.points)
    (tmp_path / "in/Jane_Doe/bad.trc").write_text("nothing")
    (tmp_path / "in/notes.csv").write_text("who,age\nJane,3\n")
    assert main(["identity", "apply", str(tmp_path / "in"), "-o", str(tmp_path / "out")]) == 1
    error = capsys.readouterr().err
    assert all(part in error for part in ("wrote 2 of 3 clips", "bad.trc", "notes.csv", "key.csv"))
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    shared = " ".join(f"{p.relative_to(tmp_path)} {p.read_text()}" for p in files).lower()
    assert "hello_1.trc" in shared and not any(name in shared for name in ("jane", "doe", "bob"))
    assert "Jane_Doe" in (tmp_path / "out.key.csv").read_text()
