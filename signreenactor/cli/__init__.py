"""The `signreenactor` command. Heavy imports wait until a command runs, to keep --help quick."""

import argparse
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from signreenactor.cli import app, check, evaluate, hub, identity, train, video
from signreenactor.cli.terminal import complain
from signreenactor.errors import InputError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message}; see {self.prog} --help")
        sys.exit(2)


def parser() -> Parser:
    top = Parser(
        prog="signreenactor",
        description="Re-perform a sign language video with another signer.",
        epilog="To try it: signreenactor reenact --example",
    )
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (video, check, train, evaluate, hub, identity, app):
        module.add_commands(commands)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args((sys.argv[1:] if argv is None else argv) or ["--help"])
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that partial files are removed
    try:
        return args.run(args) or 0
    except InputError as error:
        complain(str(error))
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        complain("stopped; for a folder or for training, the same command resumes")
        return 130
    return 1
