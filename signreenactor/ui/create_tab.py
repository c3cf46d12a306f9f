"""The Create a target tab: from a photo, or from footage in four steps. Never public."""

from typing import Any

import gradio as gr

from signreenactor.ui import messages
from signreenactor.ui.consent_step import ConsentStep
from signreenactor.ui.footage_step import FootageStep
from signreenactor.ui.photo_path import PhotoPath
from signreenactor.ui.publishing_step import PublishingStep
from signreenactor.ui.resuming import Resuming
from signreenactor.ui.signer_picker import SignerPicker
from signreenactor.ui.training_step import TrainingStep

INTRODUCTION = """Make a new signer (a **target**). One photo takes half a minute.
Videos take half an hour, and also keep the person's own body, hands and clothes."""
FROM_VIDEOS = "Of a real person who says yes. The videos stay on this computer."


def create_tab(page: gr.Blocks, picker: SignerPicker) -> None:
    gr.Markdown(INTRODUCTION)
    with gr.Column(elem_id="create"):
        resuming = Resuming()
        photo = PhotoPath(picker)
        gr.HTML('<h2 class="step">From videos</h2>' + messages.hint(FROM_VIDEOS))
        consent = ConsentStep(FootageStep(picker.signers.hosting))
        training = TrainingStep(consent, picker)
        publishing = PublishingStep(consent)
    resuming.connect(training, photo.ended)

    tokens = publishing.token, *picker.credentials  # one token, shown in both tabs
    for typed, other in (tokens, tokens[::-1]):
        typed.change(None, typed, other, js="token => token")

    kept: list[Any] = list(dict.fromkeys([*consent.inputs, *training.inputs, publishing.repo]))
    kept += photo.inputs
    gr.on([each.change for each in kept], None, kept, js="(...values) => { draft.save(values) }")
    date = kept.index(consent.form["date"])
    page.load(None, kept, kept, js=f"(...values) => draft.restore(values, {len(kept)}, {date})")
