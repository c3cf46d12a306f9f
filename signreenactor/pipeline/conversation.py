"""Two signers on one clock: choosing between them, and resting whoever is off screen."""

from dataclasses import replace

import numpy as np

from signreenactor.editing.edits import SIDES
from signreenactor.errors import InputError
from signreenactor.motion import landmarks as lm
from signreenactor.motion.activity import signing_frames
from signreenactor.motion.clip import Evidence, Motion, Part, Repaired
from signreenactor.motion.posture import shoulder_centre
from signreenactor.pipeline.concealment import nearest
from signreenactor.repair import repair
from signreenactor.repair.series import runs
from signreenactor.repair.torso import has_shoulders

ONE = "one"
BY_LOOKS = "Two people take turns, to judge by their looks. If they are one, use --person one."
OFF_CENTRE = 0.15  # picture widths, beyond which a lone signer is plainly on one side
HANDOVER = 0.2  # seconds that a person's coming or going may be from the cut that causes it


def chosen(people: list[Motion], person: str | None) -> dict[str | None, tuple[Motion, np.ndarray]]:
    """Each with their `absences`, by their side in the picture, or None for a lone signer."""
    if len(people) == 1:
        _require_side(people[0], person)
    elif person == ONE:
        people = [_as_one(*people)]
    elif person is None and not (has_shoulders(people[0]) & has_shoulders(people[1])).any():
        people = [replace(one, notes=(*one.notes, BY_LOOKS)) for one in people]
    sides = SIDES if len(people) == 2 else (None,)
    everyone = zip(sides, people, absences(people), strict=True)
    return {
        side: (one, away)
        for side, one, away in everyone
        if None in (side, person) or side == person
    }


def absences(people: list[Motion]) -> list[np.ndarray]:
    """For each, (frames,) bool: where they are off screen while the other has the picture."""
    if len(people) == 1:
        return [np.zeros(len(people[0]), bool)]
    return [_off_screen(*people), _off_screen(*people[::-1])]


def repaired_beside(motion: Motion, away: np.ndarray) -> Repaired:
    """Repaired, and at rest while `away`. Uses up `motion`."""
    repaired = repair(_standing_by(motion, away), in_place=True)
    repaired.evidence[away], repaired.part_doubts[away] = Evidence.RESTING, 0
    return repaired


def _off_screen(motion: Motion, partner: Motion) -> np.ndarray:
    """(frames,) bool: gaps from one change of shot to another. In any other, they were lost."""
    changes = np.flatnonzero(np.diff(has_shoulders(partner))) + 1
    edges = np.array([0, len(motion), *motion.cuts, *partner.cuts, *changes])
    away, reach = np.zeros(len(motion), bool), HANDOVER * motion.rate
    for gap in runs(~has_shoulders(motion)):
        at_edges = all(abs(edges - end).min() <= reach for end in (gap.start, gap.stop))
        away[gap] = at_edges and gap.stop - gap.start > reach
    return away


def _standing_by(motion: Motion, away: np.ndarray) -> Motion:
    """Each time `away` becomes a shot of bare shoulders, which repair puts at rest. In place."""
    if not away.any() or away.all():
        return motion
    shoulders = motion.points[:, lm.SHOULDERS][nearest(has_shoulders(motion))[away], :, :2]
    half = np.linalg.norm(shoulders[:, 0] - shoulders[:, 1], axis=-1)[:, None] * (0.5, -0.5)
    level = np.zeros((len(motion), 2, 3), np.float32)
    level[away, :, :2] = shoulders.mean(1, keepdims=True)
    level[away, :, 0] += half
    cuts = {cut for cut in motion.cuts if not away[cut]}
    for gap in runs(away):
        motion.points[gap], motion.evidence[gap] = np.nan, Evidence.MISSING
        motion.points[gap, lm.SHOULDERS] = level[gap.start]
        cuts |= {int(gap.start), int(gap.stop)}
    motion.evidence[away, Part.TORSO] = Evidence.TRACKED
    return replace(motion, cuts=tuple(sorted(cuts - {0, len(motion)})))


def _as_one(left: Motion, right: Motion) -> Motion:
    """In each shot, whoever signs more. It writes over `left`."""
    changes = [np.flatnonzero(np.diff(away)) + 1 for away in absences([left, right])]
    cuts = {*left.cuts, *right.cuts, *np.concatenate(changes).tolist()}
    one = replace(
        left, cuts=tuple(sorted(cuts)), notes=tuple(dict.fromkeys(left.notes + right.notes))
    )
    for shot in one.shots():
        ours, theirs = (
            (len(signing_frames(m.points[shot], m.rate, m.size[1])), has_shoulders(m[shot]).sum())
            for m in (left, right)
        )
        if theirs > ours:
            for name, array in one.arrays().items():
                array[shot] = getattr(right, name)[shot]
    return one


def _require_side(motion: Motion, person: str | None) -> None:
    """The one who was asked for may be a bystander, and the signer must not stand in for them."""
    middles = shoulder_centre(motion.points)[has_shoulders(motion), 0] / motion.size[0] - 0.5
    if person in SIDES and len(middles) and abs(place := np.median(middles)) > OFF_CENTRE:
        side = SIDES[int(place > 0)]
        if side != person:
            raise InputError(f"only one person signs, on the {side}; leave out --person")
