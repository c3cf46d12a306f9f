"""Apply edits, in their order, to everyone in a clip."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from signreenactor.editing import holding, splicing
from signreenactor.editing.edits import (
    SIDES,
    Edit,
    Edits,
    Face,
    HandEdit,
    PersonEdit,
    Remove,
    Retake,
    Trim,
)
from signreenactor.editing.mirroring import mirrored
from signreenactor.editing.timeline import Frames, Timeline
from signreenactor.errors import InputError
from signreenactor.motion.performance import Performance

Person = str | None  # "left" or "right" in the source's picture; None for a lone signer
Disguise = Callable[[Performance], Performance]
CLOCK = re.compile(r"\d+:\d\d\.\d\d(?! of the source)")


class Edited(NamedTuple):
    performances: dict[Person, Performance]  # all of one length, on the result's clock
    timeline: Timeline


def apply(
    performances: Mapping[Person, Performance],
    edits: Edits,
    start: float,
    duration: float,
    mirror: bool = False,
    disguise: Disguise = lambda take: take,
) -> Edited:
    """Edit performances of `duration` seconds, whose clock reads zero at the source's `start`.

    They are disguised already, so that no edit changes the disguise's draws. `mirror` and
    `disguise` say what was done to them, and a retake gets the same. An edit that lies outside
    them, or is for someone who was left out, does nothing. Redacting is left to the drawing.
    """
    times = next(iter(performances.values())).times
    edited = Edited(dict(performances), Timeline.of(times, start, duration))
    if not edits.steps:
        return edited
    for person, own in performances.items():
        copies = {name: getattr(own, name).copy() for name in holding.CHANGED}
        edited.performances[person] = replace(own, **copies)
    for number, edit in enumerate(edits.steps):
        try:
            edited = _applied(edited, edit, number, mirror, disguise)
        except InputError as error:
            raise InputError(f"{edits.name}: edit {number + 1}: {error}") from error
    return edited


def _applied(edited: Edited, edit: Edit, number: int, mirror: bool, disguise: Disguise) -> Edited:
    frames = edited.timeline.frames(edit.start, edit.end)
    if isinstance(edit, Trim):
        edited = _without(edited, slice(frames.stop, len(edited.timeline)))
        return _without(edited, slice(0, frames.start))
    if isinstance(edit, Remove):
        return _without(edited, frames)
    if not isinstance(edit, PersonEdit) or frames.start == frames.stop:
        return edited
    for person in _named(edit, list(edited.performances)):
        performance = edited.performances[person]
        if isinstance(edit, HandEdit):
            holding.set_hand(performance, edit, frames, SIDES.index(edit.hand) ^ mirror)
        elif isinstance(edit, Face):
            holding.set_face(performance, edit, frames)
        elif isinstance(edit, Retake):
            take = splicing.signed_part(edit.take, performance.rate)
            take = replace(mirrored(take) if mirror else take, seed=performance.seed)
            return _retaken(edited, person, frames, disguise(take), number)
    return edited


def _named(edit: PersonEdit, people: list[Person]) -> list[Person]:
    if edit.person is None and len(people) > 1:
        raise InputError('two people sign here, so it needs a "person": left or right')
    return [one for one in people if edit.person in (one, None) or one is None]


def _without(edited: Edited, frames: slice) -> Edited:
    if frames.start == frames.stop:
        return edited
    if frames.stop - frames.start == len(edited.timeline):
        raise InputError("it leaves nothing of the video")
    performances = {who: splicing.without(own, frames) for who, own in edited.performances.items()}
    return _timed(performances, edited.timeline.spliced(frames))


def _retaken(
    edited: Edited, person: Person, frames: slice, take: Performance, number: int
) -> Edited:
    """A partner is slowed to match, and never hurried, which would lose their signs."""
    own, timeline = edited.performances[person], edited.timeline
    least = (frames.stop - frames.start) * (len(edited.performances) > 1)
    take = splicing.led_in_and_out(take, own, frames, least)
    performances = {
        who: splicing.spliced(each, frames, take)
        if who == person
        else splicing.stretched(each, frames, len(take))
        for who, each in edited.performances.items()
    }
    edges = np.linspace(
        timeline.starts[frames.start], timeline.ends[frames.stop - 1], len(take) + 1
    )
    lengths, takes = np.full(len(take), 1 / own.rate), np.full(len(take), number)
    new = Frames(edges[:-1], edges[1:], lengths, takes, take.times)
    return _timed(performances, timeline.spliced(frames, new))


def _timed(performances: dict[Person, Performance], timeline: Timeline) -> Edited:
    for person, own in performances.items():
        notes = tuple(CLOCK.sub(r"\g<0> of the source", note) for note in own.notes)
        performances[person] = replace(own, times=timeline.edges[:-1], notes=notes)
    return Edited(performances, timeline)
