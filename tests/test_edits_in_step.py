"""Edits through the whole pipeline: what stays in step, and what stays as it was."""

from dataclasses import replace

import numpy as np
import pympi
import pytest

from signreenactor import reenact, render
from signreenactor.editing import Edits, source_id
from signreenactor.editing.edits import Handshape, Redact, Remove, Retake, Trim
from signreenactor.editing.sound import sound_frame
from signreenactor.media.pose import write_pose
from signreenactor.media.video import VideoWriter
from signreenactor.media.video.sound import SOUND_RATE, read_sound
from signreenactor.pipeline.capture import capture
from signreenactor.pipeline.preview import Preview

WORDS = {"ONE": (0.2, 0.4), "NAME": (0.8, 1.0), "AGAIN": (1.4, 1.6), "LAST": (2.0, 2.2)}
# One second takes the place of AGAIN's 0.2, and 0.4 are taken out around NAME.
MOVED = {"ONE": (0.2, 0.4), "AGAIN": (1.0, 2.0), "LAST": (2.4, 2.6)}


@pytest.fixture(scope="module")
def story(waving, tmp_path_factory):
    """A capture whose source has a tone, an annotation and a subtitle at each of `WORDS`."""
    folder, seconds = (
        tmp_path_factory.mktemp("story"),
        np.arange(int(2.4 * SOUND_RATE)) / SOUND_RATE,
    )
    write_pose(folder / "wave.pose", waving(60))
    sounding = sum((start <= seconds) & (seconds < end) for start, end in WORDS.values())
    tone = np.float32([sounding * np.sin(3000 * seconds) / 2] * 2)
    with VideoWriter(folder / "story.mp4", (64, 64), sound=[sound_frame(tone, 0)]) as video:
        for frame in range(60):
            video.write(frame / 25, np.zeros((64, 64, 3), np.uint8))
    eaf, cues = pympi.Eaf(), "WEBVTT\n"
    for word, (start, end) in WORDS.items():
        eaf.add_annotation("default", round(1000 * start), round(1000 * end), word)
        cues += f"\n00:{start:06.3f} --> 00:{end:06.3f}\n{word}\n"
    eaf.to_file(folder / "story.eaf")
    (folder / "words.vtt").write_text(cues)
    return replace(capture(folder / "wave.pose"), source=folder / "story.mp4")


def edits_of(story, *steps):
    return Edits(source_id(story.source), steps)


def spans(flags, rate):
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2) / rate


def test_annotations_subtitles_and_sound_follow_a_cut_and_a_retake(story, tmp_path):
    take = story.performances[0][:15]
    edits = edits_of(story, Remove(0.72, 1.12), Retake(*WORDS["AGAIN"], take=take))
    options = {"edits": edits, "size": 128, "progress": False}
    result = reenact(story, None, tmp_path / "out.mp4", keep_audio=True, **options)
    assert result.report.duration == pytest.approx(2.8)

    found = pympi.Eaf(tmp_path / "out.eaf").get_annotation_data_for_tier("default")
    assert {word: (start / 1000, end / 1000) for start, end, word in found} == MOVED
    assert "NAME" not in (tmp_path / "out.eaf").read_text()

    sound = np.hstack([frame.to_ndarray()[0] for frame in read_sound(result.path, 2.8)])
    loud = abs(sound[: len(sound) // 480 * 480]).reshape(-1, 480).mean(1) > 0.15
    np.testing.assert_allclose(spans(loud, 100), [MOVED["ONE"], MOVED["LAST"]], atol=0.021)

    subtitled = render(story, subtitles=story.source.with_name("words.vtt"), **options)
    written = [(a != b).any() for a, b in zip(subtitled, render(story, **options), strict=True)]
    np.testing.assert_allclose(spans(written, 25), list(MOVED.values()), atol=0.001)


def test_a_redaction_stays_whatever_is_joined_in_there(story):
    steps = Redact(1.4, 1.6), Retake(1.4, 1.6, take=story.performances[0][:15])
    draft = Preview(story).edit(edits_of(story, *steps))
    assert spans(draft.hidden, 25).tolist() == [[1.4, 2.4]]


def test_no_edit_moves_the_disguise_elsewhere(story):
    preview, take = Preview(story), story.performances[0][:15]
    before = preview.points(preview.edit(), 55)
    for step in (
        Redact(0.2, 0.6),
        Remove(0.2, 0.6),
        Trim(0.4, 9),
        Retake(0.2, 0.6, take=take),
        Handshape(0.2, 0.6, hand="right", shape="fist"),
    ):
        draft = preview.edit(edits_of(story, step))
        assert abs(preview.points(draft, len(draft.timeline) - 5) - before).max() < 1.5, step
