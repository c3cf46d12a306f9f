"""Opening what the user named, and writing files that are either whole or absent."""

import errno
import os
import secrets
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from signreenactor.errors import InputError

Location = str | os.PathLike[str]
Locations = Location | Sequence[Location]
LOCKED_WITHIN = 60  # seconds; a newer, empty partial file may be one that is about to be locked
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
OPEN_FILES = Path("/proc/self/fd")
PARTIAL = ".partial-"
_OUR_PARTIAL = PARTIAL + secrets.token_hex(4)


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
def new_file(path: Location, overwrite: bool = False, unnamed: bool = False) -> Iterator[Path]:
    """Give a hidden path, which becomes `path` if the block succeeds.

    It has no suffix, so that nothing takes it for a result. If a kill leaves it behind, the next
    file written into that folder clears it away. On Linux an `unnamed` one cannot be left at all,
    but must be written in place, by this process.
    """
    path = Path(path)
    hidden = path.parent / f"{_OUR_PARTIAL}{secrets.token_hex(4)}"
    try:
        refuse_existing(path, overwrite)
        path.parent.mkdir(parents=True, exist_ok=True)
        remove_partials(path.parent)
        held, partial = unnamed and _open_unnamed(path.parent) or (hidden.open("xb"), hidden)
    except OSError as error:
        raise _unwritable(path, error) from error
    try:
        with held:
            with suppress(OSError):  # some network drives have no locks
                _lock(held)
            yield partial
            if partial != hidden:  # only with a descriptor does `link` follow a symbolic link
                os.link(partial, hidden.absolute(), src_dir_fd=held.fileno())
        with hidden.open("rb+") as written:
            os.fsync(written.fileno())
        refuse_existing(path, overwrite)
        hidden.replace(path)
    except OSError as error:
        ours = str(error.filename).endswith((str(partial), hidden.name))
        if ours or not error.filename and error.errno in NO_ROOM:
            raise _unwritable(path, error) from error
        raise
    finally:
        hidden.unlink(missing_ok=True)


def remove_partials(folder: Path) -> None:
    """Those that no running process is writing."""
    for partial in folder.glob(f"{PARTIAL}*"):
        if not partial.name.startswith(_OUR_PARTIAL) and partial.is_file():
            with suppress(OSError):
                made = partial.stat()
                if not made.st_size and time.time() - made.st_mtime < LOCKED_WITHIN:
                    continue
                with partial.open("rb+") as file:
                    _lock(file)
                partial.unlink()


def _open_unnamed(folder: Path) -> tuple[BinaryIO, Path] | None:
    if sys.platform == "linux" and OPEN_FILES.is_dir():
        with suppress(OSError):  # not every file system has them
            number = os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
            return os.fdopen(number, "wb"), OPEN_FILES / str(number)
    return None


def _lock(file: BinaryIO) -> None:
    if sys.platform != "win32":  # there, a file that is open cannot be removed
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _unwritable(path: Path, error: OSError) -> InputError:
    advice = "choose another place"
    if error.errno in NO_ROOM:
        advice = "free some space"
    elif isinstance(error, PermissionError) and os.path.lexists(path):
        advice = "close it wherever it is open"
    return InputError(f"{path}: cannot be written ({error.strerror}); {advice}")
