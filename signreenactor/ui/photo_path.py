"""The short way to create a target: one photo, who is in it, and one button."""

from pathlib import Path

import gradio as gr

import signreenactor
from signreenactor.errors import InputError
from signreenactor.media.still import NOT_A_STILL, is_still
from signreenactor.target.consent import PersonConsent, consent_from
from signreenactor.target.contents import CONFIG
from signreenactor.target.form import EXPLANATION, QUESTIONS
from signreenactor.target.store import targets
from signreenactor.ui import fields, messages, own_targets, pictures
from signreenactor.ui.consent_step import form_field
from signreenactor.ui.errors import for_the_page
from signreenactor.ui.file_box import file_box
from signreenactor.ui.job import PRIVATE, Job
from signreenactor.ui.resuming import open_button
from signreenactor.ui.run import Run, Stopped
from signreenactor.ui.signer_picker import SignerPicker

ADVICE = "One person, facing the camera, in even light. The photo stays on this computer."
WARNING = (
    "A friend's face makes your friend appear to say this: whatever is signed, people will think "
    "that they said it. Use a real person's photo only if they say yes."
)
WHO = [
    ("A real person, who will fill in the form", "person"),
    ("A computer made this picture. It shows no real person", "generated"),
]
REPLACE, SUITED = "Replace the signer that is in this folder", "Choose for me"


class PhotoPath:
    def __init__(self, picker: SignerPicker) -> None:
        self.picker = picker
        gr.HTML('<h2 class="step">From one photo</h2>' + messages.hint(ADVICE))
        self.photo = file_box("photo", "Photo", picker.signers.hosting)
        gr.HTML(messages.caution(WARNING))
        about = "Your answer is saved with the signer."
        self.who = gr.Radio(WHO, label="Who is in the photo?", info=about, elem_id="photo-who")
        with gr.Column(visible=False, elem_id="photo-form") as form:
            gr.Markdown("**The person in the photo reads this, and fills in the form.**")
            gr.Markdown("\n".join(f"- {paragraph}" for paragraph in EXPLANATION))
            self.form = {key: form_field(key, "photo-") for key in QUESTIONS}
        self.output = gr.Textbox(
            str(Path.cwd() / "photo-signer"), label="Folder for this signer", max_lines=1
        )
        with gr.Row():
            bodies = [SUITED, *(info.name for info in targets())]
            self.body = gr.Dropdown(bodies, label="Body", value=SUITED)
            self.overwrite = gr.Checkbox(label=REPLACE)
        make = gr.Button("Make the signer", variant="primary")
        job = Job("making", lasting=True)
        self.inputs = [self.photo, self.who, *self.form.values(), self.output, self.body]
        self.ended = job.does(
            self.make, self.inputs, [self.overwrite, picker.cards], picker.outputs
        ).then
        job.starts_on(make.click)

        self.who.change(lambda who: gr.Column(visible=who == "person"), self.who, form, **PRIVATE)
        # A yes, or a statement, is for one picture and one name.
        self.photo.input(None, None, [self.who, self.form["agree"]], js="() => [null, false]")
        self.form["name"].change(None, None, self.form["agree"], js="() => false")
        today = "date => date || new Date().toLocaleDateString('sv')"
        self.who.change(None, self.form["date"], self.form["date"], js=today)

    def make(self, run: Run) -> str:
        if not run[self.photo]:
            raise InputError("There is no photo yet. Give one first.")
        if not is_still(photo := run.uploaded(run[self.photo][0])):
            raise InputError(f"{photo}: {NOT_A_STILL}")
        consent = self._consent(run)
        folder, overwrite = fields.path(run, self.output), bool(run[self.overwrite])
        if (folder / CONFIG).exists() and not overwrite:
            raise InputError(f'{folder}: has a signer. Write another folder, or tick "{REPLACE}".')
        if folder in own_targets.unfinished():
            raise InputError(f"{folder}: has training that is paused. Write another folder.")
        try:
            made = signreenactor.train(
                photo,
                folder,
                consent=consent,
                generated=consent is None,
                body=None if run[self.body] == SUITED else run[self.body],
                overwrite=overwrite,
                progress=run.progress,
            )
        except Stopped:
            raise Stopped(messages.hint("Stopped. Nothing was saved.")) from None
        own_targets.remember(folder)
        self.picker.offer(run, str(folder), folder)
        return (
            messages.done(f"Saved in {folder}. This signer is now chosen in the Reenact tab.")
            + pictures.image(pictures.portrait_url(folder), "The new signer")
            + "".join(messages.hint(for_the_page(note)) for note in made.notes)
            + messages.hint("To publish it in step 4, or change its form in step 2, open it.")
            + messages.actions(open_button(folder))
        )

    def _consent(self, run: Run) -> PersonConsent | None:
        """None for a generated picture."""
        if run[self.who] == "generated":
            return None
        if run[self.who] != "person":
            raise InputError(f'Answer "{self.who.label}" first.')
        answers = {key: run[field] or "" for key, field in self.form.items()}
        if not answers["agree"]:
            raise InputError("The person in the photo has not ticked 'I agree'.")
        return consent_from(answers | {"agree": "yes"})
