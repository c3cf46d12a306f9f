"""Write a new target's folder whole, with its digest, consent and card."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from signreenactor.target.card import EVALUATION, write_card
from signreenactor.target.consent import FOOTAGE_DIGEST, RECORD, Consent, trained_on, write_consent


@contextmanager
def new_target(output: Path, digest: str, consent: Consent | None) -> Iterator[Path]:
    """Gives an empty folder for the model and its portrait, which then becomes `output`.

    In an earlier target, consent to the same footage stays.
    """
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=output.parent) as scratch:
        (folder := Path(scratch, "target")).mkdir()
        yield folder
        (folder / FOOTAGE_DIGEST).write_text(f"{digest}\n")
        if consent:
            write_consent(folder, consent, digest)
        elif (output / RECORD).exists() and trained_on(output) == digest:
            (folder / RECORD).write_bytes((output / RECORD).read_bytes())
        write_card(folder)
        if not output.exists():
            folder.rename(output)
            return
        for outdated in (RECORD, EVALUATION):
            (output / outdated).unlink(missing_ok=True)
        for file in folder.iterdir():
            file.replace(output / file.name)
