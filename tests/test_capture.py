"""A capture is made once, and then previewed and written."""

import numpy as np
import pytest
from performer import Build, point_at, standing

from signreenactor import InputError, reenact, render
from signreenactor.editing import Edits, source_id
from signreenactor.editing.edits import Redact, Remove, Trim
from signreenactor.media.pose import write_pose
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Evidence, Part
from signreenactor.motion.hand import RELAXED, hand_points
from signreenactor.pipeline.assembly import Assembler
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
    draft = preview.edit()
    assert abs(preview.frames(draft, slice(7, 9)) - whole[7:9]).mean() < 0.01
    assert (abs(preview.points(draft, 7)[0, lm.NOSE] - (64, 40)) < 20).all()
    draft = preview.edit(Edits("", (Remove(0, 0.2), Redact(0.28, 0.32))))
    assert draft.hidden.nonzero()[0].tolist() == [2] and draft.report().duration == pytest.approx(
        0.6
    )
    assert preview.frames(draft, slice(2, 3))[0].mean() < 50


def test_no_steps_change_nothing(source, tmp_path):
    plain = reenact(source, output=tmp_path / "b.pose")
    edited = reenact(source, output=tmp_path / "c.pose", edits=Edits(source_id(source)))
    assert plain.path.read_bytes() == edited.path.read_bytes()


def test_another_sources_edits_are_refused(source):
    with pytest.raises(InputError, match="made for another video"):
        render(source, edits=Edits("0" * 64))


@pytest.mark.parametrize("hiding", [Redact(0, 0.4), Remove(0, 0.4), Trim(0.4, 9)])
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
        return Assembler(kept, 0)(Edits("", (hiding,))).performances[None]

    assert abs(result(True).hand_angles - result(False).hand_angles).max() < 0.15
