"""Unpacking a zip file that a stranger may have made."""

import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.media.files import open_input

MAX_FILES = 5000
UTF8_FLAG = 0x800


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
                for member in members:
                    member.filename = _as_typed(member)
                packed.extractall(folder, members)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
            raise InputError(
                f"{archive}: not a zip file, or damaged or locked with a password; pack it again"
            ) from error


def _as_typed(member: zipfile.ZipInfo) -> str:
    """Finder writes decomposed UTF-8 without saying so, and PowerShell 5 writes backslashes."""
    name = member.filename
    if not member.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")
