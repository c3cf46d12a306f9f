import os
import subprocess
import sys
import threading
from itertools import count, islice

import cv2
import numpy  # noqa: F401  (loads a BLAS)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from signreenactor import cores
from signreenactor.cores import Helpers, gathered, lone_blas, prefetched, threaded
from signreenactor.cores.processes import Crashed, Pool


def test_threaded_work_overlaps_keeps_its_order_and_stays_near_the_reader(monkeypatch):
    monkeypatch.setattr(cores.threads, "cores", lambda: 3)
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


def test_prefetching_keeps_the_order_and_has_stopped_after_its_block():
    with prefetched(range(9)) as items:
        assert list(items) == list(range(9))
    before, source = set(threading.enumerate()), count()
    with prefetched(source) as items:
        assert next(items) == 0
    assert next(source) < 10 and set(threading.enumerate()) <= before


def obey(order, tell):
    tell(order)
    while order == "go on":
        tell(order)
    return os.abort() if order == "crash" else cores.cores() / order


def test_a_worker_keeps_to_its_share_and_comes_back_after_a_crash(monkeypatch):
    monkeypatch.setattr(cores.processes, "cores", lambda: 1)
    with Pool(obey, 1) as pool:
        futures = [pool.submit(order) for order in ("crash", 0, 1)]
        assert list(pool.news()) == ["crash", 0, 1]
        assert [type(future.exception()) for future in futures[:2]] == [Crashed, ZeroDivisionError]
        assert futures[2].result() == 1


@pytest.mark.parametrize("processes", [False, True])
def test_leaving_a_pool_ends_its_work(processes):
    with Pool(obey, 1, processes) as pool:
        running, waiting = pool.submit("go on"), pool.submit(1)
        next(pool.news())
    assert running.done() and waiting.cancelled()


def test_blas_gets_its_threads_back_when_the_last_caller_leaves():
    def threads() -> set[int]:
        blas = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
        return blas | {cv2.getNumThreads()}

    with threadpool_limits(2, "blas"):
        before = threads()
        with lone_blas:
            with lone_blas:
                pass
            assert threads() <= {1}
        assert threads() == before


def test_blas_and_opencv_are_held_for_another_thread_after_this_one_has_held_them():
    """In a process of its own, where this thread has set no other limit."""
    code = """
import cv2, numpy, threading, threadpoolctl
from signreenactor.cores import lone_blas
pools = threadpoolctl.ThreadpoolController().lib_controllers
tell = lone_blas(lambda: print(max(cv2.getNumThreads(), *(pool.num_threads for pool in pools))))
tell()
other = threading.Thread(target=tell)
other.start(), other.join()
"""
    two = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", code], env=two).split() == [b"1", b"1"]
