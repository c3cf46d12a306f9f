"""The editor's half on the server: one result, open for changes. See assets/page/editor.js.

The browser counts in frames of the result as it stands. Edits are stored in the source's time.
"""

import secrets
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.editing import read_edits
from signreenactor.editing.edits import SIDES, Edit, Retake
from signreenactor.editing.file import MOST_EDITS, NAMES, edits_text, parse_edit
from signreenactor.editing.timeline import SOURCE
from signreenactor.errors import InputError
from signreenactor.fitting.alternatives import other_readings
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Part
from signreenactor.motion.face import face_height
from signreenactor.motion.performance import Performance
from signreenactor.pipeline.capture import Capture
from signreenactor.pipeline.preview import Draft, Preview
from signreenactor.rendering.signer import Signer
from signreenactor.repair.series import runs
from signreenactor.review.report import PART_NAMES
from signreenactor.ui.edit_history import EditHistory, Steps
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.pictures import frame_url
from signreenactor.ui.source_pictures import Film, Skeletons, pictures_of
from signreenactor.ui.visits import GONE, Visit

SHORTER_SIDE = 540  # pixels, at most, of a preview
CLOSE_UP = 176  # pixels
MOST_FRAMES = 25  # in one answer
MOST_RETAKEN = 600  # seconds, which an edits file can hold
DIGITS = 7  # of a second: finer than a frame's edge needs
Json = dict[str, Any]
Span = tuple[int, int]  # the first frame, and the one after the last


class EditSession:
    """`options` are those that `reenact` was given."""

    def __init__(
        self,
        capture: Capture,
        signers: Sequence[Signer],
        options: Json,
        history: EditHistory,
        hosting: Hosting,
    ) -> None:
        self.id, self.history, self._hosting = secrets.token_hex(8), history, hosting
        self._capture, self._signers = capture, signers
        self._options = options | {"size": _smaller(options["size"])}
        self._drafted: tuple[str, Draft] | None = None
        self._takes: dict[str, tuple[Performance, Path]] = {}
        self._sources: dict[Path, Film | Skeletons] = {}

    @classmethod
    def of(cls, visit: Visit, id: str) -> Self:
        session = visit.memory.get(cls)
        if session is None or session.id != id:
            raise InputError("This result is out of date. Press Reenact." if session else GONE)
        return session

    def state(self) -> Json:
        with self.history.lock:
            draft, history = self._draft(), self.history
            timeline, steps = draft.timeline, history.edits.steps
            return {
                "version": history.version,
                "times": timeline.edges.round(3).tolist(),
                "people": list(draft.performances),
                "mirror": self._capture.mirror,
                "doubts": self._doubts(draft),
                "hidden": [_ends(run) for run in runs(draft.hidden)],
                "edits": [
                    _described(step) | {"span": _ends(timeline.frames(step.start, step.end))}
                    for step in steps
                ],
                "undo": history.can_move(-1),
                "redo": history.can_move(1),
            }

    def add(self, span: Span, edit: Json) -> None:
        self._change((*self.history.edits.steps, self._edit(span, edit)))

    def drop(self, number: int) -> None:
        steps = self.history.edits.steps
        self._change(steps[:number] + steps[number + 1 :])

    def move(self, by: int) -> None:
        """An earlier state may not suit the settings of today, and is then refused."""
        self.history.move(by)
        try:
            self._draft()
        except InputError:
            self.history.move(-by)
            raise

    def load(self, path: Path) -> None:
        edits = read_edits(path)
        assert self._capture.source
        edits.check_source(self._capture.source)
        self._change(edits.steps)

    def pieces(self) -> Sequence[tuple[float, ...]]:
        """For playing the source in step with the result."""
        if not self.history.edits.steps:  # with no wait for a preview
            start, end = float(self._capture.performances[0].times[0]), self._capture.end
            return [(start, end, 0, end - start)]
        return self._draft().timeline.pieces()

    def text(self) -> str:
        return edits_text(self.history.edits)

    def keep_take(self, take: Performance, video: Path) -> str:
        """Returns the name by which the browser asks for it to be joined in."""
        self._takes[name := secrets.token_hex(8)] = take, video
        self.history.filmed[_take_key(take)] = video
        return name

    def result(self, span: Span) -> list[str]:
        pictures = self._preview.frames(self._draft(), self._frames(span, MOST_FRAMES))
        return [frame_url(picture, 2 * SHORTER_SIDE) for picture in pictures]

    def source(self, span: Span) -> list[str]:
        """Empty for a retake that came in a file, since that holds no picture."""
        with self.history.lock:
            timeline, steps = self._draft().timeline, self.history.edits.steps
        frames, urls = self._frames(span, MOST_FRAMES), []
        for number, seconds in zip(timeline.takes[frames], timeline.filmed[frames], strict=True):
            path = self._capture.source
            if number != SOURCE and isinstance(step := steps[number], Retake):
                path = self.history.filmed.get(_take_key(step.take))
            if path and path not in self._sources:
                self._sources[path] = pictures_of(path)
            urls.append(self._sources[path].at(seconds) if path else "")
        return urls

    def parts(self, span: Span) -> list[Json]:
        """Close-ups of everyone's face and hands, as they lie from the left of the picture."""
        draft, frames = self._draft(), self._frames(span)
        middle, found = (frames.start + frames.stop) // 2, list[Json]()
        (picture,) = self._preview.frames(draft, slice(middle, middle + 1))
        everyone = zip(draft.performances.items(), self._preview.points(draft, middle), strict=True)
        for (person, performance), points in everyone:
            found.append({"person": person, "picture": _close_up(picture, points, lm.FACE)})
            for side in (1, 0):
                height = -performance.hand_places[frames, side, 1].mean()
                found.append(
                    {
                        "person": person,
                        "hand": SIDES[side ^ self._capture.mirror],
                        "picture": _close_up(picture, points, lm.HANDS[side]),
                        "likelihood": float(performance.part_doubts[frames, side].max() + height),
                        "below": bool(points[lm.HANDS[side], 1].min() > len(picture)),
                    }
                )
        return found

    def readings(self, span: Span, person: str | None, hand: str) -> list[Json]:
        """The hand turned over, and its other readings: each edit, with a picture of it."""
        performances, frames = self._draft().performances, self._frames(span)
        side, middle = SIDES.index(hand) ^ self._capture.mirror, (frames.start + frames.stop) // 2
        edits: list[Json] = [{"do": "turn over"}]
        for angles, turn in other_readings(performances[person], side, frames):
            vector = Rotation.from_matrix(turn).as_rotvec()
            edits.append({"do": "reading", "angles": _rounded(angles), "turn": _rounded(vector)})
        offers = []
        for edit in edits:
            step = self._edit(span, edit := edit | {"person": person, "hand": hand})
            draft = self._preview.edit(self.history.with_steps((*self.history.edits.steps, step)))
            (picture,) = self._preview.frames(draft, slice(middle, middle + 1))
            points = self._preview.points(draft, middle)[list(performances).index(person)]
            offers.append({"edit": edit, "picture": _close_up(picture, points, lm.HANDS[side])})
        return offers

    @cached_property
    def _preview(self) -> Preview:
        return Preview(self._capture, self._signers, **self._options)

    def _draft(self) -> Draft:
        with self.history.lock:
            if not self._drafted or self._drafted[0] != self.history.version:
                self._drafted = self.history.version, self._preview.edit(self.history.edits)
            return self._drafted[1]

    def _doubts(self, draft: Draft) -> list[Json]:
        """The report's left and right are the result's; an edit's are the source's."""
        starts = draft.timeline.edges[:-1] + 1e-3  # a report's times are rounded
        hands = {PART_NAMES[Part(side)]: SIDES[side ^ self._capture.mirror] for side in (0, 1)}
        return [
            {
                "span": starts.searchsorted([span.start, span.end]).tolist(),
                "person": list(draft.performances)[span.person == "right"],
                "hand": hands.get(span.part),
            }
            for span in sorted(draft.report().spans)
        ]

    def _frames(self, span: Span, most: int | None = None) -> slice:
        count = len(self._draft().timeline)
        first = min(max(span[0], 0), count - 1)
        return slice(first, min(max(span[1], first + 1), count, first + (most or count)))

    def _edit(self, span: Span, edit: Json) -> Edit:
        timeline, frames = self._draft().timeline, self._frames(span)
        start = round(float(timeline.starts[frames.start]), DIGITS)
        end = round(float(timeline.ends[frames.stop - 1]), DIGITS)
        if edit.get("do") == "retake":
            return Retake(start, end, person=edit.get("person"), take=self._takes[edit["take"]][0])
        return parse_edit(edit | {"start": start, "end": end})

    def _change(self, steps: Steps) -> None:
        """Nothing changes unless they can all be applied."""
        retaken = sum(np.ptp(step.take.times) for step in steps if isinstance(step, Retake))
        if retaken > min(self._hosting.seconds, MOST_RETAKEN) or len(steps) > MOST_EDITS:
            raise InputError("These changes are too many, or too long. Take some out first.")
        draft = self._preview.edit(self.history.with_steps(steps))
        self.history.change(steps)
        self._drafted = self.history.version, draft


def _smaller(size: str | None) -> tuple[int, ...] | None:
    if not size:
        return None
    sides = np.array(size.lower().split("x"), int)
    return tuple((sides * min(SHORTER_SIDE / sides.min(), 1) // 4 * 4).astype(int).tolist())


def _ends(frames: slice) -> list[int]:
    return [int(frames.start), int(frames.stop)]


def _rounded(values: np.ndarray) -> list:
    return values.astype(float).round(4).tolist()


def _described(step: Edit) -> Json:
    words = {name: value for name, value in vars(step).items() if isinstance(value, str)}
    return {"do": NAMES[type(step)]} | words


def _take_key(take: Performance) -> bytes:
    """The same after it has been saved and opened again."""
    return take.hand_places.tobytes()


def _close_up(picture: np.ndarray, points: np.ndarray, part: slice) -> str:
    """Black beyond the picture's edge."""
    middle = (points[part].min(0) + points[part].max(0)) / 2
    half = max(0.7 * face_height(points[lm.FACE]), 0.6 * np.ptp(points[part], axis=0).max())
    (left, top), (right, bottom) = (middle - half).tolist(), (middle + half).tolist()
    return frame_url(picture, CLOSE_UP, (left, top, right, bottom))
