"""The inputs that a folder holds."""

import os
import unicodedata
from collections.abc import Container, Iterator
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.pseudonyms.spelling import readable

OWN_OUTPUTS = (".reenacted.", ".shows-source.", ".key.csv")
STATE_FOLDER = ".signreenactor"  # marks a folder of results


def inputs_under(folder: Path, suffixes: Container[str]) -> list[Path]:
    found = [path for path in files_under(folder) if path.suffix.lower() in suffixes]
    if not found:
        raise InputError(f"{folder}: holds no video; give a folder with files such as MP4 or WebM")
    return found


def files_under(folder: Path, output: Path | None = None) -> Iterator[Path]:
    """In name order, without hidden files or the results of this or an earlier run.

    Links are followed, unless they lead back into `folder` or to one that was already listed.
    """

    def unreadable(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be listed ({error.strerror}); check its rights")

    def is_new(path: Path) -> bool:
        real = path.resolve()
        if path.name.startswith(".") or real in seen or os.path.lexists(real / STATE_FOLDER):
            return False
        if path.is_symlink() and (real.is_relative_to(top) or top.is_relative_to(real)):
            return False
        seen.add(real)
        return True

    top = folder.resolve()
    seen = {top, (output or top).resolve()}
    for parent, folders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        folders[:] = [name for name in sorted(folders) if is_new(Path(parent, name))]
        yield from (Path(parent, name) for name in sorted(files) if is_input(name))


def is_input(name: str) -> bool:
    return not name.startswith(".") and not any(mark in name for mark in OWN_OUTPUTS)


def folded(name: str) -> str:
    """Names that macOS and Windows take for one are equal here."""
    return unicodedata.normalize("NFC", readable(name)).casefold().strip()
