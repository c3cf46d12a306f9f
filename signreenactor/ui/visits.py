"""A visit: one browser tab, with every file that it gave or that was made for it.

Gradio serves any file in its folder to whoever has the path, so every path there holds a secret.
"""

import atexit
import os
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from signreenactor.errors import InputError

SWEEP_SECONDS = 30
VARIABLE = "GRADIO_TEMP_DIR"
GONE = "Your files are not here any more. Please give them again."
_VISITS: dict[str, "Visit"] = {}


class Visit:
    """folder   holds all of its files, and exists only while it has any; each Delete renames it
    memory   what was worked out from those files, such as a fitted model
    readers  the ids of the runs that are using those files
    stopped  the ids of the runs that are to end, or not to begin
    """

    def __init__(self) -> None:
        self.folder = root() / secrets.token_hex()
        self.memory: dict[Any, Any] = {}
        self.readers: set[str] = set()
        self.stopped: set[str] = set()
        self.touch()

    def touch(self) -> None:
        self.last_used = time.monotonic()

    @contextmanager
    def new_folder(self) -> Iterator[Path]:
        """Its files stay only if the block succeeds, and the visit is not deleted meanwhile."""
        home = self.folder
        folder = home / secrets.token_hex(8)
        folder.mkdir(parents=True)
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                home.rmdir()
            raise
        finally:
            if home != self.folder:
                shutil.rmtree(home, ignore_errors=True)

    def delete(self) -> None:
        self.stopped |= self.readers
        home, self.folder, self.memory = self.folder, root() / secrets.token_hex(), {}
        shutil.rmtree(home, ignore_errors=True)


def visit_of(key: str | None) -> Visit:
    """The browser makes up the key. A request without one is a visit by itself."""
    return _VISITS.setdefault(key or secrets.token_hex(), Visit())


def owner_of(name: str) -> Visit:
    """The visit that holds this file. A browser may send any path, a folder's too."""
    path = Path(name).resolve()
    for visit in list(_VISITS.values()):
        if visit.folder in path.parents and path.is_file():
            return visit
    raise InputError(GONE)


def url_of(path: Path) -> str:
    """Relative to the page."""
    return f"gradio_api/file={quote(path.as_posix())}"


def root() -> Path:
    return Path(os.environ[VARIABLE])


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
    threading.Thread(target=_keep_sweeping, args=[60 * kept_minutes], daemon=True).start()


def sweep(seconds: float) -> None:
    """Delete each visit that has not been used for so long, whole."""
    for key, visit in list(_VISITS.items()):
        if time.monotonic() - visit.last_used > seconds:
            _VISITS.pop(key, None)
            visit.delete()


def _keep_sweeping(seconds: float) -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        sweep(seconds - SWEEP_SECONDS)
