"""The command `train`."""

import argparse
import os
from typing import Any

import signreenactor
from signreenactor.cli.terminal import say
from signreenactor.training.choices import PRESETS, RENDERERS


def add_commands(commands: Any) -> None:
    about = "make a target from an actor's videos, or from one photo"
    train = commands.add_parser(
        "train", help=about, description=about, epilog="Run the same command again to resume."
    )
    add = train.add_argument
    add("footage", nargs="+", metavar="FOOTAGE", help="videos, a folder, a cache; or a photo")
    add("-o", "--output", required=True, metavar="DIR", help="previews go in DIR.training")
    add("--minutes", type=float, default=30, metavar="N", help="not counting tracking; default: 30")
    add("--steps", type=int, metavar="N", help="train for N steps, however long they take")
    add("--seed", type=int, default=0, metavar="N", help="of the weights and batches; default: 0")
    add("--renderer", choices=RENDERERS, default="puppet", help="default: puppet")
    add("--preset", choices=PRESETS, help="the networks' size; default: for this machine")
    add("--consent", metavar="FILE", help="the actor's form; see `signreenactor consent`")
    add("--generated", action="store_true", help="state that the photo is of no real person")
    add(
        "--body", metavar="NAME", help="for a photo: whose body, of the built-ins; default: to suit"
    )
    add("--description", metavar="TEXT", help="one line for the model card")
    add("--overwrite", action="store_true", help="replace the target in DIR")
    train.set_defaults(run=_train)


def _train(args: argparse.Namespace) -> None:
    trained = signreenactor.train(**{k: value for k, value in vars(args).items() if k != "run"})
    if os.environ.get("RANK", "0") == "0":  # of several processes, one speaks
        effort = "from one photo" if trained.from_photo else f"after {trained.steps:,} steps"
        say("\n".join([f"Wrote {trained.path} {effort}", *trained.notes]))
