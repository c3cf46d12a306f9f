"""The Reenact tab: a video or a .pose file in; the new video and what to check in it out."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import gradio as gr

from signreenactor.api import reenact
from signreenactor.errors import InputError
from signreenactor.identity.disguise import DEFAULT_STRENGTH, MAX_STRENGTH
from signreenactor.media.pose.reader import parse_pose
from signreenactor.media.video.container import survey
from signreenactor.pipeline import EXAMPLE
from signreenactor.pipeline.first_pass import is_pose
from signreenactor.pipeline.result import Result
from signreenactor.progress import Progress
from signreenactor.review.page import fragment
from signreenactor.target.store import DEFAULT_TARGET
from signreenactor.ui import messages, storage
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.job import PRIVATE, Job, Updates, after
from signreenactor.ui.signer_picker import SignerPicker

INTRODUCTION = """Give a video of signing. **A different signer signs it again.**
Your face, clothes, room and sound are left out.
People who know you well may still know how you sign."""


class ReenactTab:
    def __init__(self, hosting: Hosting) -> None:
        self.hosting = hosting
        gr.Markdown(INTRODUCTION)
        with gr.Row():
            with gr.Column():
                self._lay_out_source()
                gr.HTML(messages.step(2, "Choose the new signer"))
                self.picker = SignerPicker(hosting)
                self._lay_out_settings()
                self.start = gr.Button("Reenact", variant="primary")
            with gr.Column(elem_id="outcome"):
                self._lay_out_result()
        self._connect()

    def _lay_out_source(self) -> None:
        gr.HTML(messages.step(1, "Your video"))
        # With an upload as well as the webcam, Gradio leaves a recording unflipped.
        self.video = gr.Video(
            label="Your video", show_label=False, sources=["upload", "webcam"], elem_id="source"
        )
        self.pose = gr.File(label="Your .pose file", visible=False, elem_id="pose")
        with gr.Row(elem_classes="buttons"):
            self.example = gr.Button("Try the example", size="md")
            self.give_pose = gr.UploadButton("Use a .pose file", file_types=[".pose"], size="md")

    def _lay_out_settings(self) -> None:
        """In the order of `perform`'s arguments."""
        with gr.Accordion("More settings", open=False):
            self.settings = [
                gr.Checkbox(label="Swap left and right"),
                gr.Checkbox(label="Keep the sound", info="A voice or a name may show who you are."),
                gr.Checkbox(True, label='Show the words "Synthetic signer"'),
                gr.Slider(0, MAX_STRENGTH, DEFAULT_STRENGTH, step=0.1, label="Disguise how I move"),
            ]

    def _lay_out_result(self) -> None:
        gr.HTML(messages.step(3, "Watch it, then save it"))
        self.result = gr.Video(
            label="Result", show_label=False, buttons=[], interactive=False, elem_id="result"
        )
        with gr.Row(elem_classes=["buttons", "with-result"]):
            play = gr.Button("Play / pause", size="md")
            self.download = gr.DownloadButton("Download", variant="primary", size="md")
        self.job = Job("report", "Your new video will show here.", stoppable=True)
        self.forget = gr.Button("Delete my videos now", size="md", elem_classes="with-result")
        play.click(None, js="() => playOrPause()")

    def _connect(self) -> None:
        sources = [self.video, self.pose]
        example = self.example.click(self.show_example, None, sources, **PRIVATE)
        running = self.job.on(
            [self.start.click, after(example)],
            self.perform,
            [self.video, self.picker.choice, *self.settings, self.pose, self.picker.typed],
            [self.result],
            api_name="reenact",
            api_visibility="public",
        )
        self.result.change(lambda video: video, self.result, self.download, **PRIVATE)
        self.give_pose.upload(
            lambda pose: self._showing(pose=pose), self.give_pose, sources, **PRIVATE
        )
        self.pose.clear(self._showing, None, sources, **PRIVATE)
        changes = [self.video.upload, self.video.stop_recording, self.video.clear]
        gr.on(
            [*changes, self.give_pose.upload, self.pose.clear],
            lambda: (None, self.job.idle),
            None,
            [self.result, self.job.status],
            cancels=running,
            **PRIVATE,
        )
        files = [*sources, self.result]
        self.forget.click(self.delete, files, [*files, self.job.status], **PRIVATE)

    def show_example(self) -> Updates:
        """A copy, which this visitor may delete."""
        return self._showing(shutil.copy(EXAMPLE, storage.new_folder()))

    def _showing(self, video: Path | str | None = None, pose: str | None = None) -> Updates:
        """One source at a time."""
        return {
            self.video: gr.update(value=video, visible=not pose),
            self.pose: gr.update(value=pose, visible=bool(pose)),
        }

    def perform(
        self,
        video: str | None,
        target: str = DEFAULT_TARGET,
        mirror: bool = False,
        keep_audio: bool = False,
        label: bool = True,
        disguise: float = DEFAULT_STRENGTH,
        pose: str | None = None,
        other_target: str = "",
    ) -> Iterator[Updates]:
        def work(progress: Progress) -> Updates:
            source = self._checked(pose or video)
            result = reenact(
                source,
                self.picker.open(storage.unquoted(other_target) or target or DEFAULT_TARGET),
                storage.new_folder() / "reenacted.mp4",
                mirror=mirror,
                keep_audio=keep_audio,
                label=label,
                disguise=disguise,
                progress=progress,
            )
            assert isinstance(result, Result)
            storage.keep([result.path])
            return {self.result: result.path, self.job.status: fragment(result.report)}

        nothing = {self.result: None}
        yield from self.job.run(work, [video, pose], nothing.copy, nothing)

    def _checked(self, name: str | None) -> Path:
        if name is None:
            raise InputError("There is no video yet. Upload or record one first.")
        source = storage.uploaded(name)
        if is_pose(source):
            body = parse_pose(source).body
            frames, step = len(body.data), 1 / body.fps
        else:
            timeline = survey(source)
            frames, step = timeline.frame_count, timeline.step
        self.hosting.check_seconds(source, frames * step)
        self.hosting.check_frames(source, frames)
        return source

    def delete(self, *files: str | None) -> Updates:
        storage.delete(files)
        gone = messages.done("Your video and the new video are deleted from this page.")
        return self._showing() | {self.result: None, self.job.status: gone}
