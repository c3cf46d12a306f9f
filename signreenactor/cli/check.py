"""The command `check`."""

import argparse
import json
from typing import Any

import signreenactor
from signreenactor.cli.terminal import say


def add_commands(commands: Any) -> None:
    about = "say whether footage will make a good target, and how to record it better"
    check = commands.add_parser("check", help=about, description=about)
    check.add_argument("footage", nargs="+", metavar="FOOTAGE", help="a video or a folder of clips")
    check.add_argument("--json", action="store_true", help="print the findings as JSON")
    check.set_defaults(run=_check)


def _check(args: argparse.Namespace) -> None:
    report = signreenactor.check(args.footage)
    say(json.dumps(report.as_dict(), indent=2) if args.json else report)
