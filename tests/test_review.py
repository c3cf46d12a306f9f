import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from signreenactor.motion.clip import Evidence, Part
from signreenactor.review import page
from signreenactor.review.report import Report, Span, clock, guessed_spans


def test_doubts_are_listed_worst_first_as_moments_a_sign_long(waving):
    motion = replace(waving(100), part_doubts=np.zeros((100, 4)))
    motion.part_doubts[[5, 6, 14], Part.RIGHT_HAND] = 0.6, 0.7, 0.6
    motion.part_doubts[50:65, Part.RIGHT_HAND] = 0.9
    motion.part_doubts[98:, Part.FACE] = 0.8
    motion.part_doubts[30:40, Part.LEFT_HAND] = 0.4
    motion.evidence[30:40, Part.LEFT_HAND] = Evidence.GUESSED
    motion.part_doubts[:9, Part.LEFT_HAND], motion.evidence[:9, Part.LEFT_HAND] = (
        1,
        Evidence.RESTING,
    )
    spans = guessed_spans(motion, end=4)
    assert spans == (
        Span(2, 2.6, "right hand"),
        Span(3.6, 4, "face"),
        Span(0.04, 0.6, "right hand"),
    )
    assert [span.doubt for span in spans] == [0.9, 0.8, 0.7]


def test_each_of_two_signers_has_a_timeline():
    html = page.fragment(Report(2, (Span(0, 1, "face", "left"), Span(1, 2, "face", "right"))))
    assert "Face, signer on the left<" in html and "Face, signer on the right<" in html


def test_overlapping_guesses_count_once():
    report = Report(9, (Span(2, 4, "right hand"), Span(1, 3, "face"), Span(2, 2.5, "left hand")))
    assert report.guessed_seconds == pytest.approx(3)
    assert report.text(most_spans=1).splitlines()[1:] == [
        "  0:02.00 to 0:04.00 right hand",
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
