"""Something that can be done to one clip, and so to a folder of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pose_format import Pose

from signreenactor.errors import InputError
from signreenactor.media.files import refuse_existing
from signreenactor.pipeline.result import Result
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Pseudonyms, Replacement

if TYPE_CHECKING:
    from signreenactor.pipeline.capture import Capture


@dataclass(frozen=True)
class Clip:
    """A source, its `.eaf` files, and the pseudonyms of everyone in its corpus.

    With `pose`, which is read in its place, `source` is only a name for messages. With `capture`,
    it is not tracked.
    """

    source: Path
    annotations: tuple[Path, ...] = ()
    pseudonyms: Pseudonyms = field(default_factory=Pseudonyms)
    pose: Pose | None = None
    capture: "Capture | None" = None

    @property
    def is_file(self) -> bool:
        return self.pose is None and not (self.capture and self.capture.source is None)


class Carried(NamedTuple):
    """The text that goes from a clip's other files into its results.

    files         those that it comes from; a folder's other files are named as left out
    content       changes whenever it does, and names nobody, since the ledger keeps its hash
    replacements  for the key
    """

    files: Sequence[Path] = ()
    content: bytes = b""
    replacements: Sequence[Replacement] = ()


class Task(ABC):
    """What `Batch().run(task, inputs, output, overwrite, progress)` does to each clip.

    The runner replaces people's names in paths, the summary and the ledger, and keeps the key
    outside. It resumes, removes or refuses what other settings made, replaces only what it wrote
    or `is_result` knows, and names the files that it leaves out.

    A light task needs only `accepts`, `settings`, `people`, `__call__` and `isolated = False`:
    each result then has its source's suffix. It may return a subclass of `Result`, which comes
    back in `Summary.made`; only the `report` is stored, and that must name nobody.

    takes     what it accepts, for a message
    mark      what sets a default output's name apart from the source's
    isolated  whether clips go to worker processes, for which the task must be picklable
    """

    takes = "video"
    mark = ""
    isolated = True

    @abstractmethod
    def accepts(self, path: Path) -> bool:
        """Whether to take this file from a folder."""

    @abstractmethod
    def settings(self, pseudonyms: Pseudonyms) -> str:
        """Changes whenever the results would. It names nobody, since the ledger keeps its hash."""

    @abstractmethod
    def __call__(self, clip: Clip, output: Path, overwrite: bool, progress: Progress) -> Result:
        """Write `outputs`. In a batch they go to a scratch folder, and are moved from there."""

    def suffix(self, source: Path) -> str:
        """That of the main output."""
        return source.suffix

    def people(self, sources: Sequence[Path]) -> Iterable[str]:
        """Names to hide, besides those that `.eaf` files list: "Jane Doe", or "Jane_Doe"."""
        return ()

    def check(self, clips: Sequence[Clip]) -> None:
        """Refuse settings that cannot be right for these clips."""
        return

    def prepare(self) -> None:
        """Load and keep what every clip needs, so that a fault in it stops a batch once."""
        return

    def carried(self, clip: Clip) -> Carried:
        """An `InputError` fails this clip before any time is spent on it."""
        return Carried()

    def outputs(self, clip: Clip, output: Path) -> list[Path]:
        """The files that it would write, all in one folder."""
        return [output]

    def possible_outputs(self, output: Path) -> list[Path]:
        """The files that it may have written for that main output, with any settings."""
        return [output]

    def is_result(self, path: Path) -> bool:
        """Whether a file's content shows that this task wrote it."""
        return False

    def earlier_results(self, outputs: Iterable[Path]) -> list[Path]:
        paths = {path for output in outputs for path in self.possible_outputs(output)}
        return sorted(path for path in paths if path.is_file() and self.is_result(path))


class Inputs:
    """Files that are never replaced or removed, under any name."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._files = {_identity(path) for path in paths if path.exists()}

    def __contains__(self, path: Path) -> bool:
        return path.exists() and _identity(path) in self._files


def refuse_clashes(task: Task, outputs: Iterable[Path], inputs: Inputs, overwrite: bool) -> None:
    """Even `overwrite` replaces only a result, or an empty file."""
    for output in outputs:
        if output in inputs:
            raise InputError(f"{output}: is also an input; write the results to another place")
        if output.is_file() and output.stat().st_size and not task.is_result(output):
            raise not_a_result(output)
        refuse_existing(output, overwrite)


def not_a_result(path: Path) -> InputError:
    return InputError(
        f"{path}: already exists and is not an earlier result, so it is never replaced; "
        "move it, or write the results to another place"
    )


def _identity(path: Path) -> object:
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
