"""Tuning Python's garbage collector in the processes that are ours alone."""

import atexit
import gc


def collect_seldom() -> None:
    """Importing torch makes a million lasting objects; rescanning them is a quarter of a start."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
