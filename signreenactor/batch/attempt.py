"""One job of a batch, whose failure is a line of text and harms no other job."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID, uuid4

from signreenactor.batch.plan import Job
from signreenactor.cores.processes import Tell, TimeLimit
from signreenactor.errors import InputError
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Task
from signreenactor.progress import Item

# With no time-out given, each pass over a clip gets this long.
BASE_SECONDS, SECONDS_PER_FRAME = 300, 2

Outcome = Result | str  # the text is an error, in one line


@dataclass(frozen=True)
class Attempt:
    """The work of a `Worker`. Relative paths start from `directory`."""

    task: Task
    scratch: Path
    timeout: float | None
    directory: Path
    run: UUID = field(default_factory=uuid4)

    def __call__(self, job: Job, tell: Tell = lambda news: None) -> Outcome:
        """Raises InputError only for what would fail every clip, such as a missing target."""

        def report(items: Iterable[Item], stage: str, total: int) -> Iterable[Item]:
            if not self.timeout:
                tell(TimeLimit(BASE_SECONDS + SECONDS_PER_FRAME * total))
            return items

        try:
            self.task.prepare()
        except Exception as error:
            raise InputError(described(error, "a worker")) from error
        tell(TimeLimit(self.timeout or BASE_SECONDS))
        scratch = None
        try:
            scratch = tempfile.mkdtemp(dir=self.scratch)
            return self.task(job.clip, Path(scratch, Path(job.name).name), False, report)
        except Exception as error:
            failure = described(error, job.source)
            if scratch:  # it is emptied, and not named
                shutil.rmtree(scratch, ignore_errors=True)
                failure = failure.replace(scratch, str((self.scratch.parents[1] / job.name).parent))
            return failure


def described(error: Exception, subject: object) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{subject}: {error.strerror}; check its name and the disk, and run again"
    return f"{subject}: stopped by an unexpected {type(error).__name__}; please report it: {error}"
