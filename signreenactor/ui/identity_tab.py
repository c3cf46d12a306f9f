"""The Identity tab: one motion capture clip before and after its manner is changed."""

import re
import shutil
from pathlib import Path

import gradio as gr

from signreenactor.errors import InputError
from signreenactor.identity.api import apply
from signreenactor.identity.collection import Collection, example_collection, open_collection
from signreenactor.identity.model import MAX_STRENGTH
from signreenactor.identity.signer_video import write_signers
from signreenactor.media.archive import unpack
from signreenactor.media.mocap import FORMATS, read_mocap
from signreenactor.ui import fields, identity_report, messages, pictures
from signreenactor.ui.file_box import file_box
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.job import Job
from signreenactor.ui.run import Run
from signreenactor.ui.visits import GONE, url_of

INTRODUCTION = """People can know you by **how you move**. Here the body is only dots
(motion capture). Change how the dots move. Then see who the computer thinks is signing."""
STEER, HIDE = "Move like a signer", "Hide who it is"
LIGHTS, SIGNER = "Dots", "A person"
EXAMPLE, OWN_CLIP = "example", "own"  # in place of a corpus's folder, and of a clip's place in it
EXAMPLE_NOTE = "The synthetic signers and their signs are made up by a computer."
FIRST_ALPHA, MOST_ALPHA = 10, 20
MOST_STRAYS_NAMED = 10
HIDDEN = re.compile(r"(^|/)(\.|__MACOSX)")  # files that she never saw, and need not hear of


class IdentityTab:
    def __init__(self, hosting: Hosting) -> None:
        self.hosting = hosting
        gr.Markdown(INTRODUCTION)
        self.opened = gr.Textbox(
            visible="hidden"
        )  # the corpus; empty while it is not the given one
        with gr.Row():
            with gr.Column(scale=2):
                self._lay_out_clip()
                self._lay_out_change()
            with gr.Column(scale=3):
                gr.HTML(messages.step(3, "Who is signing?"))
                self.view = gr.Radio([LIGHTS, SIGNER], value=LIGHTS, label="Show as")
                show = messages.actions(messages.button("Show the result", "comparing"))
                comparing = Job("comparing", show, automatic=True)
        inputs = [self.opened, self.clip, self.own_clip, self.mode, self.toward]
        comparing.does(self.compare, [*inputs, self.alpha, self.strength, self.view])

    def _lay_out_clip(self) -> None:
        gr.HTML(messages.step(1, "Choose a clip"))
        self.clip = gr.Dropdown([], label="Clip", interactive=True, filterable=False)
        with gr.Accordion("Use my own files", open=False):
            self.own_clip = file_box("own-clip", f"One clip ({' '.join(FORMATS)})", self.hosting)
            gr.Markdown(
                "To see who is signing, the computer must learn your signers. Give a **.zip** with "
                "one folder for each signer. Or give a fitted model: a .zip, or its two files."
            )
            self.own_signers = file_box("own-signers", "Corpus or model", self.hosting, True)
            self.folder = None
            if not self.hosting.public:
                self.folder = gr.Textbox(label="Or its folder on this computer", submit_btn="Open")
        self.opening = Job("opening", at_once=True)

    def _lay_out_change(self) -> None:
        gr.HTML(messages.step(2, "Change it"))
        self.mode = gr.Radio([STEER, HIDE], value=STEER, label="What to do", elem_id="mode")
        with gr.Group(elem_id="steering"):
            self.toward = gr.Dropdown([], label="Signer", interactive=True, filterable=False)
            about = "Right: more like this signer. Left: less like them. 0: no change."
            self.alpha = gr.Slider(
                -MOST_ALPHA, MOST_ALPHA, FIRST_ALPHA, step=0.5, label="How much (alpha)", info=about
            )
        with gr.Group(elem_id="hiding"):
            about = "0: only the body changes. More: the movement changes too."
            self.strength = gr.Slider(
                0, MAX_STRENGTH, 1, step=0.1, label="How strongly", info=about
            )

        boxes, typed = [self.own_clip, self.own_signers], [self.folder] if self.folder else []
        outputs = [self.opened, self.clip, self.mode, self.toward]
        self.opening.does(self.open, boxes + typed, [self.toward], outputs)
        self.opening.starts_on(*(box.change for box in boxes))
        gr.on([each.change for each in boxes + typed], None, None, self.opened, js="() => ''")
        if self.folder:
            self.opening.starts_on(self.folder.submit)
            self.folder.submit(None, None, self.own_signers, js="() => [[]]")
            self.own_signers.input(None, None, self.folder, js="() => ''")

    def open(self, run: Run) -> str:
        """Her own clip is one of the choices under Clip, so that what is shown there is used."""
        key = self._key(run)
        collection = self._collection(run, key)
        clips = [(name, name) for name in collection.clips]
        if run[self.own_clip]:
            clips.insert(0, (f"Your clip: {Path(run[self.own_clip][0]).name}", OWN_CLIP))
        signers = list(collection.model.signers)
        note = EXAMPLE_NOTE if key == EXAMPLE else f"Your own {len(signers)} signers."
        run.updates = {
            self.opened: key,
            self.clip: gr.update(choices=clips, value=clips[0][1] if clips else None, info=note),
            self.toward: gr.update(
                choices=signers,
                value=run[self.toward] if run[self.toward] in signers else signers[1],
            ),
        }
        if key == EXAMPLE and run[self.own_clip]:
            run.updates[self.mode] = HIDE
        strays = [name for name in collection.passed_over if not HIDDEN.search(name)]
        named = ", ".join(strays[:MOST_STRAYS_NAMED]) + ", and more" * (
            strays[MOST_STRAYS_NAMED:] != []
        )
        return messages.caution(f"Passed over, as not a signer's clip: {named}") if strays else ""

    def _key(self, run: Run) -> str:
        if self.folder and fields.text(run, self.folder):
            run.visit.memory.pop(key := str(fields.path(run, self.folder)), None)  # read it afresh
            return key
        if not (files := run[self.own_signers]):
            return EXAMPLE
        if (key := " ".join(files)) not in run.visit.memory:
            collection = open_collection(self._gathered(run, files))
            run.check()
            run.visit.memory[key] = collection
        return key

    def _collection(self, run: Run, key: str) -> Collection:
        """It lasts as long as the visit's files do, and a folder's is simply read again."""
        if key == EXAMPLE:
            return example_collection()
        if key not in run.visit.memory:
            if self.hosting.public or run.visit.folder.parent in Path(key).parents:
                raise InputError(GONE)
            run.visit.memory[key] = open_collection(Path(key))
        return run.visit.memory[key]

    def _gathered(self, run: Run, files: list[str]) -> Path:
        folder, paths = run.new_folder(), [run.uploaded(name) for name in files]
        archives = [path for path in paths if path.suffix.lower() == ".zip"]
        if len(paths) > (1 if archives else 2) or any(p.suffix.lower() in FORMATS for p in paths):
            raise InputError("Give one .zip file, or the two files of a fitted model.")
        for path in paths:
            if archives:
                unpack(path, folder, self.hosting.megabytes)
            else:
                shutil.copy(path, folder)
        return folder

    def compare(self, run: Run) -> str:
        if not run[self.opened]:
            return messages.hint("The result will show here, when the files in step 1 are open.")
        if not run[self.clip]:
            return messages.hint('Give one clip, under "Use my own files".')
        collection = self._collection(run, run[self.opened])
        source, name = self._source(run, collection)
        alone = (run[self.opened], run[self.clip]) == (EXAMPLE, OWN_CLIP)  # it needs no model
        toward = alpha = strength = None
        if run[self.mode] == HIDE:
            strength = fields.slider(run, self.strength)
            change, saved = f"hidden at strength {strength:g}", f"hidden-{strength:g}"
        else:
            toward, alpha = run[self.toward], fields.slider(run, self.alpha)
            change, saved = f"moving like {toward} by {alpha:g}", f"not-hidden-like-{toward}"
        output = run.new_result(saved, source.suffix.lower())
        lights, curves = output.with_name("point-lights.mp4"), output.with_name("curves.png")
        (applied,) = apply(
            source,
            None if alone and toward is None else collection.model,
            output,
            toward,
            alpha,
            strength=strength,
            video=lights,
            plot=curves,
        )
        run.check()
        video, notes = lights, tuple[str, ...]()
        if run[self.view] == SIGNER:
            video, notes = self._on_a_signer(run, source, applied.path, lights)
        plot = pictures.image(url_of(curves), "Height and speed of one hand")
        return (
            messages.caption(f"{name}, {change}")
            + f'<div id="lights"><video src="{url_of(video)}" aria-label="Before and after" '
            + "autoplay loop muted controls playsinline></video></div>"
            + "".join(map(messages.caution, notes))
            + identity_report.report(applied, toward)
            + f'<div id="curves">{plot}</div>'
            + messages.actions(messages.download("Download the changed clip", applied.path))
        )

    def _on_a_signer(
        self, run: Run, before: Path, after: Path, lights: Path
    ) -> tuple[Path, tuple[str, ...]]:
        """The video and its notes. A clip that cannot drive a signer keeps its point lights."""
        video = lights.with_name("signer.mp4")
        try:
            return video, write_signers(video, before, after, run.progress)
        except InputError as error:
            cause = str(error).removeprefix(f"{before}: ").removeprefix(f"{after}: ")
            return lights, (f"This clip can only be shown as dots: {cause}.",)

    def _source(self, run: Run, collection: Collection) -> tuple[Path, str]:
        """With its name on the page."""
        source, name = collection.clips.get(run[self.clip]), run[self.clip]
        if name == OWN_CLIP and run[self.own_clip]:
            source = run.uploaded(run[self.own_clip][0])
            name = source.name
        if source is None or not source.exists():
            raise InputError(GONE)
        markers = read_mocap(source).markers
        self.hosting.check_seconds(source, len(markers) / markers.rate)
        return source, name
