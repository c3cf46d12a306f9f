"""Worker processes that can crash or be killed alone, and that never outlive their parent.

They start afresh and import nothing of the parent's main script. Unlike those of `multiprocessing`
and loky, they can be started by a daemon, which a Dask worker is.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NamedTuple, Self

from signreenactor.cores.threads import cores

Tell = Callable[[Any], None]  # takes news from work that is under way
Work = Callable[[Any, Tell], Any]


class TimeLimit(NamedTuple):
    """News that has a `Worker` killed, unless its result or another limit comes in this time."""

    seconds: float


class Crashed(Exception):
    """A worker died. Its argument is the seconds of the `TimeLimit` that it passed, or 0."""


class _Finished(NamedTuple):
    result: Any = None
    error: Exception | None = None


class Worker:
    """`work`, pickled once, in a process that starts on first use and again after a crash."""

    def __init__(self, work: Work, cores: int = 1, directory: Path | None = None) -> None:
        limits = dict.fromkeys(("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS"), str(max(cores, 1)))
        self._environment = os.environ | limits | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._work, self._directory = work, directory
        self._process: Any = None
        self._closed = False

    def __call__(self, item: Any, tell: Tell = lambda news: None) -> Any:
        timer, deadline = threading.Timer(0, int), math.inf
        try:
            if self._process is None or self._process.poll() is not None:
                self._start()
            _send(self._process.stdin, item)
            while not isinstance(reply := pickle.load(self._process.stdout), _Finished):
                if isinstance(reply, TimeLimit):
                    timer.cancel()
                    deadline = time.monotonic() + reply.seconds
                    (timer := threading.Timer(reply.seconds, self._process.kill)).start()
                else:
                    tell(reply)
        except (
            EOFError,
            OSError,
            ValueError,
            pickle.UnpicklingError,
        ) as error:  # a dead or closed pipe
            self._end()
            raise Crashed(timer.interval if time.monotonic() > deadline else 0) from error
        finally:
            timer.cancel()
        if reply.error:
            raise reply.error
        return reply.result

    def close(self) -> None:
        """From any thread. A call that is under way raises `Crashed`."""
        self._closed = True
        self._end()

    def _start(self) -> None:
        self._end()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._directory,
            env=self._environment,
        )
        if self._closed:
            raise EOFError
        _send(self._process.stdin, self._work)

    def _end(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError), self._process:  # closes the pipes, and waits
                pass


class Pool:
    """`work(item, tell)` on `count` workers or, without `processes`, on as many threads.

    At the end of the block, workers are killed, and threads stop at their next `tell`.
    """

    def __init__(
        self, work: Work, count: int, processes: bool = True, directory: Path | None = None
    ) -> None:
        self._workers = [Worker(work, cores() // count, directory) for _ in range(count)]
        self._threads, self._unfinished, self._closed = ThreadPoolExecutor(count), 0, False
        self._news: SimpleQueue[Any] = SimpleQueue()
        self._idle: SimpleQueue[Work] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker if processes else work)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()

    def submit(self, item: Any) -> Future:
        self._unfinished += 1
        return self._threads.submit(self._run, item)

    def news(self) -> Iterator[Any]:
        """Whatever the work tells, until all that was submitted is over."""
        while self._unfinished:
            if (news := self._news.get()) is _Finished:
                self._unfinished -= 1
            else:
                yield news

    def _run(self, item: Any) -> Any:
        worker = self._idle.get()
        try:
            return worker(item, self._tell)
        finally:
            self._idle.put(worker)
            self._news.put(_Finished)

    def _tell(self, news: Any) -> None:
        if self._closed:
            raise CancelledError
        self._news.put(news)


def _serve() -> None:
    """A worker's side. It ends as soon as its parent is gone, even in the middle of an item."""
    replies, sending = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    requests: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            with os.fdopen(os.dup(0), "rb") as parent:
                while True:
                    requests.put(pickle.load(parent))
        finally:
            os._exit(0)

    def tell(news: Any) -> None:
        with sending:
            _send(replies, news)

    threading.Thread(target=listen, daemon=True).start()
    work = requests.get()
    while True:
        try:
            tell(_Finished(work(requests.get(), tell)))
        except Exception as error:
            tell(_Finished(error=error))


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
