"""A clip before and after an edit, both performed by one target."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from signreenactor.cores import lone_blas
from signreenactor.identity.pictures import PANEL, VERSIONS
from signreenactor.pipeline.capture import capture
from signreenactor.pipeline.second_pass import Actor, draw, write_video
from signreenactor.progress import Progress
from signreenactor.rendering.framing import frame
from signreenactor.rendering.scene import Scene
from signreenactor.retargeting import retarget
from signreenactor.target.store import open_target


@lone_blas
def write_signers(path: Path, before: Path, after: Path, progress: Progress) -> tuple[str, ...]:
    """With no disguise, and one camera and seed, so that only the edit differs. Returns notes."""
    signer, captures = open_target(), [capture(source) for source in (before, after)]
    motions = [retarget(replace(c.performances[0], seed=0), signer.proportions) for c in captures]
    arrays = {
        name: np.concatenate([motion.arrays()[name] for motion in motions])
        for name in motions[0].arrays()
    }
    both = replace(motions[0], **arrays)  # type: ignore[arg-type]
    scene = Scene(frame(both, signer, (PANEL, PANEL)))
    actors, times = [Actor(signer, motion, scene) for motion in motions], motions[0].times
    pictures = draw(actors, np.zeros(len(times), bool), True, (), times, progress)
    write_video(path, actors, captures[0].end, (_titled(picture) for picture in pictures), None)
    return motions[0].notes


def _titled(picture: np.ndarray) -> np.ndarray:
    image = Image.fromarray(picture)
    for panel, title in enumerate(VERSIONS, 1):
        ImageDraw.Draw(image).text(
            (panel * PANEL - 12, 8),
            title,
            "white",
            anchor="ra",
            font_size=20,
            stroke_width=2,
            stroke_fill="black",
        )
    return np.array(image)
