"""Taking up an earlier target or paused training: its videos, its form and its settings."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from signreenactor.errors import InputError
from signreenactor.footage.storage import cache_home
from signreenactor.target.contents import CONFIG
from signreenactor.target.folder import read_config
from signreenactor.training.run_directory import SETTINGS, run_directory_of
from signreenactor.ui import fields, messages, own_targets
from signreenactor.ui.consent_step import saved_answers
from signreenactor.ui.footage_step import footage_digest
from signreenactor.ui.job import Job
from signreenactor.ui.run import Run
from signreenactor.ui.training_step import TRAINING, TrainingStep, kept_progress

SAVING_SECONDS = 10  # that a reload waits for the checkpoint of the run that it stopped
FORGET = "forget "


class Resuming:
    def __init__(self) -> None:
        self._listing, self._opening = Job("earlier", at_once=True), Job("resuming")

    def connect(self, training: TrainingStep, *endings: Any) -> None:
        self.training, self.footage = training, training.footage
        self._listing.does(self.offer, unwatched=[training.output])
        self._listing.starts_on(*endings, training.ended, training.output.blur)
        outputs = [*self.footage.inputs, *training.consent.form.values(), *training.inputs]
        self._opening.does(self.open, outputs=outputs)

    def offer(self, run: Run) -> str:
        if run.argument.startswith(FORGET):
            own_targets.remember(Path(run.argument.removeprefix(FORGET)))
        if TRAINING.acquire(timeout=SAVING_SECONDS):
            TRAINING.release()
        paused, folders = own_targets.unfinished(), own_targets.finished()
        with suppress(InputError, OSError):
            if ((typed := fields.path(run, self.training.output)) / CONFIG).is_file():
                folders.append(typed)
        offers = [
            messages.caution(
                f"Training of {folder} is paused. {kept_progress(folder, kept.minutes)}"
            )
            + messages.actions(
                open_button(folder), messages.button("Forget it", "earlier", FORGET + str(folder))
            )
            for folder, kept in paused.items()
        ]
        if done := [folder for folder in dict.fromkeys(folders) if folder not in paused]:
            offers.append(
                messages.caption("Your targets") + messages.actions(*map(open_button, done))
            )
        return "".join(offers)

    def open(self, run: Run) -> str:
        folder, step = Path(run.argument), self.training
        run.updates = {step.output: str(folder), self.footage.files: [], self.footage.folder: ""}
        if not (kept := own_targets.unfinished().get(folder)):
            run.updates |= step.consent.showing(saved_answers(folder))
            run.updates[step.description] = read_config(folder)["description"]
            return messages.done(f"Opened {folder}, with any form that it has.")
        kept = _with_footage_at_hand(folder, kept)
        run.updates |= step.consent.showing(kept.answers) | {
            self.footage.files: kept.files,
            self.footage.folder: kept.folder,
            step.minutes: kept.minutes,
            step.renderer: kept.renderer,
            step.description: kept.description,
        }
        advice = "" if kept.files or kept.folder else " Give its videos again in step 1."
        return messages.done(f"Opened {folder}, with its form.{advice} Press Train to go on.")


def _with_footage_at_hand(folder: Path, kept: own_targets.Unfinished) -> own_targets.Unfinished:
    """Uploads are soon deleted, but the run's training cache can stand in for them."""
    if all(Path(name).exists() for name in kept.files):
        return kept
    with suppress(InputError, OSError):
        settings = json.loads((run_directory_of(folder) / SETTINGS).read_bytes())
        if footage_digest([cache := cache_home() / settings["footage"]]) == kept.digest:
            own_targets.remember(folder, kept := replace(kept, files=[], folder=str(cache)))
            return kept
    return replace(kept, files=[], folder="")


def open_button(folder: Path) -> str:
    return messages.button(f"Open {folder.name}", "resuming", str(folder))
