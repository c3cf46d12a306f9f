"""Keeping this process's cores busy with work that releases the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import partial
from typing import Self, TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Made = TypeVar("Made")

MOST_THREADS = 8  # beyond this, threads only wait for the GIL


def cores() -> int:
    """How many this process may use, within a container's quota and `core_limit`."""
    return int(cpu_count())


def core_limit(count: int) -> dict[str, str]:
    """The environment that keeps a child process, its torch and its BLAS to so many cores."""
    return dict.fromkeys(("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS"), str(max(count, 1)))


def threaded(work: Callable[[Item], Made], items: Iterable[Item]) -> Iterator[Made]:
    """`map` on every core: in order, and only a few items ahead of whoever reads it."""
    count = min(cores(), MOST_THREADS)
    if count == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(count) as threads:
        coming: deque = deque()
        for item in items:
            coming.append(threads.submit(work, item))
            if len(coming) > 2 * count:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()


class _LoneBlas(ContextDecorator):
    """Keeps BLAS to its caller's thread for as long as any thread is inside.

    Our matrices are small, and after each one BLAS's own threads spin for a tenth of a second.
    """

    def __init__(self) -> None:
        self._inside, self._lock = 0, threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limits = threadpool_limits(1, "blas")
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limits.restore_original_limits()


lone_blas = _LoneBlas()


class Helpers:
    """Threads that do work ahead of need. What none has begun by then, the asker does itself."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count) if count else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._threads:
            self._threads.shutdown(cancel_futures=True)

    def start(self, work: Callable[..., Made], *arguments: object) -> Callable[[], Made]:
        """Call what this returns, once, for the result."""
        job = partial(work, *arguments)
        if self._threads is None:
            return job
        future = self._threads.submit(job)
        return lambda: job() if future.cancel() else future.result()


def gathered(started: Sequence[Callable[[], Made]]) -> list[Made]:
    """Results in order. The asker works from the last job back, to meet the helpers half-way."""
    return [result() for result in reversed(started)][::-1]
