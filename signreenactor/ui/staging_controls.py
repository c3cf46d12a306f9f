"""The controls for the new video's shape, background and top."""

from typing import Any

import gradio as gr

from signreenactor.ui.errors import BACKGROUND, SHAPE, TOP
from signreenactor.ui.file_box import file_box
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.run import Run

OWN = ""
SIZES = [
    ("Square", OWN),
    ("Square, large", "1080x1080"),
    ("Phone", "720x1280"),
    ("Phone, large", "1080x1920"),
    ("Wide", "1280x720"),
    ("Wide, large", "1920x1080"),
]
# Plain colours, against which hands of every skin stand out.
BACKGROUNDS = [("Light", "#dfe3e8"), ("Dark", "#2b2f36"), ("Blue", "#4a78b5")]
BACKGROUNDS += [("Green", "#2f9e55")]
TOPS = [("White", "#e6e8ec"), ("Black", "#222226"), ("Blue", "#27508f")]
TOPS += [("Green", "#23604a"), ("Purple", "#59377d")]


class StagingControls:
    def __init__(self, hosting: Hosting) -> None:
        usual = [("As it is", OWN)]
        with gr.Accordion("Shape, background and top", open=False):
            self.size = gr.Radio(SIZES, value=OWN, label=SHAPE, elem_id="shape")
            self.background = gr.Radio(
                usual + BACKGROUNDS, value=OWN, label=BACKGROUND, elem_id="backdrop"
            )
            about = "Or a picture for the background. Do not use one of your own home."
            self.picture = file_box("background", about, hosting)
            self.top = gr.Radio(usual + TOPS, value=OWN, label=TOP, elem_id="top")
        gr.HTML(_swatches(), elem_classes="styles")
        self.inputs = [self.size, self.background, self.picture, self.top]

    def settings(self, run: Run) -> dict[str, Any]:
        """As `reenact` takes them. Only a listed colour is passed on: other text may be a path."""
        colour = (
            run[self.background] if run[self.background] in dict(BACKGROUNDS).values() else None
        )
        return {
            "size": run[self.size] or None,
            "background": run.uploaded(run[self.picture][0]) if run[self.picture] else colour,
            "top": run[self.top] or None,
        }


def _swatches() -> str:
    """A picture on each radio button. Emoji would depend on the visitor's fonts."""
    looks = {
        f"#{group} input[value='{colour}']": f"background: {colour}"
        for group, colours in (("backdrop", BACKGROUNDS), ("top", TOPS))
        for _, colour in colours
    }
    for _, size in SIZES:
        sides = [int(side) for side in (size or "512x512").split("x")]
        width, height = (side / max(sides) ** 0.5 for side in sides)
        looks[f"#shape input[value='{size}']"] = f"width: {width:.0f}px; height: {height:.0f}px"
    rules = (f"{name} + span::before {{ content: ''; {look} }}" for name, look in looks.items())
    return f"<style>{''.join(rules)}</style>"
