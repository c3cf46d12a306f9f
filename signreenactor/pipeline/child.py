"""A Python process that exchanges pickles with its parent, and never outlives it.

It is started afresh, not forked, and imports nothing of the parent's main script.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from signreenactor.cores import core_limit

GONE = (EOFError, OSError, pickle.UnpicklingError)  # what talking to a dead child raises


class Parent:
    """The child's end."""

    def __init__(self) -> None:
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # whatever a library prints must not land among the replies
        self._requests: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, message: object) -> None:
        _send(self._replies, message)

    def receive(self) -> Any:
        return self._requests.get()

    def _listen(self) -> None:
        """Ends the process as soon as its parent is gone, even in the middle of a clip."""
        try:
            with os.fdopen(os.dup(0), "rb") as parent:
                while True:
                    self._requests.put(pickle.load(parent))
        finally:
            os._exit(0)


class Child:
    """Runs `serve`, a module's top-level function, on at most `cores` cores."""

    def __init__(
        self, serve: Callable[[Parent], None], cores: int, directory: Path | None = None
    ) -> None:
        script = (
            f"from {serve.__module__} import {serve.__name__} as serve;"
            f"from {__name__} import Parent; serve(Parent())"
        )
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=directory,
            env=os.environ | core_limit(cores) | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, message: object) -> Any:
        assert self._process.stdin
        _send(self._process.stdin, message)
        return self.receive()

    def receive(self) -> Any:
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
