"""Make each face action as plain on a photo's face as on a built-in's.

A photo's shading is fixed, and its brows may sit high or low, so the same movement shows less.
"""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import smoothstep
from signreenactor.motion.face import (
    EXPRESSIONS,
    blendshape_weights,
    face_template,
    named,
    to_template,
)
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.photo.portrait import Portrait
from signreenactor.training.photo.shape import brow_heights

MORE = blendshape_weights(
    cheekPuff=0.2, eyeSquint=0.22, mouthPucker=0.05, mouthPress=0.1, mouthShrugLower=0.2
)
# Brows that were this much lower than usual get the most raise; higher, the most furrow.
UNUSUAL_BROWS, TRAVEL = 0.045, (1.2, 1.45)
LONG_LIP, LIP_TRAVEL = (0.12, 0.2), (1.25, 1.7)  # from the nose to the lip, in eye spans
LIDS_WITH_BROWS = 0.3  # raised brows draw the upper lids with them
# By how much each blendshape deepens the shadow under the brows. Below 0, it lights it.
SOCKET_SHADOW = {"browOuterUp": -0.7, "browInnerUp": -0.3, "eyeBlink": -0.5, "browDown": 0.5}


def under_brows(places: np.ndarray) -> np.ndarray:
    """From 0 to 1, for places in a built-in's head space: the upper lids and their sockets."""
    x, y = abs(places[:, 0]), places[:, 1]
    across = smoothstep(x, 0.04, 0.09) * smoothstep(x, 0.36, 0.28)
    return across * smoothstep(y, -0.105, -0.075) * smoothstep(y, -0.015, -0.035)


def emphasised(
    mesh: RiggedMesh, expressions: np.ndarray, places: np.ndarray, portrait: Portrait
) -> tuple[RiggedMesh, np.ndarray]:
    """With its landmarks' blendshapes. `places` are the vertices', in the built-in's head space."""
    face = to_template(portrait.face)(portrait.face)
    low = (brow_heights(face_template()) - brow_heights(face)).mean()
    travel = 1 + MORE
    lip = (face[0, 1] - face[2, 1]) / np.ptp(face[lm.OUTER_EYE_CORNERS, 0])
    travel[named("mouthUpperUp")] = np.interp(lip, LONG_LIP, LIP_TRAVEL)
    travel[named("browOuterUp")] = np.interp(low, (0, UNUSUAL_BROWS), TRAVEL)
    travel[named("browDown")] = np.interp(-low, (0, 2 * UNUSUAL_BROWS), TRAVEL)

    places, creases = places[mesh.face_vertices], mesh.face_creases.copy()
    creases[named("cheekPuff")] -= 0.6 * creases[named("cheekSuck")]
    for stem, depth in SOCKET_SHADOW.items():
        for side, share in (("", 1), ("Left", places[:, 0] > 0), ("Right", places[:, 0] < 0)):
            if stem + side in EXPRESSIONS:
                creases[EXPRESSIONS.index(stem + side)] += depth * share * under_brows(places)
    mixes = np.diag(travel)
    mixes[named("browOuterUp"), named("eyeWide")] = LIDS_WITH_BROWS
    shapes, expressions = (np.tensordot(mixes, s, 1) for s in (mesh.face_shapes, expressions))
    return mesh._replace(face_shapes=shapes, face_creases=creases).as_stored(), expressions
