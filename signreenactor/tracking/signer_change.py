"""Notice where one signer gives way to another within a shot, and tell two people apart."""

from collections.abc import Iterator

import numpy as np

from signreenactor.tracking.appearance import CHEST, COLLAR, FACE, REGIONS, SLEEVES

SAMPLE_INTERVAL = 0.11  # seconds between samples of a person's appearance
# In samples: the most that are compared on each side, and the fewest at a cut and within a shot.
WINDOW, FEWEST_AT_CUT, FEWEST_IN_SHOT = 24, 2, 6
STRIDE = 3  # samples between the places that are tried within a shot
OTHER_PERSON, SAMPLE_NOISE = 0.38, 0.7  # distances: the limit, and what one sample adds to it
LEAST_SEEN = 0.3  # of a window's samples, for a place to count
STEADY_SPREAD, MOST_DIFFERENCE = 0.3, 2  # contrasts that are added to a spread; spreads
SAME_COLOUR = {FACE: 0.4, COLLAR: 0.25, CHEST: 0.2, SLEEVES: 0.5}  # between log RGBs
BLACK = 20  # added to a level before its log is taken


def signer_changes(appearances: np.ndarray) -> list[int]:
    """The frames that begin another signer, from (frames, places, 3) that are NaN if unsampled."""
    frames = np.flatnonzero(np.isfinite(appearances).any((1, 2)))
    return sorted(_changes_within(appearances, frames))


def dressed_alike(one: np.ndarray, other: np.ndarray) -> bool:
    """By whole regions, which look the same from another side, when single places do not."""
    medians = [_quartiles(samples)[1] for samples in (one, other)]
    shared = np.isfinite(medians[0][:, 0] + medians[1][:, 0])
    for region, most in SAME_COLOUR.items():
        places = shared & (region == REGIONS)
        if places.any():
            ours, theirs = (np.log(np.median(side[places], 0) + BLACK) for side in medians)
            if np.linalg.norm(ours - theirs) > most:
                return False
    return bool(shared[REGIONS == CHEST].any())


def _changes_within(appearances: np.ndarray, frames: np.ndarray) -> Iterator[int]:
    def around(split: int) -> tuple[np.ndarray, np.ndarray]:
        before, after = frames[max(split - WINDOW, 0) : split], frames[split : split + WINDOW]
        return appearances[before], appearances[after]

    splits = np.arange(FEWEST_IN_SHOT, len(frames) - FEWEST_IN_SHOT + 1, STRIDE)
    scores = np.array([unlikeness(*around(split)) for split in splits.tolist()])
    while scores.max(initial=0) > 1:
        split = int(splits[scores.argmax()])
        before, after = around(split)
        split += _best_split(before, after) - len(before)
        yield int(frames[split])
        scores[scores.argmax()] = scores[abs(splits - split) < WINDOW * 0.75] = 0


def unlikeness(before: np.ndarray, after: np.ndarray) -> float:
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
