"""Step 2 of creating a target: the form, and keeping a target's record the same as the screen."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import gradio as gr

from signreenactor.errors import InputError
from signreenactor.target.consent import (
    PHOTO,
    PersonConsent,
    consent_from,
    made_from,
    read_consent,
    trained_on,
)
from signreenactor.target.consent_commands import add_consent, remove_consent
from signreenactor.target.contents import CONFIG
from signreenactor.target.form import ACCESS, EXPLANATION, QUESTIONS, words
from signreenactor.ui import fields, messages, own_targets
from signreenactor.ui.errors import OUTPUT, REPLACE, for_the_page
from signreenactor.ui.footage_step import FootageStep, footage_digest
from signreenactor.ui.job import PRIVATE, Job
from signreenactor.ui.run import Run, Values
from signreenactor.ui.visits import Visit

Answers = dict[str, str]  # keyed as `form.QUESTIONS` is
CHECK = "Check the form"
NO_CONSENT = "The form is empty. You can train and use the target here, but not publish it."


class OtherActor(InputError):
    """Nothing shows that the form on screen is for this target."""


class ConsentStep:
    def __init__(self, footage: FootageStep) -> None:
        self.footage = footage
        gr.HTML(messages.step(2, "Ask the signer"))
        gr.Markdown("**The person in the videos reads this, and fills in the form.**")
        gr.Markdown("\n".join(f"- {paragraph}" for paragraph in EXPLANATION))
        self.form = {key: form_field(key) for key in QUESTIONS}
        check = gr.Button(CHECK, variant="primary")
        self._job = Job("asking")
        self._job.starts_on(check.click)
        given = "files => { if (files.length) clearAgreement() }"
        footage.files.input(None, footage.files, js=given)

    def connect(self, output: gr.Textbox, overwrite: gr.Checkbox) -> None:
        """With step 3's folder, and its leave to replace what is there."""
        self.output, self.overwrite = output, overwrite
        self.inputs = [*self.form.values(), *self.footage.inputs, output]
        self._job.does(self.check, self.inputs, [overwrite])
        gr.on(
            [field.change for field in self.form.values()],
            self._follow,
            self.inputs,
            preprocess=False,
            trigger_mode="always_last",
            **PRIVATE,
        )

    def answers(self, run: Run) -> Answers:
        answers = {key: run[field] or "" for key, field in self.form.items()}
        return answers | {"agree": "yes" if answers["agree"] else ""}

    def showing(self, answers: Mapping[str, str]) -> Values:
        shown: Values = {key: answers.get(key, "") for key in self.form}
        shown |= {"agree": bool(shown["agree"]), "access": shown["access"] or None}
        shown["date"] = shown["date"] or datetime.date.today().isoformat()
        return {self.form[key]: value for key, value in shown.items()}

    def _follow(self, *values: Any) -> None:
        """A run that is training, or paused, takes the form as it changes."""
        run = Run(Visit(), dict(zip(self.inputs, values, strict=True)))
        videos = run[self.footage.files] or [], fields.text(run, self.footage.folder)
        with suppress(InputError):
            own_targets.amend_form(fields.path(run, self.output), *videos, self.answers(run))

    def check(self, run: Run) -> str:
        answers, later = self.answers(run), "It will be saved with the target when training ends."
        if not is_begun(answers):
            return messages.hint(NO_CONSENT)
        if fields.text(run, self.output) and (fields.path(run, self.output) / CONFIG).is_file():
            try:
                return self.add(run)
            except OtherActor as error:
                later = f"It is not saved yet. {for_the_page(str(error))}"
        consent_of(answers)
        return messages.done(f"The form is complete. {later}")

    def add(self, run: Run) -> str:
        if not is_begun(self.answers(run)):
            raise InputError("The form is empty. The signer fills it in, in step 2.")
        return saved_message(self.save(run))

    def save(self, run: Run) -> Path:
        """Make the record in step 3's target say what the form on screen says."""
        folder, answers = self._target(run), self.answers(run)
        self._check_actor(run, folder, answers["name"])
        run.check()
        record_answers(folder, answers)
        return folder

    def confirm(self, run: Run) -> Path:
        """Step 3's target, if its record is the form on screen. A no is saved, but never a yes."""
        folder, answers = self._target(run), self.answers(run)
        saved = saved_answers(folder)
        if not is_begun(answers):
            refuse_unseen_form(folder, saved)
        elif _says_no(answers):
            self.save(run)
        elif not saved or consent_of(saved) != consent_of(answers):
            raise InputError(
                f'The form in step 2 is not the one saved in {folder}. Press "{CHECK}" to save it.'
            )
        return folder

    def _target(self, run: Run) -> Path:
        if not ((folder := fields.path(run, self.output)) / CONFIG).is_file():
            raise InputError(f'{folder}: has no target yet. Train first, or change "{OUTPUT}".')
        return folder

    def _check_actor(self, run: Run, folder: Path, name: str) -> None:
        """Step 1's videos tie a form to a likeness. Without them, the saved form's name does."""
        saved, key = read_consent(folder), f"actor of {trained_on(folder)}"
        if isinstance(saved, PersonConsent):  # noted, so that a tick taken out can be put back
            run.visit.memory[key] = words(saved.name)
        same_name = run.visit.memory.get(key) == words(name)
        if made_from(folder) == PHOTO:
            if not same_name:
                raise OtherActor(
                    f"{folder}: was made from a photo, with another form or none. Make it again "
                    'under "From one photo", so that the form is tied to the right person.'
                )
        elif footage := self.footage.given(run):
            if footage_digest(footage) != trained_on(folder):
                raise OtherActor(
                    f"{folder}: was trained on other videos than those in step 1, so this form "
                    f'is not for it. Give its videos, or change "{OUTPUT}".'
                )
        elif not same_name:
            raise OtherActor(
                f"{folder}: give the videos that it was trained on in step 1, so that the form "
                "is tied to the right person."
            )
        if saved and not same_name and not run[self.overwrite]:
            raise OtherActor(f'{folder}: has a form with another name. Tick "{REPLACE}".')


def is_begun(answers: Answers) -> bool:
    return any(answer.strip() for key, answer in answers.items() if key != "date")


def _says_no(answers: Answers) -> bool:
    return not answers["agree"] or answers["access"] == "nobody"


def consent_of(answers: Answers) -> PersonConsent:
    if not answers["agree"]:
        raise InputError("The signer has not ticked 'I agree' in step 2.")
    return consent_from(answers)


def record_answers(folder: Path, answers: Answers) -> None:
    """A no takes the target's record away, even on a faulty form. A mere slip changes nothing."""
    try:
        consent = consent_of(answers)
    except InputError as error:
        if not _says_no(answers):
            raise
        remove_consent(folder)
        reason = str(error).removesuffix(".")
        raise InputError(
            f"{reason}. So {folder.name} has no consent, and stays offline."
        ) from error
    add_consent(folder, consent, overwrite=True)


def saved_answers(folder: Path) -> Answers:
    saved = read_consent(folder)
    return asdict(saved) | {"agree": "yes"} if isinstance(saved, PersonConsent) else {}


def saved_message(folder: Path) -> str:
    saved = saved_answers(folder)
    return messages.done(
        f"The form of {saved['name']} is saved with the target in {folder}. "
        f"Who may download: {saved['access']}."
    )


def refuse_unseen_form(folder: Path, saved: Answers) -> None:
    """For when the form on screen is empty."""
    if is_begun(saved):
        raise InputError(
            f"{folder}: has the form of {saved['name']}, but step 2 is empty. "
            f'Press "Open {folder.name}" at the top of this tab, to see that form.'
        )


def form_field(key: str, prefix: str = "") -> Any:
    """`prefix` keeps the ids of a second form apart."""
    label, about, _ = QUESTIONS[key]
    if key == "agree":
        return gr.Checkbox(
            label=label, info=about.replace("Write yes", "Tick this"), elem_id=f"{prefix}agree"
        )
    if key == "access":
        choices = [(f"{access.capitalize()}. {what}", access) for access, what in ACCESS.items()]
        return gr.Radio(choices, label=label, elem_id=f"{prefix}access")
    return gr.Textbox("", label=label, info=about, elem_id=f"{prefix}form-{key}")
