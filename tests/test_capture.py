"""A capture is made once, and then previewed and written."""

from dataclasses import replace

import numpy as np
import pytest
from performer import Build, point_at, standing

from signreenactor import reenact, render
from signreenactor.media.pose import write_pose
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Evidence, Part
from signreenactor.motion.hand import RELAXED, hand_points
from signreenactor.pipeline.animation import cut_of, shown
from signreenactor.pipeline.capture import capture, captured
from signreenactor.pipeline.first_pass import Tracked
from signreenactor.pipeline.preview import Preview

SMALL = {"size": 128, "label": False}


@pytest.fixture
def source(waving, tmp_path):
    write_pose(tmp_path / "a.pose", waving(20))
    return tmp_path / "a.pose"


@pytest.mark.parametrize("options", [{}, {"redact": (0.2, 0.3)}])
def test_a_capture_gives_what_its_source_gives(source, tmp_path, options):
    direct = reenact(source, output=tmp_path / "b.pose", **options)
    later = reenact(capture(source), output=tmp_path / "c.pose", **options)
    assert direct.path.read_bytes() == later.path.read_bytes()


def test_a_preview_shows_the_results_frames(source):
    kept = capture(source)
    whole, preview = np.array(list(render(kept, **SMALL)), int), Preview(kept, **SMALL)
    assert abs(preview.frames(kept, slice(7, 9)) - whole[7:9]).mean() < 0.01
    assert len(preview.frames(kept, slice(0, 6), trim=(0.2, 0.6))) == 1
    assert preview.frames(kept, slice(7, 8), redacted=[(0.2, 0.3)])[0].mean() < 50


@pytest.mark.parametrize("hiding", [{"redacted": [(0, 0.4)]}, {"trim": (0.4, 9)}])
def test_a_guess_does_not_repeat_a_hidden_sign(tmp_path, hiding):
    def result(points_first):
        motion = standing(frames=30)
        point_at(motion, Build(), 1, (250, 260))
        secret = motion.hands[0, 1].copy()
        motion.hands[:, 1] = hand_points(RELAXED, 1) * 50 + secret[lm.WRIST]
        if points_first:
            motion.hands[:10, 1] = secret
        motion.hands[10:18, 1], motion.evidence[10:18, Part.RIGHT_HAND] = np.nan, Evidence.MISSING
        kept = captured(tmp_path, Tracked(motion, 1.2, motion.size))
        return shown(replace(kept.performances[0], seed=0), cut_of(kept, **hiding), 1)

    assert abs(result(True).hand_angles - result(False).hand_angles).max() < 0.15
