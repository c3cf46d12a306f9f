"""Smoothing, bridging and choosing along time. Arrays have frames on their first axis."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.sparse import csr_array

from signreenactor.motion.curves import chunks, smoothstep

_WIDEST_WINDOW = 30  # frames on either side
_WEIGHED_AT_ONCE = 1024  # frames
_RELAXING = (0.25, 0.8)  # seconds from the nearest seen face


class Smoother:
    """Gaussian-weighted local regression on uneven times: centred, so it adds no lag.

    Degree 0 is a plain average; degree 2 also keeps the height of peaks.
    """

    def __init__(
        self, times: np.ndarray, seconds: float, degree: int = 0, trust: np.ndarray | None = None
    ):
        frames = np.arange(len(times), dtype=np.int32)
        reach = min((np.searchsorted(times, times + 3 * seconds) - frames).max(), _WIDEST_WINDOW)
        steps = np.arange(-reach, reach + 1, dtype=np.int32)
        weights = np.empty((len(times), len(steps)), np.float32)
        for run in chunks(len(times), _WEIGHED_AT_ONCE):
            weights[run] = _regression(times, frames[run], steps, seconds, degree, trust)
        near = (frames[:, None] + steps).clip(0, len(times) - 1)
        rows = np.arange(0, near.size + 1, len(steps), dtype=np.int32)
        self._matrix = csr_array((weights.ravel(), near.ravel(), rows))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (self._matrix @ values.reshape(len(values), -1)).reshape(values.shape)


def _regression(
    times: np.ndarray,
    frames: np.ndarray,
    steps: np.ndarray,
    seconds: float,
    degree: int,
    trust: np.ndarray | None,
) -> np.ndarray:
    """(frames, steps): the weight of each frame that is so many steps away."""
    window = frames[:, None] + steps
    near = window.clip(0, len(times) - 1)
    offsets = ((times[near] - times[frames, None]) / seconds).clip(-10, 10)
    weights = np.exp(-(offsets**2) / 2) * (near == window)
    if trust is not None:
        weights *= trust[near]
    weights /= weights.sum(1, keepdims=True)
    powers = np.polynomial.polynomial.polyvander(offsets, degree)
    moments = (powers * weights[..., None]).swapaxes(1, 2) @ powers
    moments += np.diag([0, 1e-3, 1e-3][: degree + 1])
    return weights * (powers @ np.linalg.inv(moments)[:, :, :1])[..., 0]


def remove_jitter(points: np.ndarray, times: np.ndarray, noise: np.ndarray | float) -> np.ndarray:
    """Drop the quick movements of (frames, n, d) points that are no bigger than `noise`.

    Larger ones pass whole, however fast, so no point moves by much more than `noise`, which is
    in the points' units and broadcasts against (frames, n, 1).
    """
    nearby = Smoother(times, 0.04)
    result, rest = np.zeros_like(points), points
    for seconds, share in ((0.06, 1.0), (0.16, 0.5)):
        slow = Smoother(times, seconds, degree=2)(points)
        band = rest - slow
        energy = np.square(nearby(np.einsum("...i,...i", band, band)[..., None]))
        result += band * (energy / (energy + (share * noise) ** 4 + 1e-20))
        rest = slow
    return result + rest


def bridge(key_times: np.ndarray, keys: np.ndarray, times: np.ndarray) -> np.ndarray:
    """A curve through the keys that keeps their speed and never overshoots; level past the ends."""
    if len(keys) == 1:
        return np.repeat(keys, len(times), axis=0)
    return PchipInterpolator(key_times, keys)(times.clip(key_times[0], key_times[-1]))


def fill(values: np.ndarray, known: np.ndarray, times: np.ndarray) -> np.ndarray:
    """`values` with the frames that are not `known` bridged. At least one must be."""
    filled = values.copy()
    if not known.all():
        filled[~known] = bridge(times[known], values[known], times[~known])
    return filled


def seconds_to_known(known: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each frame, the time since the last known frame and until the next; inf if none."""
    last = np.maximum.accumulate(np.where(known, times, -np.inf))
    following = np.minimum.accumulate(np.where(known, times, np.inf)[::-1])[::-1]
    return times - last, following - times


def relaxing(known: np.ndarray, times: np.ndarray) -> np.ndarray:
    """(frames,): how far an unseen face has gone back to rest, from 0 to 1."""
    return smoothstep(np.minimum(*seconds_to_known(known, times)), *_RELAXING)


def mix(one: np.ndarray, other: np.ndarray, share: np.ndarray) -> np.ndarray:
    """From `one` at a share of 0 to `other` at 1; the share has only the leading axes."""
    return one + (other - one) * share.reshape(share.shape + (1,) * (one.ndim - share.ndim))


def runs(flags: np.ndarray) -> list[slice]:
    """The stretches of consecutive true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def cheapest_path(costs: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """Each frame's state, given (frames, states) costs and (frames - 1, from, to) ones: Viterbi."""
    total = costs[0]
    came_from = np.zeros(costs.shape, int)
    for frame in range(1, len(costs)):
        options = total[:, None] + moves[frame - 1]
        came_from[frame] = options.argmin(0)
        total = options.min(0) + costs[frame]
    path = np.full(len(costs), total.argmin())
    for frame in range(len(costs) - 1, 0, -1):
        path[frame - 1] = came_from[frame, path[frame]]
    return path
