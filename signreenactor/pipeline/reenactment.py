"""Reenacting one clip: track, cut, animate the target, draw, and say what to check."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from urllib.parse import quote

import joblib
import numpy as np

from signreenactor.cores import Helpers, cores, lone_blas
from signreenactor.errors import InputError
from signreenactor.identity.disguise import MAX_STRENGTH
from signreenactor.media.elan import Annotations
from signreenactor.media.files import Location, naming, new_file
from signreenactor.media.pose.writer import write_drawn_pose
from signreenactor.media.video.container import is_video, survey
from signreenactor.media.video.sound import has_sound, read_sound
from signreenactor.pipeline.animation import Animated, animate
from signreenactor.pipeline.edits import WHOLE, Cut, Interval, check_intervals, cut
from signreenactor.pipeline.first_pass import POSE, is_pose, read_motion
from signreenactor.pipeline.own_results import is_own_result
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.second_pass import draw, warm_up, write_debug, write_video
from signreenactor.pipeline.staging import Staging
from signreenactor.pipeline.task import Carried, Clip, Task
from signreenactor.pipeline.texts import Texts, annotation_path, has_subtitles, read_texts
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Pseudonyms
from signreenactor.rendering.signer import Signer
from signreenactor.retargeting import METHODS
from signreenactor.review import page
from signreenactor.review.report import Report, guessed_spans
from signreenactor.target.folder import WEIGHTS
from signreenactor.target.store import find_target, open_target

VIDEO, REVIEW, DEBUG = ".mp4", ".review.html", ".shows-source.mp4"
KEEPS_SOUND = "The sound is the source's own. A voice or a name in it may identify."
SUBTITLES_LEFT_OUT = "The source's subtitles were left out. To show them, use --subtitles."


@dataclass
class Reenactment(Task):
    """With the settings that `signreenactor.reenact` describes. `form` is `VIDEO` or `POSE`."""

    mark = ".reenacted"

    target: Location | Signer
    mirror: bool
    label: bool
    disguise: float
    retargeting: str
    redact_tiers: tuple[str, ...]
    redact: tuple[Interval, ...]
    trim: Interval
    subtitles: Path | None
    staging: Staging
    keep_audio: bool = False
    debug: bool = False
    form: str = VIDEO

    def accepts(self, path: Path) -> bool:
        return is_pose(path) or is_video(path)

    def suffix(self, source: Path) -> str:
        return self.form

    def settings(self, pseudonyms: Pseudonyms) -> str:
        settings = {field.name: getattr(self, field.name) for field in fields(self)}
        tiers = sorted(map(pseudonyms.in_label, self.redact_tiers))
        settings |= {"subtitles": bool(self.subtitles), "staging": self.staging.fingerprint()}
        return repr(settings | {"target": self._target_hash(), "redact_tiers": tiers})

    def check(self, clips: Sequence[Clip]) -> None:
        if isinstance(self.target, str | os.PathLike):
            find_target(self.target)
        if self.retargeting not in METHODS:
            raise InputError(f"{self.retargeting}: no such retargeting; choose contact or paper")
        if not 0 <= self.disguise <= MAX_STRENGTH:
            raise InputError(
                f"{self.disguise}: not a disguise strength; give 0 to {MAX_STRENGTH:g}"
            )
        drawn = self.subtitles or self.staging.background or self.staging.top
        if self.form == POSE and (self.keep_audio or self.debug or drawn):
            raise InputError(
                "--keep-audio, --debug, --subtitles, --background and --top need a video; "
                "end the output with .mp4"
            )
        self.staging.fingerprint()  # refuses a bad picture before the long wait
        if self.subtitles and len(clips) > 1:
            raise InputError(f"{self.subtitles}: subtitles belong to one clip; give one source")
        for tier in self.redact_tiers if len(clips) > 1 else ():
            _require_tier(tier, clips)

    def prepare(self) -> None:
        _ = self._signer

    def carried(self, clip: Clip) -> Carried:
        texts = self._texts(clip)
        content = repr((texts.redacted, texts.cues)).encode()
        content += b"".join(file.linked_to("") for file in texts.annotations)
        files = [*clip.annotations, *filter(None, [self.subtitles])]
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
        texts = self._texts(clip)
        video = None if is_pose(clip.pose or clip.source) else clip.source
        outputs = self.outputs(clip, output)
        with ExitStack() as stack:  # closes in reverse, so the main file appears last
            partial = {
                path: stack.enter_context(new_file(path, overwrite, unnamed=True))
                for path in outputs
            }
            helpers = stack.enter_context(Helpers(min(cores() - 1, 1)))
            animation, kept = self._animate(clip, texts.redacted, progress, helpers)
            motion, cautions = animation.motion, texts.cautions
            scene = self.staging.scene(motion, self._signer)
            if self.form == POSE:
                seen = replace(
                    motion, points=scene.camera.project(motion.points), size=scene.camera.size
                )
                write_drawn_pose(partial[output], seen, kept.hidden(motion.times))
            else:
                sound = None
                if self.keep_audio and video and has_sound(video):
                    sound = read_sound(video, kept.duration, kept.redacted, kept.start)
                    cautions.append(KEEPS_SOUND)
                pictures = draw(self._signer, motion, scene, kept, self.label, texts.cues, progress)
                write_video(partial[output], motion, scene.camera.size, kept, pictures, sound)
            if self.debug:
                debug = partial[output.with_suffix(DEBUG)]
                write_debug(debug, video, animation, kept, partial[output])
                cautions.append(f"The file ending {DEBUG} shows the source. Do not share it.")
            if clip.pseudonyms.in_label(output.stem) != output.stem:
                cautions.append("The name that you gave the result names a listed person.")
            cautions += texts.fit_to(kept, self.trim != WHOLE)
            for index, file in enumerate(texts.annotations):
                partial[annotation_path(output, index)].write_bytes(file.linked_to(output.name))
            notes = list(motion.notes)
            if not self.subtitles and has_subtitles(clip):
                notes.append(SUBTITLES_LEFT_OUT)
            spans = guessed_spans(motion, kept.duration)
            report = Report(kept.duration, spans, tuple(notes), tuple(cautions))
            if self.form == VIDEO:
                document = page.document(report, quote(os.fsencode(output.name)))
                partial[output.with_suffix(REVIEW)].write_text(document, "utf-8")
        return Result(output, report, tuple(outputs[1:]))

    @lone_blas
    def frames(self, clip: Clip, progress: Progress) -> Iterator[np.ndarray]:
        """The video's pictures. All but the drawing is done before this returns."""
        texts = self._texts(clip)
        with Helpers(min(cores() - 1, 1)) as helpers:
            animation, kept = self._animate(clip, texts.redacted, progress, helpers)
        scene = self.staging.scene(animation.motion, self._signer)
        return draw(self._signer, animation.motion, scene, kept, self.label, texts.cues, progress)

    def _texts(self, clip: Clip) -> Texts:
        return read_texts(clip, self.redact_tiers, self.redact, self.subtitles)

    def _animate(
        self, clip: Clip, redacted: list[Interval], progress: Progress, helpers: Helpers
    ) -> tuple[Animated, Cut]:
        def start_warm_up() -> None:
            # A caller's own signer may pay for each rendering.
            if self.form == VIDEO and signer is not self.target:
                helpers.start(warm_up, signer)

        signer, source = self._signer, clip.pose or clip.source
        if not is_pose(source) and (redacted or self.trim != WHOLE):  # before the long wait
            shown = 0, survey(clip.source).end
            with naming(clip.source):
                check_intervals(self.trim, redacted, shown)
        tracked = read_motion(source, progress, start_warm_up)
        with naming(clip.source):
            motion, kept = cut(tracked.motion, tracked.end, self.trim, redacted)
            del tracked  # a long clip's landmarks are most of the memory in use
            settings = self.disguise, self.retargeting, self.mirror, self.debug
            return animate(motion, signer.proportions, *settings), kept

    @cached_property
    def _signer(self) -> Signer:
        target = self.target
        signer = open_target(target) if isinstance(target, str | os.PathLike) else target
        self.staging.check(signer)
        return signer

    def _target_hash(self) -> str:
        """Of its contents: a folder may be trained again, and two torch models print alike."""
        if isinstance(self.target, str | os.PathLike):
            files = (find_target(self.target) / name for name in ("config.json", WEIGHTS))
            return joblib.hash([file.read_bytes() for file in files if file.is_file()])
        if not hasattr(self.target, "state_dict"):
            return joblib.hash(self.target)
        weights = self.target.state_dict().items()
        return joblib.hash({name: tensor.cpu().float().numpy() for name, tensor in weights})


def _require_tier(tier: str, clips: Sequence[Clip]) -> None:
    """A tier that no clip has is a typing mistake, and must not cost the earlier results."""
    for clip in clips:
        with suppress(InputError):
            if any(Annotations(eaf, clip.source).has_tier(tier) for eaf in clip.annotations):
                return
    raise InputError(
        f"no clip's .eaf file has a tier named {tier!r} to redact; check the name in ELAN"
    )
