"""A visitor's edits of one source. They outlast a reload, and any change of signer or setting."""

import secrets
import threading
from pathlib import Path
from typing import Any

from signreenactor.editing import Edits
from signreenactor.editing.edits import Edit
from signreenactor.errors import InputError

Steps = tuple[Edit, ...]
NAME = "Your changes"  # in messages
OTHER_TAB = "This video was changed in another tab. Please try again."


class EditHistory:
    """version  is new after every change, Undo included
    filmed   the video of each retake that was given in this visit
    """

    def __init__(self, source: str) -> None:
        self.source, self.version = source, secrets.token_hex(8)
        self.lock = threading.RLock()
        self._results: list[Path] = []
        self.filmed: dict[bytes, Path] = {}
        self._states: list[Steps] = [()]
        self._place = 0

    @property
    def edits(self) -> Edits:
        return self.with_steps(self._states[self._place])

    def with_steps(self, steps: Steps) -> Edits:
        return Edits(self.source, steps, NAME)

    def can_move(self, by: int) -> bool:
        return 0 <= self._place + by < len(self._states)

    def move(self, by: int) -> None:
        """Undo is -1, and Redo 1."""
        if self.can_move(by):
            self._place += by
            self._outdate()

    def change(self, steps: Steps) -> None:
        with self.lock:
            self._states[self._place + 1 :] = [steps]
            self.move(1)

    def vouch_for(self, result: Path, version: str) -> None:
        """Refuses a video that was begun before the latest change."""
        with self.lock:
            if version != self.version:
                raise InputError(OTHER_TAB)
            self._results.append(result)

    def _outdate(self) -> None:
        """No link, in any tab, can then give a video that lacks an edit."""
        self.version = secrets.token_hex(8)
        while self._results:
            self._results.pop().unlink(missing_ok=True)


def histories(memory: dict[Any, Any]) -> dict[str, EditHistory]:
    """Those in a visit's memory, by `source_id`."""
    return memory.setdefault(EditHistory, {})
