"""Reenacting for a visitor, whether from the tab or from a program."""

import math
from pathlib import Path
from typing import Any

from signreenactor.api import reenact
from signreenactor.media.pose.reader import parse_pose
from signreenactor.media.video.container import survey
from signreenactor.pipeline.edits import WHOLE
from signreenactor.pipeline.first_pass import is_pose
from signreenactor.pipeline.result import Result
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.run import Run
from signreenactor.ui.signers import Signers
from signreenactor.ui.zero_gpu import LentGpuSigner

QUEUE = "reenact"  # the tab and programs share the limit on runs at once


def checked_length(source: Path, hosting: Hosting) -> tuple[int, float]:
    """Its frames and seconds. The contents decide what is a video, and not the name."""
    if is_pose(source):
        body = parse_pose(source).body
        frames, step = len(body.data), 1 / body.fps
    else:
        timeline = survey(source)
        frames, step = timeline.frame_count, timeline.step
    hosting.check_seconds(source, frames * step)
    hosting.check_frames(source, frames)
    return frames, frames * step


def reenact_upload(
    run: Run, signers: Signers, name: str, target: str, output: Path, **settings: Any
) -> Result:
    source = run.uploaded(name)
    frames, seconds = checked_length(source, signers.hosting)
    signer = signers.open(run, target)
    if isinstance(signer, LentGpuSigner):
        (start, end), rate = settings.get("trim") or WHOLE, frames / seconds
        signer.check(source, math.ceil(rate * (min(end, seconds) - start)), rate)
    result = reenact(source, signer, output, progress=run.progress, **settings)
    assert isinstance(result, Result)
    return result
