"""Veins, tendons and palm lines, which averaging would erase, from the best frame of each side."""

import cv2
import numpy as np

from signreenactor.footage.cache import scaled
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.proportions import hand_size
from signreenactor.rendering.filling import disk, filled
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.frame_choice import hand_faults
from signreenactor.training.mannequin import share
from signreenactor.training.puppet.alignment import detailed, flow, warp
from signreenactor.training.puppet.texels import TexelAccumulator
from signreenactor.training.puppet.views import PosedFootage, View

CANDIDATES = 10
FINEST_SHADING = 3  # pixels; anything broader is light, not skin
STRONGEST = 0.2


def hand_detail(mesh: RiggedMesh, footage: PosedFootage, texels: TexelAccumulator) -> np.ndarray:
    """(texels, 1) factors: 1 off the hands, and wherever no frame showed them well."""
    on_hand, sums = share(mesh, "palm", "hand"), []
    best = [_best_view(mesh, footage, toward) for toward in (1, -1)]
    for layer in range(2):  # sharp, then blurred: the puppet's own light cancels in their ratio
        texels.sums[:] = 0
        for view, pictures, confidence in filter(None, best):
            texels.add(view, pictures[layer], confidence, on_hand)
        texels.share_between_hands(on_hand)
        sums.append(texels.sums.copy())
    sharp, blurred = (layer[:, :3].sum(1, keepdims=True) for layer in sums)
    detail = (sharp + 1e-3) / (blurred + 1e-3) - 1
    return 1 + STRONGEST * np.tanh(1.3 * detail / STRONGEST) * smoothstep(sums[0][:, 3:], 0, 0.3)


def _best_view(
    mesh: RiggedMesh, footage: PosedFootage, toward: int
) -> tuple[View, list[np.ndarray], np.ndarray] | None:
    """Of open hands with one side to the camera, the sharpest that agrees with its drawing."""
    faults, found = _faults(footage.filmed, toward), []
    ranked = np.argsort(faults, None)[: 3 * CANDIDATES : 3]
    frames, sides = np.unravel_index(ranked[faults.flat[ranked] < 1], faults.shape)
    for view, side in zip(footage.views(mesh, frames), sides, strict=True):
        own = share(mesh, "palm", "hand") * share(mesh, ("left", "right")[side])
        inside = cv2.erode((view.spread(own)[..., 0] > 0.9).astype(np.uint8), disk(1))
        if inside.sum() > 200:
            offsets = flow(view.drawing.picture, view.real, 2)
            real = warp(view.real, offsets).astype(np.float32)
            broad = cv2.GaussianBlur(filled(real, inside), (0, 0), FINEST_SHADING) + 4
            skin = (real + 4)[inside > 0]
            contrast = np.median(abs(skin / cv2.blur(real + 4, (3, 3))[inside > 0] - 1))
            misfit = np.percentile(abs(np.log(skin / np.median(skin, 0))), 90)
            # Hands differ from sleeves and backgrounds far more than veins differ from skin.
            confidence = cv2.erode(
                inside * smoothstep(abs((real + 4) / broad - 1).max(-1), 0.5, 0.3), disk(1)
            )
            found.append((contrast / (misfit + 0.1) ** 2, view, offsets, broad, confidence))
    if not found:
        return None
    _, view, offsets, broad, confidence = max(found, key=lambda candidate: candidate[0])
    return view, [detailed(view, offsets) + 4, scaled(broad, len(view.detailed))], confidence


def _faults(motion: Motion, toward: int) -> np.ndarray:
    """(frames, 2): lower for a still, open hand, on its own, that faces this way."""
    hands = motion.hands
    palms = axes(hands[:, :, 9] - hands[:, :, 0], hands[:, :, 5] - hands[:, :, 17])
    facing = toward * palms[..., 2, 2] * [1, -1]
    spread = length(hands[:, :, lm.FINGERTIPS] - hands[:, :, :1]).sum(-1) / hand_size(hands)
    apart = length(np.diff(hands[..., :2].mean(2), axis=1)) / hand_size(hands)
    return hand_faults(motion) + (1 - facing) + 3 * (0.92 - spread).clip(0) + (apart < 0.2)
