"""The start of a long result, to watch while the whole is tracked and drawn."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from signreenactor.api import reenact
from signreenactor.errors import InputError
from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.progress import Item
from signreenactor.rendering.signer import Signer
from signreenactor.ui import messages
from signreenactor.ui.run import Run
from signreenactor.ui.visits import url_of

SHOWN, LONG = 3, 30  # seconds; in a shorter video this would add too much to the wait
STAGE, CAPTION = "Making the first seconds", "The first seconds. The rest is being made."


def show_first_seconds(
    run: Run, source: Path, cast: list[Signer], folder: Path, settings: dict[str, Any]
) -> None:
    """They are reenacted by themselves, so their posture and framing may differ a little."""

    def progress(items: Iterable[Item], stage: str, total: int) -> Iterable[Item]:
        return run.progress(items, STAGE, 0)

    excerpt, output = folder / "excerpt.mp4", folder / "first-seconds.mp4"
    with suppress(InputError):  # nobody may be signing yet
        if shown := _write_excerpt(source, settings["trim"], excerpt):
            start, end = shown
            hidden = [(max(a - start, 0), b - start) for a, b in settings["redact"] if a < end]
            own: dict[str, Any] = settings | {"trim": None, "subtitles": None}
            own["redact"] = [s for s in hidden if s[1] > 0]
            reenact(excerpt, cast, output, progress=progress, **own)
            video = f'<video src="{url_of(output)}" autoplay loop muted playsinline></video>'
            run.detail = messages.caption(CAPTION) + video
    excerpt.unlink(missing_ok=True)


def _write_excerpt(
    source: Path, trim: tuple[float, float], path: Path
) -> tuple[float, float] | None:
    """Returns the seconds of the source that it shows, or None if the video is not long."""
    with VideoReader(source) as video:
        step, (width, height) = video.timeline.step, (side // 2 * 2 for side in video.size)
        if min(trim[1], video.frame_count * step) - trim[0] < LONG:
            return None
        start = None
        with VideoWriter(path, (width, height), 1 / step) as excerpt:
            for seconds, picture in video.frames(max(int((trim[0] - 1) / step), 0), None):
                if seconds >= trim[0]:
                    start = seconds if start is None else start
                    if seconds >= start + SHOWN:
                        break
                    excerpt.write(seconds - start, picture[:height, :width])
    return None if start is None else (start, start + SHOWN)
