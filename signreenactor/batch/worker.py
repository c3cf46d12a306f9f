"""A warm process that does one clip after another, and can crash or be killed without harm."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from signreenactor.batch.plan import Job
from signreenactor.errors import InputError
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Task
from signreenactor.progress import Item

# With no time-out given, each pass over a clip gets this long.
BASE_SECONDS, SECONDS_PER_FRAME = 300, 2

Outcome = Result | str  # the text is an error, in one line


@dataclass(frozen=True)
class Orders:
    """All that a worker needs besides the job. Relative paths start from `directory`."""

    task: Task
    scratch: Path
    timeout: float | None
    directory: Path


class Worker:
    """Starts its process on first use, and again after a crash or a time-out."""

    def __init__(self, orders: Orders) -> None:
        self.orders = orders
        self._process: subprocess.Popen[bytes] | None = None
        self._timer: threading.Timer | None = None
        self._expired_after: float | None = None

    def run(self, job: Job) -> Outcome:
        """Raises InputError only for what would fail every clip, such as a missing target."""
        if self._process is None or self._process.poll() is not None:
            self._start()
        try:
            self._allow(self.orders.timeout or BASE_SECONDS)
            reply = self._ask(job)
            while isinstance(reply, int):
                if not self.orders.timeout:
                    self._allow(BASE_SECONDS + SECONDS_PER_FRAME * reply)
                reply = self._receive()
            return reply
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            if self._expired_after:
                return f"{job.source}: timed out after {self._expired_after:g} s; raise --timeout"
            return f"{job.source}: its worker crashed or was killed; run the command again to retry"
        finally:
            self._allow(None)

    def close(self) -> None:
        if process := self._process:
            process.kill()
            with suppress(OSError), process:  # closes the pipes, and waits
                pass

    def _start(self) -> None:
        self.close()
        self._expired_after = None
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.orders.directory,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        with suppress(EOFError, OSError):  # if it died, the job finds out and says so
            if refusal := self._ask(self.orders):
                raise InputError(refusal)

    def _allow(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        if seconds:
            self._timer = threading.Timer(seconds, self._expire, [seconds])
            self._timer.daemon = True
            self._timer.start()

    def _expire(self, seconds: float) -> None:
        self._expired_after = seconds
        if self._process:
            self._process.kill()

    def _ask(self, message: object) -> Any:
        assert self._process and self._process.stdin
        _send(self._process.stdin, message)
        return self._receive()

    def _receive(self) -> Any:
        assert self._process and self._process.stdout
        return pickle.load(self._process.stdout)


def serve() -> None:
    """The worker's side. It answers a job with each pass's frame count, and then the outcome."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()

    def announce(items: Iterable[Item], stage: str, total: int) -> Iterable[Item]:
        _send(replies, total)
        return items

    orders: Orders = requests.get()
    try:
        orders.task.prepare()
        _send(replies, None)
    except Exception as error:
        _send(replies, described(error, "a worker"))
    while job := requests.get():
        try:
            output = Path(tempfile.mkdtemp(dir=orders.scratch), Path(job.name).name)
            _send(replies, orders.task(job.source, output, False, announce))
        except Exception as error:
            _send(replies, described(error, job.source))


def _listen(requests: SimpleQueue[Any]) -> None:
    """Ends the process as soon as its parent is gone, even in the middle of a clip."""
    try:
        with os.fdopen(os.dup(0), "rb") as parent:
            while True:
                requests.put(pickle.load(parent))
    finally:
        os._exit(0)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def described(error: Exception, subject: object) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{subject}: {error.strerror}; check its name and the disk, and run again"
    return f"{subject}: stopped by an unexpected {type(error).__name__}; please report it: {error}"
