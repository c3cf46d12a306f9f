"""Step 1 of creating a target: the actor's videos, and whether they are good enough."""

from pathlib import Path

import gradio as gr

import signreenactor
from signreenactor.errors import InputError
from signreenactor.footage.cache import INDEX, Cache
from signreenactor.footage.check.report import MOST_NAMED, SUMMARIES, FootageReport
from signreenactor.footage.chunks import digest_of
from signreenactor.media.still import is_still
from signreenactor.ui import fields, messages
from signreenactor.ui.errors import for_the_page
from signreenactor.ui.file_box import file_box
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.job import Job
from signreenactor.ui.run import Run

ADVICE = "One person, from head to hips. A still camera, a plain wall and good light."


class FootageStep:
    def __init__(self, hosting: Hosting) -> None:
        gr.HTML(messages.step(1, "Check the videos") + messages.hint(ADVICE))
        self.files = file_box("footage", "Videos", hosting, multiple=True)
        self.folder = gr.Textbox(
            label="Or their folder on this computer", max_lines=1, elem_id="footage-folder"
        )
        self.inputs = [self.files, self.folder]
        check = gr.Button("Check the videos", variant="primary")
        job = Job("checking")
        job.does(self.check, self.inputs)
        job.starts_on(check.click)

    def given(self, run: Run) -> list[Path]:
        footage = [run.uploaded(name) for name in run[self.files] or ()]
        if fields.text(run, self.folder):
            footage.append(fields.path(run, self.folder))
        for path in footage:
            if not path.exists():
                raise InputError(f"{path}: no such folder; check the spelling in step 1")
            if is_still(path):
                raise InputError(f'{path}: is a photo; give it under "From one photo"')
        return footage

    def required(self, run: Run) -> list[Path]:
        if not (footage := self.given(run)):
            raise InputError("There are no videos yet. Give them in step 1.")
        return footage

    def check(self, run: Run) -> str:
        return _findings(signreenactor.check(self.required(run), progress=run.progress))


def footage_digest(footage: list[Path]) -> str:
    """The digest that training on this footage leaves in its target, without the tracking."""
    if len(footage) == 1 and (footage[0] / INDEX).is_file():
        return Cache(footage[0]).digest
    return digest_of(footage)


def _findings(report: FootageReport) -> str:
    """The verdict, each thing to put right, and then what is good in one line."""
    kinds = {"poor": messages.problem, "weak": messages.caution, "good": messages.done}
    lines = [kinds[report.verdict](SUMMARIES[report.verdict])]
    for finding in report.findings:
        if finding.verdict != "good":
            named = ", ".join(Path(file).name for file in finding.files[:MOST_NAMED])
            text = f"{finding.topic} ({finding.verdict}): {finding.measured}. {finding.advice}"
            lines.append(messages.caution(text + f" See {named}." * bool(named)))
    lines += [messages.caution(f"Left out: {for_the_page(p)}") for p in report.problems]
    if good := [finding.topic for finding in report.findings if finding.verdict == "good"]:
        lines.append(messages.done(f"No problem with: {', '.join(good).lower()}."))
    return "".join(lines)
