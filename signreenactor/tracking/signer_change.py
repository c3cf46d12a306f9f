"""Notice where one signer gives way to another, at a cut or within a shot."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from signreenactor.tracking.appearance import REGIONS

SAMPLE_INTERVAL = 0.11  # seconds between samples of a person's appearance
# In samples: the most that are compared on each side, and the fewest at a cut and within a shot.
WINDOW, FEWEST_AT_CUT, FEWEST_IN_SHOT = 24, 2, 6
STRIDE = 3  # samples between the places that are tried within a shot
OTHER_PERSON, SAMPLE_NOISE = 0.38, 0.7  # distances: the limit, and what one sample adds to it
LEAST_SEEN = 0.3  # of a window's samples, for a place to count
STEADY_SPREAD, MOST_DIFFERENCE = 0.3, 2  # contrasts that are added to a spread; spreads


def signer_changes(appearances: np.ndarray, cuts: Sequence[int]) -> list[int]:
    """The frames that begin another signer, from (frames, places, 3) that are NaN if unsampled."""
    frames = np.flatnonzero(np.isfinite(appearances).any((1, 2)))
    shots = [
        (int(start), own)
        for start, own in zip([0, *cuts], np.split(frames, frames.searchsorted(cuts)), strict=True)
        if len(own) >= FEWEST_AT_CUT
    ]
    changes = [frame for _, own in shots for frame in _changes_within(appearances, own)]
    for (_, before), (start, after) in pairwise(shots):
        if _unlikeness(appearances[before[-WINDOW:]], appearances[after[:WINDOW]]) > 1:
            changes.append(start)
    return sorted(changes)


def _changes_within(appearances: np.ndarray, frames: np.ndarray) -> Iterator[int]:
    def around(split: int) -> tuple[np.ndarray, np.ndarray]:
        before, after = frames[max(split - WINDOW, 0) : split], frames[split : split + WINDOW]
        return appearances[before], appearances[after]

    splits = np.arange(FEWEST_IN_SHOT, len(frames) - FEWEST_IN_SHOT + 1, STRIDE)
    scores = np.array([_unlikeness(*around(split)) for split in splits.tolist()])
    while scores.max(initial=0) > 1:
        split = int(splits[scores.argmax()])
        before, after = around(split)
        split += _best_split(before, after) - len(before)
        yield int(frames[split])
        scores[scores.argmax()] = scores[abs(splits - split) < WINDOW * 0.75] = 0


def _unlikeness(before: np.ndarray, after: np.ndarray) -> float:
    """Over 1 for two people. Exposure is evened out, and places that waver count for less."""
    one, other = _quartiles(before), _quartiles(after)
    shared = np.isfinite(one[1, :, 0] + other[1, :, 0])
    if not shared.any():
        return 0
    one, other = _exposed_alike(one[:, shared], other[:, shared])
    change, spread = one[1] - other[1], (one[2] - one[0] + other[2] - other[0]).mean(1)
    lightness = change.mean(1, keepdims=True)
    differences = np.stack([abs(lightness[:, 0]), np.linalg.norm(change - lightness, axis=1)])
    by_place = (differences / (spread + STEADY_SPREAD)).clip(0, MOST_DIFFERENCE).mean(0)
    regions = REGIONS[shared]
    distance = np.average(by_place, weights=1 / np.bincount(regions)[regions])
    return float(distance / (OTHER_PERSON + SAMPLE_NOISE / min(len(before), len(after))))


def _exposed_alike(*sides: np.ndarray) -> list[np.ndarray]:
    """Quartiles in units of their own contrast, all burnt out where the brightest of them is."""
    levels = [(side[1].mean(), max(side[1].std(), 1)) for side in sides]
    white = min((255 - mean) / contrast for mean, contrast in levels)
    return [
        np.minimum((side - mean) / contrast, white)
        for side, (mean, contrast) in zip(sides, levels, strict=True)
    ]


def _quartiles(samples: np.ndarray) -> np.ndarray:
    """(3, places, 3). Sorting puts NaN last, and is far quicker than `np.nanpercentile`."""
    seen = np.isfinite(samples).sum(0)
    ranks = (np.array([0.25, 0.5, 0.75])[:, None, None] * seen).astype(int)
    quartiles = np.take_along_axis(np.sort(samples.astype(np.float32), 0), ranks, 0)
    return np.where(seen >= LEAST_SEEN * len(samples), quartiles, np.nan)


def _best_split(before: np.ndarray, after: np.ndarray) -> int:
    """How many of all these samples are more like those before than those after."""
    samples = np.concatenate([before, after])
    old, new = (abs(samples - _quartiles(side)[1]) for side in (before, after))
    return int(np.nansum(old - new, (1, 2)).cumsum()[:-1].argmin()) + 1
