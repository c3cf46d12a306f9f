"""Peak memory and time of the command on one clip looped to one minute, and to ten.

    python -m benchmarks.long_video CLIP [--minutes 1 10]

The clip runs forwards and backwards, so that the long video is one shot.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.video_forms import frames_of
from tests.video_forms import RATE, encode

MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in ru_maxrss


def measure(source: Path) -> tuple[float, float, float]:
    """Megabytes at the peak, seconds on the clock, and seconds of CPU."""
    command = [Path(sys.executable).with_name("signreenactor"), "reenact", source]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    assert status == 0
    return usage.ru_maxrss / MEGABYTE, time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 10])
    args = parser.parse_args()
    frames = frames_of(args.clip)
    print("| Minutes | Peak MB | Seconds | CPU seconds |\n|---|---|---|---|")
    for minutes in args.minutes:
        with tempfile.TemporaryDirectory() as folder:
            looped = islice(cycle(frames + frames[::-1]), round(minutes * 60 * RATE))
            figures = measure(encode(Path(folder, "long.mp4"), looped))
        print(f"| {minutes:g} | {' | '.join(f'{figure:.0f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main()
