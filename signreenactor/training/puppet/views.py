"""A frame of the footage, beside the puppet in the same pose."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from signreenactor.footage.cache import SIZE, Cache, scaled
from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import chunks
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.drawing import Drawing, draw
from signreenactor.rendering.filling import disk, filled
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.renderer import FramePose, PuppetRenderer
from signreenactor.retargeting.own_footage import as_acted, as_filmed
from signreenactor.training.build import elbow_joints

ORIGIN = np.zeros(2, int)
TRIMAP_BAND = 5  # pixels on each side of the segmenter's edge
FAINTEST = 14  # levels: with less contrast than this against the background, its edge is kept


class PosedFootage:
    """The footage and its motion on the avatar. `filmed` keeps the face as tracked."""

    def __init__(self, cache: Cache, actions: np.ndarray, proportions: Proportions) -> None:
        self.cache, self.actions, self.proportions = cache, actions, proportions
        self.filmed = as_filmed(cache.motion, proportions)
        self.filmed.points[:, lm.ELBOWS, :2] = elbow_joints(self.filmed.points)
        self.acted = as_acted(self.filmed, actions, proportions)

    def on(self, avatar: Avatar) -> "PosedFootage":
        """The same, acted with this avatar's resting face."""
        return self.acting(self.actions, avatar.proportions)

    def acting(self, actions: np.ndarray, proportions: Proportions) -> "PosedFootage":
        result = copy(self)
        result.proportions, result.acted = proportions, as_acted(self.filmed, actions, proportions)
        return result

    def views(
        self, mesh: RiggedMesh, frames: np.ndarray, billboard: HairBillboard | None = None
    ) -> Iterator["View"]:
        renderer = PuppetRenderer(mesh, self.proportions)
        for run in chunks(len(frames)):
            poses = renderer.poses(self.acted.pick(frames[run]))
            for frame, pose in zip(frames[run].tolist(), poses, strict=True):
                yield View(self, frame, renderer, pose, billboard)


@dataclass
class View:
    footage: PosedFootage
    frame: int
    renderer: PuppetRenderer
    pose: FramePose
    billboard: HairBillboard | None

    def __post_init__(self) -> None:
        self.mesh, self.posed = self.renderer.mesh, self.renderer.deform(self.pose)
        self._drawing: Drawing | None = None

    def before(self) -> "View":
        """The frame before, or this one at the start of a shot."""
        frame = self.frame - (self.frame not in (0, *self.footage.filmed.cuts))
        pose = next(self.renderer.poses(self.footage.acted[frame : frame + 1]))
        return replace(self, frame=frame, pose=pose)

    @property
    def drawing(self) -> Drawing:
        """Not a `cached_property`, whose lock in Python 3.11 lets one thread draw at a time."""
        self._drawing = self._drawing or draw(self.mesh, self.posed, self.billboard)
        return self._drawing

    @cached_property
    def detailed(self) -> np.ndarray:
        return self.footage.cache.detailed_picture(self.frame)

    @cached_property
    def real(self) -> np.ndarray:
        return scaled(self.detailed, SIZE)

    @cached_property
    def matte(self) -> np.ndarray:
        return self.footage.cache.matte(self.frame)

    def spread(self, *values: np.ndarray) -> np.ndarray:
        """(512, 512, K) from values at the vertices."""
        return self.drawing.spread(self.mesh.triangles, np.column_stack(values))

    def cut_out(self, band: int = TRIMAP_BAND) -> tuple[np.ndarray, np.ndarray]:
        """The actor's opacity, to the pixel, and the background as it is lit in this frame.

        Near the segmenter's edge, a pixel is a mix of the background and the nearest of the actor.
        """
        real, plate = self.real.astype(np.float32), self.footage.cache.plate
        actor = (self.matte > 0.5).astype(np.uint8)
        sure, possible = cv2.erode(actor, disk(TRIMAP_BAND)), cv2.dilate(actor, disk(band))
        behind = plate + filled(real - plate, 1 - possible)
        contrast = filled(real, cv2.erode(actor, disk(2))) - behind
        along, whole = (np.einsum("yxc,yxc->yx", contrast, v) for v in (real - behind, contrast))
        opacity = (along + FAINTEST**2 * self.matte) / (whole + FAINTEST**2)
        return np.maximum(opacity.clip(0, 1) * possible, sure), behind
