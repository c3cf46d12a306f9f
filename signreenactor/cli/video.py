"""The commands `reenact` and `track`."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import signreenactor
from signreenactor.cli.terminal import complain, say
from signreenactor.errors import InputError
from signreenactor.pipeline import EXAMPLE

MOST_SPANS = 12  # the review page lists them all


def add_commands(commands: Any) -> None:
    about = "re-perform videos or .pose files with another signer"
    reenact = commands.add_parser("reenact", help=about, description=about)
    add = reenact.add_argument
    add("inputs", nargs="*", metavar="INPUT", help="a video, a .pose or mocap file, or a folder")
    add("--example", action="store_true", help="reenact the shipped example into this folder")
    add(
        "-t",
        "--target",
        action="extend",
        type=_targets,
        help="a name from `signreenactor targets`, a folder or a Hub id; again for a second signer",
    )
    add(
        "--person",
        choices=["left", "right", "one"],
        help="of two signers, reenact only this one; `one` if they are the same person",
    )
    add(
        "-o",
        "--output",
        metavar="FILE|DIR",
        help="default: INPUT.reenacted.mp4, beside INPUT; FILE.pose gets the movement alone",
    )
    add("--mirror", action="store_true", help="swap left and right")
    add("--keep-audio", action="store_true", help="keep the sound, which may identify someone")
    add("--no-label", dest="label", action="store_false", help="drop the visible synthetic label")
    add("--disguise", type=float, metavar="STRENGTH", help="of the movement: 0 to 3; default: 1")
    add(
        "--retargeting",
        choices=["contact", "paper"],
        default="contact",
        help="paper, for comparison, keeps the source's face shape and loses contacts",
    )
    add(
        "--redact-tier",
        dest="redact_tiers",
        action="append",
        default=[],
        metavar="TIER",
        help="blank this ELAN tier's spans in picture, sound and annotations; repeatable",
    )
    add(
        "--redact",
        action="append",
        default=[],
        metavar="START-END",
        help="blank this span of the source likewise, as 0:12-0:14.5; repeatable",
    )
    add("--trim", metavar="START-END", help="keep only this span of the source, as 0:01-0:30")
    add("--subtitles", metavar="FILE", help="draw in this SRT or WebVTT file, timed as the source")
    add("--size", help="of the picture: 720, 720x1280 or 1920x1080, the largest; default: 512")
    add("--background", metavar="COLOUR|PICTURE", help="as teal, 336699 or room.jpg")
    add("--top", metavar="COLOUR", help="of a built-in signer's top")
    add("--edits", metavar="FILE.json", help="apply the edits that the page's editor saved")
    add("--debug", action="store_true", help="also write each stage beside the source's picture")
    _add_shared(reenact)
    reenact.set_defaults(run=_reenact)

    about = "write a video's landmarks as a .pose file"
    track = commands.add_parser("track", help=about, description=about)
    track.add_argument("inputs", nargs="+", metavar="VIDEO", help="a video or a folder")
    track.add_argument("-o", "--output", metavar="FILE|DIR", help="default: VIDEO.pose, beside it")
    _add_shared(track)
    track.set_defaults(run=lambda args: _each(signreenactor.track, **vars(args)))


def _targets(text: str) -> list[str]:
    return [text] if os.path.lexists(text) else [name.strip() for name in text.split(",")]


def _add_shared(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--overwrite", action="store_true", help="replace or remove earlier results"
    )
    add = command.add_argument_group(
        "folders", "Run the same command again to resume."
    ).add_argument
    add("--neutral-names", metavar="KEY.csv", help="give results random names; keep the key here")
    add("--timeout", type=float, metavar="SECONDS", help="for each clip; default: grows with it")
    add("--workers", type=int, metavar="N", help="clips at once; default: one a core, up to 8")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _reenact(args: argparse.Namespace) -> int:
    options = vars(args)
    if options.pop("example") == bool(args.inputs):
        raise InputError("give either a video, a .pose file or a folder to reenact, or --example")
    if not args.inputs:
        options.update(inputs=[EXAMPLE], output=args.output or "example.reenacted.mp4")
    return _each(signreenactor.reenact, **options)


def _each(function: Callable[..., Any], run: object, inputs: list[str], **options: Any) -> int:
    """Several inputs with one output are a batch; with none, each result goes by its source."""
    _hurry()
    failed = False
    for source in [inputs] if options["output"] and len(inputs) > 1 else inputs:
        try:
            failures = _show(function(source, **options))
        except InputError as error:
            failures = [str(error)]
        for failure in failures:
            complain(failure)
            failed = True
    return int(failed)


def _hurry() -> None:
    """Settings of the whole interpreter, which only a command may choose."""
    gc.set_threshold(50_000)  # importing and compiling make many objects, and little garbage
    atexit.register(gc.freeze)
    sys.setswitchinterval(0.0005)  # so that tracking goes on while another thread compiles


def _show(outcome: Any) -> list[str]:
    """Print a Result or a Summary, and return its failures."""
    from signreenactor.batch.key import announcement

    if Path(outcome).is_dir():
        say(outcome)
        return list(outcome.failures.values())
    for path in (outcome.path, *outcome.extras):
        say(f"Wrote {path}")
    say(outcome.report.text(MOST_SPANS))
    if outcome.key:
        say(announcement(outcome.key))
    return []
