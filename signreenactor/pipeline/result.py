"""What `reenact` and `track` return for one clip."""

from base64 import b64encode
from dataclasses import dataclass
from os import fsencode
from os.path import relpath
from pathlib import Path
from urllib.parse import quote

from signreenactor.review import page
from signreenactor.review.report import Report

LARGEST_EMBEDDED = 30e6  # bytes; a notebook links to a larger video


@dataclass(frozen=True)
class Result:
    """The file written, what to check in it, the files beside it, and the private key, if any."""

    path: Path
    report: Report
    extras: tuple[Path, ...] = ()
    key: Path | None = None

    def __fspath__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str | None:
        if self.path.suffix.lower() != ".mp4":
            return None
        if self.path.stat().st_size > LARGEST_EMBEDDED:
            return page.fragment(self.report, quote(fsencode(relpath(self.path))))
        video = b64encode(self.path.read_bytes()).decode()
        return page.fragment(self.report, f"data:video/mp4;base64,{video}")
