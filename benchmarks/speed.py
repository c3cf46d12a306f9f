"""Reenacting end to end, warm, against stock Holistic merely tracking the same video.

    python -m benchmarks.speed VIDEO... [--target NAME] [--repeats N]

Both sides decode the video. They take turns, and each keeps its best time.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.holistic import results
from signreenactor import reenact
from signreenactor.media.video import VideoReader


def stock_holistic(video: Path) -> None:
    for _ in results(video):
        pass


def timed(work: Callable[[Path], object], video: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    work(video)
    return time.perf_counter() - wall, time.process_time() - cpu


def row(name: str, frames: int, stock: tuple[float, float], ours: tuple[float, float]) -> str:
    rates = " | ".join(
        f"{frames / wall:.1f} | {1e3 * cpu / frames:.0f}" for wall, cpu in (stock, ours)
    )
    return f"| {name} | {frames} | {rates} | {stock[0] / ours[0]:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--target")
    parser.add_argument("--repeats", type=int, default=2)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:

        def ours(video: Path) -> None:
            reenact(video, args.target, Path(folder, "out.mp4"), overwrite=True, progress=False)

        sides = stock_holistic, ours
        for warm_up in sides:
            warm_up(args.videos[0])
        print("| Video | Frames | Holistic fps | CPU ms | Our fps | CPU ms | Ratio |")
        print("|---" * 7 + "|")
        measured = []
        for video in args.videos:
            with VideoReader(video) as reader:
                frames = reader.frame_count
            runs = [[timed(side, video) for side in sides] for _ in range(args.repeats)]
            measured.append((frames, *map(min, zip(*runs, strict=True))))
            print(row(video.name, *measured[-1]), flush=True)
    counts, *times = zip(*measured, strict=True)
    print(row("all", sum(counts), *(tuple(map(sum, zip(*side, strict=True))) for side in times)))


if __name__ == "__main__":
    main()
