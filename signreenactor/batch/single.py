"""A task on one clip, in this process, with the guarantees that a batch gives."""

import os
from dataclasses import replace
from pathlib import Path

from pose_format import Pose

from signreenactor.batch.key import Key, key_at
from signreenactor.errors import InputError
from signreenactor.media.elan import AnnotationIndex
from signreenactor.media.files import Location, open_input
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Clip, Inputs, Task, refuse_clashes
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Person, Replacement

KEY = "names.key.csv"  # one for each folder of sources, so that its people stay apart


def run_one(
    task: Task, source: Path | Pose, output: Location | None, overwrite: bool, progress: Progress
) -> Result:
    """`output` is a file, which is named as given, or a folder; by default, the source's."""
    clip, key = open_clip(task, source)
    usual = _output_file(task, clip.source, clip.source.stem, output)
    file = _output_file(task, clip.source, clip.pseudonyms.in_label(clip.source.stem), output)
    task.check([clip])
    replacements, written = list(task.carried(clip).replacements), task.outputs(clip, file)
    read = Inputs([clip.source, *clip.annotations])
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
    key.record(clip.source.name, replacements)
    return replace(result, key=key.write())


def open_clip(task: Task, source: Path | Pose) -> tuple[Clip, Key | None]:
    if isinstance(source, Pose):
        return Clip(Path("pose"), pose=source), None
    open_input(source).close()
    index = AnnotationIndex([source])
    people = [*index.people, *map(Person, task.people([source]))]
    key = Key(key_at(source.with_name(KEY)), people)
    return Clip(source, index.of(source), key.pseudonyms), key


def names_a_folder(output: Location) -> bool:
    path = Path(output)
    return path.is_dir() or not path.suffix or os.fspath(output).endswith(("/", os.sep))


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
