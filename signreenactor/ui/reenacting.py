"""Reenacting for a visitor, whether from the tab or from a program."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from signreenactor.api import reenact
from signreenactor.editing import source_id
from signreenactor.media.files import naming
from signreenactor.media.mocap import read_mocap
from signreenactor.media.mocap.signers import HIGHEST_RATE
from signreenactor.media.pose.reader import parse_pose
from signreenactor.media.video.container import survey
from signreenactor.pipeline.capture import Capture, capture
from signreenactor.pipeline.edits import WHOLE, check_intervals
from signreenactor.pipeline.first_pass import is_filmed, is_markers, is_pose
from signreenactor.pipeline.options import Options
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Clip
from signreenactor.pipeline.texts import read_texts
from signreenactor.rendering.signer import Signer
from signreenactor.ui.edit_history import EditHistory, histories
from signreenactor.ui.edit_session import EditSession
from signreenactor.ui.first_seconds import show_first_seconds
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.run import Run
from signreenactor.ui.signers import Signers
from signreenactor.ui.zero_gpu import LentGpuSigner

QUEUE = "reenact"  # the tab and programs share the limit on runs at once
UNEDITED = "unedited"  # a run's argument, to take back every edit first


def checked_length(source: Path, hosting: Hosting) -> tuple[int, float]:
    """Its frames and seconds. The contents decide what is a video, and not the name."""
    if is_pose(source):
        body = parse_pose(source).body
        frames, step = len(body.data), 1 / body.fps
    elif is_markers(source):
        markers = read_mocap(source).markers
        seconds = len(markers) / markers.rate
        frames = min(len(markers), math.ceil(HIGHEST_RATE * seconds))
        step = seconds / frames
    else:
        timeline = survey(source)
        frames, step = timeline.frame_count, timeline.step
    hosting.check_seconds(source, frames * step)
    hosting.check_frames(source, frames)
    return frames, frames * step


def reenact_upload(
    run: Run, signers: Signers, name: str, target: str, output: Path, **settings: Any
) -> Result:
    source, (signer,) = _admitted(run, signers, name, [target], settings)
    return _reenacted(run, source, signer, output, **settings)


def reenact_for_editing(
    run: Run, signers: Signers, name: str, targets: list[str], output: Path, **settings: Any
) -> tuple[Result, EditSession]:
    """With the visitor's edits of this source, which is tracked only if it has not been yet."""
    memory = run.visit.memory  # Delete gives the visit another, so nothing is put back after it
    source, cast = _admitted(run, signers, name, targets, settings)
    known = source_id(source)
    history = histories(memory).setdefault(known, EditHistory(known))
    if run.argument == UNEDITED:
        history.change(())
    with history.lock:
        version, edits = history.version, history.edits
    tracking = {option: settings.pop(option) for option in ("mirror", "person")}
    tracking["trim"], sound = settings["trim"] or WHOLE, settings.pop("keep_audio")
    made_for, kept = memory.get(Capture, (None, None))
    if made_for != (known, tracking):
        _check_before_tracking(source, cast, settings)
        lent = any(isinstance(one, LentGpuSigner) for one in cast)
        if is_filmed(source) and not (edits.steps or lent):  # it would lack them, or use quota
            show_first_seconds(run, source, cast, output.parent, settings | tracking)
        kept = capture(source, run.progress, **tracking)
        memory[Capture] = (known, tracking), kept
    kept = replace(kept, source=source)
    result = _reenacted(run, kept, cast, output, edits=edits, keep_audio=sound, **settings)
    history.vouch_for(result.path, version)
    on_cpu = [one.on_cpu if isinstance(one, LentGpuSigner) else one for one in cast]
    memory[EditSession] = EditSession(kept, on_cpu, settings, history, signers.hosting)
    return result, memory[EditSession]


def _admitted(
    run: Run, signers: Signers, name: str, targets: list[str], settings: dict[str, Any]
) -> tuple[Path, list[Signer]]:
    source = run.uploaded(name)
    frames, seconds = checked_length(source, signers.hosting)
    cast = [signers.open(run, target) for target in targets]
    for signer in cast:
        if isinstance(signer, LentGpuSigner):
            (start, end), rate = settings.get("trim") or WHOLE, frames / seconds
            signer.check(source, math.ceil(rate * (min(end, seconds) - start)), rate)
    return source, cast


def _check_before_tracking(source: Path, cast: list[Signer], settings: dict[str, Any]) -> None:
    options = Options.parse(cast, **settings)
    options.cast.open()
    options.staging.fingerprint()
    read_texts(Clip(source), (), options.redact, options.subtitles)
    if is_filmed(source):
        shown = 0, survey(source).end
        with naming(source):
            check_intervals(options.trim, options.redact, shown)


def _reenacted(run: Run, *arguments: Any, **settings: Any) -> Result:
    result = reenact(*arguments, progress=run.progress, **settings)
    assert isinstance(result, Result)
    return result
