"""Reenacting one clip: track, repair, disguise, retarget, draw, and say what to check."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

import joblib

from signreenactor.cores import Helpers, cores, lone_blas
from signreenactor.errors import InputError
from signreenactor.identity.disguise import MAX_STRENGTH
from signreenactor.media.elan import Annotations, find_annotations
from signreenactor.media.files import Location, naming, new_file
from signreenactor.media.video import VIDEO_SUFFIXES
from signreenactor.media.video.sound import has_sound, read_sound
from signreenactor.pipeline.animation import animate
from signreenactor.pipeline.first_pass import is_pose, read_motion
from signreenactor.pipeline.prefetch import prefetched
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.second_pass import Film, warm_up
from signreenactor.progress import Item, Progress
from signreenactor.rendering.signer import Signer
from signreenactor.retargeting import METHODS
from signreenactor.review import page
from signreenactor.review.report import Report, guessed_spans
from signreenactor.target.store import find_target, open_target

VIDEO, REVIEW, ANNOTATIONS, DEBUG = ".mp4", ".review.html", ".eaf", ".shows-source.mp4"


@dataclass
class Reenactment:
    """The task of reenacting, with the settings that `signreenactor.reenact` describes."""

    accepts = VIDEO_SUFFIXES | {".pose"}
    suffix = VIDEO
    mark = ".reenacted"

    target: Location | Signer
    mirror: bool
    keep_audio: bool
    label: bool
    disguise: float
    retargeting: str
    redact_tiers: tuple[str, ...]
    debug: bool

    def __repr__(self) -> str:
        settings = {field.name: getattr(self, field.name) for field in fields(self)}
        settings["target"] = self._target_name
        return f"Reenactment({', '.join(f'{name}={value!r}' for name, value in settings.items())})"

    def check(self, sources: Sequence[Path]) -> None:
        if isinstance(self.target, str | os.PathLike):
            find_target(self.target)
        if self.retargeting not in METHODS:
            raise InputError(f"{self.retargeting}: no such retargeting; choose contact or paper")
        if not 0 <= self.disguise <= MAX_STRENGTH:
            raise InputError(
                f"{self.disguise}: not a disguise strength; give 0 to {MAX_STRENGTH:g}"
            )
        for tier in self.redact_tiers:
            _require_tier(tier, sources)

    def prepare(self) -> None:
        _ = self._signer

    def files(self, source: Path, output: Path) -> tuple[list[Path], list[Path]]:
        eaf = find_annotations(source)
        return [source, *filter(None, [eaf])], list(self._outputs(output, bool(eaf)).values())

    @lone_blas
    def __call__(self, source: Path, output: Path, overwrite: bool, progress: Progress) -> Result:
        eaf = find_annotations(source)
        annotations = Annotations(eaf, source) if eaf else None
        notes = self._missing_tiers(annotations)
        blanked = annotations.redact(self.redact_tiers) if annotations else []
        cautions = _scrub(annotations)
        audible = self.keep_audio and not is_pose(source) and has_sound(source)
        if audible:
            cautions.append("The sound is the source's own. A voice or a name in it may identify.")
        outputs, signer = self._outputs(output, bool(eaf)), self._signer
        with ExitStack() as stack:  # closes in reverse, so the video appears last
            partial = {k: stack.enter_context(new_file(p, overwrite)) for k, p in outputs.items()}
            helpers = stack.enter_context(Helpers(min(cores() - 1, 1)))
            tracked = read_motion(source, self._warming_up(progress, helpers))
            settings = self.disguise, self.retargeting, self.mirror, self.debug
            with naming(source):
                motion, repaired = animate(tracked.motion, signer.proportions, *settings)
            end = tracked.end
            del tracked  # a long clip's landmarks are most of the memory in use
            spans = guessed_spans(motion, end)
            film = Film(motion, end, blanked)
            with prefetched(signer.render(motion)) as drawn:
                pictures = film.finish(progress(drawn, "Drawing", len(motion)), self.label)
                sound = read_sound(source, end, blanked) if audible else None
                film.write(partial[VIDEO], pictures, sound)
            if repaired is not None:
                original = None if is_pose(source) else source
                film.write_debug(partial[DEBUG], original, repaired, partial[VIDEO])
                cautions.append(f"The file ending {DEBUG} shows the source. Do not share it.")
            if annotations:
                annotations.write(partial[ANNOTATIONS], output.name)
            report = Report(end, spans, (*motion.notes, *notes), tuple(cautions))
            link = quote(os.fsencode(output.name))
            partial[REVIEW].write_text(page.document(report, link), "utf-8")
        return Result(output, report, tuple(outputs.values())[1:])

    def _outputs(self, output: Path, annotated: bool) -> dict[str, Path]:
        wanted = {REVIEW: True, ANNOTATIONS: annotated, DEBUG: self.debug}
        return {VIDEO: output} | {end: output.with_suffix(end) for end in wanted if wanted[end]}

    def _warming_up(self, progress: Progress, helpers: Helpers) -> Progress:
        """The drawing code loads, or compiles, from the moment that tracking begins."""

        def begun(items: Iterable[Item], stage: str, total: int) -> Iterable[Item]:
            if self._signer is not self.target:  # a caller's own may pay for each rendering
                helpers.start(warm_up, self._signer)
            return progress(items, stage, total)

        return begun

    @cached_property
    def _signer(self) -> Signer:
        return (
            open_target(self.target) if isinstance(self.target, str | os.PathLike) else self.target
        )

    @cached_property
    def _target_name(self) -> Location:
        """A loaded signer goes by its contents: two torch models of one class print alike."""
        if isinstance(self.target, str | os.PathLike):
            return self.target
        if not hasattr(self.target, "state_dict"):
            return joblib.hash(self.target)
        weights = self.target.state_dict().items()
        return joblib.hash({name: tensor.cpu().float().numpy() for name, tensor in weights})

    def _missing_tiers(self, annotations: Annotations | None) -> list[str]:
        if all(annotations and annotations.has_tier(tier) for tier in self.redact_tiers):
            return []
        return ["This clip lacks a tier that was to be redacted. Check that it names nobody."]


def _scrub(annotations: Annotations | None) -> list[str]:
    if annotations is None:
        return []
    cautions = ["Annotation text may still name people. Read the .eaf file before you share it."]
    if changed := annotations.scrub():
        cautions.append(f"Annotations in which a listed name or a path was replaced: {changed}.")
    return cautions


def _require_tier(tier: str, sources: Sequence[Path]) -> None:
    """A mistyped tier must not quietly redact nothing. In a folder, one clip with it is enough."""
    for source in sources:
        with suppress(InputError) if len(sources) > 1 else ExitStack():
            eaf = find_annotations(source)
            if eaf and Annotations(eaf, source).has_tier(tier):
                return
    where = f"{sources[0]}: no .eaf file beside it" if len(sources) == 1 else "no clip's .eaf file"
    raise InputError(f"{where} has a tier named {tier!r} to redact; check the name in ELAN")
