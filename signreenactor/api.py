"""The functions behind the `reenact` and `track` commands."""

import os
from collections.abc import Sequence
from pathlib import Path

from signreenactor.batch.run import Batch
from signreenactor.batch.summary import Summary
from signreenactor.errors import InputError
from signreenactor.identity.disguise import DEFAULT_STRENGTH
from signreenactor.media.files import Location, Locations, open_input
from signreenactor.pipeline.first_pass import Tracking
from signreenactor.pipeline.reenactment import Reenactment
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Task, refuse_clashes
from signreenactor.progress import Progress, chosen
from signreenactor.rendering.signer import Signer
from signreenactor.target.store import DEFAULT_TARGET


def reenact(
    source: Locations,
    target: Location | Signer | None = None,
    output: Location | None = None,
    *,
    mirror: bool = False,
    keep_audio: bool = False,
    label: bool = True,
    disguise: float | None = None,
    retargeting: str = "contact",
    redact_tiers: str | Sequence[str] = (),
    debug: bool = False,
    overwrite: bool = False,
    progress: bool | Progress = True,
    neutral_names: Location | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Result | Summary:
    """Re-perform a video or a .pose file with another signer.

    One file gives a `Result`, or raises `InputError`. A folder or a list gives a `Summary`, which
    lists the clips that failed; calling again resumes.

    target         a built-in's name, a folder, a Hub id such as `owner/name` or
                   `owner/name@revision`, or what `load_target` returned
    output         an .mp4 or a folder; by default `<source>.reenacted.mp4`, beside the source
    mirror         swap left and right
    keep_audio     keep the source's sound, which may identify someone
    label          show the words "Synthetic signer"; the file is tagged either way
    disguise       from 0 to 3, by default 1: how far to move from the source's own manner
    retargeting    "paper" for the paper's method, which keeps the face's shape and loses contacts
    redact_tiers   ELAN tiers whose spans are blanked in the picture, sound and annotations
    debug          also write `.shows-source.mp4`: source, skeleton, conditioning and output
    neutral_names  give results random names, and keep the key in this CSV file
    timeout        seconds for each clip of a folder; by default it grows with the clip
    workers        how many clips to do at once; by default one for each core, up to eight
    scheduler      the address of a Dask scheduler to run on instead
    """
    tiers = (redact_tiers,) if isinstance(redact_tiers, str) else tuple(redact_tiers)
    signer = DEFAULT_TARGET if target is None else target
    strength = float(DEFAULT_STRENGTH if disguise is None else disguise)
    task = Reenactment(signer, mirror, keep_audio, label, strength, retargeting, tiers, debug)
    batch = Batch(Path(neutral_names) if neutral_names else None, timeout, workers, scheduler)
    return _run(task, source, output, overwrite, progress, batch)


def track(
    source: Locations,
    output: Location | None = None,
    *,
    overwrite: bool = False,
    progress: bool | Progress = True,
    neutral_names: Location | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Result | Summary:
    """Write a video's landmarks as a .pose file. The arguments are as for `reenact`."""
    batch = Batch(Path(neutral_names) if neutral_names else None, timeout, workers, scheduler)
    return _run(Tracking(), source, output, overwrite, progress, batch)


def _run(
    task: Task,
    source: Locations,
    output: Location | None,
    overwrite: bool,
    progress: bool | Progress,
    batch: Batch,
) -> Result | Summary:
    watcher = chosen(progress)
    one = isinstance(source, str | os.PathLike)
    inputs = [Path(source)] if isinstance(source, str | os.PathLike) else list(map(Path, source))
    if not one or inputs[0].is_dir() or batch != Batch():
        folder = _default_folder(inputs, task) if output is None else Path(output)
        return batch.run(task, inputs, folder, overwrite, watcher)
    open_input(inputs[0]).close()
    file = _output_file(inputs[0], output, task)
    task.check(inputs)
    read, written = task.files(inputs[0], file)
    refuse_clashes(written, read, overwrite)
    return task(inputs[0], file, overwrite, watcher)


def _default_folder(inputs: list[Path], task: Task) -> Path:
    if len(inputs) != 1 or not inputs[0].is_dir():
        raise InputError("these files and options need a folder for the results; name one with -o")
    folder = inputs[0] if inputs[0].name not in ("", "..") else inputs[0].resolve()
    return folder.parent / f"{folder.name}{task.mark or task.suffix + 's'}"


def _output_file(source: Path, output: Location | None, task: Task) -> Path:
    if output is None:
        return source.with_name(f"{source.stem}{task.mark}{task.suffix}")
    path = Path(output)
    if path.is_dir() or not path.suffix or os.fspath(output).endswith(("/", os.sep)):
        return path / f"{source.stem}{task.suffix}"
    if path.suffix.lower() != task.suffix:
        raise InputError(
            f"{path}: results are {task.suffix} files; end it with {task.suffix}, or / for a folder"
        )
    return path
