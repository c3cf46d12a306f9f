"""What a visitor typed into a box, checked. Each refusal names the box."""

import os
from pathlib import Path

import gradio as gr

from signreenactor.errors import InputError
from signreenactor.ui.run import Run


def text(run: Run, box: gr.Textbox) -> str:
    """A file manager's "Copy as path" puts quotes around it."""
    return (run[box] or "").strip().strip("\"'")


def path(run: Run, box: gr.Textbox) -> Path:
    """A place on the visitor's own computer."""
    if not (name := text(run, box)):
        raise InputError(f'Write a folder in "{box.label}" first.')
    return as_path(name)


def as_path(name: str) -> Path:
    expanded = os.path.expanduser(name)  # noqa: PTH111, since Path's raises for an unknown user
    if expanded.startswith("~"):
        raise InputError(f"{name}: no such folder; did you mean ~/{name[1:]}?")
    if "\0" in name:
        raise InputError(f"{name!r}: not the name of a folder; write it again")
    return Path(os.path.realpath(expanded))


def number(run: Run, box: gr.Number | gr.Slider, least: float, most: float) -> float:
    value = run[box]
    if not (isinstance(value, int | float) and least <= value <= most):
        raise InputError(f'Write a number from {least:g} to {most:,g} in "{box.label}".')
    return float(value)


def slider(run: Run, box: gr.Slider) -> float:
    return number(run, box, box.minimum, box.maximum)
