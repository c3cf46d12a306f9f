"""One press of a button, on the server: its work in a thread that can be watched and stopped."""

import os
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from contextvars import copy_context
from pathlib import Path
from typing import Any

from signreenactor.progress import Item
from signreenactor.ui import messages
from signreenactor.ui.errors import explained
from signreenactor.ui.visits import Visit, owner_of

Values = dict[Any, Any]  # by component
Work = Callable[["Run"], str]  # gives its result as HTML
LONGEST_NAME = 60  # characters
TICK = 0.5  # seconds between reports


class Stopped(Exception):
    """Raised inside work that is to end. Its argument, if any, says as HTML what was kept."""


class Run:
    """`run[component]` is an input as the browser sent it, unchecked.

    argument  from the button that was pressed
    status    the progress bar, and `detail` what to show under it, as HTML
    updates   new values for the job's other outputs, if the work succeeds
    """

    def __init__(
        self, visit: Visit, values: Mapping[Any, Any], id: str | None = None, argument: str = ""
    ) -> None:
        self.visit, self.id, self.argument = visit, id or secrets.token_hex(), argument
        self.status, self.detail = messages.working("Working"), ""
        self.updates: Values = {}
        self._values, self._folders = values, ExitStack()
        self._uploads: dict[Path, Visit] = {}

    def __getitem__(self, component: Any) -> Any:
        return self._values[component]

    @property
    def stopped(self) -> bool:
        return self.id in self.visit.stopped

    def check(self) -> None:
        if self.stopped:
            raise Stopped

    def progress(
        self, items: Iterable[Item], stage: str, total: int, done: int = 0
    ) -> Iterator[Item]:
        """A `Progress`. `done` counts items that an earlier run got through."""
        self.status = messages.working(stage)
        for count, item in enumerate(items, done):
            self.check()
            self.status = messages.working(stage, min(count / (done + total), 1) if total else None)
            yield item
        self.check()
        self.status = messages.working("Working")

    def uploaded(self, name: str) -> Path:
        """A program's upload belongs to no tab, so it may be another visit's than the run's."""
        self.visit.readers.add(self.id)
        self._uploads[Path(name)] = owner_of(name)
        return Path(name)

    def new_folder(self) -> Path:
        """Among the visit's files. It is removed if the work fails or is stopped."""
        self.visit.readers.add(self.id)
        self.check()
        return self._folders.enter_context(self.visit.new_folder())

    def new_result(self, description: str, suffix: str) -> Path:
        """A path that says how the result was made, and that no other result has.

        It leaves out the source's name, which may be a person's, since the result is for sharing.
        """
        words = re.sub(r"[^\w.]+", "-", description)[:LONGEST_NAME]
        return self.new_folder() / f"{words}-{secrets.token_hex(2)}{suffix}"

    def perform(self, work: Work) -> Iterator[str | None]:
        """None at each tick, and then the result or a message. Closing this stops the work.

        Stopped work is waited for, so that it still counts against the limit on runs at once.
        """
        thread = ThreadPoolExecutor(1)
        outcome = thread.submit(copy_context().run, self._attempt, work)
        try:
            while True:
                self._keep_files()
                if wait([outcome], TICK).done:
                    break
                yield None
        except GeneratorExit:
            self.visit.stopped.add(self.id)
            raise
        finally:
            thread.shutdown(wait=False)
        yield outcome.result()

    def _attempt(self, work: Work) -> str:
        try:
            with self._folders:
                self.check()
                return work(self)
        except Exception as error:
            self.updates = {}
            if self.stopped:  # its files may have been deleted under it
                return error.args[0] if isinstance(error, Stopped) and error.args else ""
            return explained(error)
        finally:
            self.visit.readers.discard(self.id)

    def _keep_files(self) -> None:
        self.visit.touch()
        for path, owner in list(self._uploads.items()):
            owner.touch()
            with suppress(OSError):
                os.utime(path)  # for Gradio's `delete_cache`
