"""Overlapping two stages that release the GIL."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


@contextmanager
def prefetched(items: Iterable[Item], depth: int = 4) -> Iterator[Iterator[Item]]:
    """The same items, none of them None, made up to `depth` ahead in one other thread.

    That thread has stopped by the end of the block, so whatever it read from may then close.
    """
    source, thread = iter(items), ThreadPoolExecutor(1)

    def in_order() -> Iterator[Item]:
        coming = deque(thread.submit(next, source, None) for _ in range(depth))
        while (item := coming.popleft().result()) is not None:
            coming.append(thread.submit(next, source, None))
            yield item

    try:
        yield in_order()
    finally:
        thread.shutdown(cancel_futures=True)
