"""`identity apply` as a task for the folder runner."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.identity import own_results
from signreenactor.identity.applied import Applied
from signreenactor.identity.model import IdentityModel
from signreenactor.identity.subjects import anonymise
from signreenactor.media.files import naming, new_file
from signreenactor.media.mocap import read_mocap
from signreenactor.media.mocap.listing import is_mocap
from signreenactor.motion.markers import Markers
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Clip, Task
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Pseudonyms
from signreenactor.review.report import Report

STEERED = "Steered clips keep the signer's own body, so they are not anonymised."


@dataclass(frozen=True, kw_only=True)
class Edited(Result):
    applied: Applied


@dataclass(frozen=True)
class IdentityTask(Task):
    """Anonymises at `strength` or, where that is None, steers. `given` is the input as named."""

    given: Path
    model: IdentityModel | None
    strength: float | None
    toward: str | None = None
    alpha: float | None = None
    pictures: list[Path] = field(default_factory=list)

    takes = "mocap files"
    isolated = False

    def accepts(self, path: Path) -> bool:
        return is_mocap(path)

    def settings(self, pseudonyms: Pseudonyms) -> str:
        model = self.model and sha256(pickle.dumps(self.model.identifier.weights)).hexdigest()
        toward = self.model and self.toward and self.model.signers.index(self.toward)
        return f"identity {version('signreenactor')} {model} {self.strength} {toward} {self.alpha}"

    def people(self, sources: Sequence[Path]) -> Iterator[str]:
        """The model's signers, the subjects in labels, and any folder, as it may be a signer's."""
        for source in sources:
            yield from source.relative_to(self.given).parts[:-1]
            with suppress(InputError):  # it fails again in its turn
                yield from read_mocap(source).subjects
        yield from self.model.signers if self.model else ()
        yield (self.given if self.given.is_dir() else self.given.parent).resolve().name

    def outputs(self, clip: Clip, output: Path) -> list[Path]:
        return [output, *self.pictures]

    def is_result(self, path: Path) -> bool:
        return own_results.is_marked(path)

    def __call__(self, clip: Clip, output: Path, overwrite: bool, progress: Progress) -> Edited:
        recording = read_mocap(clip.source)
        source = recording.markers
        with naming(clip.source):
            edited = self._edited(source)
        with ExitStack() as stack:  # all of the files, or none
            for path in self.outputs(clip, output):
                partial = stack.enter_context(new_file(path, overwrite))
                if path == output:
                    recording.write(partial, edited.points)
                else:
                    self._draw(partial, path.suffix[1:].lower(), source, edited)
                own_results.mark(partial, path.suffix.lower())
        applied = Applied.of(output, source, edited, self.model, self.strength, recording.notes)
        notes = tuple(map(clip.pseudonyms.in_label, applied.losses))
        cautions = (STEERED,) * (self.strength is None)
        return Edited(
            output, Report(len(source) / source.rate, (), notes, cautions), applied=applied
        )

    def _edited(self, markers: Markers) -> Markers:
        if self.strength is not None:
            return (self.model.anonymise if self.model else anonymise)(markers, self.strength)
        assert self.model
        return self.model.steer(markers, self.toward, self.alpha)

    def _draw(self, path: Path, kind: str, before: Markers, after: Markers) -> None:
        from signreenactor.identity import pictures  # matplotlib and av are slow to import

        comparison = pictures.compared(before, after, self.model.body if self.model else None)
        if kind == "mp4":
            pictures.write_point_lights(path, comparison)
        else:
            pictures.write_plots(path, comparison, kind)
