"""Edits that change a performance's length: taking frames out, and joining a retake in."""

from dataclasses import replace

import numpy as np

from signreenactor.editing.blending import joined, mixed, ramp, sampled
from signreenactor.errors import InputError
from signreenactor.motion.performance import Performance
from signreenactor.motion.posture import is_raised

CLOSING = 0.16  # seconds on either side of a gap, in which the two sides move to meet
JOINING = 0.2  # seconds that are added before and after a retake, to move into it and out


def without(performance: Performance, frames: slice) -> Performance:
    """Nothing of the frames that go is in those that stay."""
    result, seam = spliced(performance, frames, performance[:0]), frames.start
    if seam in (0, len(result), *result.cuts):
        return result
    shot = next(shot for shot in result.shots() if shot.stop > seam)
    count = min(round(CLOSING * performance.rate), seam - shot.start, shot.stop - seam)
    if not count:
        return result
    weights = ramp(2 * count)
    before = mixed(result[seam - count : seam], result[seam : seam + 1], weights[:count])
    after = mixed(result[seam - 1 : seam], result[seam : seam + count], weights[count:])
    return spliced(result, slice(seam - count, seam + count), joined([before, after]))


def spliced(performance: Performance, frames: slice, new: Performance) -> Performance:
    """With `new` in place of those frames. Its times are yet to be set."""
    result = joined([performance[: frames.start], new, performance[frames.stop :]])
    longer = len(result) - len(performance)
    cuts = {
        cut + longer if cut >= frames.stop else min(cut, frames.start) for cut in performance.cuts
    }
    return replace(result, cuts=tuple(sorted(cuts - {0, len(result)})))


def stretched(performance: Performance, frames: slice, count: int) -> Performance:
    """Those frames slowed to fill `count`, as a partner's are beside a longer retake."""
    own = frames.stop - frames.start
    result = spliced(
        performance, frames, sampled(performance[frames], np.linspace(0, own - 1, count))
    )
    moved = np.interp(
        performance.cuts,
        [0, frames.start, frames.stop, len(performance)],
        [0, frames.start, frames.start + count, len(result)],
    )
    return replace(result, cuts=tuple(moved.round().astype(int).tolist()))


def signed_part(take: Performance, rate: float) -> Performance:
    """At this rate, without the wait before the hands go up and after they come down."""
    raised = np.flatnonzero(is_raised(take.hand_places[..., 1]).any(1))
    first, last = take.times[raised[[0, -1]] if len(raised) else [0, -1]]
    times = first + np.arange(round((last - first) * rate) + 1) / rate
    return replace(sampled(take, np.interp(times, take.times, np.arange(len(take)))), times=times)


def led_in_and_out(
    take: Performance, performance: Performance, frames: slice, least: int
) -> Performance:
    """With the moves from the frame before those and to the one after; held to `least` frames."""
    if {name: array.shape[1:] for name, array in take.arrays().items()} != {
        name: array.shape[1:] for name, array in performance.arrays().items()
    }:
        raise InputError("a retake in it is damaged; sign that part again")
    weights, parts = ramp(max(round(JOINING * performance.rate), 1)), [take]
    first, last = take[:1], take[len(take) - 1 :]
    if frames.start not in (0, *performance.cuts):
        lead = mixed(performance[frames.start - 1 : frames.start], first, weights)
        parts.insert(0, replace(lead, times=first.times.repeat(len(weights))))
    if frames.stop not in (len(performance), *performance.cuts):
        lead = mixed(last, performance[frames.stop : frames.stop + 1], weights)
        parts.append(replace(lead, times=last.times.repeat(len(weights))))
    whole = joined(parts)
    return whole.pick(np.minimum(np.arange(max(least, len(whole))), len(whole) - 1))
