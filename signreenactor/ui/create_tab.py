"""The Create a target tab: check footage, record consent, train, publish. Never public."""

import datetime
import shutil
from collections.abc import Iterator
from pathlib import Path
from threading import Lock
from typing import Any

import gradio as gr

import signreenactor
from signreenactor.errors import InputError
from signreenactor.footage.check.report import MOST_NAMED, SUMMARIES, FootageReport
from signreenactor.progress import Progress
from signreenactor.target.consent import consent_from
from signreenactor.target.consent_commands import add_consent
from signreenactor.target.form import ACCESS, EXPLANATION, QUESTIONS, form_text
from signreenactor.training.choices import RENDERERS
from signreenactor.ui import messages, storage
from signreenactor.ui.job import PRIVATE, Job, Updates
from signreenactor.ui.signer_picker import SignerPicker

Values = dict[Any, Any]  # what each component holds
INTRODUCTION = """Make a new signer (a **target**) from videos of a real person who says yes.
The videos stay on this computer."""
ADVICE = "One person, from head to hips. A still camera, a plain wall and good light."
NO_CONSENT = "The form is empty. You can train and use the target here, but not publish it."
ONLINE = """Put the target on the Hugging Face Hub, so that other people can use it.
This needs the form from step 2. **Copies that people download cannot be taken back.**"""
_TRAINING = Lock()  # a stopped run must end before the next one opens its checkpoint


class CreateTab:
    def __init__(self, picker: SignerPicker) -> None:
        self.picker = picker
        gr.Markdown(INTRODUCTION)
        with gr.Column(elem_id="create"):
            self._lay_out_footage()
            self._lay_out_consent()
            self._lay_out_training()
            self._lay_out_publishing()

    def _lay_out_footage(self) -> None:
        gr.HTML(messages.step(1, "Check the videos") + messages.hint(ADVICE))
        self.files = gr.File(label="Videos", file_count="multiple", height=150, elem_id="footage")
        self.folder = gr.Textbox(label="Or their folder on this computer", max_lines=1)
        self.footage = {self.files, self.folder}
        check = gr.Button("Check the videos", variant="primary")
        self.checking = Job("checking", stoppable=True)
        self.checking.on([check.click], self.check, self.footage, [])

    def _lay_out_consent(self) -> None:
        gr.HTML(messages.step(2, "Ask the signer"))
        gr.Markdown("**The person in the videos reads this, and fills in the form.**")
        gr.Markdown("\n".join(f"- {paragraph}" for paragraph in EXPLANATION))
        self.form = {key: _field(key) for key in QUESTIONS}
        check = gr.Button("Check the form", variant="primary")
        self.asking = Job("asking")
        self.asking.on([check.click], self.check_form, set(self.form.values()), [])
        # A yes is for the videos that the signer saw here.
        gr.on(
            [self.files.change, self.folder.input], None, None, self.form["agree"], js="() => false"
        )

    def _lay_out_training(self) -> None:
        gr.HTML(messages.step(3, "Train"))
        self.output = gr.Textbox(
            str(Path.cwd() / "my-signer"), label="Save it in this folder", max_lines=1
        )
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
            self.replace = gr.Checkbox(label="Replace the target or the form in this folder")
            late = gr.Button("Do not train. Only add the form to this folder", size="md")
        start = gr.Button("Train", variant="primary")
        self.training = Job("training", stoppable=True)
        self.preview = gr.Image(
            label="How it looks now",
            show_label=False,
            buttons=["fullscreen"],
            interactive=False,
            elem_id="preview",
        )
        signed = {self.output, self.replace, *self.form.values()}
        settings = {self.description, self.minutes, self.renderer, self.picker.cards}
        outputs = [self.preview, *self.picker.outputs]
        self.training.on([start.click], self.train, self.footage | signed | settings, outputs)
        self.training.on([late.click], self.add_form, signed, [])

    def _lay_out_publishing(self) -> None:
        gr.HTML(messages.step(4, "Publish, if you want to"))
        gr.Markdown(ONLINE)
        self.repo = gr.Textbox(label="Name on the Hub", placeholder="owner/name", max_lines=1)
        with gr.Accordion("More choices for the Hub", open=False):
            about = "Leave it empty if you have logged in with: hf auth login"
            self.token = gr.Textbox(label="Hub token", info=about, type="password")
            self.private = gr.Checkbox(label="Private: only I can see it")
            self.update = gr.Checkbox(label="Add a new version, if this name is already used")
        look = gr.Button("Show what would go online")
        self.publishing = Job("publishing")
        self.send = gr.Button("Publish now", variant="primary", visible=False)
        inputs = {self.output, self.repo, self.token, self.private, self.update}
        self.publishing.on([look.click], self.plan, inputs, [self.send])
        self.publishing.on([self.send.click], self.publish, inputs, [self.send])
        changes = [self.output.change, self.repo.input, self.private.input, self.preview.change]
        gr.on(changes, lambda: gr.Button(visible=False), None, self.send, **PRIVATE)

    def check(self, values: Values) -> Iterator[Updates]:
        def work(progress: Progress) -> Updates:
            report = signreenactor.check(self._footage(values), progress=progress)
            return {self.checking.status: storage.without_folders(_findings(report))}

        yield from self.checking.run(work, values[self.files] or ())

    def _footage(self, values: Values) -> list[Path]:
        footage = [storage.uploaded(name) for name in values[self.files] or ()]
        if storage.unquoted(values[self.folder]):
            footage.append(storage.typed(values[self.folder]))
        if not footage:
            raise InputError("There are no videos yet. Give them in step 1.")
        return footage

    def check_form(self, values: Values) -> Iterator[Updates]:
        def work(_: Progress) -> Updates:
            if self._answers(values) is None:
                return {self.asking.status: messages.hint(NO_CONSENT)}
            complete = "The form is complete. It will be saved with the target in step 3."
            return {self.asking.status: messages.done(complete)}

        yield from self.asking.run(work)

    def _answers(self, values: Values) -> dict[str, str] | None:
        """Checked; None if nobody has begun the form."""
        answers = {key: values[field] for key, field in self.form.items()}
        if not any(answers[key] for key in answers.keys() - {"date", "access"}):
            return None
        if not answers["agree"]:
            raise InputError("The signer has not ticked 'I agree' in step 2.")
        answers["agree"] = "yes"
        consent_from(answers)
        return answers

    def add_form(self, values: Values) -> Iterator[Updates]:
        def work(_: Progress) -> Updates:
            consent = consent_from(self._answers(values) or {})
            add_consent(storage.typed(values[self.output]), consent, values[self.replace])
            return {self.training.status: messages.done("The form is saved with the target.")}

        yield from self.training.run(work)

    def train(self, values: Values) -> Iterator[Updates]:
        shown: Updates = {}

        def show(preview: Path) -> None:
            shown[self.preview] = shutil.copy(preview, storage.new_folder())

        def work(progress: Progress) -> Updates:
            footage, form = self._footage(values), self._form_file(values)
            with _TRAINING:
                trained = signreenactor.train(
                    footage,
                    storage.typed(values[self.output]),
                    minutes=values[self.minutes] or 0,
                    renderer=values[self.renderer],
                    consent=form,
                    description=(values[self.description] or "").strip() or None,
                    overwrite=values[self.replace],
                    progress=progress,
                    on_preview=show,
                )
            name = str(trained.path.resolve())
            ready = f"Saved in {name}. You can now choose this signer in the Reenact tab."
            notes = "".join(messages.hint(storage.without_folders(note)) for note in trained.notes)
            offered = self.picker.offering(values[self.picker.cards], name)
            return shown | offered | {self.training.status: messages.done(ready) + notes}

        yield from self.training.run(work, values[self.files] or (), shown.copy)

    def _form_file(self, values: Values) -> Path | None:
        if (answers := self._answers(values)) is None:
            return None
        path = storage.new_folder() / "consent.txt"
        path.write_text(form_text(answers), "utf-8")
        return path

    def plan(self, values: Values) -> Iterator[Updates]:
        yield from self._publish(values, dry_run=True)

    def publish(self, values: Values) -> Iterator[Updates]:
        yield from self._publish(values, dry_run=False)

    def _publish(self, values: Values, dry_run: bool) -> Iterator[Updates]:
        def work(_: Progress) -> Updates:
            publication = signreenactor.publish(
                storage.typed(values[self.output]),
                storage.unquoted(values[self.repo]),
                dry_run=dry_run,
                private=values[self.private],
                overwrite=values[self.update],
                token=storage.unquoted(values[self.token]) or None,
            )
            return {
                self.publishing.status: messages.listing(publication.text()),
                self.send: gr.Button(visible=dry_run),
            }

        yield from self.publishing.run(work)


def _findings(report: FootageReport) -> str:
    """The verdict, each thing to put right, and then what is good in one line."""
    kinds = {"poor": messages.problem, "weak": messages.caution, "good": messages.done}
    lines = [kinds[report.verdict](SUMMARIES[report.verdict])]
    for finding in report.findings:
        if finding.verdict != "good":
            named = ", ".join(Path(file).name for file in finding.files[:MOST_NAMED])
            text = f"{finding.topic} ({finding.verdict}): {finding.measured}. {finding.advice}"
            lines.append(messages.caution(text + f" See {named}." * bool(named)))
    lines += [messages.caution(f"Left out: {problem}") for problem in report.problems]
    if good := [finding.topic for finding in report.findings if finding.verdict == "good"]:
        lines.append(messages.done(f"No problem with: {', '.join(good).lower()}."))
    return "".join(lines)


def _field(key: str) -> gr.components.Component:
    label, about, _ = QUESTIONS[key]
    if key == "agree":
        return gr.Checkbox(label=label, info=about.replace("Write yes", "Tick this"))
    if key == "access":
        choices = [(f"{access.capitalize()}. {what}", access) for access, what in ACCESS.items()]
        return gr.Radio(choices, value="on request", label=label, elem_id="access")
    today = (lambda: datetime.date.today().isoformat()) if key == "date" else ""
    return gr.Textbox(today, label=label, info=about)
