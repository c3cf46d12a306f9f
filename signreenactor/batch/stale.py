"""What an output folder holds that this run's sources and settings would not make."""

import os
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from signreenactor.batch.key import NEUTRAL_NAME
from signreenactor.batch.ledger import HEAD_BYTES, Entry, Fingerprint, Ledger, head_hash
from signreenactor.batch.plan import TABLE, Job, Plan, hide_names
from signreenactor.errors import InputError
from signreenactor.pipeline.task import Inputs, Task


def clear_stale(
    task: Task,
    plan: Plan,
    fingerprints: Mapping[Job, Fingerprint],
    settings: str,
    ledger: Ledger,
    inputs: Inputs,
    overwrite: bool,
) -> list[Path]:
    """Remove stale and damaged results, or refuse the run. Returns the stale files.

    What the same settings made from other sources stays. `fingerprints` lacks jobs that failed.
    """
    wanted = {job.name: fingerprint for job, fingerprint in fingerprints.items()}
    names, sources = {job.name for job in plan.jobs}, {each.source for each in wanted.values()}

    def is_stale(entry: Entry) -> bool:
        if entry.name in names:
            outdated = wanted.get(entry.name, entry.fingerprint) != entry.fingerprint
        else:  # its source has another name now, or its name is now known to be someone's
            renamed = hide_names(entry.name, plan.key.pseudonyms) != entry.name
            outdated = renamed or entry.fingerprint.source in sources
        return outdated or entry.fingerprint.settings != settings

    stale: set[Path] = set()
    damaged: set[Path] = set()
    kept: set[Path] = set()
    dropped = []
    for entry in ledger.entries.values():
        main, files = ledger.output / entry.name, ledger.files(entry)
        sizes = {path: path.stat().st_size for path in files if path.is_file()}
        alike = main in sizes and head_hash(main) == entry.head
        whole = alike and sizes[main] == files[main] and all(sizes.values())
        if whole and not is_stale(entry):
            kept |= files.keys()
            continue
        dropped.append(entry.name)
        unedited = {path for path, size in sizes.items() if size in (0, files[path])}
        if main in sizes and sizes[main] < (files[main] if alike else min(HEAD_BYTES, files[main])):
            unedited.add(main)  # cut short
        ours = {path for path in sizes if path in unedited or task.is_result(path)}
        redone = entry.name in names and not is_stale(entry) and unedited == sizes.keys()
        (damaged if redone else stale).update(ours)
    unrecorded = task.earlier_results(_places(plan, ledger))
    stale = {path for path in stale.union(unrecorded) - kept - damaged if path not in inputs}
    if not overwrite:
        _refuse(ledger, stale)
    _remove([*stale, *(path for path in damaged if path not in inputs)], ledger.output)
    for name in dropped:
        ledger.forget(name)
    for path in ledger.unreadable:
        path.unlink()
    return sorted(stale)


def strangers(output: Path, made: Container[Path]) -> Iterator[Path]:
    """The folder's other files."""
    for parent, folders, files in os.walk(output):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith("."))
        yield from (path for path in paths if path not in made and path != output / TABLE)


def _places(plan: Plan, ledger: Ledger) -> Iterator[Path]:
    """Where a run that left no entry may have put the results of these sources."""
    for job in plan.jobs:
        usual = job.private_name, hide_names(job.private_name, plan.key.pseudonyms)
        yield from (ledger.output / name for name in (job.name, *usual))
    yield from (ledger.output / name for name in ledger.unreadable.values() if name)
    yield from (path for path in ledger.output.iterdir() if NEUTRAL_NAME.fullmatch(path.stem))


def _refuse(ledger: Ledger, stale: set[Path]) -> None:
    for path, name in ledger.unreadable.items():
        if not name:
            raise InputError(
                f"{path}: the record of a finished clip is damaged; "
                "add --overwrite to make the results again"
            )
    if stale:
        more = f" (and {len(stale) - 1} more)" if len(stale) > 1 else ""
        raise InputError(
            f"{min(stale)}{more}: already exists, made with other settings or from another source; "
            "choose another folder, or add --overwrite to remove such results"
        )


def _remove(files: Iterable[Path], output: Path) -> None:
    """With the folders that this leaves empty, whose names may be someone's."""
    for path in files:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in path.relative_to(output).parents[:-1]:
                (output / folder).rmdir()
