"""Threads, for work that releases the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator, closing, contextmanager
from functools import partial
from itertools import chain, islice, repeat, takewhile
from typing import Self, TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Made = TypeVar("Made")

MOST_THREADS = 8  # beyond this, threads only wait for the GIL
PREFETCHED = 4  # items


def cores() -> int:
    """How many this process may use, within a container's quota and a `Worker`'s share."""
    return int(cpu_count())


def threaded(work: Callable[[Item], Made], items: Iterable[Item]) -> Iterator[Made]:
    """`map` on every core: in order, and only a few items ahead of whoever reads it."""
    items = iter(items)
    first = list(islice(items, 2))
    count, items = min(cores(), MOST_THREADS) if len(first) > 1 else 1, chain(first, items)
    yield from _map_ahead(work, items, count, 2 * count) if count > 1 else map(work, items)


@contextmanager
def prefetched(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """The same items, none of them None, made ahead in one other thread.

    That thread has stopped by the end of the block, so whatever it read from may then close.
    """
    source = iter(items)
    with closing(_map_ahead(partial(next, source), repeat(None), 1, PREFETCHED)) as made:
        yield takewhile(lambda item: item is not None, made)


def _map_ahead(work: Callable, items: Iterable, count: int, ahead: int) -> Generator:
    threads = ThreadPoolExecutor(count)
    coming: deque = deque()
    try:
        for item in items:
            coming.append(threads.submit(work, item))
            if len(coming) > ahead:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)


class _LoneBlas(ContextDecorator):
    """Keeps BLAS and OpenCV to the caller's thread for as long as any thread is inside.

    Our matrices are small, and after each one BLAS's own threads spin for a tenth of a second.
    Both round by how the work was shared out, and the tracker's choices can turn on a last bit.

    threadpoolctl ignores every thread but the one that first set a limit, until that one leaves a
    `with` block of its own. One thread enters here and another leaves, so each step is in a block
    that limits nothing.
    """

    def __init__(self) -> None:
        self._inside, self._lock = 0, threading.Lock()

    def __enter__(self) -> None:
        import cv2  # late, since not every user of threads needs it

        with self._lock:
            if not self._inside:
                self._restore_opencv = partial(cv2.setNumThreads, cv2.getNumThreads())
                cv2.setNumThreads(1)
                pools = ThreadpoolController()
                self._turn = pools.select(user_api=[]).limit
                with self._turn():
                    self._limits = pools.limit(limits=1, user_api="blas")
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._restore_opencv()
                with self._turn():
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
