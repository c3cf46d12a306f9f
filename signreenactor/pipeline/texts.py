"""A clip's annotations and subtitles on their way to its result."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from signreenactor.editing import Edits
from signreenactor.editing.edits import Redact, Remove
from signreenactor.errors import InputError
from signreenactor.media.elan import Annotations
from signreenactor.media.subtitles import SUBTITLE_SUFFIXES, Cue
from signreenactor.media.video.container import open_container
from signreenactor.pipeline.assembly import Assembly
from signreenactor.pipeline.edits import Interval
from signreenactor.pipeline.first_pass import is_filmed
from signreenactor.pipeline.subtitling import read_cues
from signreenactor.pipeline.task import Clip
from signreenactor.pseudonyms import Replacement

MAY_NAME = "Annotation text may still name people. Read the .eaf file before you share it."


@dataclass
class Texts:
    """Redacted and without listed names, in the source's time. `redacted` is all but the edits'."""

    annotations: list[Annotations]
    cues: list[Cue]
    redacted: list[Interval]
    replacements: list[Replacement]

    @property
    def cautions(self) -> list[str]:
        count = len(self.replacements)
        replaced = [f"Texts in which a listed name or a path was replaced: {count}."] * bool(count)
        return [MAY_NAME] * bool(self.annotations) + replaced

    def fit_to(self, assembly: Assembly, trimmed: bool) -> list[str]:
        """Returns cautions about what lies outside the result."""
        cut, pieces = assembly.cut, assembly.timeline.pieces()
        dropped = sum(
            file.retime(pieces)
            if assembly.timeline.retimed
            else file.cut(cut.start, cut.start + cut.duration, trimmed)
            for file in self.annotations
        )
        unseen = sum(
            all(cue.end <= piece.start or cue.start >= piece.end for piece in pieces)
            for cue in self.cues
        )
        counts = {"Annotations": dropped, "Subtitles": unseen}.items()
        return [f"{what} left out, as they lie outside the clip: {n}." for what, n in counts if n]


def read_texts(
    clip: Clip,
    tiers: Sequence[str],
    redact: Sequence[Interval],
    subtitles: Path | None,
    edits: Edits | None = None,
) -> Texts:
    """What one file marks is redacted in all. A clip that lacks one of the tiers is refused."""
    files = [Annotations(path, clip.source) for path in clip.annotations]
    for tier in tiers:
        if not any(file.has_tier(tier) for file in files):
            raise InputError(
                f"{clip.source}: no .eaf file beside it has a tier named {tier!r} to redact; "
                "check the name in ELAN, or add the tier, empty if there is nothing to hide"
            )
    redacted = sorted({*redact, *(interval for file in files for interval in file.marked(tiers))})
    # A text that overlaps a span that was taken out may hold the very name that was.
    steps = edits.steps if edits else ()
    blanked = redacted + [(s.start, s.end) for s in steps if isinstance(s, Redact | Remove)]
    cues, replacements = read_cues(subtitles, clip.pseudonyms, blanked) if subtitles else ([], [])
    for file in files:
        file.redact(blanked)
        found = file.scrub(clip.pseudonyms)
        replacements += [each._replace(where=f"{file.path.name}: {each.where}") for each in found]
    return Texts(files, cues, redacted, replacements)


def has_subtitles(clip: Clip) -> bool:
    """In a track of its own, or in a file of its name."""
    if not clip.is_file:
        return False
    if any(clip.source.with_suffix(suffix).is_file() for suffix in SUBTITLE_SUFFIXES):
        return True
    if not is_filmed(clip.source):
        return False
    with open_container(clip.source) as container:
        return bool(container.streams.subtitles)


def annotation_path(output: Path, index: int) -> Path:
    """A .pose file's keeps the suffix in its name, since a video often has the same stem."""
    stem = output.name if output.suffix.lower() == ".pose" else output.stem
    return output.with_name(f"{stem}.annotations-{index + 1}.eaf" if index else f"{stem}.eaf")
