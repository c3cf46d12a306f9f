"""A task over many clips, resuming where an earlier run stopped."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from signreenactor.batch.cluster import run_on_cluster
from signreenactor.batch.ledger import Ledger, fingerprint, open_ledger
from signreenactor.batch.local import run_locally
from signreenactor.batch.neutral_names import with_neutral_names
from signreenactor.batch.plan import Job, plan
from signreenactor.batch.summary import Summary
from signreenactor.batch.worker import Orders, described
from signreenactor.errors import InputError
from signreenactor.media.files import refuse_existing
from signreenactor.media.folders import STATE_FOLDER
from signreenactor.pipeline.task import Task, refuse_clashes
from signreenactor.progress import Progress

TABLE_INTERVAL = 5  # seconds between rewrites of the summary while a batch runs


@dataclass(frozen=True)
class Batch:
    """How to run, as `signreenactor.reenact` describes; none of it changes a result's content."""

    neutral_names: Path | None = None
    timeout: float | None = None
    workers: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        for name, value in (("timeout", self.timeout), ("workers", self.workers)):
            if value is not None and not 0 < value < 1e9:
                raise InputError(f"--{name} {value}: out of range; give a number above zero")

    def run(
        self, task: Task, inputs: list[Path], output: Path, overwrite: bool, progress: Progress
    ) -> Summary:
        if output.suffix.lower() == task.suffix and not output.is_dir():
            raise InputError(
                f"{output}: names one file, but this run needs a folder; name a folder"
            )
        jobs, summary = plan(inputs, output, task), Summary(output)
        task.check([job.source for job in jobs])
        if not (output / STATE_FOLDER).is_dir():
            refuse_existing(summary.table, overwrite)
        if self.neutral_names:
            jobs = with_neutral_names(jobs, self.neutral_names, output)
        with open_ledger(output) as ledger:
            try:
                due = _due(task, jobs, ledger, summary, overwrite)
                self._work(task, jobs, due, ledger, summary, progress)
            finally:
                summary.write(jobs, ledger.entries)
            ledger.finish()
        done = (job.name for job in jobs if job.source not in summary.failures)
        summary.reports = {output / name: ledger.entries[name].report for name in done}
        return summary

    def _work(
        self,
        task: Task,
        jobs: list[Job],
        due: dict[Job, str],
        ledger: Ledger,
        summary: Summary,
        progress: Progress,
    ) -> None:
        orders, written = Orders(task, ledger.scratch, self.timeout, Path.cwd()), 0.0
        outcomes = (
            run_on_cluster(list(due), orders, self.scheduler)
            if self.scheduler
            else run_locally(list(due), orders, self.workers)
        )
        with closing(outcomes):
            for job, outcome in progress(outcomes, "Clips", len(due)):
                if isinstance(outcome, str):
                    summary.failures[job.source] = outcome
                else:
                    ledger.commit(job, due[job], outcome)
                if time.monotonic() - written > TABLE_INTERVAL:
                    with suppress(OSError):  # on Windows, a spreadsheet locks what it shows
                        summary.write(jobs, ledger.entries)
                    written = time.monotonic()


def _due(
    task: Task, jobs: list[Job], ledger: Ledger, summary: Summary, overwrite: bool
) -> dict[Job, str]:
    """The jobs to run, with their fingerprints. `summary` learns of the rest."""
    due, sources = {}, [job.source for job in jobs]
    for job in jobs:
        output, entry = summary.path / job.name, ledger.entries.get(job.name)
        try:
            inputs, outputs = task.files(job.source, output)
            made_from = fingerprint(repr(task), inputs)
            if entry and entry.fingerprint == made_from and (ledger.interrupted or not overwrite):
                summary.skipped += 1
                continue
            if entry and not overwrite:
                raise InputError(
                    f"{output}: already exists, made from another source or with other settings; "
                    "choose another folder, or add --overwrite"
                )
            refuse_clashes(outputs, inputs if entry else inputs + sources, overwrite)
            due[job] = made_from
        except (InputError, OSError) as error:
            summary.failures[job.source] = described(error, job.source)
    return due
