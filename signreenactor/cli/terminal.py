"""Printing that holds up to any file name."""

import sys
from typing import TextIO


def say(text: object) -> None:
    for line in str(text).split("\n"):
        _print_line(line, sys.stdout)


def complain(message: str) -> None:
    _print_line(f"signreenactor: {message}", sys.stderr)


def _print_line(line: str, stream: TextIO) -> None:
    """Control characters, and any that the terminal lacks, are shown as escapes."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
    encoding = stream.encoding or "utf-8"
    print(shown.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
