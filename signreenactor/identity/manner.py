"""Three descriptions of how (frames, channels) paths move, and how to impose each.

coordination  how the channels move together: the logarithm of the velocity covariance
route         where they are at the start, at the end and on the way
vigour        how far and how fast each one goes
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

BLUR = 0.05  # of the usual covariance, added so that short clips have a full one
KNOTS = 8  # along the route, besides its two ends
END_SHARE = 0.25  # of the path, over which a change to the first or last pose fades
END_WEIGHT = 3.0
RIDGE = 0.01
SLOW = 0.17  # seconds; movement slower than this sets the extent, and the rest the speed
STILL = 3e-4  # spans; less movement than this is none


def usual_covariance(clips: Sequence[np.ndarray]) -> np.ndarray:
    """Near the geometric mean of the velocity covariances, which violent clips do not sway."""
    covariances = np.array([_covariance(paths) for paths in clips[:: len(clips) // 100 + 1]])
    usual = covariances.mean(0)
    floor = np.eye(len(usual)) * (1e-8 * np.trace(usual) + 1e-14)
    usual += 1000 * floor
    for _ in range(3):
        usual = _exponential(_logarithm(covariances, usual).mean(0), usual) + floor
    return usual


def coordination(paths: np.ndarray, usual: np.ndarray) -> np.ndarray:
    return _logarithm(_covariance(paths), usual)[np.triu_indices(len(usual))]


def with_coordination(paths: np.ndarray, wanted: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """By optimal transport: of all linear maps, the one that changes the velocities least."""
    upper, logarithm = np.triu_indices(len(usual)), np.empty_like(usual)
    logarithm[upper] = logarithm.T[upper] = wanted
    start, goal = _covariance(paths) + BLUR * usual, _exponential(logarithm, usual)
    sd = np.sqrt(np.diag(start))
    half = _of_matrix(np.sqrt, start / sd / sd[:, None])
    middle = _of_matrix(np.sqrt, half @ (goal / sd / sd[:, None]) @ half)
    transport = np.linalg.solve(half, np.linalg.solve(half, middle).T)
    return paths.mean(0) + (paths - paths.mean(0)) @ (transport / sd[:, None] * sd)


def route(paths: np.ndarray) -> np.ndarray:
    return (_probes(len(paths)) @ paths).ravel()


def postures(channels: int) -> np.ndarray:
    """(channels, route): what holding each channel one unit further does to a route."""
    return np.kron(_probes(KNOTS).sum(1), np.eye(channels))


def with_route(paths: np.ndarray, wanted: np.ndarray, rate: float) -> np.ndarray:
    """Add smooth bumps. Those for the ends fade as the body moves, so that holds stay still."""
    steps = np.diff(gaussian_filter1d(paths, rate / 30, axis=0), axis=0)
    travelled = np.r_[0, np.cumsum(np.linalg.norm(steps, axis=1) + 1e-9)]
    travelled /= travelled[-1]
    fades = np.exp(-((np.c_[travelled, 1 - travelled] / END_SHARE) ** 2))
    basis, probes = np.c_[_bumps(len(paths)), fades], _probes(len(paths))
    effect = probes @ basis
    missing = wanted.reshape(len(probes), -1) - probes @ paths
    normal = effect.T @ effect + RIDGE * np.eye(len(effect))
    return paths + basis @ np.linalg.solve(normal, effect.T @ missing)


def vigour(paths: np.ndarray, rate: float) -> np.ndarray:
    speed = np.diff(paths, axis=0).std(0) * rate
    return np.log(np.r_[paths.std(0) + STILL, speed + 6 * STILL])


def with_vigour(paths: np.ndarray, wanted: np.ndarray, rate: float) -> np.ndarray:
    """One step towards `wanted`, by a gain on each channel's slow part and one on its fast."""
    extent, speed = np.exp(np.clip(wanted - vigour(paths, rate), -0.5, 0.5)).reshape(2, -1)
    slow = gaussian_filter1d(paths, SLOW * rate, axis=0, mode="nearest")
    slow += paths.mean(0) - slow.mean(0)
    return paths.mean(0) + (slow - paths.mean(0)) * extent + (paths - slow) * speed


def with_timing_of(source: np.ndarray, paths: np.ndarray, correlation: float) -> np.ndarray:
    """Scale back what is new in `paths` until the median velocity correlation is high enough."""
    before, after = (v - v.mean(0) for v in (np.diff(source, axis=0), np.diff(paths, axis=0)))
    energy = np.square(before).sum(0) + 1e-30
    gain = np.sqrt(np.square(after).sum(0) / energy)
    gain = np.where(energy > 1e-16, np.maximum((before * after).sum(0) / energy, gain / 2), 0)
    new = np.linalg.norm(after - gain * before, axis=0) + 1e-30
    room = (gain * np.sqrt(energy * (correlation**-2 - 1)) / new)[energy > 1e-16]
    kept = paths.mean(0) + gain * (source - source.mean(0))
    return kept + (min(np.median(room), 1) if len(room) else 0) * (paths - kept)


def _bumps(frames: int) -> np.ndarray:
    bumps = np.exp(-((np.linspace(0, KNOTS, frames)[:, None] - np.arange(KNOTS) - 0.5) ** 2))
    return bumps / bumps.sum(1, keepdims=True)


def _probes(frames: int) -> np.ndarray:
    """(knots and ends, frames): the weighted averages that make up a route."""
    bumps, ends = _bumps(frames), np.zeros((2, frames))
    ends[0, 0] = ends[1, -1] = END_WEIGHT
    return np.r_[(bumps / bumps.sum(0)).T, ends]


def _covariance(paths: np.ndarray) -> np.ndarray:
    steps = np.diff(paths, axis=0)
    return steps.T @ steps / len(steps)


def _logarithm(covariances: np.ndarray, usual: np.ndarray) -> np.ndarray:
    whiten = np.linalg.inv(_of_matrix(np.sqrt, usual))
    return _of_matrix(np.log, whiten @ covariances @ whiten + BLUR * np.eye(len(usual)))


def _exponential(logarithm: np.ndarray, usual: np.ndarray) -> np.ndarray:
    root = _of_matrix(np.sqrt, usual)
    return root @ _of_matrix(np.exp, logarithm) @ root


def _of_matrix(function: Callable[[np.ndarray], np.ndarray], matrix: np.ndarray) -> np.ndarray:
    """`function` of symmetric (..., n, n) matrices, through their eigenvalues."""
    values, vectors = np.linalg.eigh(matrix)
    if function is not np.exp:
        values = np.maximum(values, 1e-14 * values[..., -1:])
    return vectors * function(values)[..., None, :] @ vectors.swapaxes(-1, -2)
