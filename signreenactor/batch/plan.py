"""Which files a batch takes, and a distinct name for each result."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path, PurePosixPath

from signreenactor.errors import InputError
from signreenactor.pipeline.task import Task

OWN_OUTPUTS = (".reenacted", ".shows-source")
STATE_FOLDER = ".signreenactor"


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
    sources = [(p, top / p.relative_to(given).as_posix()) for p in _walk(given, output, task)]
    if not sources:
        raise InputError(f"{given}: holds no video; give a folder with files such as MP4 or WebM")
    return sources


def _walk(folder: Path, output: Path, task: Task) -> Iterator[Path]:
    """Skips hidden files and the results of this or an earlier run."""

    def unreadable(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be listed ({error.strerror}); check its rights")

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith(".")
            and Path(parent, name).resolve() != output.resolve()
            and not Path(parent, name, STATE_FOLDER).exists()
        ]
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
            if path.suffix.lower() in task.accepts and not path.stem.endswith(OWN_OUTPUTS):
                yield path


def _alternatives(label: PurePosixPath, suffix: str) -> Iterator[PurePosixPath]:
    stem = f"{label.stem}_{label.suffix[1:].lower()}"
    yield label.with_name(f"{stem}{suffix}")
    yield from (label.with_name(f"{stem}_{number}{suffix}") for number in count(2))


def _folded(name: PurePosixPath) -> str:
    """Names that macOS and Windows take for one file are equal here."""
    return unicodedata.normalize("NFC", str(name)).casefold()
