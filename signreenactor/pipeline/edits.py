"""Which part of a source is kept, and which intervals in it are redacted."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion.clip import Motion, Repaired
from signreenactor.motion.performance import Performance
from signreenactor.review.report import clock

Interval = tuple[float, float]  # seconds
Times = str | Sequence[float | str | None]  # "0:01-0:30", or a start and an end
Noted = TypeVar("Noted", Motion, Repaired, Performance)
WHOLE = 0.0, math.inf
DASH = re.compile("[-–—]")
TIME = re.compile(r"(?:(?:(\d+):(?=[0-5]?\d:))?(\d+):(?=[0-5]?\d(?!\d)))?(\d*[.,]?\d+)s?")
ROUNDING = 1e-3  # seconds, to which files round their times


def parse_interval(times: object, option: str) -> Interval:
    """A start or an end that is left out is the source's."""
    ends = DASH.split(times) if isinstance(times, str) else times
    if isinstance(ends, Sequence) and len(ends) == 2:
        start, end = map(_seconds, ends, WHOLE)
        if 0 <= start < end and any(value not in ("", None) for value in ends):
            return start, end
    raise InputError(f"{option} {times}: not a start and a later end; write it as 0:12-0:14.5")


def parse_intervals(times: object, option: str) -> tuple[Interval, ...]:
    """One, or a sequence of them. In a list, as the command line gives, each text is one."""
    if isinstance(times, Sequence) and not isinstance(times, str):
        texts = isinstance(times, list) and all(isinstance(one, str) for one in times)
        if texts or all(map(_is_interval, times)):
            return tuple(parse_interval(one, option) for one in times)
    return (parse_interval(times, option),)


def check_intervals(trim: Interval, redacted: Sequence[Interval], shown: Interval) -> None:
    """Refuse any that covers no frame of a source whose frames are `shown` in that time."""
    for what, intervals in (("trim to", [trim]), ("redact", redacted)):
        for start, end in intervals:
            if min(end, shown[1]) - max(start, shown[0]) < ROUNDING / 2:
                raise InputError(
                    f"the span to {what} at {clock(max(start, 0))} covers no frame of this clip, "
                    f"which ends at {clock(shown[1])}; correct the span's times, or remove it"
                )


@dataclass(frozen=True)
class Cut:
    """The result's clock reads zero at the source's `start`. `redacted` is on the result's."""

    frames: slice
    start: float
    duration: float
    redacted: list[Interval]

    def of(self, clip: Noted) -> Noted:
        """Its kept frames, on the result's clock."""
        kept, notes = clip[self.frames], clip.notes
        if self.start:
            notes = tuple(re.sub(r"\d+:\d\d\.\d\d", r"\g<0> of the source", note) for note in notes)
        return replace(kept, times=kept.times - self.start, notes=notes)


def within(times: np.ndarray, end: float, trim: Interval) -> tuple[slice, float]:
    """The frames that start within `trim`, and when they stop showing, as all do at `end`."""
    first, stop = times.searchsorted(np.subtract(trim, ROUNDING)).tolist()
    if first == stop:
        raise InputError("no frame starts within the span to trim to; make it longer")
    return slice(first, stop), float(np.append(times, end)[stop])


def cut_to(
    times: np.ndarray, end: float, trim: Interval = WHOLE, redacted: Sequence[Interval] = ()
) -> Cut:
    frames, end = within(times, end, trim)
    start = float(times[frames.start])
    shifted = [(a - start, min(b, end) - start) for a, b in redacted if a < end]
    return Cut(frames, start, end - start, shifted)


def _is_interval(value: object) -> bool:
    return bool(DASH.search(value)) if isinstance(value, str) else isinstance(value, Sequence)


def _seconds(value: object, default: float) -> float:
    """NaN for what is not a time."""
    text = "" if value is None else str(value).strip()
    if not text or value == default:
        return default
    if not (found := TIME.fullmatch(text)):
        return math.nan
    hours, minutes, seconds = found.groups("0")
    return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
