"""The Identity tab: one motion capture clip before and after its manner is changed."""

import shutil
from collections.abc import Iterator
from html import escape
from pathlib import Path

import gradio as gr

from signreenactor.errors import InputError
from signreenactor.identity.api import Applied, apply
from signreenactor.identity.collection import Collection, example_collection, open_collection
from signreenactor.identity.model import MAX_STRENGTH
from signreenactor.media.archive import unpack
from signreenactor.media.mocap import FORMATS, read_mocap
from signreenactor.progress import Progress
from signreenactor.ui import messages, storage
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.job import PRIVATE, Job, Updates, after

INTRODUCTION = """People can know you by **how you move**. Here the body is only dots
(motion capture). Change how the dots move. Then see who the computer thinks is signing."""
STEER, HIDE = "Move like a signer", "Hide who it is"
EXAMPLE_NOTE = "These signers and signs are made up by a computer."
FIRST_ALPHA, MOST_ALPHA = 10, 20
MOST_BARS = 8


class IdentityTab:
    def __init__(self, tab: gr.Tab, hosting: Hosting) -> None:
        self.hosting = hosting
        self.collection = gr.State(None, time_to_live=60 * hosting.kept_minutes)
        gr.Markdown(INTRODUCTION)
        with gr.Row():
            with gr.Column(scale=2):
                self._lay_out_clip()
                self._lay_out_change()
            with gr.Column(scale=3):
                self._lay_out_result()
        self._connect(tab)

    def _lay_out_clip(self) -> None:
        gr.HTML(messages.step(1, "Choose a clip"))
        self.clip = gr.Dropdown([], label="Clip", info=EXAMPLE_NOTE, interactive=True)
        with gr.Accordion("Use my own files", open=False):
            self.own_clip = gr.File(
                label=f"One clip ({' '.join(FORMATS)})", height=130, elem_id="own-clip"
            )
            gr.Markdown(
                "The computer must first learn your signers. Give a **.zip** with one folder for "
                "each signer. Or give a fitted model: a .zip, or its two files."
            )
            self.own_signers = gr.File(
                label="Corpus or model", file_count="multiple", height=130, elem_id="own-signers"
            )
            if not self.hosting.public:
                self.folder = gr.Textbox(label="Or its folder on this computer", submit_btn="Open")
        self.opening = Job("opening")

    def _lay_out_change(self) -> None:
        gr.HTML(messages.step(2, "Change it"))
        self.mode = gr.Radio([STEER, HIDE], value=STEER, label="What to do", show_label=False)
        with gr.Group() as self.steering:
            self.toward = gr.Dropdown([], label="Signer", interactive=True)
            about = "Right: more like this signer. Left: less like them. 0: no change."
            self.alpha = gr.Slider(
                -MOST_ALPHA, MOST_ALPHA, FIRST_ALPHA, step=0.5, label="How much (alpha)", info=about
            )
        about = "0: only the body changes. More: the movement changes too."
        self.strength = gr.Slider(
            0, MAX_STRENGTH, 1, step=0.1, label="How strongly", info=about, visible=False
        )

    def _lay_out_result(self) -> None:
        gr.HTML(messages.step(3, "Who is signing?"))
        self.chances = gr.HTML(elem_id="chances", apply_default_css=False)
        self.comparing = Job("comparing")
        self.lights = gr.Video(
            label="Before and after",
            show_label=False,
            autoplay=True,
            loop=True,
            buttons=[],
            interactive=False,
            elem_id="lights",
        )
        self.curves = gr.Image(
            label="Height and speed of one hand",
            show_label=False,
            buttons=["fullscreen"],
            interactive=False,
            elem_id="curves",
        )
        self.download = gr.DownloadButton("Download the changed clip", visible=False)

    def _connect(self, tab: gr.Tab) -> None:
        opened = [self.collection, self.clip, self.toward]
        given = [self.own_signers.upload, self.own_signers.clear, self.own_signers.delete]
        openings = [
            self.opening.on([tab.select], self.enter, [self.collection], opened),
            self.opening.on(given, self.open_uploads, [self.own_signers], opened),
        ]
        if not self.hosting.public:
            openings += [
                self.opening.on([self.folder.submit], self.open_folder, [self.folder], opened)
            ]
        chosen = self.clip.input(lambda: None, None, self.own_clip, **PRIVATE)
        self.mode.input(
            lambda mode: (gr.Group(visible=mode == STEER), gr.Slider(visible=mode == HIDE)),
            self.mode,
            [self.steering, self.strength],
            **PRIVATE,
        )
        settings = [self.mode, self.toward, self.alpha, self.strength]
        changes = [self.mode.input, self.toward.input, self.alpha.change, self.strength.change]
        changes += [self.own_clip.upload, self.own_clip.clear]
        self.comparing.on(
            [*changes, after(*openings, chosen)],
            self.compare,
            [self.collection, self.clip, self.own_clip, *settings],
            [self.chances, self.lights, self.curves, self.download],
            trigger_mode="always_last",
        )

    def enter(self, collection: Collection | None) -> Iterator[Updates]:
        if collection is None:
            yield from self.open_uploads(None)
        else:
            yield {self.opening.status: ""}

    def open_uploads(self, files: list[str] | None) -> Iterator[Updates]:
        def work(_: Progress) -> Updates:
            if not files:
                return self._opened(example_collection(), EXAMPLE_NOTE)
            return self._opened(open_collection(self._gathered(files)))

        yield from self.opening.run(work, files or ())

    def open_folder(self, typed: str) -> Iterator[Updates]:
        yield from self.opening.run(lambda _: self._opened(open_collection(storage.typed(typed))))

    def _gathered(self, files: list[str]) -> Path:
        folder, paths = storage.new_folder(), [storage.uploaded(name) for name in files]
        archives = [path for path in paths if path.suffix.lower() == ".zip"]
        if len(paths) > (1 if archives else 2) or any(p.suffix.lower() in FORMATS for p in paths):
            raise InputError("Give one .zip file, or the two files of a fitted model.")
        for path in paths:
            if archives:
                unpack(path, folder, self.hosting.megabytes)
            else:
                shutil.copy(path, folder)
        return folder

    def _opened(self, collection: Collection, note: str = "Your own signers.") -> Updates:
        clips, signers = list(collection.clips), list(collection.model.signers)
        return {
            self.collection: collection,
            self.clip: gr.Dropdown(clips, value=next(iter(clips), None), info=note),
            self.toward: gr.Dropdown(signers, value=signers[1]),
            self.opening.status: "",
        }

    def compare(
        self,
        collection: Collection | None,
        clip: str | None,
        own_clip: str | None,
        mode: str,
        toward: str,
        alpha: float,
        strength: float,
    ) -> Iterator[Updates]:
        known = collection or example_collection()
        nothing: Updates = {self.chances: "", self.lights: None, self.curves: None}
        nothing |= {self.download: gr.DownloadButton(visible=False)}

        def work(_: Progress) -> Updates:
            if not (own_clip or clip):
                wanted = messages.hint('Give one clip, under "Use my own files".')
                return nothing | {self.comparing.status: wanted}
            if toward not in known.model.signers:  # the visitor's own model has been dropped
                raise InputError(storage.GONE)
            source, folder = self._source(known, clip, own_clip), storage.new_folder()
            lights, curves = folder / "point-lights.mp4", folder / "curves.png"
            edit = (toward, alpha) if mode == STEER else (None, None)
            (applied,) = apply(
                source,
                known.model,
                folder / f"changed{source.suffix.lower()}",
                *edit,
                strength=strength if mode == HIDE else None,
                video=lights,
                plot=curves,
            )
            return {
                self.chances: _chances(applied, edit[0]),
                self.lights: lights,
                self.curves: curves,
                self.download: gr.DownloadButton(value=applied.path, visible=True),
                self.comparing.status: "",
            }

        using = [own_clip, known.clips.get(clip or "")]
        yield from self.comparing.run(work, using, otherwise=nothing)

    def _source(self, known: Collection, clip: str | None, own_clip: str | None) -> Path:
        source = storage.uploaded(own_clip) if own_clip else known.clips.get(clip or "")
        if source is None or not source.exists():
            raise InputError(storage.GONE)
        markers = read_mocap(source).markers
        self.hosting.check_seconds(source, len(markers) / markers.rate)
        return source


def _chances(applied: Applied, toward: str | None) -> str:
    """A table of bars: the likeliest signers and the chosen one, in the model's order."""
    before, after = applied.before, applied.after
    ranked = sorted(before, key=lambda name: (name != toward, -max(before[name], after[name])))
    rows = "".join(
        f'<tr><th scope="row">{escape(name)}</th>{_bar(before[name])}{_bar(after[name])}</tr>'
        for name in before
        if name in ranked[:MOST_BARS]
    )
    head = '<td></td><th scope="col">Before</th><th scope="col">After</th>'
    caption = "This is the computer's guess. A person may guess better."
    return f"<table><caption>{caption}</caption><tr>{head}</tr>{rows}</table>"


def _bar(chance: float) -> str:
    return f'<td><div class="bar" style="--share: {chance:.1%}">{chance:.0%}</div></td>'
