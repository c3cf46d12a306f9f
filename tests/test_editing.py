"""Edits on a Performance, and their file."""

import json
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from performer import Build, act, performed, point_at, signing, standing

from signreenactor import InputError
from signreenactor.editing import Edits, apply, read_edits, write_edits
from signreenactor.editing.edits import (
    Face,
    Handshape,
    Reading,
    Redact,
    Remove,
    Retake,
    Trim,
    TurnOver,
)
from signreenactor.editing.handshapes import HANDSHAPES, handshape_angles
from signreenactor.editing.mirroring import mirrored
from signreenactor.fitting import fit
from signreenactor.motion import landmarks as lm
from signreenactor.motion import mirror
from signreenactor.motion.actions import ACTIONS
from signreenactor.motion.curves import length
from signreenactor.motion.hand import hand_points, posed_hands
from signreenactor.repair import repair

SPAN, INSIDE, FAR = (0.8, 1.2), slice(20, 30), np.r_[:17, 33:50]


@pytest.fixture(scope="module")
def story():
    """Two seconds of a pointing right hand that drifts, all of it doubtful."""
    motion = signing(50)
    motion.hands[:, 1, :, 0] += np.arange(50)[:, None]
    whole = performed(motion)
    return replace(whole, part_doubts=whole.part_doubts + 1, doubts=~whole.doubts)


@pytest.fixture(scope="module")
def take():
    """At 50 frames a second: a wait, one second of signing with the left hand, and a wait."""
    motion, raised = standing(frames=100), standing(frames=100)
    point_at(raised, Build(), 0, (400, 250))
    motion.points[25:75] = raised.points[25:75]
    return performed(replace(motion, times=motion.times / 2))


def edited(performance, *steps, **options):
    result = apply({None: performance}, Edits("", steps), 0, 2, **options)
    return result.performances[None], result.timeline


def assert_same(first, second, but=("times",)):
    for name, array in first.arrays().items():
        if name not in but:
            np.testing.assert_array_equal(array, getattr(second, name), name)


@pytest.mark.parametrize(
    "edit",
    [
        Handshape(*SPAN, hand="right", shape="five"),
        TurnOver(*SPAN, hand="right"),
        Reading(*SPAN, hand="right", angles=((0.1,) * 7,) * 5, turn=(0, 0, 2)),
    ],
)
def test_a_hand_changes_in_its_span_smoothly_and_nothing_else_does(story, edit):
    before = deepcopy(story)
    result, _ = edited(story, edit)
    assert_same(story, before)
    assert_same(result.pick(FAR), story.pick(FAR))
    old, new = (posed_hands(each.hand_angles, each.hand_turns) for each in (story, result))
    np.testing.assert_array_equal(new[:, 0], old[:, 0])
    change = length(new - old)[INSIDE, 1].max(1)
    assert change.min() > 0.8 and length(np.diff(new, axis=0)).max() < 0.55 * change.max()
    assert not result.part_doubts[INSIDE, 1].any() and result.part_doubts[INSIDE, 0].all()


def test_turning_over_a_flipped_moment_leaves_no_trace_of_it(story):
    turns = story.hand_turns.copy()
    turns[INSIDE, 1] = np.diag([-1, 1, -1]) @ turns[INSIDE, 1]
    result, _ = edited(replace(story, hand_turns=turns), TurnOver(*SPAN, hand="right"))
    np.testing.assert_allclose(result.hand_turns, story.hand_turns, atol=0.02)


def test_an_edit_names_the_sources_hand_in_a_mirrored_result(story):
    edit = Handshape(*SPAN, hand="right", shape="flat")
    result, _ = edited(story, edit, mirror=True)
    assert (result.hand_angles[INSIDE, 0] == handshape_angles("flat")).all()


def test_the_charts_shapes_differ_and_their_rings_close():
    hands = {name: hand_points(handshape_angles(name)) for name in HANDSHAPES}
    points = np.array(list(hands.values()))
    assert (length(points[:, None] - points).max(-1) + np.eye(len(points))).min() > 0.2
    for name, tip in {"pinch": 8, "round": 8, "index ring": 8, "middle ring": 12}.items():
        assert length(hands[name][4] - hands[name][tip]) < 0.2  # a finger's thickness


def test_a_part_of_the_face_is_set_and_only_its_doubt_is_cleared(story):
    steps = Face(*SPAN, part="brows", shape="furrowed"), Face(*SPAN, part="tongue", shape="out")
    result, _ = edited(story, *steps)
    brow, tongue = result.actions[:, [ACTIONS.index("brow_left"), ACTIONS.index("tongue")]].T
    assert (brow[INSIDE] == -1).all() and (tongue[INSIDE] == 1).all()
    assert abs(np.diff(brow)).max() < 0.4 and not brow[FAR].any()
    assert result.doubts[25].tolist() == [False, True] and result.part_doubts[25, 2] == 0


def test_trimming_and_removing_keep_the_sources_times(story):
    result, timeline = edited(story, Trim(0.2, 1.8), Remove(*SPAN))
    assert len(result) == 30 and timeline.duration == pytest.approx(1.2)
    np.testing.assert_allclose(result.times, np.arange(30) / 25, atol=1e-9)
    assert timeline.to_result((0.4, 1.4)) == pytest.approx((0.2, 0.8))
    assert_same(result[:11], story[5:16])
    steps = np.diff(result.hand_places[:, 1, 0])
    assert steps.max() < 4 * np.median(steps)
    with pytest.raises(InputError, match="edit 2: it leaves nothing"):
        edited(story, Trim(*SPAN), Remove(0.5, 1.5))


def test_nothing_of_a_removed_span_remains(story):
    other = deepcopy(story)
    other.hand_angles[INSIDE], other.actions[INSIDE] = 1, 1
    assert_same(edited(story, Remove(*SPAN))[0], edited(other, Remove(*SPAN))[0])


def test_a_retake_keeps_its_speed_and_can_itself_be_edited(story, take):
    result, timeline = edited(story, Retake(*SPAN, take=take))
    added = len(result) - 40
    assert 34 <= added <= 38 and timeline.duration == pytest.approx(len(result) / 25)
    assert_same(result[:20], story[:20])
    assert_same(result[20 + added :], story[30:])
    assert result.hand_places[20 + added // 2, 0, 1] < 0.5
    assert length(np.diff(result.hand_places, axis=0)).max() < 0.7
    assert timeline.to_result((1.2, 2)) == pytest.approx((0.8 + added / 25, timeline.duration))
    within = Face(timeline.starts[35], timeline.ends[36], part="cheeks", shape="puffed")
    result, _ = edited(story, Retake(*SPAN, take=take), within)
    assert np.flatnonzero(result.actions[:, ACTIONS.index("cheek_puff")] == 1).tolist() == [35, 36]


def test_in_a_conversation_an_edit_is_one_persons_and_both_stay_in_step(story, take):
    def both(*steps):
        return apply({"left": story, "right": story}, Edits("", steps), 0, 2).performances

    result = both(TurnOver(*SPAN, hand="left", person="right"))
    assert_same(result["left"], story)
    assert (result["right"].hand_turns != story.hand_turns).any()
    for span in (SPAN, (0.04, 1.96)):
        left, right = both(Retake(*span, take=take, person="left")).values()
        assert len(left) == len(right) >= 50
        assert np.diff(right.hand_places[:, 1, 0]).max() < 1.1 / 180
    with pytest.raises(InputError, match='needs a "person"'):
        both(TurnOver(*SPAN, hand="left"))


def test_a_mirrored_retake_is_what_mirrored_landmarks_give():
    """If this fails, tell `editing.mirroring` of the array that was added to Performance."""
    motion = standing()
    point_at(motion, Build(), 1, motion.face[0, lm.MOUTH_CORNERS[1]], 20)
    point_at(motion, Build(), 0, motion.hands[0, 1, 17] + 9, -40, -130)
    motion.points[6:, lm.FACE, 0] += 0.1 * motion.face[6:, :, 1] - 9
    motion.points[6:, lm.SHOULDERS[0]] += 8
    act(motion, slice(4, 9), brow_left=1)
    repaired = repair(motion)
    result, expected = mirrored(fit(deepcopy(repaired))), fit(mirror.mirrored(repaired))
    for name, array in expected.arrays().items():
        np.testing.assert_allclose(getattr(result, name), array, atol=0.02, err_msg=name)


@pytest.fixture
def file(take, tmp_path):
    steps = Redact(0, 0.1), Handshape(*SPAN, hand="left", shape="fist"), Retake(*SPAN, take=take)
    write_edits(tmp_path / "edits.json", Edits("abc", steps))
    return tmp_path / "edits.json", Edits("abc", steps)


def test_a_file_gives_the_same_edits_however_an_editor_saves_it(story, take, file):
    path, edits = file
    text = json.dumps(json.loads(path.read_text()), indent=1).replace("\n", "\r\n")
    assert str(take.seed) not in text
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_bytes(text.encode(encoding))
        again = read_edits(path)
        assert again.steps[:2] == edits.steps[:2] and again.redacted == [(0, 0.1)]
        assert_same(edited(story, *again.steps)[0], edited(story, *edits.steps)[0], but=())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("]}", "", "damaged at line"),
        ("signreenactor_edits", "other", "not an edits file"),
        ('edits": 1', 'edits": 2', "newer format"),
        ('"redact"', '"redcat"', 'edit 1: its "do" must be one of trim'),
        ('"end": 0.1', '"end": 0', "edit 1: it needs a start and a later end"),
        ('"end": 0.1', '"end": NaN', 'edit 1: "end": input should be a finite number'),
        ('"fist"', '"fits"', "edit 2: 'fits' is no handshape"),
        ('"hand"', '"hnad"', 'edit 2: "hand": field required'),
        ('"take": "eJ', '"take": "eK', "edit 3: its retake is damaged"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(file, old, new, cause):
    path, _ = file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_edits(path)
