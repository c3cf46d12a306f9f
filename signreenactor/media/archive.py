"""Unpacking a zip file that a stranger may have made."""

import zipfile
import zlib
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.media.files import open_input

MAX_FILES = 5000


def unpack(archive: Path, folder: Path, megabytes: int) -> None:
    """`zipfile` keeps every name inside `folder`, makes no links and stops at the stated sizes."""
    with open_input(archive) as file:
        try:
            with zipfile.ZipFile(file) as packed:
                members = packed.infolist()
                if len(members) > MAX_FILES or sum(m.file_size for m in members) > megabytes << 20:
                    raise InputError(
                        f"{archive}: holds over {megabytes} MB or {MAX_FILES:,} files, the limit; "
                        "pack fewer clips"
                    )
                packed.extractall(folder)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
            raise InputError(
                f"{archive}: not a zip file, or damaged or locked with a password; pack it again"
            ) from error
