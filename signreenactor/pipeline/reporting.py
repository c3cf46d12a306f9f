"""One report for everyone in a result."""

from collections.abc import Sequence
from dataclasses import replace

from signreenactor.editing.edits import SIDES
from signreenactor.motion.clip import Motion
from signreenactor.motion.performance import Performance
from signreenactor.review.report import Report, guessed_spans, worst_first


def report_of(
    people: Sequence[Motion | Performance],
    duration: float,
    notes: Sequence[str] = (),
    cautions: Sequence[str] = (),
) -> Report:
    """`people` are in their order from the left of the picture."""
    spans = [guessed_spans(one, duration) for one in people]
    if len(people) > 1:
        spans = [
            tuple(replace(span, person=side) for span in own)
            for side, own in zip(SIDES, spans, strict=True)
        ]
    all_notes = dict.fromkeys([*(note for one in people for note in one.notes), *notes])
    return Report(duration, worst_first(sum(spans, ())), tuple(all_notes), tuple(cautions))
