"""Compare targets made from the same actor, as the table in docs/measurements.md does.

renderers.py JUDGE_PYTHON TEST_FOLDER TARGET... [--cycle OTHER_TARGET] [--bare] [--keep DIR]

Each target reenacts the test folder with the defaults, and legibility.py scores the videos, run by
the Python of an environment made from requirements.txt.
Prints a Markdown table, with a column for each target.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from signreenactor import evaluate, load_target, reenact
from signreenactor.rendering.refiner import Refiner


def legibility(python: Path, footage: Path, target: str, folder: Path) -> dict[str, float | None]:
    summary = reenact(footage, target, folder, overwrite=True)
    if summary.failures:
        sys.exit("\n".join(summary.failures.values()))
    command = [python, Path(__file__).with_name("legibility.py"), footage, folder]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def without_refiner(target: str, folder: Path) -> str:
    puppet = load_target(target)
    puppet.refiner = Refiner(puppet.refiner.width)  # an untrained one changes nothing
    puppet.save_pretrained(folder)
    return str(folder)


def table(columns: dict[str, dict[str, float | None]]) -> str:
    names = next(iter(columns.values()))
    rows = [["Figure", *columns], ["---"] * (len(columns) + 1)]
    rows += [[name, *(str(column.get(name, "")) for column in columns.values())] for name in names]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path)
    parser.add_argument("footage", type=Path)
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--cycle", help="also run `evaluate`, with a cycle through this target")
    parser.add_argument("--keep", type=Path, help="a folder for the videos and the sheets")
    parser.add_argument("--bare", action="store_true", help="also each puppet without its refiner")
    args = parser.parse_args()

    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        for number, target in enumerate(args.targets, 1):
            folder = (args.keep or Path(scratch)) / f"{number}-{Path(target).name}"
            figures = legibility(args.python, args.footage, target, folder)
            if args.cycle:
                sheet = folder / "evaluation.png"
                result = evaluate(target, args.footage, args.cycle, output=sheet, overwrite=True)
                figures |= {f"evaluate: {name}": value for name, value in result.figures.items()}
            columns[target] = figures
            if args.bare:
                bare = without_refiner(target, Path(scratch, f"bare-{number}"))
                videos = folder.with_name(f"{folder.name}-bare")
                columns[f"{target}, bare"] = legibility(args.python, args.footage, bare, videos)
    print(table(columns))


if __name__ == "__main__":
    main()
