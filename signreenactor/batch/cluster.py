"""Jobs spread over a Dask cluster whose machines see the same files at the same paths."""

import threading
from collections.abc import Generator

from signreenactor.batch.plan import Job
from signreenactor.batch.worker import Outcome, Worker, WorkerConfig
from signreenactor.errors import InputError

CONNECT_SECONDS = 10

_workers: dict[int, Worker] = {}  # on a Dask worker: one warm process for each of its threads


def run_on_cluster(
    jobs: list[Job], config: WorkerConfig, address: str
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
        futures = {client.submit(_run, job, config, pure=False): job for job in jobs}
        for future in as_completed(futures, loop=client.loop):
            job = futures.pop(future)
            try:
                yield job, future.result()
            except KilledWorker:
                yield job, f"{job.source}: its machines kept dying; run the command again to retry"
            future.release()
        client.run(_dismiss, config, on_error="ignore")


def _run(job: Job, config: WorkerConfig) -> Outcome:
    if not (config.scratch.is_dir() and config.directory.is_dir()):
        raise InputError(
            f"{config.scratch.parents[1]}: a Dask worker cannot see it or the current folder; "
            "use a file system that all machines share"
        )
    thread = threading.get_ident()
    if thread in _workers and _workers[thread].config.run != config.run:
        _workers.pop(thread).close()
    return _workers.setdefault(thread, Worker(config)).run(job)


def _dismiss(config: WorkerConfig) -> None:
    for thread, worker in list(_workers.items()):
        if worker.config.run == config.run:
            _workers.pop(thread).close()
