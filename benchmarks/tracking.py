"""Hands lost and CPU time, tracking and repair against stock Holistic, in one run.

    python -m benchmarks.tracking VIDEO... [--sheet recovered.png]

A hand counts where Holistic's body model puts its wrist in the picture, more than a quarter of
the torso above the hips. Bridged hands count as lost. Neither time includes decoding.
Holistic is set up for each video, as it must be, and our networks once.
`--sheet` draws 100 hands that only we found, each beside the bare picture. It shows the source.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from benchmarks.holistic import results
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks
from signreenactor.repair import repair
from signreenactor.tracking.hand import hand_crop
from signreenactor.tracking.tracker import track_frames

TILE = 150


def stock(video: Path) -> tuple[np.ndarray, np.ndarray]:
    """(frames, 2): the hands that count, and those that Holistic finds."""
    counted, found = [], []
    for _, result in results(video):
        found.append([bool(result.left_hand_landmarks), bool(result.right_hand_landmarks)])
        counted.append(raised_wrists(result.pose_landmarks))
    return np.array(counted), np.array(found)


def raised_wrists(body) -> np.ndarray:
    if body is None:
        return np.zeros(2, bool)
    points = np.array([(point.x, point.y) for point in body.landmark])
    wrists, shoulders, hips = points[15:17], points[11:13, 1].mean(), points[23:25, 1].mean()
    return ((wrists >= 0) & (wrists < 1)).all(1) & (wrists[:, 1] < hips - (hips - shoulders) / 4)


def tile(picture: np.ndarray, hand: np.ndarray) -> np.ndarray:
    crop = hand_crop(hand)
    crop = crop.varied(scale=1.25, turn=-crop.angle)
    bare = crop.pixels(picture, TILE, pad_black=True)
    drawn, points = bare.copy(), crop.from_picture(hand, TILE).round().astype(np.int32)
    for finger in landmarks.FINGERS:
        colour = (255, 255, 0) if finger is landmarks.FINGERS[0] else (0, 255, 0)
        cv2.polylines(drawn, [points[[landmarks.WRIST, *finger]]], False, colour, 1, cv2.LINE_AA)
    return np.hstack([bare, drawn])


def measure(video: Path, tiles: list[np.ndarray]) -> Counter:
    start = time.process_time()
    with VideoReader(video) as reader:
        frames = list(reader)
    decoded = time.process_time()
    motion = repair(track_frames(frames))
    tracked = time.process_time()
    counted, found = stock(video)
    seconds, stock_seconds = tracked - decoded, time.process_time() - tracked - (decoded - start)
    ours = motion.seen[:, :2]
    for frame, side in np.argwhere(counted & ours & ~found):
        tiles.append(tile(frames[frame][1], motion.hands[frame, side]))
    return Counter(
        frames=len(frames),
        hands=counted.sum(),
        stock_lost=(counted & ~found).sum(),
        lost=(counted & ~ours).sum(),
        stock_seconds=stock_seconds,
        seconds=seconds,
    )


def row(name: str, sums: Counter) -> str:
    counts = [sums[key] for key in ("frames", "hands", "stock_lost", "lost")]
    times = [f"{1e3 * sums[key] / sums['frames']:.1f}" for key in ("stock_seconds", "seconds")]
    cells = [name, *counts, *times, f"{sums['seconds'] / sums['stock_seconds']:.2f}"]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--sheet", type=Path)
    args = parser.parse_args()
    measure(args.videos[0], [])  # warm both sides up
    print("| Video | Frames | Hands | Holistic lost | We lost | Holistic ms | Our ms | Ratio |")
    print("|---" * 8 + "|")
    total, tiles = Counter(), []
    for video in args.videos:
        sums = measure(video, tiles)
        total.update(sums)
        print(row(video.stem, sums), flush=True)
    print(row("All", total))
    if args.sheet and tiles:
        chosen = [tiles[index] for index in np.random.default_rng(0).permutation(len(tiles))[:100]]
        chosen += [np.zeros_like(tiles[0])] * (-len(chosen) % 5)
        rows = [np.hstack(chosen[start : start + 5]) for start in range(0, len(chosen), 5)]
        cv2.imwrite(str(args.sheet), np.vstack(rows)[..., ::-1])


if __name__ == "__main__":
    main()
