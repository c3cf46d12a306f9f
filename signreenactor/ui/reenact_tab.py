"""The Reenact tab: a video or a .pose file in; the new video and what to check in it out."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import gradio as gr
from PIL import Image

from signreenactor.disguise import DEFAULT_STRENGTH, MAX_STRENGTH
from signreenactor.editing import source_id
from signreenactor.editing.edits import SIDES
from signreenactor.errors import InputError
from signreenactor.media.video import VideoReader
from signreenactor.pipeline.edits import parse_interval
from signreenactor.pipeline.first_pass import is_filmed
from signreenactor.review.page import fragment
from signreenactor.review.report import clock
from signreenactor.target.store import BUILT_IN, targets
from signreenactor.ui import edit_history, fields, messages, pictures
from signreenactor.ui.editor import Editor, edit_button, reminder
from signreenactor.ui.errors import (
    EDITS,
    ONE_PERSON,
    PERSON,
    REDACT,
    SOUND,
    TRIM,
    TWO_PEOPLE,
    explained,
    for_the_page,
)
from signreenactor.ui.file_box import file_box, video_box
from signreenactor.ui.job import Job
from signreenactor.ui.reenacting import QUEUE, UNEDITED, checked_length, reenact_for_editing
from signreenactor.ui.run import Run
from signreenactor.ui.signer_picker import SignerPicker
from signreenactor.ui.signers import Signers
from signreenactor.ui.staging_controls import StagingControls
from signreenactor.ui.visits import url_of

INTRODUCTION = """Give a video of signing. **A different signer signs it again.**
Your face, clothes, room and sound are left out.
People who know you well may still know how you sign.
In our test, a computer knew 8 people. It chose the right one **about half of the time**."""
PEOPLE = [("Both", ""), ("Left", "left"), ("Right", "right"), (ONE_PERSON, "one")]
DROP = "Drop a video here, or a .pose or mocap file"
STILL_SIDE = 480  # pixels
PLAY = '<button type="button" class="action" onclick="playOrPause()">Play / pause</button>'


class ReenactTab:
    def __init__(self, signers: Signers) -> None:
        self.signers = signers
        gr.Markdown(INTRODUCTION)
        with gr.Row():
            with gr.Column():
                self._lay_out_source()
                gr.HTML(messages.step(2, "Choose the new signer"))
                self.picker = SignerPicker(signers)
                self.staging = StagingControls(signers.hosting)
                self._lay_out_people()
                self._lay_out_settings()
                start = gr.Button("Reenact", variant="primary")
            with gr.Column():
                gr.HTML(messages.step(3, "Watch it, then save it"))
                job = Job("report", messages.hint("Your new video will show here."))
        Editor(signers.hosting)
        inputs = [self.source, self.trim, self.redact, self.subtitles, self.picker.choice]
        inputs += [self.person, self.partner, *self.staging.inputs, *self.settings]
        job.does(self.perform, inputs, self.picker.credentials, concurrency_id=QUEUE)
        job.starts_on(start.click)

    def _lay_out_source(self) -> None:
        gr.HTML(messages.step(1, "Your video"))
        self.source = video_box("source", DROP, self.signers.hosting)
        Job("judging", automatic=True).does(self.judge, [self.source])
        gr.Button("Try the example", size="md").click(None, js="() => { tryTheExample() }")
        with gr.Accordion(EDITS, open=False):
            about = "From the start to the end, like this: 0:01-0:30"
            self.trim = gr.Textbox(label=TRIM, info=about, max_lines=1)
            about = "They become blank. For more than one: 0:12-0:14.5; 0:20-0:21"
            self.redact = gr.Textbox(label=REDACT, info=about, max_lines=1)
            about = "Subtitles to show in the new video (.srt or .vtt)"
            self.subtitles = file_box("subtitles", about, self.signers.hosting)

    def _lay_out_people(self) -> None:
        with gr.Accordion(TWO_PEOPLE, open=False):
            self.person = gr.Radio(PEOPLE, value="", label=PERSON, elem_id="people")
            names = [("Another one", ""), *((info.name, info.name) for info in targets())]
            about = "New signer for the person on the right"
            self.partner = gr.Radio(names, value="", label=about, elem_id="partner")
            gr.HTML(_partners_portraits(), elem_classes="styles")

    def _lay_out_settings(self) -> None:
        with gr.Accordion("More settings", open=False):
            self.mirror = gr.Checkbox(label="Swap left and right")
            about = "A voice or a name may show who you are. This page records no sound."
            self.sound = gr.Checkbox(label=SOUND, info=about)
            self.label = gr.Checkbox(True, label='Show the words "Synthetic signer"')
            self.disguise = gr.Slider(
                0,
                MAX_STRENGTH,
                DEFAULT_STRENGTH,
                step=0.1,
                label="Disguise how I move",
                info="More hides you a little better, but small signs of the face are lost.",
            )
        self.settings = [self.mirror, self.sound, self.label, self.disguise]

    def judge(self, run: Run) -> str:
        """Refuses a bad file at once. The still is for a video that the browser cannot play."""
        if not run[self.source]:
            return ""
        source = run.uploaded(run[self.source][0])
        _, seconds = checked_length(source, self.signers.hosting)
        kept = _kept_edits(run, source)
        if not is_filmed(source):
            return messages.hint(f"A {source.suffix.lower()} file of {clock(seconds)}.") + kept
        with VideoReader(source) as video:
            url = pictures.data_url(Image.fromarray(next(iter(video))[1]), STILL_SIDE)
        still = pictures.image(url, "Its first picture")
        note = f"This video of {clock(seconds)} is fine, though this browser cannot play it."
        return f'<div class="unplayable">{still}{messages.hint(note)}</div>{kept}'

    def perform(self, run: Run) -> str:
        if not run[self.source]:
            raise InputError("There is no video yet. Upload or record one first.")
        source, settings = run[self.source][0], self._settings(run)
        cast = [run[self.picker.choice], *filter(None, [run[self.partner]])]
        signer = " and ".join(Path(target).name.removesuffix("@main") for target in cast)
        output = run.new_result(f"reenacted by {signer}", ".mp4")
        try:
            with self.picker.logged_in(run):
                result, session = reenact_for_editing(
                    run, self.signers, source, cast, output, **settings
                )
        except InputError as error:
            if not str(error).startswith(edit_history.NAME):
                raise
            without = messages.button("Take back my changes", "report", UNEDITED)
            return explained(error) + messages.actions(without)
        caption = [Path(source).name, f"signed by {signer}", *self._changes(run, settings)]
        if count := len(session.history.edits.steps):
            caption.append(f"with {count} change{'s' * (count > 1)}")
        return (
            f'<div id="result" data-pieces="{json.dumps(session.pieces())}">'
            f'<video src="{url_of(result.path)}" controls playsinline></video></div>'
            + messages.caption(", ".join(caption))
            + messages.actions(PLAY, edit_button("Fix", session, ""))
            + reminder(session)
            + messages.actions(messages.download("Download", result.path))
            + fragment(replace(result.report, notes=tuple(map(for_the_page, result.report.notes))))
        )

    def _settings(self, run: Run) -> dict[str, Any]:
        """As `reenact` takes them."""
        trim, redact = fields.text(run, self.trim), fields.text(run, self.redact)
        spans = filter(None, map(str.strip, re.split(r";|,\s|,(?=\d+:)", redact)))
        return {
            "mirror": bool(run[self.mirror]),
            "person": run[self.person] or None,
            "keep_audio": bool(run[self.sound]),
            "label": bool(run[self.label]),
            "disguise": fields.slider(run, self.disguise),
            "trim": parse_interval(trim, f'"{TRIM}"') if trim else None,
            "redact": [parse_interval(span, f'"{REDACT}"') for span in spans],
            "subtitles": run.uploaded(run[self.subtitles][0]) if run[self.subtitles] else None,
        } | self.staging.settings(run)

    def _changes(self, run: Run, settings: dict[str, Any]) -> list[str]:
        """The settings that are not the usual ones, in words."""
        changes = {
            f"only {fields.text(run, self.trim)}": settings["trim"],
            f"with {fields.text(run, self.redact)} hidden": settings["redact"],
            "with subtitles": settings["subtitles"],
            f"{settings['size']} pixels": settings["size"],
            "with another background": settings["background"],
            "with another top": settings["top"],
            f"only the person on the {settings['person']}": settings["person"] in SIDES,
            "as one person": settings["person"] == "one",
            "left and right swapped": settings["mirror"],
            "with any sound": settings["keep_audio"],
            "with no label": not settings["label"],
            f"disguise {settings['disguise']:g}": settings["disguise"] != DEFAULT_STRENGTH,
        }
        return [words for words, applies in changes.items() if applies]


def _kept_edits(run: Run, source: Path) -> str:
    """A word on the edits of a source that is given again, as after a reload."""
    histories = edit_history.histories(run.visit.memory)
    edited = {known for known, history in list(histories.items()) if history.edits.steps}
    if edited and source_id(source) in edited:
        return messages.done("Your changes to this video are kept. Press Reenact.")
    return ""


def _partners_portraits() -> str:
    rules = (
        f"#partner input[value='{info.name}'] + span::before {{ content: ''; "
        f"background-image: url({pictures.portrait_url(BUILT_IN / info.name)}) }}"
        for info in targets()
    )
    return f"<style>{''.join(rules)}</style>"
