"""Jobs spread over workers on this machine."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import SimpleQueue

from signreenactor.batch.plan import Job
from signreenactor.batch.worker import Orders, Outcome, Worker
from signreenactor.cores import cores

MOST_BY_DEFAULT = 8  # each holds about half a gigabyte


def run_locally(
    jobs: list[Job], orders: Orders, count: int | None
) -> Generator[tuple[Job, Outcome], None, None]:
    count = max(min(count or min(cores(), MOST_BY_DEFAULT), len(jobs)), 1)
    workers = [Worker(orders, cores() // count) for _ in range(count)]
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
