"""Choosing the new signer: from portraits, by Hub id or, on one's own computer, by folder."""

from contextlib import AbstractContextManager, suppress
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr

from signreenactor.errors import InputError
from signreenactor.target.consent import PersonConsent, read_consent
from signreenactor.target.folder import open_folder, read_config
from signreenactor.target.hub_client import using_token
from signreenactor.target.hub_id import named_as
from signreenactor.target.store import BUILT_IN, DEFAULT_TARGET, targets
from signreenactor.ui import fields, messages, own_targets, pictures
from signreenactor.ui.errors import TOKEN
from signreenactor.ui.job import PRIVATE, Job
from signreenactor.ui.run import Run, Values
from signreenactor.ui.signers import Signers


class Card(NamedTuple):
    """`about` is a stranger's text, and `portrait` is a data URL of our own making."""

    label: str
    about: str
    portrait: str


Cards = dict[str, Card]  # by the name that opens the target


class SignerPicker:
    """`choice` alone says who signs. `credentials` has the token's box, on the local page."""

    def __init__(self, signers: Signers) -> None:
        self.signers, self.public = signers, signers.hosting.public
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
        self._portraits = gr.HTML(_style(cards), elem_classes="styles")
        self._about = gr.HTML(_about(cards, DEFAULT_TARGET), elem_id="about-signer")
        self.choice.input(
            _about,
            [self.cards, self.choice],
            self._about,
            preprocess=False,
            trigger_mode="always_last",
            **PRIVATE,
        )
        self.outputs = [self.cards, self.choice, self._portraits, self._about]
        with gr.Accordion("More signers", open=False):
            self._lay_out_more()

    def _lay_out_more(self) -> None:
        self._typed = gr.Textbox(
            label="Name on the Hugging Face Hub" + ("" if self.public else ", or a folder"),
            placeholder="owner/name",
            max_lines=1,
            submit_btn="Add",
        )
        self.credentials = [] if self.public else [token_box()]
        adding = Job("adding")
        adding.does(self.add, [self._typed], [self.cards, *self.credentials], self.outputs)
        adding.starts_on(self._typed.submit)
        search = gr.Button("Show the signers on the Hub", size="md")
        finding = Job("finding")
        finding.does(self.search, unwatched=self.credentials)
        finding.starts_on(search.click)

    def logged_in(self, run: Run) -> AbstractContextManager:
        return using_token(None if self.public else fields.text(run, self.credentials[0]) or None)

    def add(self, run: Run) -> str:
        if not (name := run.argument or fields.text(run, self._typed)):
            return messages.hint("Write the name first.")
        with self.logged_in(run):
            folder = self.signers.find(run, name)
        with named_as(name, folder):
            open_folder(folder)  # so that a damaged one is refused before a video is given
            if not self.public and folder.resolve() == fields.as_path(name):
                own_targets.remember(folder := folder.resolve())
                name = str(folder)
            self.offer(run, name, folder)
        return messages.done(f"Added {name.removesuffix('@main')}.")

    def offer(self, run: Run, name: str, folder: Path) -> None:
        """Add a target for this visitor, and choose it. The job needs `cards` and `outputs`."""
        cards = run[self.cards] | {name: _card(name, folder)}
        run.updates |= self._showing(cards, value=name) | {self._about: _about(cards, name)}

    def with_own_targets(self, cards: Cards) -> Values:
        for folder in own_targets.finished():
            with suppress(InputError):
                cards = cards | {str(folder): _card(str(folder), folder)}
        return self._showing(cards)

    def _showing(self, cards: Cards, **chosen: Any) -> Values:
        choice = gr.update(choices=_choices(cards), **chosen)
        return {self.cards: cards, self.choice: choice, self._portraits: _style(cards)}

    def search(self, run: Run) -> str:
        """With its revision, a name is never taken for a folder."""
        with self.logged_in(run):
            found = [info for info in targets(hub=True, public=self.public) if not info.portrait]
        buttons = "".join(
            messages.button(
                f"{info.name}{' (ask first)' * info.gated}: {info.description}",
                "adding",
                f"{info.name}@main",
            )
            for info in found
        )
        none = messages.hint("The Hub has no signers yet.")
        return f'<div class="choices">{buttons}</div>' if found else none


def token_box() -> gr.Textbox:
    about = "From your settings on huggingface.co. Leave it empty if this computer is logged in."
    return gr.Textbox(label=TOKEN, info=about, type="password")


def _card(name: str, folder: Path) -> Card:
    about, consent = read_config(folder)["description"], read_consent(folder)
    if isinstance(consent, PersonConsent):
        about += f" A real person: {consent.name}. Follow their rules: {consent.uses}"
    label = folder.name if Path(name).is_absolute() else name.removesuffix("@main")
    return Card(label, about, pictures.portrait_url(folder))


def _choices(cards: Cards) -> list[tuple[str, str]]:
    return [(card.label, name) for name, card in cards.items()]


def _about(cards: Cards, name: str) -> str:
    return f"<p>{escape(cards[name].about)}</p>" if name in cards else ""


def _style(cards: Cards) -> str:
    """Portraits go on radio buttons, which unlike a gallery work from the keyboard."""
    rules = (
        f"#signers .wrap label:nth-of-type({place})::before"
        f"{{ background-image: url({card.portrait}) !important }}"
        for place, card in enumerate(cards.values(), 1)
    )
    return f"<style>{''.join(rules)}</style>"
