"""Jobs spread over a Dask cluster whose machines see the same files at the same paths."""

import threading
from collections.abc import Generator

from signreenactor.batch.plan import Job
from signreenactor.batch.worker import Orders, Outcome, Worker
from signreenactor.errors import InputError

CONNECT_SECONDS = 10

_workers: dict[int, Worker] = {}  # on a Dask worker: one warm process for each of its threads


def run_on_cluster(
    jobs: list[Job], orders: Orders, address: str
) -> Generator[tuple[Job, Outcome], None, None]:
    """Dask repeats the jobs of a lost machine. Only this process puts results in place."""
    try:
        from distributed import Client, KilledWorker, as_completed

        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ImportError as error:
        raise InputError("--scheduler needs Dask; install signreenactor's dask extra") from error
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers; check the address") from error
    with client:
        futures = {client.submit(_run, job, orders, pure=False): job for job in jobs}
        for future in as_completed(futures, loop=client.loop):
            job = futures.pop(future)
            try:
                yield job, future.result()
            except KilledWorker:
                yield job, f"{job.source}: its machines kept dying; run the command again to retry"
            future.release()
        client.run(_dismiss, orders, on_error="ignore")


def _run(job: Job, orders: Orders) -> Outcome:
    if not (orders.scratch.is_dir() and orders.directory.is_dir()):
        raise InputError(
            f"{orders.scratch.parents[1]}: a Dask worker cannot see it or the current folder; "
            "use a file system that all machines share"
        )
    thread = threading.get_ident()
    if thread in _workers and repr(_workers[thread].orders) != repr(orders):
        _workers.pop(thread).close()
    return _workers.setdefault(thread, Worker(orders)).run(job)


def _dismiss(orders: Orders) -> None:
    for thread, worker in list(_workers.items()):
        if worker.orders.scratch == orders.scratch:
            _workers.pop(thread).close()
