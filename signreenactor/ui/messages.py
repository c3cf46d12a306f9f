"""The page's messages as HTML. Whatever they are given stays text."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

from signreenactor.ui.visits import url_of

# The library's names for its stages, in plainer words.
STAGES = {
    "Tracking": "Reading the signs",
    "Drawing": "Drawing the new signer",
    "Cropping": "Cutting out the signer",
    "Fitting": "Copying the face, hair and clothes",
    "Gathering": "Choosing good pictures",
    "Training": "Learning how the signer looks",
}


def hint(text: str) -> str:
    return f'<p class="message hint">{escape(text)}</p>'


def done(text: str) -> str:
    return f'<p class="message done" role="status">{escape(text)}</p>'


def problem(text: str) -> str:
    return f'<p class="message problem" role="alert">{escape(text)}</p>'


def working(stage: str, share: float | None = None) -> str:
    value, percent = ("", "") if share is None else (f' value="{share:.2f}"', f" {share:.0%}")
    words = escape(STAGES.get(stage, stage))
    return f'<label class="message working">{words}…{percent}<progress{value}></progress></label>'


def caution(text: str) -> str:
    return f'<p class="message caution">{escape(text)}</p>'


def caption(text: str) -> str:
    return f'<p class="caption">{escape(text)}</p>'


def table(rows: Mapping[str, str]) -> str:
    cells = (
        f'<tr><th scope="row">{escape(k)}</th><td>{escape(v)}</td></tr>' for k, v in rows.items()
    )
    return f'<table class="facts">{"".join(cells)}</table>'


def button(label: str, job: str, argument: str = "", kind: str = "") -> str:
    """It starts the job of that name, whose run gets the argument."""
    data = f'data-job="{job}" data-argument="{escape(argument)}"'
    return f'<button type="button" class="action {kind}" {data}>{escape(label)}</button>'


def download(label: str, path: Path) -> str:
    link = f'href="{url_of(path)}" download="{escape(path.name)}"'
    return f'<a class="action primary" role="button" {link}>{escape(label)}</a>'


def actions(*buttons: str) -> str:
    return f'<div class="actions">{"".join(buttons)}</div>'


def step(number: int, title: str) -> str:
    return f'<h2 class="step"><span>{number}</span>{escape(title)}</h2>'
