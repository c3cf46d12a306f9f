"""Everyone who was followed through a run of frames, how runs join, and who is the signer."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion import landmarks
from signreenactor.motion.clip import Motion, Part
from signreenactor.motion.posture import is_raised
from signreenactor.review.report import clock
from signreenactor.tracking.signer_change import signer_changes
from signreenactor.tracking.tracklet import Tracklet

SEVERAL_PEOPLE = "Several people are in the picture; the one who signs most was followed."
SIGNER_CHANGES = "The signer changes at {}, to judge by their looks. The result does not show it."
_SAME_PLACE = 0.45  # shoulder widths between two readings of one body


@dataclass
class TrackedChunk:
    """Frames count from its own first. It has a tracklet for each person in each shot.

    end, damage  as `VideoReader` has them for these frames
    """

    times: list[float] = field(default_factory=list)
    size: tuple[int, int] = (0, 0)
    cuts: list[int] = field(default_factory=list)
    tracklets: list[Tracklet] = field(default_factory=list)
    end: float = 0.0
    damage: list[float] = field(default_factory=list)

    def extend(self, later: "TrackedChunk") -> None:
        """Go on with a chunk that repeats this one's last frames, changing over half-way."""
        self.end = max(self.end, later.end)
        self.damage += [seconds for seconds in later.damage if seconds not in self.damage]
        if not later.times:
            return
        offset = bisect_left(self.times, later.times[0])
        seam = (offset + len(self.times)) // 2
        self.times[seam:], self.size = later.times[seam - offset :], later.size
        self.cuts = [cut for cut in self.cuts if cut < seam]
        self.cuts += [offset + cut for cut in later.cuts if offset + cut >= seam]
        for tracklet in later.tracklets:
            tracklet.start += offset
        self.tracklets = [tracklet for tracklet in self.tracklets if tracklet.start < seam]
        self._take_in([tracklet for tracklet in later.tracklets if tracklet.stop > seam], seam)

    def signer(self) -> Motion:
        """Whoever signs most in each shot. The tracklets are used up."""
        if not self.times:
            raise InputError("the video has no frames; check that it plays")
        whole, crowded = Tracklet(), False
        for shot in pairwise([0, *self.cuts, len(self.times)]):
            tracklets = [tracklet for tracklet in self.tracklets if tracklet.start in range(*shot)]
            self.tracklets = [tracklet for tracklet in self.tracklets if tracklet not in tracklets]
            if tracklets := [tracklet for tracklet in tracklets if tracklet.shows_a_person()]:
                signer = max(tracklets, key=_signing)
                crowded |= any(len(_shared(signer, r)) >= 3 for r in tracklets if r is not signer)
                whole.absorb(signer)
        whole.pad(len(self.times))
        times, cuts, notes = np.array(self.times), tuple(self.cuts), [SEVERAL_PEOPLE] * crowded
        if changes := signer_changes(whole.array("appearance"), cuts):
            notes.append(SIGNER_CHANGES.format(", ".join(map(clock, times[changes]))))
        if places := ", ".join(dict.fromkeys(clock(int(seconds)) for seconds in self.damage)):
            notes.append(f"The source is damaged near {places}. Check the signing there.")
        return Motion(
            whole.points,
            whole.evidence,
            times,
            self.size,
            cuts,
            tuple(notes),
            whole.array("readings"),
        )

    def _take_in(self, newcomers: list[Tracklet], seam: int) -> None:
        def in_seams_shot(tracklets: list[Tracklet]) -> list[Tracklet]:
            shot = bisect_right(self.cuts, seam)
            return [r for r in tracklets if bisect_right(self.cuts, max(r.start, seam)) == shot]

        began = max([0, *(cut for cut in self.cuts if cut <= seam)])
        known = [
            tracklet
            for tracklet in self.tracklets
            if tracklet.start >= began and tracklet.seen().size
        ]
        pairs = dict(_same_people(known, in_seams_shot(newcomers)))
        for tracklet in self.tracklets:
            if tracklet in pairs:
                tracklet.hand_over(pairs[tracklet], seam)
            else:
                tracklet.drop_from(seam)
        for tracklet in newcomers:
            if tracklet not in pairs.values():
                tracklet.drop_before(seam)
                self.tracklets.append(tracklet)


def _same_people(
    earlier: list[Tracklet], later: list[Tracklet]
) -> Iterator[tuple[Tracklet, Tracklet]]:
    """Pairs, likeliest first, with nobody in two of them."""
    options = [(_unlikeness(one, other), one, other) for one in earlier for other in later]
    taken: set[Tracklet] = set()
    for unlikeness, one, other in sorted(options, key=lambda option: option[0]):
        if unlikeness < math.inf and taken.isdisjoint((one, other)):
            taken |= {one, other}
            yield one, other


def _unlikeness(earlier: Tracklet, later: Tracklet) -> float:
    """Two who are seen at once must be in one place. One who comes back is the nearest who left."""
    shared = _shared(earlier, later)
    ours, theirs = (shared, shared) if len(shared) else (earlier.seen()[-1:], later.seen()[:1])
    before, after = (
        tracklet.points[frames - tracklet.start][:, landmarks.SHOULDERS, :2]
        for tracklet, frames in ((earlier, ours), (later, theirs))
    )
    apart = float(np.linalg.norm((before - after).mean(1), axis=-1).mean()) / _shoulder_width(
        before
    )
    if len(shared):
        return apart if apart < _SAME_PLACE else math.inf
    return _SAME_PLACE + apart


def _shoulder_width(shoulders: np.ndarray) -> float:
    return max(float(np.nanmedian(np.linalg.norm(shoulders[:, 0] - shoulders[:, 1], axis=-1))), 1)


def _signing(tracklet: Tracklet) -> float:
    """How far raised hands travel against the shoulders; between idle people, size decides."""
    shoulders = tracklet.points[:, landmarks.SHOULDERS, :2]
    shoulder_width = _shoulder_width(shoulders)
    tips = [hand.start + tip for hand in landmarks.HANDS for tip in landmarks.FINGERTIPS]
    offsets = (tracklet.points[:, tips, :2] - shoulders.mean(1, keepdims=True)) / shoulder_width
    steps = np.linalg.norm(offsets[2:] - offsets[:-2], axis=-1)
    travel = np.nansum((steps - 0.03).clip(0, 0.4) * is_raised(offsets[2:, :, 1]))
    return float(
        (travel + 0.01 * tracklet.evidence[:, Part.TORSO].sum()) * math.sqrt(shoulder_width)
    )


def _shared(one: Tracklet, other: Tracklet) -> np.ndarray:
    """The frames that show both."""
    return np.intersect1d(one.seen(), other.seen())
