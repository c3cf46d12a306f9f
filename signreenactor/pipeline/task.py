"""Something that can be done to one clip, and so to a folder of them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from signreenactor.errors import InputError
from signreenactor.media.files import refuse_existing
from signreenactor.pipeline.result import Result
from signreenactor.progress import Progress


class Task(Protocol):
    """Picklable, with a `repr` that changes whenever its results would.

    accepts  the suffixes that it takes from a folder, in lower case
    suffix   that of its main output
    mark     what sets a default output's name apart from the source's
    """

    accepts: frozenset[str]
    suffix: str
    mark: str

    def check(self, sources: Sequence[Path]) -> None:
        """Refuse settings that cannot be right for these sources."""

    def prepare(self) -> None:
        """Load what every clip needs, so that a fault in it stops a batch once."""

    def files(self, source: Path, output: Path) -> tuple[list[Path], list[Path]]:
        """The files that it would read, and those that it would write."""

    def __call__(
        self, source: Path, output: Path, overwrite: bool, progress: Progress
    ) -> Result: ...


def refuse_clashes(outputs: Iterable[Path], inputs: Iterable[Path], overwrite: bool) -> None:
    """An input is never replaced, even when overwriting is allowed."""
    for output in outputs:
        if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
            raise InputError(f"{output}: is also an input; write the results to another place")
        refuse_existing(output, overwrite)
