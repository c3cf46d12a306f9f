"""How a long loop tells someone where it is."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from tqdm.auto import tqdm

Item = TypeVar("Item")


class Progress(Protocol):
    def __call__(self, items: Iterable[Item], stage: str, total: int) -> Iterable[Item]: ...


def bars(items: Iterable[Item], stage: str, total: int) -> Iterable[Item]:
    """A bar in a terminal or a notebook, and nothing in a pipe or a log."""
    return tqdm(items, stage, total, leave=False, disable=None, unit="")


def silent(items: Iterable[Item], stage: str, total: int) -> Iterable[Item]:
    return items


def chosen(progress: bool | Progress) -> Progress:
    """What a public function's `progress` argument stands for."""
    return (bars if progress else silent) if isinstance(progress, bool) else progress
