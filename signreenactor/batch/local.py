"""Jobs in this process, or spread over workers on this machine."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import SimpleQueue

from signreenactor.batch.plan import Job
from signreenactor.batch.worker import Outcome, Worker, WorkerConfig, attempt
from signreenactor.cores import cores
from signreenactor.progress import silent

MOST_BY_DEFAULT = 8  # each holds about half a gigabyte


def run_here(jobs: list[Job], config: WorkerConfig) -> Generator[tuple[Job, Outcome], None, None]:
    config.task.prepare()
    for job in jobs:
        yield job, attempt(job, config, silent)


def run_locally(
    jobs: list[Job], config: WorkerConfig, count: int | None
) -> Generator[tuple[Job, Outcome], None, None]:
    count = max(min(count or min(cores(), MOST_BY_DEFAULT), len(jobs)), 1)
    workers = [Worker(config, cores() // count) for _ in range(count)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(job: Job) -> tuple[Job, Outcome]:
        worker = idle.get()
        try:
            return job, worker.run(job)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        for future in as_completed([threads.submit(run, job) for job in jobs]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
