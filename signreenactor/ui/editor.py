"""The editor's place on the Reenact tab, and the tracking of a part that is signed again."""

from dataclasses import replace
from pathlib import Path

import gradio as gr

from signreenactor.editing.file import LONGEST_RETAKE
from signreenactor.errors import InputError
from signreenactor.pipeline.capture import capture
from signreenactor.ui.edit_session import EditSession
from signreenactor.ui.file_box import file_box, video_box
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.job import Job
from signreenactor.ui.reenacting import QUEUE, checked_length
from signreenactor.ui.run import Run

TEMPLATE = Path(__file__).parents[1] / "assets" / "page" / "editor.html"
STILL_THERE = "Names that you signed are still in the video."


class Editor:
    """Its script moves the boxes and the job into the dialog."""

    def __init__(self, hosting: Hosting) -> None:
        self.hosting = replace(hosting, seconds=min(hosting.seconds, LONGEST_RETAKE))
        with gr.Column(elem_id="editor-place"):
            gr.HTML(
                html_template=TEMPLATE.read_text("utf-8"),
                js_on_load="editor.attach(element)",
                apply_default_css=False,
            )
            self.retake = video_box("retake", "Sign this part again", self.hosting)
            Job("retaking").does(self.track, [self.retake], concurrency_id=QUEUE)
            file_box("edits", "Open changes that you saved (.json)", hosting)

    def track(self, run: Run) -> str:
        """The run's argument is the session. The browser then asks for the edit, as for any."""
        session = EditSession.of(run.visit, run.argument)
        if not run[self.retake]:
            raise InputError("Record or upload the new part first.")
        video = run.uploaded(run[self.retake][0])
        checked_length(video, self.hosting)
        take, *others = capture(video, run.progress).performances
        if others:
            raise InputError("Two people sign in the new part. Sign it again alone.")
        return f'<i data-take="{session.keep_take(take, video)}"></i>'


def edit_button(label: str, session: EditSession, tool: str) -> str:
    icon, data = _icon(tool or "fix"), f'data-session="{session.id}" data-tool="{tool}"'
    return f'<button type="button" class="action pictured" {data}>{icon}{label}</button>'


def reminder(session: EditSession) -> str:
    """To stand just above Download."""
    button = edit_button("Hide a name", session, "hide")
    return f'<div id="reminder"><p>{_icon("name")}{STILL_THERE}</p>{button}</div>'


def _icon(name: str) -> str:
    return f'<svg class="icon" aria-hidden="true"><use href="#icon-{name}"/></svg>'
