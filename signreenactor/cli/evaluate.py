"""The command `evaluate`."""

from typing import Any

import signreenactor
from signreenactor.cli.terminal import complain, say


def add_commands(commands: Any) -> None:
    about = "score a target on held-out footage of its actor"
    evaluate = commands.add_parser("evaluate", help=about, description=about)
    add = evaluate.add_argument
    add("target", metavar="TARGET", help="a built-in's name, a folder or a Hub id")
    add(
        "footage", nargs="+", metavar="FOOTAGE", help="videos or folders that it was not trained on"
    )
    add("--cycle", metavar="OTHER_TARGET", help="also reenact with this target and back again")
    add("--retargeting", choices=["contact", "paper"], default="contact", help="for the cycle")
    add("-o", "--output", metavar="FILE|DIR", help="the contact sheet; default: a new PNG here")
    add("--json", action="store_true", help="print the figures as JSON")
    add("--save", action="store_true", help="keep the figures in the target, for its model card")
    add("--overwrite", action="store_true", help="replace an earlier sheet or saved figures")
    evaluate.set_defaults(run=lambda args: _evaluate(**vars(args)))


def _evaluate(run: object, json: bool, **options: Any) -> None:
    result = signreenactor.evaluate(**options)
    say(result.json() if json else result.text())
    for line in (*(f"Wrote {path}" for path in result.sheets), *result.notes):
        (complain if json else say)(line)  # JSON stands alone on standard output
