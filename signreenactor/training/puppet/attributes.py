"""Per-vertex inputs of the refiner, and the masks within which it may change the drawing."""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes
from signreenactor.motion.curves import length, smoothstep
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.patches import ATTRIBUTES, FACE, LEFT, PARTS
from signreenactor.training.mannequin import Material, share
from signreenactor.training.puppet.augmentation import augmented
from signreenactor.training.puppet.cuffs import up_arm
from signreenactor.training.puppet.views import PosedFootage

KINDS = {Material.EYE: 1, Material.MOUTH: -1, Material.THROAT: -0.5}
KNOWN = 85  # the percentile of a blendshape's weights up to which the refiner knows it well
LEEWAY = 0.5  # pixels


def vertex_attributes(mesh: RiggedMesh, cuffs: list[float | None]) -> np.ndarray:
    attributes, rest = np.zeros((len(mesh.vertices), ATTRIBUTES), np.float32), mesh.rest_points
    places = attributes[:, len(PARTS) : -1]

    outline = rest[lm.FACE_OUTLINE]
    on_face = (mesh.vertices - outline.mean(0)) / (
        np.ptp(outline, axis=0).clip(np.ptp(outline[:, 0])) / 2
    )
    # Hair lies differently from day to day, so the mask stops short of it, but takes in the chin.
    radius = length(on_face[:, :2] - [0, 0.08])
    head = share(mesh, "head") > 0.7
    attributes[:, FACE] = (
        smoothstep(radius, 1.08, 0.82) * smoothstep(on_face[:, 2], 0.9, 0.4) * head
    )
    places[head] = on_face[head].clip(-1, 1)

    for side, (name, cuff) in enumerate(zip(("left", "right"), cuffs, strict=True)):
        hand = rest[lm.HANDS[side]]
        palm, own = length(hand[9] - hand[0]), share(mesh, f"{name}_") > 0.9
        frame = axes(hand[9] - hand[0], hand[5] - hand[17]) * [[1], [1], [1 - 2 * side]]
        fading = (0.65, 0.3) if cuff is None else (cuff + 0.1, cuff - 0.1)
        attributes[:, LEFT + side] = smoothstep(up_arm(mesh, side), *fading)
        places[own] = ((mesh.vertices[own] - hand[9]) @ frame.T / (1.5 * palm)).clip(-1, 1)

    for material, kind in KINDS.items():
        attributes[mesh.materials == material, -1] = kind
    # Eyes and teeth stay as they are drawn: sharp at any size, and lit where footage is dark.
    attributes[attributes[:, -1] != 0, FACE] = 0
    return attributes


def known_changes(mesh: RiggedMesh, footage: PosedFootage) -> np.ndarray:
    """The range of each face vertex's displacement in training, without outliers."""
    frames = np.unique(np.linspace(0, len(footage.acted) - 1, 500).astype(int))
    views = augmented(footage).views(mesh, frames)
    changes = [view.posed.change[mesh.face_vertices] for view in views]
    known = np.zeros((2, *mesh.vertices.shape), np.float32)
    known[:, mesh.face_vertices] = np.percentile(changes, [0.5, 99.5], axis=0)
    return known + np.array([-1, 1], np.float32)[:, None, None] * LEEWAY


def known_weights(footage: PosedFootage) -> np.ndarray:
    return np.percentile(footage.acted.weights, KNOWN, axis=0).astype(np.float32)
