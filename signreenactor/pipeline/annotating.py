"""A clip's `.eaf` files on their way to its result."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.media.elan import Annotations
from signreenactor.pipeline.edits import Cut, Interval
from signreenactor.pipeline.task import Clip
from signreenactor.pseudonyms import Replacement

MAY_NAME = "Annotation text may still name people. Read the .eaf file before you share it."


@dataclass
class Annotated:
    """The files, redacted and scrubbed, and all that is to be redacted, in the source's time."""

    files: list[Annotations]
    redacted: list[Interval]
    replacements: list[Replacement]

    @property
    def cautions(self) -> list[str]:
        count = len(self.replacements)
        replaced = [f"Texts in which a listed name or a path was replaced: {count}."] * bool(count)
        return [MAY_NAME, *replaced] if self.files else []

    def fit_to(self, cut: Cut, trimmed: bool) -> list[str]:
        """Returns a caution if annotations lie outside the result."""
        end = cut.start + cut.duration
        dropped = sum(file.cut(cut.start, end, trimmed) for file in self.files)
        return [f"Annotations left out, as they lie outside the clip: {dropped}."] * bool(dropped)


def read_annotations(clip: Clip, tiers: Sequence[str], redact: Sequence[Interval]) -> Annotated:
    """What one file marks is redacted in all. A clip that lacks one of the tiers is refused."""
    files = [Annotations(path, clip.source) for path in clip.annotations]
    for tier in tiers:
        if not any(file.has_tier(tier) for file in files):
            raise InputError(
                f"{clip.source}: no .eaf file beside it has a tier named {tier!r} to redact; "
                "check the name in ELAN, or add the tier, empty if there is nothing to hide"
            )
    redacted = sorted({*redact, *(interval for file in files for interval in file.marked(tiers))})
    replacements = []
    for file in files:
        file.redact(redacted)
        found = file.scrub(clip.pseudonyms)
        replacements += [each._replace(where=f"{file.path.name}: {each.where}") for each in found]
    return Annotated(files, redacted, replacements)


def annotation_path(output: Path, index: int) -> Path:
    """A .pose file's keeps the suffix in its name, since a video often has the same stem."""
    stem = output.name if output.suffix.lower() == ".pose" else output.stem
    return output.with_name(f"{stem}.annotations-{index + 1}.eaf" if index else f"{stem}.eaf")
