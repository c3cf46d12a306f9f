"""A page that takes a video and shows it re-performed, with what to check."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from signreenactor.api import reenact
from signreenactor.errors import InputError
from signreenactor.identity.disguise import DEFAULT_STRENGTH, MAX_STRENGTH
from signreenactor.pipeline import EXAMPLE
from signreenactor.pipeline.result import Result
from signreenactor.progress import Item
from signreenactor.review.page import fragment
from signreenactor.target.store import DEFAULT_TARGET, targets

KEPT_MINUTES = 30
LARGEST_UPLOAD = "2gb"
INTRODUCTION = """# signreenactor
Give a video of signing. A computer-generated signer performs it again.
Your face, clothes, room and sound are left out, but people who know you well may still
recognise how you sign."""
FOOTNOTE = f"Videos are deleted from the server after {KEPT_MINUTES} minutes, and when it stops."
CSS = """
.gradio-container { width: 100%; max-width: 1100px !important; margin: auto }
#source video { max-height: 360px }
"""


def build() -> gr.Blocks:
    _use_private_cache()
    with gr.Blocks(
        title="signreenactor", analytics_enabled=False, delete_cache=(60, 60 * KEPT_MINUTES)
    ) as page:
        gr.Markdown(INTRODUCTION)
        with gr.Row():
            with gr.Column():
                # With an upload as well as the webcam, Gradio leaves a recording unflipped.
                video = gr.Video(label="Your video", sources=["upload", "webcam"], elem_id="source")
                example = gr.Button("Use the example video", size="sm")
                settings = _settings()
                start = gr.Button("Reenact", variant="primary")
            with gr.Column():
                result = gr.Video(label="Result", show_label=False, buttons=["download"])
                report = gr.HTML(padding=False)
        gr.Markdown(FOOTNOTE)
        video.change(lambda: (None, ""), outputs=[result, report], api_visibility="private")
        example.click(lambda: EXAMPLE, outputs=video, api_visibility="private")
        start.click(
            perform,
            [video, *settings],
            [result, report],
            api_name="reenact",
            show_progress_on=result,
        )
    return page


def launch(page: gr.Blocks, **server: Any) -> None:
    """Nothing is shared, counted or remembered. Without `server`, Gradio listens on loopback."""
    page.launch(
        max_file_size=LARGEST_UPLOAD,
        allowed_paths=[str(EXAMPLE)],
        run_history=False,
        enable_monitoring=False,
        share=False,
        ssr_mode=False,
        footer_links=[],
        css=CSS,
        **server,
    )


def perform(
    video: str | None,
    target: str,
    mirror: bool,
    keep_audio: bool,
    label: bool,
    disguise: float,
    progress: gr.Progress = gr.Progress(),  # noqa: B008 (Gradio looks for this default)
) -> Iterator[tuple[Path | None, str]]:
    """Yields once, so that Gradio has copied the result before its folder is removed."""

    def watch(items: Iterable[Item], stage: str, total: int) -> Iterator[Item]:
        for done, item in enumerate(items):
            progress((done, total), stage, unit="frames")
            yield item

    with tempfile.TemporaryDirectory() as folder:
        try:
            if video is None:
                raise InputError("There is no video yet. Upload or record one first.")
            result = reenact(
                video,
                target,
                Path(folder, "reenacted.mp4"),
                mirror=mirror,
                keep_audio=keep_audio,
                label=label,
                disguise=disguise,
                progress=watch,
            )
        except InputError as error:
            message = str(error).replace(f"{Path(video).parent}{os.sep}", "") if video else error
            yield None, f'<p role="alert"><strong>{escape(str(message))}</strong></p>'
        else:
            assert isinstance(result, Result)
            yield result.path, fragment(result.report)


def _settings() -> list[gr.components.Component]:
    """In the order of `perform`'s arguments."""
    signers = [(info.description, info.name) for info in targets()]
    target = gr.Radio(signers, value=DEFAULT_TARGET, label="New signer")
    with gr.Accordion("More settings", open=False):
        return [
            target,
            gr.Checkbox(label="Swap left and right"),
            gr.Checkbox(label="Keep the sound", info="A voice or a name in it may identify you."),
            gr.Checkbox(True, label='Show the words "Synthetic signer"'),
            gr.Slider(0, MAX_STRENGTH, DEFAULT_STRENGTH, step=0.1, label="Disguise how I move"),
        ]


def _use_private_cache() -> None:
    """Gradio's own is a folder that every user of the computer can read, and that outlives us."""
    if "GRADIO_TEMP_DIR" not in os.environ:
        os.environ["GRADIO_TEMP_DIR"] = folder = tempfile.mkdtemp(prefix="signreenactor-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
