"""A task over many clips, resuming where an earlier run stopped."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from signreenactor.batch.attempt import Attempt, described
from signreenactor.batch.dispatch import dispatch
from signreenactor.batch.key import key_beside, writable
from signreenactor.batch.ledger import Fingerprint, Ledger, digest, open_ledger, source_hash
from signreenactor.batch.plan import Job, Plan, plan
from signreenactor.batch.stale import clear_stale, strangers
from signreenactor.batch.summary import Summary, is_summary
from signreenactor.errors import InputError
from signreenactor.media.folders import STATE_FOLDER
from signreenactor.pipeline.task import Inputs, Task, not_a_result, refuse_clashes
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Replacement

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
        planned = plan(inputs, output, task, self._key(output), bool(self.neutral_names))
        jobs, summary = planned.jobs, Summary(output)
        if (
            not output.is_dir()
            and output.suffix.lower() == task.suffix(jobs[0].source).lower() != ""
        ):
            raise InputError(
                f"{output}: names one file, but this run needs a folder; name a folder"
            )
        task.check([job.clip for job in jobs])
        unmarked = summary.table.exists() and not (output / STATE_FOLDER).is_dir()
        if unmarked and not is_summary(summary.table):
            raise not_a_result(summary.table)
        settings = digest(f"{task.settings(planned.key.pseudonyms)} {planned.neutral}")
        fingerprints = _fingerprints(task, planned, settings, summary)
        read = Inputs(path for job in jobs for path in (job.source, *job.clip.annotations))
        with open_ledger(output) as ledger:
            stale = clear_stale(task, planned, fingerprints, settings, ledger, read, overwrite)
            due = _due(task, fingerprints, ledger, read, summary, overwrite)
            summary.key = planned.key.write()
            if stale:  # the old table may name what is gone, so this write must not fail
                summary.write(planned, ledger.entries)
            ledger.begin()
            try:
                self._work(task, planned, due, ledger, summary, progress)
            finally:
                summary.table_is_current = _tabulate(summary, planned, ledger)
            ledger.finish()
        done = [ledger.entries[job.name] for job in jobs if job.source not in summary.failures]
        summary.reports = {output / entry.name: entry.report for entry in done}
        summary.removed = [path for path in stale if not path.exists()]
        made = {path for entry in done for path in ledger.files(entry)}
        summary.stranger = next(strangers(output, made), None)
        return summary

    def _key(self, output: Path) -> Path:
        key = self.neutral_names or writable(key_beside(output))
        if self.neutral_names and key.resolve().is_relative_to(output.resolve()):
            raise InputError(
                f"{key}: the key would be shared with the results; put it outside {output}"
            )
        return key

    def _work(
        self,
        task: Task,
        planned: Plan,
        due: dict[Job, Fingerprint],
        ledger: Ledger,
        summary: Summary,
        progress: Progress,
    ) -> None:
        attempt, written = Attempt(task, ledger.scratch, self.timeout, Path.cwd()), 0.0
        with closing(dispatch(list(due), attempt, self.workers, self.scheduler)) as outcomes:
            for job, outcome in progress(outcomes, "Clips", len(due)):
                if isinstance(outcome, str):
                    summary.failures[job.source] = outcome
                else:
                    ledger.commit(job, due[job], outcome)
                    path = summary.path / job.name
                    extras = tuple(path.with_name(extra.name) for extra in outcome.extras)
                    summary.made[job.source] = replace(outcome, path=path, extras=extras)
                if time.monotonic() - written > TABLE_INTERVAL:
                    _tabulate(summary, planned, ledger)
                    written = time.monotonic()


def _fingerprints(
    task: Task, planned: Plan, settings: str, summary: Summary
) -> dict[Job, Fingerprint]:
    """Of the jobs that can start. `summary` learns of the rest, and the key what is replaced."""
    fingerprints, used = {}, set()
    for job in planned.jobs:
        renamed = job.name != job.private_name and not planned.neutral
        replacements = [Replacement(job.private_name, job.name, "file name")] * renamed
        try:
            source, carried = source_hash(job.source), task.carried(job.clip)
            fingerprints[job] = Fingerprint(settings, source, digest(carried.content))
            replacements += carried.replacements
            used |= set(carried.files)
        except (InputError, OSError) as error:
            summary.failures[job.source] = described(error, job.source)
            used |= set(job.clip.annotations)
        planned.key.record(job.private_label, replacements)
    read = Inputs(used)
    summary.left_out = [path for path in planned.others if path not in read]
    return fingerprints


def _due(
    task: Task,
    fingerprints: dict[Job, Fingerprint],
    ledger: Ledger,
    inputs: Inputs,
    summary: Summary,
    overwrite: bool,
) -> dict[Job, Fingerprint]:
    """The jobs to run, once nothing stale is left. `summary` learns of the rest."""
    due = {}
    for job, fingerprint in fingerprints.items():
        entry = ledger.entries.get(job.name)
        if entry and (ledger.interrupted or not overwrite):
            summary.skipped += 1
            continue
        sizes = ledger.files(entry) if entry else {}
        recorded = [path for path in sizes if path.is_file() and path.stat().st_size == sizes[path]]
        outputs = task.outputs(job.clip, summary.path / job.name)
        try:
            refuse_clashes(task, (p for p in outputs if p not in recorded), inputs, overwrite)
            due[job] = fingerprint
        except (InputError, OSError) as error:
            summary.failures[job.source] = described(error, job.source)
    return due


def _tabulate(summary: Summary, planned: Plan, ledger: Ledger) -> bool:
    """Whether it could be written: on Windows, a spreadsheet locks the file that it shows."""
    with suppress(InputError, OSError):
        summary.write(planned, ledger.entries)
        return True
    return False
