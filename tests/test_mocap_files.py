"""Mocap files come back as they went in, without names, and bad ones are explained."""

import numpy as np
import pytest

from signreenactor.errors import InputError
from signreenactor.identity.synthetic import synthetic_clip
from signreenactor.media.mocap import c3d_file, read_mocap, write_mocap
from signreenactor.media.mocap.labels import anonymous_labels
from signreenactor.media.pose import write_pose
from signreenactor.motion.markers import Markers

TRC = """PathFileType\t4\t(X/Y/Z)\tC:\\Users\\Secret\\2020-01-02.trc
DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits
60.0\t60.0\t2\t2\tm
Frame#\tTime\tSecret:A\t\t\tSecret:B
\t\tX1\tY1\tZ1\tX2\tY2\tZ2

7\t0.1\t1.5\t2.5\t-3.5\t4.5\t5.5\t6.5
8\t0.2\t\t\t\t7.5\t8.5\t9.5
"""
VICON = """Events
60
Subject,Context,Name,Time (s)
Secret,General,Event,1.2

Trajectories
60
,,Secret:A,,,Secret:B,,
Frame,Sub Frame,X,Y,Z,X,Y,Z
,,mm,mm,mm,mm,mm,mm
7,0,1.5,2.5,-3.5,4.5,5.5,6.5
8,0,,,,7.5,8.5,9.5

Devices
1000
"""
QUALISYS = """NO_OF_FRAMES\t2
FREQUENCY\t60
DESCRIPTION\tSecret
TIME_STAMP\t2020-01-02, 17:00:37.668\t20040.25
DATA_INCLUDED\t3D
EVENT\tSecret\t2\t11.0
MARKER_NAMES\tSecret_A\tSecret_B
1.5\t2.5\t-3.5\t4.5\t5.5\t6.5
0.000\t0.000\t0.000\t7.5\t8.5\t9.5
"""
BVH = """HIERARCHY
ROOT Secret:Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Secret:Arm {
    OFFSET 10 0 0
    CHANNELS 3 Yrotation Xrotation Zrotation
    End Site
    {
      OFFSET 5 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.0333333
1 2 3 0 0 0 0 0 0
1 2 3 90 0 0 0 0 450
"""
HEADED = QUALISYS[: QUALISYS.index("1.5")] + (
    "Frame\tTime\tSMPTE\tSecret_A X\tSecret_A Y\tSecret_A Z\tType\t"
    "Secret_B X\tSecret_B Z\tSecret_B Y\n"
    "700\t36672.5\t10:11:12:01\t1.5\t2.5\t-3.5\tMeasured\t4.5\t6.5\t5.5\n"
    "701\t36672.52\t10:11:12:02\t0\t0\t0\tGap\t7.5\t9.5\t8.5\n"
)
TEXTS = {"a.trc": TRC, "a.csv": VICON, "a.tsv": QUALISYS}
POINTS = [[[1.5, 2.5, -3.5], [4.5, 5.5, 6.5]], [[np.nan] * 3, [7.5, 8.5, 9.5]]]
FORMS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: text.replace("\t" if "\t" in text else ",", ";"),
    "european": lambda text: text.replace("\t" if "\t" in text else ",", "\t").replace(".", ","),
    "titled": lambda text: "Session notes\n\n" + text + "\n\n",
}


def opened(path, text):
    path.write_bytes(text.encode())
    return read_mocap(path)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", TEXTS)
def test_text_formats_round_trip_without_names(tmp_path, name, form):
    text = TEXTS[name].partition("\nDevices")[0] if form == "european" else TEXTS[name]
    recording = opened(tmp_path / name, FORMS[form](text))
    output = tmp_path / "out" / name
    write_mocap(output, recording, recording.markers.points)
    for markers in (recording.markers, read_mocap(output).markers):
        np.testing.assert_array_equal(markers.points, POINTS)
        assert (markers.names, markers.rate) == (("A", "B"), 60)
        assert markers.unit == ("m" if name == "a.trc" else "mm")
    assert "Secret" not in output.read_text() and "2020" not in output.read_text()


def test_bare_qualisys_stays_bare_and_keeps_its_first_frame(tmp_path):
    recording = opened(tmp_path / "a.tsv", "n/a\t2\t3\t4\t5\t6\n1\t2\t3\t4\t5\t6\n")
    write_mocap(tmp_path / "b.tsv", recording, recording.markers.points)
    assert np.loadtxt(tmp_path / "b.tsv").tolist() == [[0, 0, 0, 4, 5, 6], [1, 2, 3, 4, 5, 6]]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.trc", TRC.replace("8.5", "#REF!"), "line 8: '#REF!' is not a number"),
        ("a.trc", TRC.replace("8.5", "inf"), "line 8: a value is infinite"),
        ("a.trc", TRC.replace("60.0", "0"), "rate of 0"),
        ("a.trc", TRC[: TRC.index("7\t0.1")], "no frames"),
        ("a.csv", "Format Version,1.21\n\n,,Rigid Body\n", "no person"),
        ("a.csv", "name,age\nAnn,3\n", "not a Vicon CSV"),
        ("a.tsv", QUALISYS.replace("3D", "6D"), "not 3D markers"),
        ("a.tsv", "1.5\t2\t3\t4\t5\n" * 3, "5 columns"),
        ("a.bvh", BVH[:-5], "8 values for 9 channels"),
        ("a.bvh", BVH.replace("}\nMOTION", "MOTION"), "unclosed brace"),
        ("a.trc", TRC.replace("60.0\t2", "60.0\t9"), "cut short, with 2 of 9 frames"),
        ("a.trc", TRC[:-9], "cut short, in line 8"),
        ("a.csv", VICON[: VICON.index(",8.5")], "cut short, in line 12"),
        ("a.tsv", QUALISYS.replace("FRAMES\t2", "FRAMES\t9"), "cut short, with 2 of 9 frames"),
        ("a.bvh", BVH.replace("Frames: 2", "Frames: 9"), "cut short, with 2 of 9 frames"),
        ("a.tsv", QUALISYS.replace("\t60", "\tEXT"), "FREQUENCY is 'EXT' and it has no times"),
        ("a.tsv", HEADED.replace("\tSMPTE", ""), "headings in line 8 do not fit"),
        ("a.tsv", QUALISYS.replace("\t", " "), "spaces between its columns"),
        ("a.trc", TRC.replace("\t", " "), "spaces cannot show which"),
        ("a.trc", TRC.replace("\t-3.5", "\t-3.5\t1.5"), "does not fit its 9 columns"),
        ("a.trc", TRC.replace("7\t0.1", "0.1\t7"), "line 7 has no frame number"),
        ("a.c3d", "hello", "not a C3D"),
        ("a.fbx", "hello", "not a mocap format"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        opened(tmp_path / name, text)


def test_c3d_keeps_gaps_units_and_more_frames_than_its_header_counts(tmp_path):
    points = np.random.default_rng(0).normal(size=(66_000, 2, 3)).astype(np.float32)
    points[5, 1] = np.nan
    c3d_file.write(Markers(points, ("Zoë:tête", "Zoë:B"), 250, "m"), tmp_path / "a.c3d", points)
    markers = read_mocap(tmp_path / "a.c3d").markers
    np.testing.assert_array_equal(markers.points, points)
    assert (markers.names, markers.rate, markers.unit) == (("tête", "B"), 250, "m")


def test_a_cut_c3d_is_refused(tmp_path):
    clip, path = synthetic_clip(0, 0), tmp_path / "a.c3d"
    c3d_file.write(clip, path, clip.points)
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(InputError, match="cut short, with .* of 100 frames"):
        read_mocap(path)


def test_bvh_is_posed_and_written_back_with_its_own_angles(tmp_path):
    recording = opened(tmp_path / "a.bvh", BVH)
    np.testing.assert_allclose(recording.markers.points[1], [[1, 2, 3], [1, 12, 3], [-4, 12, 3]])
    write_mocap(tmp_path / "b.bvh", recording, recording.markers.points)
    text = (tmp_path / "b.bvh").read_text()
    np.testing.assert_allclose(
        np.loadtxt(text.splitlines()[-2:]), np.loadtxt(BVH.splitlines()[-2:]), atol=1e-4
    )
    assert "Secret" not in text and "End Site" in text


def test_bvh_follows_edited_points_with_fixed_bones(tmp_path):
    recording = opened(tmp_path / "a.bvh", BVH)
    wanted = np.array([[[0, 0, 0], [12, 0, 0], [12, 0, 7]], [[1, 1, 1], [1, 13, 1], [-3, 16, 1]]])
    write_mocap(tmp_path / "b.bvh", recording, wanted.astype(float))
    points = read_mocap(tmp_path / "b.bvh").markers.points
    np.testing.assert_allclose(np.linalg.norm(np.diff(points, axis=1), axis=2), [[12, 6]] * 2)
    assert np.abs(points - wanted).max() < 1.01


def test_pose_moves_in_the_picture_and_keeps_its_gaps(tmp_path, waving):
    write_pose(tmp_path / "a.pose", waving())
    recording = read_mocap(tmp_path / "a.pose")
    write_mocap(tmp_path / "b.pose", recording, recording.markers.points + [5, 0, 0])
    after = read_mocap(tmp_path / "b.pose").markers.points
    np.testing.assert_allclose(after, recording.markers.points + [5, 0, 0], atol=1e-3)


def spaced(text):
    return text.replace("\t", "  ").replace("8  0.2        ", "8 0.2 nan nan nan ")


EPOCH = TRC.replace("7\t0.1", "7\t1709629200.1").replace("8\t0.2", "8\t1709629200.2")


def with_column(text, separator, first_row, cells):
    """Another column after the first two, from `first_row` on."""
    rows = [line.split(separator) for line in text.split("\n")]
    for row, cell in zip((row for row in rows[first_row:] if len(row) > 2), cells, strict=True):
        row.insert(2, cell)
    return "\n".join(map(separator.join, rows))


@pytest.mark.parametrize(
    ("name", "content", "clock"),
    [
        ("a.trc", EPOCH.encode(), "2\t0.1\t"),
        ("a.trc", spaced(TRC).encode(), "2\t0.1\t"),
        ("a.trc", TRC.replace("Users", "Donn\xe9es").encode("latin-1"), "2\t0.1\t"),
        ("a.trc", with_column(TRC, "\t", 3, ["Timecode", "", "5", "6"]).encode(), "2\t0.1\t"),
        ("a.csv", with_column(VICON, ",", 7, ["", "Clock", "s", "5", "6"]).encode(), "2,0,"),
        ("a.tsv", HEADED.encode(), "2\t0.02\t"),
        ("a.tsv", HEADED.replace("FREQUENCY\t60", "FREQUENCY\tEXT").encode(), "2\t0.02\t"),
    ],
)
def test_columns_go_by_heading_and_clocks_start_at_zero(tmp_path, name, content, clock):
    (tmp_path / name).write_bytes(content)
    recording, output = read_mocap(tmp_path / name), tmp_path / "out" / name
    write_mocap(output, recording, recording.markers.points)
    for markers in (recording.markers, read_mocap(output).markers):
        np.testing.assert_array_equal(markers.points, POINTS)
        assert (markers.names, markers.rate) == (("A", "B"), 50 if b"EXT" in content else 60)
    assert output.read_text().splitlines()[-1].startswith(clock)


@pytest.mark.parametrize("name", ["a.trc", "a.csv"])
def test_a_blank_name_shifts_no_marker(tmp_path, name):
    markers = opened(tmp_path / name, TEXTS[name].replace("Secret:A", "")).markers
    np.testing.assert_array_equal(markers.points, POINTS)
    assert markers.names == ("marker", "B")


def test_c3d_is_read_past_a_count_that_stuck(tmp_path):
    points, path = np.ones((66_000, 1, 3), np.float32), tmp_path / "a.c3d"
    c3d_file.write(Markers(points, ("A",), 250, "m"), path, points)
    content = path.read_bytes()
    for name in (b"LONG_FRAMES", b"ACTUAL_END_FIELD"):
        content = content.replace(name, name[:-1] + b"X")
    path.write_bytes(content)
    assert len(read_mocap(path).markers) == 66_000


def test_a_bvh_root_loses_its_subjects_name(tmp_path):
    for root, arm in (
        ("Maria_Maria", "Maria_LUArm"),
        ("Maria", "LeftArm"),
        ("Maria:Maria", "Maria:Ab"),
    ):
        text = BVH.replace("Secret:Hips", root).replace("Secret:Arm", arm)
        names = opened(tmp_path / "a.bvh", text).markers.names
        assert names[0] == "Hips" and "Maria" not in "".join(names)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("Ann:LASI box:lid", "LASI lid"),
        ("Ann:LASI Bob:LASI", "subject1_LASI subject2_LASI"),
        ("Ann_Lee_Head Ann_Lee_Hip", "Head Hip"),
        ("L_Hand L_Elbow", "L_Hand L_Elbow"),
        ("Marker_1 Marker_2", "Marker_1 Marker_2"),
        ("Ann:mixamorig:Hips Ann:mixamorig:Neck", "mixamorig:Hips mixamorig:Neck"),
        ("Jo_Li_LSHO Jo_Li_RSHO Jo_Li_LELB Jo_Li_Odd *11", "LSHO RSHO LELB Odd *11"),
        ("Maria_Maria Maria_Ab Maria_Chest Maria_Neck", "Hips Ab Chest Neck"),
        ("LSHO_Ann RSHO_Ann C7_Ann Unlabeled_4", "LSHO RSHO C7 Unlabeled_4"),
        ("AnnLSHO AnnRSHO AnnC7 ring_of_ann", "LSHO RSHO C7 ring_of"),
        ("Ann-LSHO Ann-RSHO Ann-C7 box1 box2 box3", "LSHO RSHO C7 box1 box2 box3"),
        ("UpperBack UpperHead UpperNeck", "UpperBack UpperHead UpperNeck"),
        ("A A A_2", "A A_2 A_2_2"),
    ],
)
def test_labels_lose_subjects_and_stay_unique(labels, expected):
    assert anonymous_labels(labels.split()) == tuple(expected.split())
