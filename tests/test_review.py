import json
from dataclasses import asdict

import pytest

from signreenactor.motion.clip import Evidence, Part
from signreenactor.review import page
from signreenactor.review.report import Report, Span, clock, guessed_spans


def test_only_guesses_are_listed_and_close_ones_are_joined(waving):
    motion = waving(50)
    motion.evidence[[5, 6, 9, 30], Part.RIGHT_HAND] = Evidence.GUESSED
    motion.evidence[48:, Part.FACE] = Evidence.GUESSED
    motion.evidence[:9, Part.LEFT_HAND] = Evidence.RESTING
    motion.evidence[9:, Part.LEFT_HAND] = Evidence.RECOVERED
    assert guessed_spans(motion, end=2) == (
        Span(0.2, 0.4, "right hand"),
        Span(1.2, 1.24, "right hand"),
        Span(1.92, 2, "face"),
    )


def test_overlapping_guesses_count_once():
    report = Report(9, (Span(1, 3, "face"), Span(2, 2.5, "left hand"), Span(2, 4, "right hand")))
    assert report.guessed_seconds == pytest.approx(3)
    assert report.text(most_spans=1).splitlines()[1:] == [
        "  0:01.00 to 0:03.00 face",
        "  and 2 more",
    ]
    assert Report.from_dict(json.loads(json.dumps(asdict(report)))) == report


def test_a_note_needs_review_and_a_caution_does_not():
    assert Report(1, notes=("Several people",)).needs_review
    assert not Report(1, cautions=("Sound kept",)).needs_review


def test_the_clock_carries():
    assert clock(59.999) == "1:00.00"


def test_text_stays_text_on_the_page():
    html = page.document(Report(1, notes=("<script>",)), '"><script>')
    assert "<script>" not in html and "&lt;script&gt;" in html
