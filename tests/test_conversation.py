"""Two signers: who they are, who is left out, and how they are drawn."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pose_format import Pose

from signreenactor import InputError, reenact, render
from signreenactor.cli import main
from signreenactor.media.pose import read_signers, write_pose
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks as lm
from signreenactor.motion.activity import LEFT_OUT, signing_frames
from signreenactor.motion.clip import PART_POINTS, Evidence, Part
from signreenactor.motion.posture import hand_drops, is_raised
from signreenactor.pipeline.capture import capture
from signreenactor.pipeline.conversation import BY_LOOKS
from signreenactor.tracking.appearance import REGIONS
from signreenactor.tracking.tracked_chunk import SIGNER_CHANGES, TrackedChunk
from signreenactor.tracking.tracklet import Tracklet

TURN = 25  # frames
LOOKS = np.random.default_rng(0).uniform(20, 200, (4, len(REGIONS), 3))


@pytest.fixture
def person(waving):
    """Stands at `x` in a wide picture, and waves in the turns that are marked with a 1."""

    def make(x, turns):
        motion = waving(TURN * len(turns))
        still = np.repeat([turn != "1" for turn in turns], TURN)
        motion.points[still] = motion.points[0]
        motion.points[..., 0] += x - 320
        away = np.repeat([turn == "-" for turn in turns], TURN)
        motion.points[away], motion.evidence[away] = np.nan, Evidence.MISSING
        return replace(motion, size=(1280, 480))

    return make


def signers(*people, cut=True):
    """From each person's landmarks and looks, in shots a turn long, as a tracker gives them."""
    first, random = people[0][0], np.random.default_rng(1)
    cuts = list(range(TURN, len(first), TURN)) * cut
    chunk = TrackedChunk(list(first.times), first.size, cuts)
    for motion, looks in people:
        for shot in replace(motion, cuts=tuple(cuts)).shots():
            chunk.tracklets.append(tracklet := Tracklet(shot.start))
            for number, part in np.argwhere(motion.seen[shot]) + (shot.start, 0):
                own = looks[number // TURN] if isinstance(looks, list) else looks
                sample = LOOKS[own] + random.normal(0, 5, LOOKS[0].shape)
                points = motion.points[number, PART_POINTS[part]]
                tracklet.write(number, part, points, Evidence.TRACKED, appearance=sample)
    return chunk.signers()


def turns_of(motion):
    moves = np.bincount(
        signing_frames(motion.points, 25, motion.size[1]) // TURN, minlength=len(motion) // TURN
    )
    seen = motion.seen[TURN // 2 :: TURN, Part.TORSO]
    return "".join(np.where(seen, np.where(moves > 8, "1", "0"), "-"))


@pytest.mark.parametrize("looks", [(0, 1), (0, 0)])
@pytest.mark.parametrize("cut", [False, True])
def test_two_side_by_side_keep_their_sides_and_turns(person, looks, cut):
    left, right = signers((person(960, "011"), looks[0]), (person(320, "100"), looks[1]), cut=cut)
    assert (turns_of(left), turns_of(right)) == ("100", "011")
    assert not left.notes + right.notes + left.cuts


def test_across_cuts_each_person_is_one_signer(person):
    first, second = signers((person(640, "1-1-"), 0), (person(640, "-1-0"), 1))
    assert (turns_of(first), turns_of(second)) == ("1-1-", "-1-0") and not first.notes


def test_close_ups_take_their_sides_from_the_wide_shot(person):
    shots = [(person(640, "1--"), 0), (person(640, "-1-"), 1)]
    left, right = signers(*shots, (person(960, "--0"), 0), (person(320, "--0"), 1))
    assert (turns_of(left), turns_of(right)) == ("-10", "1-0")


def test_a_dissolve_brings_the_second_signer(person):
    first, second = signers((person(640, "11"), [0, 1]), cut=False)
    assert (turns_of(first), turns_of(second)) == ("1-", "-1")


def test_one_person_in_many_shots_is_one_signer(person):
    (only,) = signers((person(640, "1-1"), 0), (person(300, "-1-"), 0))
    assert turns_of(only) == "111" and not only.notes


@pytest.mark.parametrize(("own", "other"), [("111", "000"), ("1-1", "-0-")])
def test_someone_who_does_not_sign_is_left_out_in_silence(person, own, other):
    (only,) = signers((person(320, other), 1), (person(960, own), 0))
    assert turns_of(only) == own and not only.notes


def test_a_bystander_cannot_sign_with_a_neighbours_hand(person):
    signer, other = person(960, "11"), person(500, "00")
    other.hands[:, 0] = signer.hands[:, 1]
    assert len(signers((signer, 0), (other, 1))) == 1


def test_a_third_signer_is_never_lost_in_silence(person):
    people = [(person(200, "111"), 0), (person(640, "110"), 1), (person(1080, "001"), 2)]
    assert [one.notes for one in signers(*people)] == [(LEFT_OUT,)] * 2
    two = signers(*((person(640, turns), i) for i, turns in enumerate(["1--", "-1-", "--1"])))
    assert sum(turns_of(one).count("1") for one in two) == 3
    assert SIGNER_CHANGES[:20] in "".join(two[0].notes + two[1].notes)


@pytest.fixture
def talk(person, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(*people):
        write_pose("talk.pose", [person(*one) for one in people or [(320, "10"), (960, "01")]])
        return Path("talk.pose")

    return write


def test_people_who_swap_slots_in_a_pose_file_are_followed(talk):
    pose = Pose.read(talk().read_bytes())
    pose.body.data, pose.body.confidence = pose.body.data.copy(), pose.body.confidence.copy()
    for array in (pose.body.data, pose.body.confidence):
        array[::3] = array[::3, ::-1]
    assert list(map(turns_of, read_signers(pose))) == ["10", "01"]


def test_two_people_come_out_in_equal_halves_of_a_pose(talk):
    plain = ["--disguise", "0"]  # the wave is only just large enough to count as signing
    assert main(["reenact", str(talk()), "-t", "sky", "-t", "navy", "-o", "out.pose", *plain]) == 0
    left, right = read_signers("out.pose")
    assert left.size == (1024, 512) and (turns_of(left), turns_of(right)) == ("10", "01")
    assert abs(left.points[0, lm.NOSE, 0] - 256) < 30 > abs(right.points[0, lm.NOSE, 0] - 768)


@pytest.mark.parametrize("target", [None, "sky"])
def test_the_second_signer_is_another_target(talk, target):
    left, right = np.hsplit(next(render(talk(), target, size="256x128", trim=(0, 0.1))), 2)
    assert abs(left[100, 64].astype(int) - right[100, 64]).max() > 50


def test_the_papers_method_and_the_debug_video_take_two(talk):
    result = reenact(talk(), retargeting="paper", debug=True, size="256x128", trim=(0, 0.08))
    with VideoReader(result.extras[-1]) as video:
        assert video.full_size == (4 * 512, 2 * 512)


def test_a_mirror_swaps_the_sides(talk):
    result = reenact(talk(), output="out.pose", mirror=True)
    assert list(map(turns_of, read_signers(result.path))) == ["01", "10"]


def test_person_picks_one(talk):
    (only,) = read_signers(reenact(talk(), output="out.pose", person="right").path)
    assert only.size == (512, 512) and turns_of(only) == "01"


def test_the_signer_does_not_stand_in_for_a_bystander(talk):
    with pytest.raises(InputError, match="only one person signs, on the right"):
        reenact(talk((320, "00"), (960, "11")), output="out.pose", person="left")


def test_whoever_is_off_screen_rests_and_is_not_reported(talk):
    source = talk((640, "1-"), (640, "-1"))
    pose = Pose.read(source.read_bytes())
    result = reenact(pose, output="out.pose")
    left, right = read_signers(result.path)
    assert is_raised(hand_drops(left))[:, 1].tolist() == [True] * TURN + [False] * TURN
    assert is_raised(hand_drops(right))[:, 1].tolist() == [False] * TURN + [True] * TURN
    assert result.report.notes == (BY_LOOKS,)
    assert not [span for span in result.report.spans if span.end - span.start > 0.9]
    (one,) = capture(source, person="one").performances
    assert one.seen[:, Part.RIGHT_HAND].all() and capture(source, trim=(1, 2)).sides == ("right",)


def test_the_report_says_whose_hand(person, tmp_path):
    left, right = person(320, "10"), person(960, "01")
    right.evidence[30:40, Part.RIGHT_HAND] = Evidence.MISSING
    write_pose(tmp_path / "a.pose", [left, right])
    report = reenact(tmp_path / "a.pose", output=tmp_path / "b.pose").report
    assert "right hand, signer on the right" in str(report)
    assert "hand, signer on the left" not in str(report)
