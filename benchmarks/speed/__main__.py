"""Time every feature through every interface, beside stock Holistic and head2head, in one run.

    python -m benchmarks.speed [FOOTAGE...] [--blurred FOOTAGE...] [--target DIR] [--only ROW...]

The footage is joined into a 3-second and a 1-minute video. Prints Markdown tables.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.features import FEATURES, PAPER
from benchmarks.speed.samples import sample_of
from benchmarks.speed.tables import LENGTHS, Tables
from benchmarks.speed.trials import Trials
from signreenactor.cores import cores
from signreenactor.footage.chunks import find_videos
from signreenactor.media.video import VideoReader
from signreenactor.pipeline import EXAMPLE
from signreenactor.target.store import find_target

ROWS, INTERFACES = [*FEATURES, *PAPER], ["python", "command", "browser"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    add = parser.add_argument
    add("footage", nargs="*", default=[EXAMPLE], help="videos or folders; default: the example")
    add("--target", type=find_target, help="a trained target, without which its rows are left out")
    add("--blurred", nargs="+", help="blurred footage, without which its rows are left out")
    add("--only", nargs="+", choices=ROWS, default=ROWS, metavar="ROW", help=", ".join(ROWS))
    add("--through", nargs="+", choices=INTERFACES, default=INTERFACES)
    add("--seconds", type=float, nargs=2, default=[3, 60], metavar=("SHORT", "LONG"))
    add("--minutes", type=float, default=30, help="leave out trials rather than take longer")
    return parser.parse_args()


def run(trials: Trials, names: list[str], interfaces: list[str]) -> None:
    if "python" in interfaces:
        for name in names:
            trials.in_python(name)
    if "command" in interfaces:
        trials.ask_for_help()
        for name in names:
            trials.as_command(name, "short")
    if "browser" in interfaces:
        trials.in_browser(names)
    if "command" in interfaces:  # last, since these add least to what is known by now
        for name in names:
            trials.as_command(name, "long")


def main() -> int:
    args, began = arguments(), time.monotonic()
    videos, target = find_videos(args.footage), args.target and args.target.resolve()
    blurred = find_videos(args.blurred) if args.blurred else ()
    lacking = {need for need, given in (("target", target), ("blurred", blurred)) if not given}
    possible = [name for name, row in (FEATURES | PAPER).items() if lacking.isdisjoint(row.needs)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SIGNREENACTOR_CACHE"] = str(Path(scratch, "cache"))
        samples = {
            length: sample_of(videos, seconds, target, Path(scratch, length), blurred)
            for length, seconds in zip(LENGTHS, args.seconds, strict=True)
        }
        with VideoReader(samples["short"].video) as video:
            form = "{}×{} at {} fps".format(*video.size, samples["short"].rate)
        trials = Trials(samples, began + 60 * args.minutes)
        try:
            run(trials, [name for name in possible if name in args.only], args.through)
        finally:
            tables, minutes = Tables(trials.costs, samples), (time.monotonic() - began) / 60
            print(f"Video of {form}; cores: {cores()}; the run took {minutes:.1f} minutes.")
            print("", tables.ratios(), "", "Times are in seconds.", "", tables.times(), sep="\n")
            if trials.left_out:
                print(f"\nLeft out for lack of time: {'; '.join(map(', '.join, trials.left_out))}.")
            for trial, cause in trials.failed.items():
                print(f"\nFailed: {', '.join(trial)}: {cause}")
    return bool(trials.failed)


if __name__ == "__main__":
    sys.exit(main())
