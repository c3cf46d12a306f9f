"""Where visitors' files lie, and how they come to be deleted.

Gradio serves any file in its folder to whoever has the path, so every path there holds a secret.
"""

import atexit
import hmac
import os
import re
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from signreenactor.errors import InputError

SWEEP_SECONDS = 30
VARIABLE = "GRADIO_TEMP_DIR"
GONE = "Your files are not here any more. Please give them again."
_SECRET = secrets.token_bytes()


def use_private_folder(kept_minutes: float) -> None:
    """Gradio's own is a folder that every user of the computer can read, and that outlives us."""
    parent, prefix = os.environ.get(VARIABLE), f"signreenactor-{os.getpid()}-"
    if parent and Path(parent).name.startswith(prefix):
        return
    if parent:
        Path(parent).mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).resolve()
    os.environ[VARIABLE] = str(folder)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    threading.Thread(target=_keep_sweeping, args=(folder, 60 * kept_minutes), daemon=True).start()


def root() -> Path:
    return Path(os.environ[VARIABLE])


def new_folder() -> Path:
    return folder_for(secrets.token_hex())


def folder_for(key: str) -> Path:
    """The same folder for the same key, under a name that nobody can work out."""
    folder = root() / hmac.digest(_SECRET, key.encode(errors="replace"), "sha256").hex()
    folder.mkdir(exist_ok=True)
    os.utime(folder)
    return folder


def uploaded(name: str) -> Path:
    """A browser may send any path under the root, and a folder would hold other people's files."""
    path = Path(name).resolve()
    if not (path.is_file() and path.is_relative_to(root())):
        raise InputError(GONE)
    return path


def unquoted(text: str | None) -> str:
    """A file manager's "Copy as path" puts quotes around it."""
    return (text or "").strip().strip("\"'")


def typed(text: str | None) -> Path:
    """A folder on the visitor's own computer."""
    if not (name := unquoted(text)):
        raise InputError("Write the folder first.")
    return Path(name).expanduser()


def keep(names: Iterable[str | Path | None]) -> None:
    """Count these files as used just now. Gradio goes by a file's age, and we by its entry's."""
    for path in _ours(names):
        with suppress(FileNotFoundError):
            os.utime(path)
            os.utime(_entry(path))


def delete(names: Iterable[str | Path | None]) -> None:
    """Each file goes with whatever was made or unpacked beside it."""
    for path in _ours(names):
        _remove(_entry(path))


def without_folders(message: str) -> str:
    """A message that names a visitor's file, less the place where we keep it."""
    return re.sub(rf"{re.escape(str(root()))}[/\\]\w+[/\\]?", "", message).removeprefix(": ")


def sweep(folder: Path, seconds: float) -> None:
    """Gradio's `delete_cache` misses what it did not write, and outputs whose settings changed."""
    for entry in folder.glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - entry.lstat().st_mtime > seconds:
                _remove(entry)


def _keep_sweeping(folder: Path, seconds: float) -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        sweep(folder, seconds - SWEEP_SECONDS)


def _ours(names: Iterable[str | Path | None]) -> list[Path]:
    paths = [Path(name).resolve() for name in names if name]
    return [path for path in paths if root() in path.parents and path.is_file()]


def _entry(path: Path) -> Path:
    """The root's child that holds this file."""
    return root() / path.relative_to(root()).parts[0]


def _remove(entry: Path) -> None:
    if entry.is_dir():
        shutil.rmtree(entry, ignore_errors=True)
    else:
        with suppress(OSError):
            entry.unlink()
