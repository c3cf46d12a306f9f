"""Of everyone who was followed, who is the same person, and which one or two of them sign."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, groupby, pairwise, permutations, product
from typing import NamedTuple

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.activity import SHORTEST_TURN, busiest, signing_frames, who_signs
from signreenactor.motion.clip import Evidence, Part
from signreenactor.motion.curves import length
from signreenactor.tracking.signer_change import (
    FEWEST_AT_CUT,
    WINDOW,
    dressed_alike,
    signer_changes,
    unlikeness,
)
from signreenactor.tracking.tracklet import Tracklet

# Unlikeness is over 1 for two people. A body that was followed without a break needs more.
UNKNOWN, UNBROKEN = 0.95, 1.4
PLACE_WEIGHT, AWAY = 0.5, 0.05  # of unlikeness: for moving a picture's width, and for a gap
REMEMBERED = 4  # segments of a person, the longest, with which a new one is compared
OTHER_VIEW = 0.12  # face widths between two views' `facing`: about 20 degrees
LONGEST_DOUBLE = 0.5  # seconds for which two tracklets may both show one person
HELD_UP, STIR = 0.8, 0.05  # shoulder widths: a wrist's drop, and how far a finger moves
APART = 0.15  # picture widths by which two who are never seen together have their own sides


class Signers(NamedTuple):
    tracklets: list[Tracklet]  # one for each signer, from the left, each starting at frame 0
    changes: list[list[int]]  # for each, the frames from which it is someone else's
    left_out: bool  # whether someone else may sign


@dataclass(eq=False)
class _Segment:
    """One person in one shot. `doubts` are the frames at which it may become someone else."""

    tracklet: Tracklet
    rate: float
    height: int
    doubts: list[int] = field(default_factory=list)

    @cached_property
    def seen(self) -> np.ndarray:
        return self.tracklet.seen()

    @cached_property
    def signing(self) -> np.ndarray:
        frames = signing_frames(self.tracklet.points, self.rate, self.height)
        shows_a_hand = self.tracklet.evidence[:, : Part.FACE].any()
        return self.tracklet.start + (frames if shows_a_hand else frames[:0])

    @cached_property
    def stirs(self) -> bool:
        """Whether a raised hand changes at all, as no picture's does."""
        width = length(np.subtract(*self.shoulders))
        for hand in lm.HANDS:
            points = (self.tracklet.points[:, hand, :2] - self.shoulders.mean(0)) / width
            raised = points[points[:, lm.WRIST, 1] < HELD_UP]
            if len(raised) and np.ptp(raised, axis=0).max() > STIR:
                return True
        return False

    @cached_property
    def samples(self) -> np.ndarray:
        return _spread(self.tracklet.array("appearance"))

    @cached_property
    def shoulders(self) -> np.ndarray:
        """(2, 2), as they usually are."""
        return np.nanmedian(self.tracklet.points[:, lm.SHOULDERS, :2], 0)

    @cached_property
    def facing(self) -> float:
        """How far right of the face's middle the nose is, in face widths."""
        nose, left, right = self.tracklet.points[:, [lm.NOSE_TIP, 454, 234], 0].T
        turns = (nose - (left + right) / 2) / abs(left - right).clip(1)
        return float(np.nanmedian(turns)) if np.isfinite(turns).any() else 0.0

    def unlikeness(self, other: "_Segment") -> float:
        if min(len(self.samples), len(other.samples)) < FEWEST_AT_CUT:
            return UNKNOWN
        score = unlikeness(self.samples, other.samples)
        turned = abs(self.facing - other.facing) > OTHER_VIEW
        return (
            min(score, UNKNOWN) if turned and dressed_alike(self.samples, other.samples) else score
        )


_Person = list[_Segment]


def find_signers(
    tracklets: list[Tracklet], cuts: Sequence[int], rate: float, size: tuple[int, int], most: int
) -> Signers:
    """At `most` one or two. The tracklets are used up."""
    width, height = size
    tracklets = [tracklet for tracklet in tracklets if tracklet.seen().size]
    _return_hands(tracklets)
    segments = [segment for one in tracklets for segment in _segments(one, rate, height)]
    people = _recognise([s for s in segments if s.tracklet.shows_a_person()], cuts, width)
    origins = {segment: index for index, person in enumerate(people) for segment in person}
    others: list[_Person] = []
    if len(people) > 1:
        people, others = _choose(people, rate, most)
    if len(people) == 2 and _is_right_of(people[0], people[1], width):
        people.reverse()
    changes, made = [], []
    for person in people:
        person.sort(key=lambda segment: segment.seen[0])
        frames = [int(b.seen[0]) for a, b in pairwise(person) if origins[a] != origins[b]]
        changes.append(sorted(frames + [frame for segment in person for frame in segment.doubts]))
        made.append(whole := Tracklet())
        for segment in person:
            whole.merge(segment.tracklet)
    left_out = any(busiest(_signing(person), rate) >= SHORTEST_TURN for person in others)
    return Signers(made or [Tracklet()], changes or [[]], left_out)


def _return_hands(tracklets: list[Tracklet]) -> None:
    """Someone whose own hand is out of sight may have been given a neighbour's. It is dropped."""
    for own, other in permutations(tracklets, 2):
        start, stop = max(own.start, other.start), min(own.stop, other.stop)
        if start >= stop or not other.evidence[:, Part.FACE].any():
            continue
        ours, theirs = (t.points[start - t.start : stop - t.start] for t in (own, other))
        for side, hand in enumerate(lm.HANDS):
            wrist = ours[:, None, hand.start, :2]
            arm = length(wrist - ours[:, [lm.WRISTS[side]], :2])[:, 0]
            taken = length(wrist - theirs[:, lm.WRISTS, :2]).min(1) < arm / 2
            near, far = (length(wrist - p[:, lm.SHOULDERS, :2]).mean(1) for p in (theirs, ours))
            taken &= near < far
            ours[taken, hand] = np.nan
            own.evidence[start - own.start : stop - own.start][taken, side] = Evidence.MISSING


def _segments(tracklet: Tracklet, rate: float, height: int) -> Iterator[_Segment]:
    """Split where a dissolve, or a cut that was missed, brings someone else."""
    doubts: list[int] = []
    for frame in [tracklet.start + at for at in signer_changes(tracklet.array("appearance"))]:
        row = frame - tracklet.start
        before, after = map(_spread, np.split(tracklet.array("appearance"), [row]))
        score = 0 if dressed_alike(before, after) else unlikeness(before, after)
        if score > UNBROKEN:
            earlier, tracklet = tracklet, tracklet.split(frame)
            yield _Segment(earlier, rate, height, doubts)
            doubts = []
        elif score > 1:
            doubts.append(frame)
    yield _Segment(tracklet, rate, height, doubts)


def _spread(appearances: np.ndarray) -> np.ndarray:
    """Some of the frames that were sampled, evenly from all of them."""
    sampled = np.flatnonzero(np.isfinite(appearances[..., 0]).any(1))
    return appearances[sampled[:: 1 + len(sampled) // (2 * WINDOW)]]


def _recognise(segments: list[_Segment], cuts: Sequence[int], width: int) -> list[_Person]:
    """Shot by shot, each segment goes to the likeliest person so far, or begins another."""
    people: list[_Person] = []
    segments.sort(key=lambda segment: segment.seen[0])
    for _, shot in groupby(segments, lambda s: np.searchsorted(cuts, s.seen[0], "right")):
        waiting = sorted(shot, key=lambda segment: -len(segment.seen))
        while waiting:
            options = [
                (score + _jump(p[-1], s, width), s, p)
                for s, p in product(waiting, people)
                if not _together([s], p) and (score := _unlikeness([s], p)) <= 1
            ]
            if not options:
                people.append([])
            _, segment, person = min(
                options, key=lambda option: option[0], default=(0, waiting[0], people[-1])
            )
            person.append(segment)
            waiting.remove(segment)
    return people


def _jump(earlier: _Segment, later: _Segment, width: int) -> float:
    """Of two who look alike, the likelier is the one who was just there."""
    was_away = earlier.seen[-1] < later.seen[0] - 1
    return PLACE_WEIGHT * abs(_middle([later]) - _middle([earlier])) / width + AWAY * was_away


def _choose(people: list[_Person], rate: float, most: int) -> tuple[list[_Person], list[_Person]]:
    """The signers, and the others. If there are too many, those never seen together share."""
    people.sort(key=_prominence, reverse=True)
    signs = who_signs(list(map(_signing, people)), [len(_seen(one)) for one in people], rate)
    signs[0], nobody_signs = True, not any(signs)
    signers = [person for person, chosen in zip(people, signs, strict=True) if chosen]
    unsure = [person for person, chosen in zip(people, signs, strict=True) if not chosen]
    others = []
    while len(signers) > most:
        if pair := _likeliest(list(combinations(signers, 2))):
            signers.remove(pair[1])
            pair[0].extend(pair[1])
        else:
            others.append(signers.pop())
    for person in unsure:  # a short shot may be a signer's, who merely looks different in it
        may_sign = nobody_signs or any(len(s.signing) or s.stirs for s in person)
        if may_sign and (pair := _likeliest([(signer, person) for signer in signers])):
            pair[0].extend(person)
        else:
            others.append(person)
    return signers, others


def _likeliest(pairs: list[tuple[_Person, _Person]]) -> tuple[_Person, _Person] | None:
    possible = (pair for pair in pairs if not _together(*pair))
    return min(possible, key=lambda pair: _unlikeness(*pair), default=None)


def _unlikeness(one: _Person, other: _Person) -> float:
    longest = (sorted(person, key=lambda s: -len(s.seen))[:REMEMBERED] for person in (one, other))
    return min(a.unlikeness(b) for a, b in product(*longest))


def _together(one: _Person, other: _Person) -> bool:
    ours, theirs = _seen(one), _seen(other)
    least = min(LONGEST_DOUBLE * one[0].rate, len(ours) / 2, len(theirs) / 2)
    return len(np.intersect1d(ours, theirs)) >= least


def _is_right_of(one: _Person, other: _Person, width: int) -> bool:
    """Where they stand together; else where each stands and looks; else who comes later."""
    pairs = [(a, b) for a, b in product(one, other) if a.seen[0] <= b.seen[-1]]
    if shared := [(a, b) for a, b in pairs if b.seen[0] <= a.seen[-1] and _together([a], [b])]:
        return _middle([a for a, _ in shared]) > _middle([b for _, b in shared])
    ours, theirs = (_middle(p) / width - np.mean([s.facing for s in p]) for p in (one, other))
    return bool(ours > theirs if abs(ours - theirs) > APART else _seen(one)[0] > _seen(other)[0])


def _middle(person: _Person) -> float:
    weights = [len(segment.seen) for segment in person]
    return float(np.average([s.shoulders[:, 0].mean() for s in person], weights=weights))


def _prominence(person: _Person) -> float:
    """How much they sign; between idle people, size decides."""
    return sum(
        (len(s.signing) + 0.01 * len(s.seen)) * math.sqrt(length(np.subtract(*s.shoulders)))
        for s in person
    )


def _seen(person: _Person) -> np.ndarray:
    return np.unique(np.concatenate([segment.seen for segment in person]))


def _signing(person: _Person) -> np.ndarray:
    return np.unique(np.concatenate([segment.signing for segment in person]))
