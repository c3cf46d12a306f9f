"""The functions behind `consent`: write a blank form, and change a trained target's record."""

from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.media.files import Location, new_file
from signreenactor.target.card import card_text, write_card
from signreenactor.target.consent import (
    FOOTAGE_DIGEST,
    RECORD,
    Consent,
    read_form,
    trained_on,
    write_consent,
)
from signreenactor.target.form import form_text
from signreenactor.target.store import find_local


def write_blank_form(path: Location, overwrite: bool = False) -> None:
    """The byte order mark makes every editor save the answers as UTF-8."""
    with new_file(Path(path).expanduser(), overwrite) as partial:
        partial.write_text(form_text(), "utf-8-sig")


def add_consent(folder: Location, form: Location | Consent, overwrite: bool = False) -> Consent:
    """Record consent in a folder that `train` made, and bring its card up to date."""
    path = find_local(folder)
    consent = form if isinstance(form, Consent) else read_form(form)
    if not (digest := trained_on(path)):
        raise InputError(
            f"{folder}: has no {FOOTAGE_DIGEST} to tie consent to; give the folder that train made"
        )
    if (path / RECORD).exists() and not overwrite:
        raise InputError(f"{folder}: already has a consent record; add --overwrite to replace it")
    card_text(path)  # a damaged folder is refused before anything in it changes
    write_consent(path, consent, digest, overwrite)
    write_card(path)
    return consent


def remove_consent(folder: Path) -> None:
    """The target still works here, but can no longer be published."""
    (folder / RECORD).unlink(missing_ok=True)
    write_card(folder)
