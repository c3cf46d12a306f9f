"""Names of repositories on the Hugging Face Hub, read without importing its client."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from signreenactor.errors import InputError

_PART = r"\w(?:[\w.-]{0,94}\w)?"
_HUB_ID = re.compile(
    rf"(?:https?://(?:huggingface|hf)\.co/)?(?P<repo>{_PART}/{_PART})/?"
    r"(?:(?:@|/tree/)(?P<revision>\w[\w./-]{0,199}))?",
    re.ASCII,
)


class HubId(NamedTuple):
    repo: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"{self.repo}@{self.revision}" if self.revision else self.repo


def parse_hub_id(text: str) -> HubId | None:
    """`owner/name`, `owner/name@revision` or the address of the repository's page."""
    found = _HUB_ID.fullmatch(text.strip())
    if not found or ".." in text or "--" in found["repo"] or found["repo"].endswith(".git"):
        return None
    return HubId(found["repo"], found["revision"])


@contextmanager
def named_as(target: object, folder: Path) -> Iterator[None]:
    """Errors name the target as the user did, and not by its place in the cache."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace(str(folder), str(target))) from error
