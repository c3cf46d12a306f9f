"""Where a batch's jobs run: in this process, on this machine's workers, or on a Dask cluster."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import as_completed
from uuid import UUID

from signreenactor.batch.attempt import Attempt, Outcome
from signreenactor.batch.plan import Job
from signreenactor.cores import cores
from signreenactor.cores.processes import Crashed, Pool, Worker
from signreenactor.errors import InputError

MOST_BY_DEFAULT = 8  # workers; each holds about half a gigabyte
CONNECT_SECONDS = 10

Outcomes = Generator[tuple[Job, Outcome], None, None]
_workers: dict[int, tuple[UUID, Worker]] = {}  # on a Dask worker: each thread's, and its run


def dispatch(jobs: list[Job], attempt: Attempt, count: int | None, address: str | None) -> Outcomes:
    if address:
        yield from _on_cluster(jobs, attempt, address)
    elif attempt.task.isolated:
        count = max(min(count or min(cores(), MOST_BY_DEFAULT), len(jobs)), 1)
        with Pool(attempt, count, directory=attempt.directory) as pool:
            futures = {pool.submit(job): job for job in jobs}
            for future in as_completed(futures):
                yield _outcome(futures[future], future.result)
    else:
        yield from ((job, attempt(job)) for job in jobs)


def _outcome(job: Job, result: Callable[[], Outcome]) -> tuple[Job, Outcome]:
    try:
        return job, result()
    except Crashed as crash:
        if seconds := crash.args[0]:
            return job, f"{job.source}: timed out after {seconds:g} s; raise --timeout"
    return job, f"{job.source}: its worker crashed or was killed; run the command again to retry"


def _on_cluster(jobs: list[Job], attempt: Attempt, address: str) -> Outcomes:
    """Dask repeats the jobs of a lost machine. Only this process puts results in place."""
    try:
        import distributed

        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ImportError as error:
        raise InputError("--scheduler needs Dask; install signreenactor's dask extra") from error
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers; check the address") from error
    with client:
        futures = {client.submit(_run, job, attempt, pure=False): job for job in jobs}
        for future in distributed.as_completed(futures, loop=client.loop):
            job = futures.pop(future)
            try:
                yield _outcome(job, future.result)
            except distributed.KilledWorker:
                yield job, f"{job.source}: its machines kept dying; run the command again to retry"
            future.release()
        client.run(_dismiss, attempt.run, on_error="ignore")


def _run(job: Job, attempt: Attempt) -> Outcome:
    if not (attempt.scratch.is_dir() and attempt.directory.is_dir()):
        raise InputError(
            f"{attempt.scratch.parents[1]}: a Dask worker cannot see it or the current folder; "
            "use a file system that all machines share"
        )
    thread = threading.get_ident()
    if thread in _workers and _workers[thread][0] != attempt.run:
        _workers.pop(thread)[1].close()
    _, worker = _workers.setdefault(thread, (attempt.run, Worker(attempt, 1, attempt.directory)))
    return worker(job)


def _dismiss(run: UUID) -> None:
    for thread, (own, _) in list(_workers.items()):
        if own == run:
            _workers.pop(thread)[1].close()
