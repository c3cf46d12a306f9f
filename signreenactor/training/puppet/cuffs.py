"""Give a sleeve or glove that ends near the wrist one clean edge.

A cuff slides from frame to frame, so averaging many frames leaves a smear of cloth and skin.
"""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import length, smoothstep
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.mannequin import share

# In palm lengths up the arm from the wrist.
HAND, ARM = (-0.55, -0.2), (1.0, 1.3)  # where each has its own colour
PLACES = np.arange(0, 0.8, 0.05)  # where a cuff may be
EDGE = 0.015
CUFF_SHADOW = 0.3  # of the light on the skin at the cuff
SLEEVE_TAPER = 1.2  # palm lengths in which a sleeve widens from its cuff
TAPER = 0.08  # of a wrist's girth, for each palm length up the arm
CONTRAST = 0.4  # between hand and arm, against the brighter; less is only a tan or the light
COVERED = 0.55  # the share of the frames in which cloth reaches the edge that is chosen


def up_arm(mesh: RiggedMesh, side: int) -> np.ndarray:
    """(V,) palm lengths from the wrist toward the elbow; the rest of the body is far up."""
    rest = mesh.rest_points
    hand = rest[lm.HANDS[side]]
    along = (mesh.vertices - hand[0]) @ unit(rest[lm.ELBOWS[side]] - hand[0])
    own = share(mesh, ("left_", "right_")[side]) > 0.9
    return np.where(own, along / length(hand[9] - hand[0]), 10)


def with_clean_cuff(colours: np.ndarray, along: np.ndarray) -> tuple[np.ndarray, float | None]:
    """(n, 3) colours with a clean cuff, and its place, if any. `along` is their `up_arm`."""

    def between(low: float, high: float) -> np.ndarray:
        return colours[(along > low) & (along < high)].mean(0)

    hand, arm = between(*HAND), between(*ARM)
    cloth = [(between(at - 0.05, at + 0.05) - hand) @ (arm - hand) for at in PLACES]
    covered = PLACES[np.array(cloth) > COVERED * np.square(arm - hand).sum()]
    if length(arm - hand) < CONTRAST * max(length(hand), length(arm)) or not len(covered):
        return colours, None
    cuff, along = float(covered[0]), along[:, None]
    plain = hand + (arm - hand) * smoothstep(along, cuff - EDGE, cuff + EDGE)
    smeared = smoothstep(along, cuff - 0.5, cuff - 0.2) * smoothstep(along, ARM[0], cuff + 0.15)
    shadow = 1 - CUFF_SHADOW * smoothstep(along, cuff - 0.25, cuff) * (along < cuff + EDGE)
    return (colours + smeared * (plain - colours)) * shadow, cuff


def with_slim_wrist(mesh: RiggedMesh, side: int, cuff: float) -> RiggedMesh:
    """The sleeve's girth ends at its cuff: skin that swelled with it would look like a stump."""
    along, hand = up_arm(mesh, side), mesh.rest_points[lm.HANDS[side]]
    axis = unit(mesh.rest_points[lm.ELBOWS[side]] - hand[0])
    offsets = mesh.vertices - hand[0]
    offsets -= np.outer(offsets @ axis, axis)
    girths = [length(offsets[abs(along - at) < 0.12]).mean() for at in PLACES]
    taper = np.interp(along, PLACES, min(girths) * (1 + TAPER * PLACES) / girths).clip(None, 1)
    bare = smoothstep(along, -0.1, 0.1) * smoothstep(along, cuff + SLEEVE_TAPER, cuff)
    moved = offsets * ((taper - 1) * bare)[:, None]
    return mesh._replace(vertices=mesh.vertices + moved).as_stored()
