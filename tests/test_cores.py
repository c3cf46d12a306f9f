import os
import subprocess
import sys
import threading
from itertools import count, islice

import numpy  # noqa: F401  (loads a BLAS)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from signreenactor import cores
from signreenactor.cores import Helpers, core_limit, gathered, lone_blas, threaded


def test_threaded_work_overlaps_keeps_its_order_and_stays_near_the_reader(monkeypatch):
    monkeypatch.setattr(cores, "cores", lambda: 3)
    together, items = threading.Barrier(3, timeout=10), count()

    def work(item: int) -> int:
        if item < 3:
            together.wait()
        return item

    assert list(islice(threaded(work, items), 20)) == list(range(20))
    assert next(items) < 30
    with pytest.raises(ZeroDivisionError):
        list(threaded(lambda item: 1 / item, [1, 0, 2]))


def test_the_asker_does_what_a_busy_helper_has_not_begun():
    begun, released = threading.Event(), threading.Event()
    with Helpers(1) as helpers:
        first = helpers.start(lambda: begun.set() or released.wait(10))
        begun.wait(10)
        second = helpers.start(lambda: released.set() or threading.current_thread())
        assert gathered([first, second]) == [True, threading.current_thread()]


def test_a_child_keeps_to_its_share():
    script = "from signreenactor.cores import cores; assert cores() == 1"
    subprocess.run([sys.executable, "-c", script], env=os.environ | core_limit(0), check=True)


def test_blas_gets_its_threads_back_when_the_last_caller_leaves():
    def threads() -> set[int]:
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before = threads()
        with lone_blas:
            with lone_blas:
                pass
            assert threads() <= {1}
        assert threads() == before
