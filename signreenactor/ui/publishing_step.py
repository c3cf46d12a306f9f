"""Step 4 of creating a target: seeing what would go online, and sending exactly that."""

from pathlib import Path
from typing import Any

import gradio as gr

import signreenactor
from signreenactor.errors import InputError
from signreenactor.target.card import EVALUATION
from signreenactor.target.consent import PHOTO, PersonConsent, made_from, read_consent
from signreenactor.target.folder import read_config
from signreenactor.target.form import QUESTIONS
from signreenactor.target.publishing import Publication
from signreenactor.ui import fields, messages, pictures
from signreenactor.ui.consent_step import ConsentStep
from signreenactor.ui.errors import NEW_VERSION
from signreenactor.ui.job import Job
from signreenactor.ui.run import Run, Stopped
from signreenactor.ui.signer_picker import token_box

ONLINE = """Put the target on the Hugging Face Hub, so that other people can use it.
This needs the form from step 2. **Copies that people download cannot be taken back.**"""


class PublishingStep:
    def __init__(self, consent: ConsentStep) -> None:
        self.consent = consent
        gr.HTML(messages.step(4, "Publish, if you want to"))
        gr.Markdown(ONLINE)
        self.repo = gr.Textbox(label="Name on the Hub", placeholder="owner/name", max_lines=1)
        with gr.Accordion("More choices for the Hub", open=False):
            self.token = token_box()
            self.private = gr.Checkbox(label="Private: only its owner can see it")
            self.update = gr.Checkbox(label=f"{NEW_VERSION}, if this name is already used")
        look = gr.Button("Show what would go online")
        with gr.Column(elem_id="publishing"):
            showing, sending = Job("showing"), Job("sending", lasting=True)
        inputs = [*consent.inputs, self.repo, self.private]
        showing.does(self.show, inputs, [consent.overwrite])
        showing.starts_on(look.click)
        sending.does(self.send, inputs, [consent.overwrite, self.token, self.update])
        look.click(None, js="() => { Job.all.sending.outdate() }")

    def show(self, run: Run) -> str:
        folder = self.consent.confirm(run)
        plan = self._publish(run, folder, dry_run=True)
        send = messages.button("Publish now", "sending", plan.fingerprint, "primary")
        return _as_seen(folder, plan) + messages.actions(send)

    def send(self, run: Run) -> str:
        folder = self.consent.confirm(run)
        try:
            sent = self._publish(
                run,
                folder,
                fingerprint=run.argument,
                overwrite=bool(run[self.update]),
                token=fields.text(run, self.token) or None,
                progress=run.progress,
            )
        except Stopped:
            raise Stopped(messages.hint("Stopped. Nothing was published.")) from None
        return messages.done(f"Published at {sent.url}. {' '.join(sent.terms())}")

    def _publish(self, run: Run, folder: Path, **options: Any) -> Publication:
        if not (name := fields.text(run, self.repo)):
            raise InputError(f'Write owner/name in "{self.repo.label}" first.')
        return signreenactor.publish(folder, name, private=bool(run[self.private]), **options)


def _as_seen(folder: Path, plan: Publication) -> str:
    """The portrait and the answers, which even a gate does not hide."""
    consent = read_consent(folder)
    rows = {"Name on the Hub": plan.repo_id, "Shows": read_config(folder)["description"]}
    if isinstance(consent, PersonConsent):
        shown = ("name", "date", "uses", "licence", "withdraw")
        rows |= {QUESTIONS[key].label: getattr(consent, key) for key in shown}
    elif consent:
        rows |= {"Synthetic": consent.statement, "Licence": consent.licence}
    if made_from(folder) == PHOTO:
        rows["Made from"] = "One photo. Its face and hair are part of the download."
    if (folder / EVALUATION).exists():
        rows["Figures"] = "The results of its evaluation"
    megabytes = sum(plan.files.values()) / 1e6
    rows["Download"] = f"The target itself, {megabytes:.1f} MB. No video."
    audience = "Its owner" if plan.private else "Everyone"
    return (
        messages.hint(f"Nothing was sent yet. {audience} will see this picture and these answers.")
        + pictures.image(pictures.portrait_url(folder), "The portrait that would go online")
        + messages.table(rows)
        + messages.caution(" ".join(plan.terms()))
    )
