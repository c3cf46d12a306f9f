"""Everyone who was followed through a run of frames, how runs join, and who signs."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion import landmarks
from signreenactor.motion.activity import LEFT_OUT
from signreenactor.motion.clip import Motion
from signreenactor.review.report import clock
from signreenactor.tracking.signers import find_signers
from signreenactor.tracking.tracklet import HAND_ARRAYS, Tracklet

SIGNER_CHANGES = "The signer changes at {}, to judge by their looks. The result does not show it."
_SAME_PLACE = 0.45  # shoulder widths between two readings of one body
_STEADY = 0.06  # shoulder widths that a head or a shoulder moves in a frame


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

    def signers(self, most: int = 2) -> list[Motion]:
        """The one or two who sign, from the left. The tracklets are used up."""
        if not self.times:
            raise InputError("the video has no frames; check that it plays")
        times, tracklets, self.tracklets = np.array(self.times), self.tracklets, []
        rate = 1 / np.median(np.diff(times)) if len(times) > 1 else 1
        found = find_signers(tracklets, self.cuts, rate, self.size, most)
        notes = [LEFT_OUT] * found.left_out
        if places := ", ".join(dict.fromkeys(clock(int(seconds)) for seconds in self.damage)):
            notes.append(f"The source is damaged near {places}. Check the signing there.")
        motions = []
        for whole, changes in zip(found.tracklets, found.changes, strict=True):
            whole.pad(len(times))
            own = [SIGNER_CHANGES.format(", ".join(map(clock, times[changes])))] * bool(changes)
            cuts = [c for c in self.cuts if len(found.tracklets) == 1 or _jumps(whole, c)]
            motions.append(
                Motion(
                    whole.points,
                    whole.evidence,
                    times,
                    self.size,
                    tuple(cuts),
                    (*own, *notes),
                    whole.array("readings"),
                    hand_quality=np.stack([whole.array(name) for name in HAND_ARRAYS], 1),
                )
            )
        return motions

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


def _jumps(whole: Tracklet, cut: int) -> bool:
    """In a split screen, a cut on one side is none on the other."""
    before, after = whole.points[cut - 1 : cut + 1, :, :2]
    moves = np.linalg.norm(after - before, axis=-1)
    steady = moves[[landmarks.NOSE_TIP, *landmarks.SHOULDERS]]
    if not np.isfinite(steady).all():
        return True
    return bool(steady.max() > _STEADY * _shoulder_width(before[None, landmarks.SHOULDERS]))


def _shared(one: Tracklet, other: Tracklet) -> np.ndarray:
    """The frames that show both."""
    return np.intersect1d(one.seen(), other.seen())
