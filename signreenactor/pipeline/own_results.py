"""Telling the files that we wrote from the user's, by their content."""

from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.media.elan import is_carried_over
from signreenactor.media.pose.writer import has_our_header
from signreenactor.media.video.container import open_container
from signreenactor.review import page

SYNTHETIC = {
    "comment": "Synthetic video made by signreenactor. The signer shown did not sign this.",
}
SHOWS_SOURCE = {"comment": "Shows the source signer. Do not share it as anonymised."}
HEAD_BYTES = 1 << 16  # more than a .pose file's header


def is_own_result(path: Path) -> bool:
    try:
        if path.suffix.lower() == ".mp4":
            with open_container(path) as video:
                return {"comment": video.metadata.get("comment")} in (SYNTHETIC, SHOWS_SOURCE)
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except (InputError, OSError):
        return False
    tests = {".eaf": is_carried_over, ".html": page.is_document, ".pose": has_our_header}
    return path.suffix.lower() in tests and tests[path.suffix.lower()](head)
