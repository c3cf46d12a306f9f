"""Reenacting one clip: track, cut, animate the target, draw, and say what to check."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path
from urllib.parse import quote

import numpy as np

from signreenactor.cores import Helpers, cores, lone_blas
from signreenactor.editing import spliced_sound
from signreenactor.errors import InputError
from signreenactor.media.elan import Annotations
from signreenactor.media.files import naming, new_file
from signreenactor.media.mocap import read_mocap
from signreenactor.media.mocap.listing import is_mocap
from signreenactor.media.pose.writer import write_drawn_pose
from signreenactor.media.video.container import is_video, survey
from signreenactor.media.video.sound import has_sound, read_sound
from signreenactor.pipeline.animation import Animated, animations
from signreenactor.pipeline.arguments import is_path
from signreenactor.pipeline.assembly import Assembler, Assembly
from signreenactor.pipeline.capture import Capture, captured
from signreenactor.pipeline.edits import WHOLE, Interval, check_intervals
from signreenactor.pipeline.first_pass import POSE, is_filmed, is_markers, is_pose, read_motion
from signreenactor.pipeline.options import Options
from signreenactor.pipeline.own_results import is_own_result
from signreenactor.pipeline.reporting import report_of
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.second_pass import (
    Actor,
    Pictures,
    draw,
    side_by_side_points,
    warm_up,
    write_debug,
    write_video,
)
from signreenactor.pipeline.task import Carried, Clip, Task
from signreenactor.pipeline.texts import Texts, annotation_path, has_subtitles, read_texts
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Pseudonyms
from signreenactor.review import page

VIDEO, REVIEW, DEBUG = ".mp4", ".review.html", ".shows-source.mp4"
KEEPS_SOUND = "The sound is the source's own. A voice or a name in it may identify."
SUBTITLES_LEFT_OUT = "The source's subtitles were left out. To show them, use --subtitles."


@dataclass
class Reenactment(Task):
    """With the settings that `signreenactor.reenact` describes. `form` is `VIDEO` or `POSE`."""

    mark = ".reenacted"

    options: Options
    keep_audio: bool = False
    debug: bool = False
    form: str = VIDEO

    def accepts(self, path: Path) -> bool:
        return is_mocap(path) or is_video(path)

    def people(self, sources: Sequence[Path]) -> Iterator[str]:
        for source in filter(is_markers, sources):
            with suppress(InputError):  # it fails again in its turn
                yield from read_mocap(source).subjects

    def suffix(self, source: Path) -> str:
        return self.form

    def settings(self, pseudonyms: Pseudonyms) -> str:
        return repr((self.options.fingerprint(pseudonyms), self.keep_audio, self.debug, self.form))

    def check(self, clips: Sequence[Clip]) -> None:
        options, staging = self.options, self.options.staging
        options.cast.check()
        drawn = options.subtitles or staging.background or staging.top
        if self.form == POSE and (self.keep_audio or self.debug or drawn):
            raise InputError(
                "--keep-audio, --debug, --subtitles, --background and --top need a video; "
                "end the output with .mp4"
            )
        staging.fingerprint()  # refuses a bad picture before the long wait
        if options.subtitles and len(clips) > 1:
            raise InputError(f"{options.subtitles}: subtitles belong to one clip; give one source")
        if options.edits and self.debug:
            raise InputError("--debug shows the stages before any edit; leave out one of the two")
        if options.edits and len(clips) > 1:
            raise InputError(f"{options.edits.name}: edits belong to one clip; give one source")
        if options.edits and clips and (clips[0].is_file or clips[0].pose):
            options.edits.check_source(clips[0].pose or clips[0].source)
        for tier in options.redact_tiers if len(clips) > 1 else ():
            _require_tier(tier, clips)

    def prepare(self) -> None:
        self.options.cast.open()

    def carried(self, clip: Clip) -> Carried:
        texts = self._texts(clip)
        content = repr((texts.redacted, texts.cues)).encode()
        content += b"".join(file.linked_to("") for file in texts.annotations)
        files = [*clip.annotations, *filter(None, [self.options.subtitles])]
        return Carried(files, content, texts.replacements)

    def outputs(self, clip: Clip, output: Path) -> list[Path]:
        annotations = [annotation_path(output, index) for index in range(len(clip.annotations))]
        review = [output.with_suffix(REVIEW)] * (self.form == VIDEO)
        return [output, *review, *annotations, *[output.with_suffix(DEBUG)] * self.debug]

    def possible_outputs(self, output: Path) -> list[Path]:
        later = takewhile(Path.exists, (annotation_path(output, index) for index in count(1)))
        beside = [output.with_suffix(end) for end in (REVIEW, DEBUG) if self.form == VIDEO]
        return [output, annotation_path(output, 0), *later, *beside]

    def is_result(self, path: Path) -> bool:
        return (self.form == POSE or not is_pose(path)) and is_own_result(path)

    @lone_blas
    def __call__(self, clip: Clip, output: Path, overwrite: bool, progress: Progress) -> Result:
        texts, outputs = self._texts(clip), self.outputs(clip, output)
        video = clip.source if clip.is_file and is_filmed(clip.source) else None
        with ExitStack() as stack:  # closes in reverse, so the main file appears last
            partial = {
                path: stack.enter_context(new_file(path, overwrite, unnamed=True))
                for path in outputs
            }
            helpers = stack.enter_context(Helpers(min(cores() - 1, 1)))
            made, assembly = self._animate(clip, texts.redacted, progress, helpers)
            actors, cautions = self._actors(made, assembly), texts.cautions
            if self.form == POSE:
                write_drawn_pose(partial[output], side_by_side_points(actors), assembly.hidden)
            else:
                sound = None
                if self.keep_audio and video and has_sound(video):
                    cut = assembly.cut
                    whole = read_sound(video, cut.duration, cut.redacted, cut.start)
                    sound = spliced_sound(whole, assembly.timeline)
                    cautions.append(KEEPS_SOUND)
                pictures = self._draw(actors, assembly, texts, progress)
                write_video(partial[output], actors, assembly.duration, pictures, sound)
            if self.debug:
                write_debug(
                    partial[output.with_suffix(DEBUG)], video, made, assembly, partial[output]
                )
                cautions.append(f"The file ending {DEBUG} shows the source. Do not share it.")
            if clip.pseudonyms.in_label(output.stem) != output.stem:
                cautions.append("The name that you gave the result names a listed person.")
            cautions += texts.fit_to(assembly, self.options.trim != WHOLE)
            for index, file in enumerate(texts.annotations):
                partial[annotation_path(output, index)].write_bytes(file.linked_to(output.name))
            notes = [SUBTITLES_LEFT_OUT] * (not self.options.subtitles and has_subtitles(clip))
            report = report_of([one.motion for one in made], assembly.duration, notes, cautions)
            if self.form == VIDEO:
                document = page.document(report, quote(os.fsencode(output.name)))
                partial[output.with_suffix(REVIEW)].write_text(document, "utf-8")
        return Result(output, report, tuple(outputs[1:]))

    @lone_blas
    def frames(self, clip: Clip, progress: Progress) -> Iterator[np.ndarray]:
        """The video's pictures. All but the drawing is done before this returns."""
        texts = self._texts(clip)
        with Helpers(min(cores() - 1, 1)) as helpers:
            made, assembly = self._animate(clip, texts.redacted, progress, helpers)
        return self._draw(self._actors(made, assembly), assembly, texts, progress)

    def _texts(self, clip: Clip) -> Texts:
        options = self.options
        return read_texts(
            clip, options.redact_tiers, options.redact, options.subtitles, options.edits
        )

    def _animate(
        self, clip: Clip, redacted: list[Interval], progress: Progress, helpers: Helpers
    ) -> tuple[list[Animated], Assembly]:
        options = self.options
        self.prepare()
        capture = clip.capture or self._capture(clip, redacted, progress, helpers)
        if self._needs_points and not capture.repaired:
            raise InputError("--debug and the paper's retargeting need the source itself")
        assembly = Assembler(capture, options.disguise, options.trim, redacted)(options.edits)
        made = animations(
            capture,
            assembly,
            [signer.proportions for signer in options.cast.signers(capture.sides)],
            method=options.retargeting,
            keep_repaired=self.debug,
        )
        return made, assembly

    def _capture(
        self, clip: Clip, redacted: list[Interval], progress: Progress, helpers: Helpers
    ) -> Capture:
        def start_warm_up() -> None:
            # A caller's own signer may pay for each rendering.
            if self.form == VIDEO and is_path(options.cast.targets[0]):
                helpers.start(warm_up, *options.cast.signers())

        options, source = self.options, clip.pose or clip.source
        if is_filmed(source) and (redacted or options.trim != WHOLE):  # before the long wait
            shown = 0, survey(clip.source).end
            with naming(clip.source):
                check_intervals(options.trim, redacted, shown)
        return captured(
            source,
            read_motion(source, progress, start_warm_up, options.trim),
            trim=options.trim,
            mirror=options.mirror,
            person=options.person,
            keep_points=self._needs_points,
        )

    @property
    def _needs_points(self) -> bool:
        return self.debug or self.options.retargeting == "paper"

    def _actors(self, made: list[Animated], assembly: Assembly) -> list[Actor]:
        signers = self.options.cast.signers(list(assembly.performances))
        motions = [one.motion for one in made]
        return list(map(Actor, signers, motions, self.options.staging.scenes(motions, signers)))

    def _draw(
        self, actors: list[Actor], assembly: Assembly, texts: Texts, progress: Progress
    ) -> Pictures:
        starts = assembly.timeline.starts
        return draw(actors, assembly.hidden, self.options.label, texts.cues, starts, progress)


def _require_tier(tier: str, clips: Sequence[Clip]) -> None:
    """A tier that no clip has is a typing mistake, and must not cost the earlier results."""
    for clip in clips:
        with suppress(InputError):
            if any(Annotations(eaf, clip.source).has_tier(tier) for eaf in clip.annotations):
                return
    raise InputError(
        f"no clip's .eaf file has a tier named {tier!r} to redact; check the name in ELAN"
    )
