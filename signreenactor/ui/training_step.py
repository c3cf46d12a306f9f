"""Step 3 of creating a target: training, which can be paused and taken up with its form."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import gradio as gr
from PIL import Image

import signreenactor
from signreenactor.errors import InputError
from signreenactor.progress import Item
from signreenactor.target.consent import trained_on
from signreenactor.training.api import MOST_MINUTES, Trained, kept_effort
from signreenactor.training.choices import RENDERERS
from signreenactor.training.export import refuse_occupied
from signreenactor.ui import consent_step, fields, messages, own_targets, pictures
from signreenactor.ui.consent_step import ConsentStep
from signreenactor.ui.errors import ADD_FORM, OUTPUT, REPLACE, for_the_page
from signreenactor.ui.footage_step import footage_digest
from signreenactor.ui.job import Job
from signreenactor.ui.run import TICK, Run, Stopped
from signreenactor.ui.signer_picker import SignerPicker

FEWEST_MINUTES = 0.001
PREVIEW_SIDE = 1280  # pixels
TRAINING = Lock()  # a stopped run must end before its checkpoint is read


class TrainingStep:
    def __init__(self, consent: ConsentStep, picker: SignerPicker) -> None:
        self.consent, self.footage, self.picker = consent, consent.footage, picker
        gr.HTML(messages.step(3, "Train"))
        self.output = gr.Textbox(str(Path.cwd() / "my-signer"), label=OUTPUT, max_lines=1)
        self.description = gr.Textbox(
            label="What does the signer look like?",
            placeholder="A woman with short grey hair, in a green top.",
            max_lines=1,
        )
        about = "Longer looks better. Keep this page open. After a stop, Train goes on from there."
        self.minutes = gr.Number(30, label="Minutes", info=about)
        with gr.Accordion("More choices", open=False):
            renderers = [(title, name) for name, title in RENDERERS.items()]
            self.renderer = gr.Radio(renderers, value="puppet", label="How to draw")
            self.overwrite = gr.Checkbox(label=REPLACE)
            late = gr.Button(f"Do not train. {ADD_FORM} to this folder", size="md")
            adding = Job("adding-form")
        start = gr.Button("Train", variant="primary")
        job = Job("training", lasting=True)

        consent.connect(self.output, self.overwrite)
        adding.does(consent.add, consent.inputs, [self.overwrite])
        adding.starts_on(late.click)
        self.inputs = [self.output, self.description, self.minutes, self.renderer]
        others = [*consent.form.values(), self.overwrite, picker.cards]
        self.ended = job.does(
            self.train, self.footage.inputs + self.inputs, others, picker.outputs
        ).then
        job.starts_on(start.click)

    def train(self, run: Run) -> str:
        folder, footage = fields.path(run, self.output), self.footage.required(run)
        minutes = fields.number(run, self.minutes, FEWEST_MINUTES, MOST_MINUTES)
        with _alone(run):
            settings = self._checked(run, folder, footage, minutes)
            own_targets.remember(folder, settings)
            try:
                trained = _train(run, footage, folder, settings, bool(run[self.overwrite]))
            except Stopped:
                paused = f"Stopped. {kept_progress(folder, minutes)} Press Train to go on."
                raise Stopped(messages.hint(paused)) from None
            form = _record(folder, (own_targets.remember(folder) or settings).answers)
        self.picker.offer(run, str(folder), folder)
        ready = f"Saved in {folder}. You can now choose this signer in the Reenact tab."
        notes = "".join(messages.hint(for_the_page(note)) for note in trained.notes)
        return messages.done(ready) + form + notes + run.detail

    def _checked(
        self, run: Run, folder: Path, footage: list[Path], minutes: float
    ) -> own_targets.Unfinished:
        """Refuses whatever would lose an earlier run, or a form that is not on screen."""
        answers, digest = self.consent.answers(run), footage_digest(footage)
        refuse_occupied(folder, bool(run[self.overwrite]))
        paused = own_targets.unfinished().get(folder)
        if paused and paused.digest != digest and not run[self.overwrite] and kept_effort(folder):
            raise InputError(
                f"{folder}: has paused training on other videos; choose another -o, "
                "or add --overwrite to start afresh"
            )
        if consent_step.is_begun(answers):
            consent_step.consent_of(answers)
        elif paused and paused.digest == digest:
            consent_step.refuse_unseen_form(folder, paused.answers)
        elif trained_on(folder) == digest:
            consent_step.refuse_unseen_form(folder, consent_step.saved_answers(folder))
        return own_targets.Unfinished(
            files=run[self.footage.files] or [],
            folder=fields.text(run, self.footage.folder),
            digest=digest,
            minutes=minutes,
            renderer=run[self.renderer],
            description=(run[self.description] or "").strip(),
            answers=answers,
        )


def kept_progress(folder: Path, minutes: float) -> str:
    if not (effort := kept_effort(folder)):
        return "Learning has not begun; the videos that were read are kept."
    return f"{effort.seconds / 60:.1f} of {minutes:g} minutes are kept ({effort.steps:,} steps)."


@contextmanager
def _alone(run: Run) -> Iterator[None]:
    while not TRAINING.acquire(timeout=TICK):
        run.status = messages.working("Waiting for other training to end")
        run.check()
    try:
        yield
    finally:
        TRAINING.release()


def _train(
    run: Run, footage: list[Path], folder: Path, settings: own_targets.Unfinished, overwrite: bool
) -> Trained:
    """With no form: the one on screen at the end is the one to save."""

    def show(preview: Path) -> None:
        with Image.open(preview) as picture:
            url = pictures.data_url(picture, PREVIEW_SIDE)
        run.detail = f'<div id="preview">{pictures.image(url, "How it looks now")}</div>'

    def progress(items: Iterable[Item], stage: str, total: int) -> Iterator[Item]:
        """Training counts the seconds that are left; the bar includes those that were kept."""
        spent = max(round(60 * settings.minutes) - total, 0) if stage == "Training" else 0
        return run.progress(items, stage, total, spent)

    return signreenactor.train(
        footage,
        folder,
        minutes=settings.minutes,
        renderer=settings.renderer,
        description=settings.description or None,
        overwrite=overwrite,
        progress=progress,
        on_preview=show,
    )


def _record(folder: Path, answers: consent_step.Answers) -> str:
    try:
        consent_step.record_answers(folder, answers)
    except InputError as error:
        reason = str(error) if consent_step.is_begun(answers) else consent_step.NO_CONSENT
        advice = f'To save the form later, press "{ADD_FORM}", under "More choices".'
        return messages.caution(f"The form is not saved. {reason.removesuffix('.')}. {advice}")
    return consent_step.saved_message(folder)
