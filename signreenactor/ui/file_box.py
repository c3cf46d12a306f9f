"""A place to give files. Its value is their paths on the server: see assets/page/files.js.

Gradio's own boxes judge files in the browser, ask for the microphone and leave copies behind.
"""

import json
from html import escape

import gradio as gr

from signreenactor.ui.hosting import Hosting

CAMERA = """<button type="button" class="action" data-do="openCamera">Record</button>
<button type="button" class="action primary" data-do="record">Start recording</button>
<button type="button" class="action stop" data-do="finish">Stop recording</button>
<button type="button" class="action" data-do="closeCamera">Close the camera</button>"""


def file_box(name: str, label: str, hosting: Hosting, multiple: bool = False) -> gr.HTML:
    return _box("FileBox", name, label, hosting, multiple)


def video_box(name: str, label: str, hosting: Hosting) -> gr.HTML:
    """For one video, which it plays, and which can come from the camera."""
    return _box("VideoBox", name, label, hosting, False, CAMERA)


def _box(
    kind: str, name: str, label: str, hosting: Hosting, multiple: bool, buttons: str = ""
) -> gr.HTML:
    limits = {"bytes": hosting.megabytes << 20, "seconds": hosting.seconds}
    settings = json.dumps({"name": name, "tooLarge": hosting.too_large} | limits)
    template = f"""<div class="screen"><p class="label">{escape(label)}</p></div>
<p class="names"></p><div class="actions">
<input type="file" hidden {"multiple" * multiple} aria-label="{escape(label)}">
<button type="button" class="action" data-do="choose">Upload</button>{buttons}
<button type="button" class="action" data-do="clear">Take out</button></div>
<div class="note"></div>"""
    return gr.HTML(
        [],
        html_template=template,
        js_on_load=f"new {kind}({{element, trigger, props, watch}}, {settings})",
        apply_default_css=False,
        elem_id=name,
        elem_classes="file-box",
    )
