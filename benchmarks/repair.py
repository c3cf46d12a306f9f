"""Bridging and smoothing, measured on hands that were tracked well, in palm lengths.

    python -m benchmarks.repair VIDEO...

Bridging: runs of raised hands that were found at the first try are hidden, then filled in.
Smoothing: how far repair moves those hands, and how much shake and speed it leaves.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Motion
from signreenactor.repair import repair
from signreenactor.repair.series import runs
from signreenactor.repair.torso import shoulder_span
from signreenactor.tracking.tracker import track_frames

Samples = Iterator[tuple[str, np.ndarray]]


def well_tracked(motion: Motion) -> np.ndarray:
    """(frames, 2): found at the first try, and at most a shoulder width below the shoulders."""
    limit = motion.points[:, landmarks.SHOULDERS, 1].mean(1) + shoulder_span(motion)
    raised = motion.hands[..., 1].mean(-1) < limit[:, None]
    return raised & (motion.evidence[:, :2] == Evidence.TRACKED)


def distance(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.linalg.norm((one - other)[..., :2], axis=-1).mean(-1)


def bridging(motion: Motion, good: np.ndarray, length: int) -> Samples:
    hide, held, straight = np.zeros_like(good), motion.hands.copy(), motion.hands.copy()
    for side in (0, 1):
        for run in runs(good[:, side]):
            for start in range(run.start + 2, run.stop - length - 1, length + 6):
                gap, ends = (
                    slice(start, start + length),
                    motion.hands[[start - 1, start + length], side],
                )
                hide[gap, side], held[gap, side] = True, ends[0]
                straight[gap, side] = np.linspace(*ends, length + 2)[1:-1]
    evidence = motion.evidence.copy()
    evidence[:, :2][hide] = Evidence.MISSING
    ours = repair(replace(motion, evidence=evidence)).hands
    for name, hands in (("held still", held), ("straight line", straight), ("repair", ours)):
        yield f"gap of {length}, {name}", distance(hands, motion.hands)[hide]


def smoothing(motion: Motion, good: np.ndarray, palm: float) -> Samples:
    repaired = repair(motion).hands
    yield "moved by repair", distance(repaired, motion.hands)[good]
    middle = good[:-2] & good[1:-1] & good[2:]
    speed = distance(motion.hands[2:], motion.hands[:-2]) / 2 * motion.rate / palm
    for name, hands in (("tracked", motion.hands), ("repaired", repaired)):
        shake = distance(hands[1:-1], (hands[2:] + hands[:-2]) / 2)
        yield f"shake under 1 palm a second, {name}", shake[middle & (speed < 1)]
        steps = distance(hands[2:], hands[1:-1])
        yield f"step a frame over 5 palms a second, {name}", steps[middle & (speed > 5)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    pooled = defaultdict(list)
    for video in parser.parse_args().videos:
        with VideoReader(video) as frames:
            motion = track_frames(frames)
        good = well_tracked(motion)
        if not good.any():
            continue
        palm = np.percentile(distance(motion.hands[good][:, [0]], motion.hands[good][:, [9]]), 75)
        gaps = [bridging(motion, good, length) for length in (1, 3, 6, 12)]
        for samples in (*gaps, smoothing(motion, good, palm)):
            for name, values in samples:
                pooled[name].extend(values / palm)
    print("| Measure | Hands | Mean |\n|---|---|---|")
    for name, values in pooled.items():
        print(f"| {name} | {len(values)} | {np.mean(values):.3f} |")


if __name__ == "__main__":
    main()
