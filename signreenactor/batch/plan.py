"""Which files a batch takes, and a distinct name for each result."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path, PurePosixPath

from signreenactor.media.folders import inputs_under
from signreenactor.pipeline.task import Task


@dataclass(frozen=True)
class Job:
    """A source, what the summary calls it, and its result's path within the output folder."""

    source: Path
    label: str
    name: str


def plan(inputs: Sequence[Path], output: Path, task: Task) -> list[Job]:
    found: dict[Path, tuple[Path, PurePosixPath]] = {}
    for given in inputs:
        for source, label in _sources(given, output, task, named=len(inputs) > 1):
            found.setdefault(Path(os.path.normpath(source.absolute())), (source, label))
    # Where two share a stem, the one that already has the result's suffix keeps the plain name.
    ordered = sorted(found.values(), key=lambda pair: pair[0].suffix.lower() != task.suffix)
    plain = {_folded(label.with_suffix(task.suffix)) for _, label in ordered}
    jobs, taken = [], set()
    for source, label in ordered:
        others = (name for name in _alternatives(label, task.suffix) if _folded(name) not in plain)
        names = chain([label.with_suffix(task.suffix)], others)
        name = next(name for name in names if _folded(name) not in taken)
        taken.add(_folded(name))
        jobs.append(Job(source, str(label), str(name)))
    return sorted(jobs, key=lambda job: job.name)


def _sources(
    given: Path, output: Path, task: Task, named: bool
) -> list[tuple[Path, PurePosixPath]]:
    """With `named`, a folder's own name starts its labels, to keep it apart from other inputs."""
    if not given.is_dir():
        return [(given, PurePosixPath(given.name))]
    top = PurePosixPath(given.resolve().name if named else "")
    found = inputs_under(given, task.accepts, output)
    return [(path, top / path.relative_to(given).as_posix()) for path in found]


def _alternatives(label: PurePosixPath, suffix: str) -> Iterator[PurePosixPath]:
    stem = f"{label.stem}_{label.suffix[1:].lower()}"
    yield label.with_name(f"{stem}{suffix}")
    yield from (label.with_name(f"{stem}_{number}{suffix}") for number in count(2))


def _folded(name: PurePosixPath) -> str:
    """Names that macOS and Windows take for one file are equal here."""
    return unicodedata.normalize("NFC", str(name)).casefold()
