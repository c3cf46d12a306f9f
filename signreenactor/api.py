"""`reenact`, `render` and `track`."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from pose_format import Pose

from signreenactor.batch.run import Batch
from signreenactor.batch.single import Source, names_a_folder, open_clip, run_one
from signreenactor.batch.summary import Summary
from signreenactor.editing import Edits
from signreenactor.errors import InputError
from signreenactor.media.files import Location, Locations
from signreenactor.pipeline.arguments import is_path, wrong_type
from signreenactor.pipeline.capture import Capture
from signreenactor.pipeline.cast import Targets
from signreenactor.pipeline.edits import Times
from signreenactor.pipeline.first_pass import POSE, Tracking, is_pose
from signreenactor.pipeline.options import Options
from signreenactor.pipeline.reenactment import Reenactment
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.staging import Size
from signreenactor.pipeline.task import Task
from signreenactor.progress import Progress, chosen
from signreenactor.rendering.scene import Colour

ONE_SOURCE = "a pose_format.Pose, or the path of a video or a .pose file"


def reenact(
    source: Locations | Pose | Capture,
    target: Targets | None = None,
    output: Location | None = None,
    *,
    person: str | None = None,
    mirror: bool = False,
    keep_audio: bool = False,
    label: bool = True,
    disguise: float | None = None,
    retargeting: str = "contact",
    redact_tiers: str | Sequence[str] = (),
    redact: Times | Sequence[Times] = (),
    trim: Times | None = None,
    subtitles: Location | None = None,
    size: Size | None = None,
    background: Colour | Location | None = None,
    top: Colour | str | None = None,
    edits: Location | Edits | None = None,
    debug: bool = False,
    overwrite: bool = False,
    progress: bool | Progress = True,
    neutral_names: Location | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Result | Summary:
    """Re-perform a video, a .pose or mocap file, or a `pose_format.Pose` with another signer.

    One file gives a `Result`, or raises `InputError`. A folder or a list gives a `Summary`, which
    lists the clips that failed; calling again resumes.

    target         a built-in's name, a folder, a Hub id such as `owner/name` or
                   `owner/name@revision`, or what `load_target` returned. Two of them stand
                   for the left and the right of two signers; by default the right is a built-in
    output         an .mp4 or a folder; by default `<source>.reenacted.mp4`, beside the source.
                   A .pose gets the anonymised movement, and nothing is drawn
    person         of two signers, only the "left" or the "right"; or "one", if they are the same
    mirror         swap left and right
    keep_audio     keep the source's sound, which may identify someone
    label          show the words "Synthetic signer"; the file is tagged either way
    disguise       from 0 to 3, by default 1: how far to move from the source's own manner
    retargeting    "paper" for the paper's method, which keeps the face's shape and loses contacts
    redact_tiers   ELAN tiers whose spans are blanked in the picture, sound and annotations
    redact         spans to blank likewise, in the source's time: "0:12-0:14.5" or (12, 14.5)
    trim           the span to keep, written in the same way
    subtitles      an SRT or WebVTT file in the source's time, or a video with a track, to draw in
    size           of the picture, up to 1080p: 720, "720x1280" or (1920, 1080); by default 512
    background     a colour, as "teal", "#336699" or (51, 102, 153), or the path of a picture
    top            a colour for a built-in signer's top
    edits          a file of this source's edits, as the page's editor saves it
    debug          also write `.shows-source.mp4`: source, skeleton, conditioning and output
    neutral_names  give results random names, and keep the key in this CSV file
    timeout        seconds for each clip of a folder; by default it grows with the clip
    workers        how many clips to do at once; by default one for each core, up to eight
    scheduler      the address of a Dask scheduler to run on instead
    """
    options = Options.parse(
        target,
        person=person,
        mirror=mirror,
        label=label,
        disguise=disguise,
        retargeting=retargeting,
        redact_tiers=redact_tiers,
        redact=redact,
        trim=trim,
        subtitles=subtitles,
        size=size,
        background=background,
        top=top,
        edits=edits,
    )
    task = Reenactment(options, keep_audio, debug)
    if is_path(output) and is_pose(Path(output)) and not names_a_folder(output):
        task.form = POSE
    batch = Batch(Path(neutral_names) if neutral_names else None, timeout, workers, scheduler)
    if isinstance(source, Pose | Capture) and batch != Batch():
        raise InputError("the options for folders need files; leave them out for a Pose")
    accepted = f"{ONE_SOURCE}, a folder, or a list of such paths"
    inputs = source if isinstance(source, Pose | Capture) else _paths(source, accepted)
    return _run(task, inputs, output, overwrite, progress, batch)


def render(
    source: Location | Pose | Capture,
    target: Targets | None = None,
    *,
    person: str | None = None,
    mirror: bool = False,
    label: bool = True,
    disguise: float | None = None,
    retargeting: str = "contact",
    redact_tiers: str | Sequence[str] = (),
    redact: Times | Sequence[Times] = (),
    trim: Times | None = None,
    subtitles: Location | None = None,
    size: Size | None = None,
    background: Colour | Location | None = None,
    top: Colour | str | None = None,
    edits: Location | Edits | None = None,
    progress: bool | Progress = True,
) -> Iterator[np.ndarray]:
    """The frames that `reenact` would write, as uint8 RGB (height, width, 3). No file is written.

    The source is read by the call, and each frame is drawn when it is asked for.
    """
    options = Options.parse(
        target,
        person=person,
        mirror=mirror,
        label=label,
        disguise=disguise,
        retargeting=retargeting,
        redact_tiers=redact_tiers,
        redact=redact,
        trim=trim,
        subtitles=subtitles,
        size=size,
        background=background,
        top=top,
        edits=edits,
    )
    task = Reenactment(options)
    if not isinstance(source, Pose | Capture) and not is_path(source):
        raise wrong_type("source", source, ONE_SOURCE)
    clip, _ = open_clip(task, source if isinstance(source, Pose | Capture) else Path(source))
    task.check([clip])
    return task.frames(clip, chosen(progress))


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
    inputs = _paths(source, "the path of a video or a folder, or a list of such paths")
    return _run(Tracking(), inputs, output, overwrite, progress, batch)


def _run(
    task: Task,
    source: Source | list[Path],
    output: Location | None,
    overwrite: bool,
    progress: bool | Progress,
    batch: Batch,
) -> Result | Summary:
    if output is not None and not is_path(output):
        raise wrong_type("output", output, "the path of a file or a folder")
    if isinstance(source, Path) and (source.is_dir() or batch != Batch()):
        source = [source]
    if not isinstance(source, list):
        return run_one(task, source, output, overwrite, chosen(progress))
    folder = _default_folder(source, task) if output is None else Path(output)
    return batch.run(task, source, folder, overwrite, chosen(progress))


def _default_folder(inputs: list[Path], task: Task) -> Path:
    if len(inputs) != 1 or not inputs[0].is_dir():
        raise InputError("these files and options need a folder for the results; name one with -o")
    folder = inputs[0] if inputs[0].name not in ("", "..") else inputs[0].resolve()
    return folder.parent / f"{folder.name}{task.mark or task.suffix(folder) + 's'}"


def _paths(source: object, accepted: str) -> Path | list[Path]:
    if is_path(source):
        return Path(source)
    if not isinstance(source, Iterable) or isinstance(source, bytes | dict | io.IOBase):
        raise wrong_type("source", source, accepted)
    paths = []
    for item in source if getattr(source, "ndim", 1) == 1 else [source]:
        if not is_path(item):
            raise wrong_type("source", source, accepted)
        paths.append(Path(item))
    if not paths:
        raise InputError(f"the list of sources is empty; give {accepted}")
    return paths
