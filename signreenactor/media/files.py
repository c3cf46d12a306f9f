"""Opening what the user named, and writing files that are either whole or absent."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from signreenactor.errors import InputError

Location = str | os.PathLike[str]
Locations = Location | Sequence[Location]


def open_input(path: Path) -> BinaryIO:
    """Open an ordinary file: never an address, a pipe or a device."""
    try:
        if not path.is_file():
            cause = "not an ordinary file" if path.exists() else "no such file"
            raise InputError(f"{path}: {cause}; give the path of a file on this computer")
        if path.stat().st_size == 0:
            raise InputError(f"{path}: the file is empty; copy or export it again")
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the file") from error


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name on the errors of stages that see only landmarks."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def refuse_existing(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file instead")
    if os.path.lexists(path) and not overwrite:
        raise InputError(f"{path}: already exists; choose another name, or add --overwrite")


@contextmanager
def new_file(path: Location, overwrite: bool = False) -> Iterator[Path]:
    """Give a hidden path, which becomes `path` if the block succeeds.

    It has no suffix, so that nothing takes what a kill leaves behind for a result.
    """
    path = Path(path)
    partial = path.parent / f".partial-{secrets.token_hex(8)}"
    try:
        refuse_existing(path, overwrite)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}); choose another place"
        ) from error
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        refuse_existing(path, overwrite)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
