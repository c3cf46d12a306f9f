"""Time and memory of the Python processes that the benchmark has started, and not a browser's."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

LOOK_EVERY = 0.2  # seconds


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # resident at the peak, summed over the processes


def measure(work: Callable[[], object]) -> Cost:
    done, peak = threading.Event(), 0.0

    def watch() -> None:
        nonlocal peak
        while True:
            peak = max(peak, _total(lambda process: process.memory_info().rss))
            if done.wait(LOOK_EVERY):
                return

    watcher, cpu, began = threading.Thread(target=watch), _cpu_seconds(), time.perf_counter()
    watcher.start()
    try:
        work()
        seconds = time.perf_counter() - began
    finally:
        done.set()
        watcher.join()
    return Cost(seconds, _cpu_seconds() - cpu, peak / 2**20)


def end_processes() -> None:
    """With the pools that they keep warm, which would count toward the next row."""
    for process in _started():
        with suppress(psutil.NoSuchProcess):
            if "resource_tracker" not in str(process.cmdline()):  # it tidies up, then ends
                process.kill()


def _cpu_seconds() -> float:
    ended = os.times()
    running = _total(lambda process: sum(process.cpu_times()[:4]))
    return ended.children_user + ended.children_system + running


def _total(figure: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    for process in _started():
        with suppress(psutil.NoSuchProcess):
            total += figure(process)
    return total


def _started() -> list[psutil.Process]:
    us, found = psutil.Process(), []
    for process in us.children(recursive=True):
        with suppress(psutil.Error):
            found += [process] * (process.exe() == us.exe())
    return found
