"""A warm process that does one clip after another, and can crash or be killed without harm."""

import shutil
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID, uuid4

from signreenactor.batch.plan import Job
from signreenactor.errors import InputError
from signreenactor.pipeline.child import GONE, Child, Parent
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Task
from signreenactor.progress import Item, Progress

# With no time-out given, each pass over a clip gets this long.
BASE_SECONDS, SECONDS_PER_FRAME = 300, 2

Outcome = Result | str  # the text is an error, in one line


@dataclass(frozen=True)
class WorkerConfig:
    """All that a worker needs besides the job. Relative paths start from `directory`."""

    task: Task
    scratch: Path
    timeout: float | None
    directory: Path
    run: UUID = field(default_factory=uuid4)


class Worker:
    """Starts its process on first use, and again after a crash or a time-out."""

    def __init__(self, config: WorkerConfig, cores: int = 1) -> None:
        self.config, self._cores = config, cores
        self._child: Child | None = None
        self._timer: threading.Timer | None = None
        self._expired_after: float | None = None

    def run(self, job: Job) -> Outcome:
        """Raises InputError only for what would fail every clip, such as a missing target."""
        child = self._child if self._child and self._child.alive else self._start()
        try:
            self._allow(self.config.timeout or BASE_SECONDS)
            reply = child.ask(job)
            while isinstance(reply, int):
                if not self.config.timeout:
                    self._allow(BASE_SECONDS + SECONDS_PER_FRAME * reply)
                reply = child.receive()
            return reply
        except GONE:
            self.close()
            if self._expired_after:
                return f"{job.source}: timed out after {self._expired_after:g} s; raise --timeout"
            return f"{job.source}: its worker crashed or was killed; run the command again to retry"
        finally:
            self._allow(None)

    def close(self) -> None:
        if self._child:
            self._child.close()

    def _start(self) -> Child:
        self.close()
        self._expired_after = None
        child = self._child = Child(serve, self._cores, self.config.directory)
        with suppress(*GONE):  # if it died, the job finds out and says so
            if refusal := child.ask(self.config):
                raise InputError(refusal)
        return child

    def _allow(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        if seconds:
            self._timer = threading.Timer(seconds, self._expire, [seconds])
            self._timer.daemon = True
            self._timer.start()

    def _expire(self, seconds: float) -> None:
        self._expired_after = seconds
        if self._child:
            self._child.kill()


def serve(parent: Parent) -> None:
    """The worker's side. It answers a job with each pass's frame count, and then the outcome."""

    def announce(items: Iterable[Item], stage: str, total: int) -> Iterable[Item]:
        parent.send(total)
        return items

    config: WorkerConfig = parent.receive()
    try:
        config.task.prepare()
        parent.send(None)
    except Exception as error:
        parent.send(described(error, "a worker"))
    while job := parent.receive():
        parent.send(attempt(job, config, announce))


def attempt(job: Job, config: WorkerConfig, progress: Progress) -> Outcome:
    """Do a job in a scratch folder, which a failure empties and does not name."""
    scratch = None
    try:
        scratch = tempfile.mkdtemp(dir=config.scratch)
        return config.task(job.clip, Path(scratch, Path(job.name).name), False, progress)
    except Exception as error:
        failure = described(error, job.source)
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
            failure = failure.replace(scratch, str((config.scratch.parents[1] / job.name).parent))
        return failure


def described(error: Exception, subject: object) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{subject}: {error.strerror}; check its name and the disk, and run again"
    return f"{subject}: stopped by an unexpected {type(error).__name__}; please report it: {error}"
