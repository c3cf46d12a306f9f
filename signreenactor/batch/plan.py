"""Which files a batch takes, and for each result a distinct name that names nobody."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path, PurePosixPath

from signreenactor.batch.key import Key
from signreenactor.errors import InputError
from signreenactor.media.elan import AnnotationIndex
from signreenactor.media.folders import STATE_FOLDER, files_under, folded
from signreenactor.media.video import VIDEO_SUFFIXES
from signreenactor.pipeline.task import Clip, Task
from signreenactor.pseudonyms import Person, Pseudonyms

TABLE = "summary.csv"


@dataclass(frozen=True)
class Job:
    """A clip, what the summary calls it, and its result's path within the output folder.

    The private ones are what these would be with no name replaced.
    """

    clip: Clip = field(compare=False)
    label: str
    name: str
    private_label: str
    private_name: str

    @property
    def source(self) -> Path:
        return self.clip.source


@dataclass(frozen=True)
class Plan:
    """`others` are the folders' files that are not sources, with their private labels."""

    jobs: list[Job]
    others: dict[Path, str]
    key: Key
    neutral: bool


def plan(inputs: Sequence[Path], output: Path, task: Task, key_path: Path, neutral: bool) -> Plan:
    """With `neutral` names, the order too no longer follows the sources'."""
    labels, others = _listed(inputs, output, task)
    sources = list(labels)
    index = AnnotationIndex(sources, others)
    key = Key(key_path, [*index.people, *map(Person, task.people(sources))])
    usual = _distinct(labels, task)
    hidden = {source: hide_names(label, key.pseudonyms) for source, label in labels.items()}
    # A source whose name stays must not lose it to one whose name changes.
    names = _distinct(dict(sorted(hidden.items(), key=lambda p: p[1] != labels[p[0]])), task)
    jobs = []
    for source, private in labels.items():
        label, name = hidden[source], names[source]
        if neutral:
            label = key.neutral_name(private, usual[source])
            name = label + task.suffix(source)
        clip = Clip(source, index.of(source), key.pseudonyms)
        jobs.append(Job(clip, label, name, private, usual[source]))
    return Plan(sorted(jobs, key=lambda job: job.name), others, key, neutral)


def hide_names(label: str, pseudonyms: Pseudonyms) -> str:
    """Someone may be called Avi."""
    suffix = PurePosixPath(label).suffix
    if suffix.lower() not in VIDEO_SUFFIXES:
        return pseudonyms.in_label(label)
    return pseudonyms.in_label(label.removesuffix(suffix)) + suffix


def _listed(
    inputs: Sequence[Path], output: Path, task: Task
) -> tuple[dict[Path, str], dict[Path, str]]:
    """The sources and the other files. Among several inputs, a folder's name starts its labels."""
    sources: dict[str, tuple[Path, str]] = {}
    others: dict[Path, str] = {}
    for given in inputs:
        found = {given: given.name}
        if given.is_dir():
            top = PurePosixPath(given.resolve().name if len(inputs) > 1 else "")
            paths = list(files_under(given, output))
            if (given / STATE_FOLDER).exists() and given.resolve() == output.resolve():
                paths = [p for p in paths if p != given / TABLE and not task.is_result(p)]
            labels = {path: str(top / path.relative_to(given).as_posix()) for path in paths}
            found = {path: label for path, label in labels.items() if task.accepts(path)}
            others |= {path: label for path, label in labels.items() if path not in found}
            if not found:
                raise InputError(f"{given}: holds no {task.takes}; give a folder that does")
        for path, label in found.items():
            sources.setdefault(os.path.normpath(path.absolute()), (path, label))
    return dict(sources.values()), others


def _distinct(labels: dict[Path, str], task: Task) -> dict[Path, str]:
    """Where two share a stem, the one that already has the result's suffix keeps the plain name."""
    plain = {
        s: str(PurePosixPath(label).with_suffix(task.suffix(s))) for s, label in labels.items()
    }
    reserved, taken, names = set(map(folded, plain.values())), set(), {}
    for source in sorted(labels, key=lambda s: s.suffix.lower() != task.suffix(s).lower()):
        others = _alternatives(PurePosixPath(labels[source]), task.suffix(source))
        choices = chain([plain[source]], (name for name in others if folded(name) not in reserved))
        names[source] = next(name for name in choices if folded(name) not in taken)
        taken.add(folded(names[source]))
    return names


def _alternatives(label: PurePosixPath, suffix: str) -> Iterator[str]:
    stem = f"{label.stem}_{label.suffix[1:].lower()}"
    yield str(label.with_name(f"{stem}{suffix}"))
    yield from (str(label.with_name(f"{stem}_{number}{suffix}")) for number in count(2))
