"""Drive a target with its own actor's landmarks, and compare each frame with the real one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from PIL import Image

from signreenactor.evaluation.held_out import Clip
from signreenactor.evaluation.picture_measures import PerceptualDistance, flicker, ssim
from signreenactor.evaluation.regions import SIGNING_PARTS, in_view, resized, square_around
from signreenactor.evaluation.retracking import landmark_errors, retracked
from signreenactor.evaluation.sheets import CONTACT_TITLES, contact_row, sheet
from signreenactor.fitting.face import fit_face
from signreenactor.footage.cache import SIZE
from signreenactor.motion.clip import PART_POINTS, Part
from signreenactor.motion.posture import idle_frames
from signreenactor.progress import Progress
from signreenactor.rendering.signer import Signer
from signreenactor.retargeting.own_footage import as_acted, as_filmed

PERCEPTUAL_SIDES = {"frame": 256, "face": 96, "hands": 96}  # as VGG sees each region
PERCEPTUAL_FRAMES = 50  # at most: each costs as much as ten frames of everything else
FIGURES = [
    *(f"{part}_{kind}" for part in PERCEPTUAL_SIDES for kind in ("psnr", "ssim", "perceptual")),
    *("flicker", "real_flicker", "hands_found", "hand_error", "handshape_error"),
    *("face_found", "face_error", "mouth_error"),
]


def score_self_reenactment(
    signer: Signer, clips: Sequence[Clip], perceptual: PerceptualDistance | None, progress: Progress
) -> tuple[dict[str, float | None], Image.Image]:
    """The figures, with None for one that nothing counted toward, and the contact sheet."""
    tally = _Tally(perceptual, sum(len(clip.motion) for clip in clips))
    for clip in progress(clips, "Scoring", len(clips)):
        real = clip.framing.motion(clip.motion)
        made = retracked(real.times, tally.compared(signer, clip))
        for name, values in landmark_errors(real, made).items():
            tally.values[name].extend(values)
    means = {name: float(np.mean(values)) for name, values in tally.values.items() if values}
    return {name: means.get(name) for name in FIGURES}, sheet(CONTACT_TITLES, tally.rows)


class _Tally:
    """Keeps numbers, and no picture but the sheet's."""

    def __init__(self, perceptual: PerceptualDistance | None, frames: int) -> None:
        self.values: dict[str, list[float]] = defaultdict(list)
        self.rows: list[np.ndarray] = []
        self._perceptual, self._stride = perceptual, -(-frames // PERCEPTUAL_FRAMES)

    def compared(self, signer: Signer, clip: Clip) -> Iterator[np.ndarray]:
        """The clip's rendered frames at 512 px, each scored as it passes."""
        build, motion = signer.proportions, clip.framing.motion(clip.motion)
        given = as_filmed(clip.framing.motion(clip.motion, int(build.picture[0])), build)
        given = as_acted(given, fit_face(motion, idle_frames(motion))["actions"], build)
        rendered = (resized(picture, SIZE) for picture in signer.render(given))
        visible, before = in_view(motion), None
        for frame, (real, made) in enumerate(zip(clip.pictures(SIZE), rendered, strict=True)):
            points = motion.points[frame]
            self._score_regions(real, made, points, visible[frame])
            if before and frame not in motion.cuts:
                actor = square_around(points.clip(0, SIZE), SIZE)
                self._add(flicker([before[0][actor], real[actor]], [before[1][actor], made[actor]]))
            if frame in clip.moments:
                self.rows.append(contact_row(real, made, points))
            before = real, made
            yield made

    def _score_regions(
        self, real: np.ndarray, made: np.ndarray, points: np.ndarray, visible: np.ndarray
    ) -> None:
        sampled = len(self.values["frame_psnr"]) % self._stride == 0
        regions = [("frame", real, made)]
        for part in (part for part in SIGNING_PARTS if visible[part]):
            square = square_around(points[PART_POINTS[part]], SIZE)
            regions.append(("face" if part == Part.FACE else "hands", real[square], made[square]))
        for name, wanted, found in regions:
            pair = wanted, found
            self._add({f"{name}_psnr": cv2.PSNR(*pair), f"{name}_ssim": ssim(*pair)})
            if self._perceptual and sampled:
                seen = (resized(picture, PERCEPTUAL_SIDES[name]) for picture in pair)
                self._add({f"{name}_perceptual": self._perceptual(*seen)})

    def _add(self, measured: dict[str, float]) -> None:
        for name, value in measured.items():
            self.values[name].append(value)
