"""The inputs that a folder holds."""

import os
from collections.abc import Container, Iterator
from pathlib import Path

from signreenactor.errors import InputError

OWN_OUTPUTS = (".reenacted", ".shows-source")
STATE_FOLDER = ".signreenactor"  # marks a folder of results


def inputs_under(folder: Path, suffixes: Container[str], output: Path | None = None) -> list[Path]:
    """In name order, without hidden files or the results of this or an earlier run."""
    found = list(_walk(folder, suffixes, output.resolve() if output else None))
    if not found:
        raise InputError(f"{folder}: holds no video; give a folder with files such as MP4 or WebM")
    return found


def _walk(folder: Path, suffixes: Container[str], output: Path | None) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be listed ({error.strerror}); check its rights")

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith(".")
            and Path(parent, name).resolve() != output
            and not Path(parent, name, STATE_FOLDER).exists()
        ]
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
            if path.suffix.lower() in suffixes and not path.stem.endswith(OWN_OUTPUTS):
                yield path
