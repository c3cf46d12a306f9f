"""A task on one clip, in this process, with the guarantees that a batch gives."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from pose_format import Pose

from signreenactor.batch.key import Key, key_beside, writable
from signreenactor.errors import InputError
from signreenactor.media.elan import AnnotationIndex
from signreenactor.media.files import Location, open_input
from signreenactor.media.pose.reader import IN_MEMORY
from signreenactor.pipeline.capture import Capture
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Clip, Inputs, Task, refuse_clashes
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Person, Replacement

Source: TypeAlias = Path | Pose | Capture
KEY = "names.key.csv"  # beside the sources


def run_one(
    task: Task, source: Source, output: Location | None, overwrite: bool, progress: Progress
) -> Result:
    """`output` is a file, which is named as given, or a folder; by default, the source's."""
    clip, key = open_clip(task, source, output)
    usual = _output_file(task, clip.source, clip.source.stem, output)
    # With neither a mark nor a place of its own, a result is a working file beside its source.
    file = (
        _output_file(task, clip.source, _stem(task, clip), output) if output or task.mark else usual
    )
    task.check([clip])
    carried, written = task.carried(clip), task.outputs(clip, file)
    replacements = list(carried.replacements)
    read = Inputs([clip.source, *clip.annotations, *carried.files])
    refuse_clashes(task, written, read, overwrite)
    stale = [p for p in task.earlier_results({file, usual}) if p not in written and p not in read]
    if stale and not overwrite:
        raise InputError(
            f"{stale[0]}: already exists, made with other settings; add --overwrite to remove it"
        )
    result = task(clip, file, overwrite, progress)
    for path in stale:
        if path not in Inputs(written):  # on some disks, another spelling of a new file
            path.unlink(missing_ok=True)
    if file != usual:
        replacements.insert(0, Replacement(usual.name, file.name, "file name"))
    if not key or not (replacements or clip.annotations):
        return result
    key.record(str(clip.source), replacements)
    return replace(result, key=key.write())


def open_clip(
    task: Task, source: Source, output: Location | None = None
) -> tuple[Clip, Key | None]:
    """An output folder has one key for all of its sources, so that their people stay apart."""
    if isinstance(source, Pose):
        return Clip(IN_MEMORY, pose=source), None
    if isinstance(source, Capture):
        if source.source is None:
            return Clip(IN_MEMORY, capture=source), None
        clip, key = open_clip(task, source.source, output)
        return replace(clip, capture=source), key
    open_input(source).close()
    index, place = AnnotationIndex([source]), source.with_name(KEY)
    if output and names_a_folder(output) and Path(output).resolve() != source.parent.resolve():
        place = key_beside(Path(output))
    key = Key(writable(place), [*index.people, *map(Person, task.people([source]))])
    return Clip(source, index.of(source), key.pseudonyms), key


def names_a_folder(output: Location) -> bool:
    path = Path(output)
    return path.is_dir() or not path.suffix or os.fspath(output).endswith(("/", os.sep))


def _stem(task: Task, clip: Clip) -> str:
    """Doe.mp4 and Jane.mp4 in one folder give P1 and P1_2."""
    hide, own = clip.pseudonyms.in_label, clip.source.stem
    if (stem := hide(own)) == own:
        return own
    beside = (path for path in clip.source.parent.iterdir() if hide(path.stem) == stem)
    stems = {path.stem for path in beside if task.accepts(path)} | {own}
    alike = sorted(stems, key=lambda other: (other != stem, other))
    return f"{stem}_{alike.index(own) + 1}" if alike.index(own) else stem


def _output_file(task: Task, source: Path, stem: str, output: Location | None) -> Path:
    suffix = task.suffix(source)
    if output is None:
        return source.with_name(f"{stem}{task.mark}{suffix}")
    if names_a_folder(output):
        return Path(output, f"{stem}{suffix}")
    if Path(output).suffix.lower() != suffix.lower():
        raise InputError(
            f"{output}: results are {suffix} files; end it with {suffix}, or / for a folder"
        )
    return Path(output)
