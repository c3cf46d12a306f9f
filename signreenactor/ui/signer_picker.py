"""Choosing the new signer: from portraits, by Hub id or, on one's own computer, by folder."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import gradio as gr
from PIL import Image

from signreenactor.progress import Progress
from signreenactor.rendering.signer import Signer
from signreenactor.target.consent import PersonConsent, read_consent
from signreenactor.target.contents import PORTRAIT
from signreenactor.target.folder import open_folder, read_config
from signreenactor.target.hub_id import named_as
from signreenactor.target.store import BUILT_IN, DEFAULT_TARGET, find_target, targets
from signreenactor.ui import messages, storage
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.job import PRIVATE, Job, Updates
from signreenactor.ui.zero_gpu import LentGpuSigner, gpu_call, has_network

THUMBNAIL, LARGEST_PORTRAIT = 256, 4096  # pixels


class Card(NamedTuple):
    """`about` is a stranger's text, and `portrait` is a JPEG of our own making, in base64."""

    label: str
    about: str
    portrait: str


Cards = dict[str, Card]  # by the name that opens the target


class SignerPicker:
    def __init__(self, hosting: Hosting) -> None:
        self.public = hosting.public
        self._draw = gpu_call(hosting.gpu) if hosting.gpu else None
        cards = {info.name: _card(info.name, BUILT_IN / info.name) for info in targets()}
        self.cards = gr.State(cards)
        self.choice = gr.Radio(
            _choices(cards),
            value=DEFAULT_TARGET,
            label="New signer",
            show_label=False,
            container=False,
            elem_id="signers",
        )
        self._portraits = gr.HTML(_style(cards), elem_id="portraits")
        self._about = gr.HTML(_about(cards, DEFAULT_TARGET), elem_id="about-signer")
        with gr.Accordion("More signers", open=False):
            self.typed = gr.Textbox(
                "",
                label="Name on the Hugging Face Hub" + ("" if self.public else ", or a folder"),
                placeholder="owner/name",
                max_lines=1,
                submit_btn="Add",
            )
            self._search = gr.Button("Show the signers on the Hub", size="md")
            self._listed = gr.Radio([], label="On the Hub", visible=False, interactive=True)
            self._job = Job("finding")
        self.outputs = [self.cards, self.choice, self._portraits, self.typed]
        self._connect()

    def _connect(self) -> None:
        self.choice.change(_about, [self.cards, self.choice], self._about, **PRIVATE)
        self.choice.input(None, None, self.typed, js="() => ''")
        self._job.on([self.typed.submit], self.add, [self.cards, self.typed], self.outputs)
        self._job.on([self._listed.input], self.add, [self.cards, self._listed], self.outputs)
        self._job.on([self._search.click], self.search, [], [self._listed])

    def open(self, name: str) -> Signer:
        folder = self._find(name)
        with named_as(name, folder):
            signer = open_folder(folder)
        if self._draw is None or not has_network(folder):
            return signer
        return LentGpuSigner(folder, signer.proportions, self._draw)

    def _find(self, name: str) -> Path:
        """What visitors have fetched is deleted as their files are, so that no disk fills up."""
        if self.public:
            return find_target(name, public=True, cache_dir=storage.folder_for(name))
        return find_target(name)

    def add(self, cards: Cards, typed: str) -> Iterator[Updates]:
        def work(_: Progress) -> Updates:
            if not (name := storage.unquoted(typed)):
                return {self._job.status: messages.hint("Write the name first.")}
            return self.offering(cards, name) | {self._job.status: messages.done(f"Added {name}.")}

        yield from self._job.run(work)

    def offering(self, cards: Cards, name: str) -> Updates:
        """Updates of `outputs` that add a target for this visitor alone, and choose it."""
        folder = self._find(name)
        with named_as(name, folder):
            open_folder(folder)  # so that a damaged one is refused before a video is given
            cards = cards | {name: _card(folder.name if Path(name).is_absolute() else name, folder)}
        return {
            self.cards: cards,
            self.choice: gr.Radio(_choices(cards), value=name),
            self._portraits: _style(cards),
            self.typed: "",
        }

    def search(self) -> Iterator[Updates]:
        def work(_: Progress) -> Updates:
            found = [
                (f"{info.name}{' (ask first)' * info.gated}: {info.description}", info.name)
                for info in targets(hub=True, public=self.public)
                if info.portrait is None
            ]
            return {
                self._listed: gr.Radio(found, value=None, visible=bool(found)),
                self._job.status: "" if found else messages.hint("The Hub has no signers yet."),
            }

        yield from self._job.run(work)


def _card(label: str, folder: Path) -> Card:
    about, consent = read_config(folder)["description"], read_consent(folder)
    if isinstance(consent, PersonConsent):
        about += f" A real person: {consent.name}. Follow their rules: {consent.uses}"
    return Card(label, about, _thumbnail(folder / PORTRAIT))


def _thumbnail(path: Path) -> str:
    """Empty if the target has no picture that we can show."""
    small = BytesIO()
    unreadable = suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError)
    with unreadable, Image.open(path, formats=["PNG"]) as portrait:
        if max(portrait.size) <= LARGEST_PORTRAIT:
            portrait.thumbnail((THUMBNAIL, THUMBNAIL))
            portrait.convert("RGB").save(small, "JPEG", quality=88)
    return b64encode(small.getvalue()).decode()


def _choices(cards: Cards) -> list[tuple[str, str]]:
    return [(card.label, name) for name, card in cards.items()]


def _about(cards: Cards, name: str) -> str:
    return f"<p>{escape(cards[name].about)}</p>" if name in cards else ""


def _style(cards: Cards) -> str:
    """Portraits go on radio buttons, which unlike a gallery work from the keyboard."""
    rules = (
        f"#signers .wrap label:nth-of-type({place})::before"
        f"{{ background-image: url(data:image/jpeg;base64,{card.portrait}) !important }}"
        for place, card in enumerate(cards.values(), 1)
    )
    return f"<style>{''.join(rules)}</style>"
