"""From a character to a puppet."""

import numpy as np

from baking.assembly import SIZE, assemble, into_picture
from baking.binding import bind_face
from baking.body import Body
from baking.characters import Character
from signreenactor.motion import landmarks as lm
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.figure import Figure
from signreenactor.rendering.puppet import Puppet
from signreenactor.rendering.raster import rasterise
from signreenactor.rendering.rig import BONES


def bake(character: Character) -> Puppet:
    body = Body(character)
    figure = assemble(body)
    figure.rest_points[lm.FACE], expressions = bind_face(figure)
    figure.rest_points[lm.NOSE] = figure.rest_points[lm.NOSE_TIP]
    scale, shift = into_picture(body)
    proportions = Proportions(
        rest_points=figure.rest_points,
        expressions=expressions,
        neck=(0.7 * body.joint("head") + 0.3 * body.joint("neck")) * scale + shift,
        head_surface=_front(figure, ["head"], spacing=11),
        torso_surface=_front(
            figure, ["hips", "chest", "left_shoulder", "right_shoulder"], spacing=20
        ),
        picture=np.array([SIZE, SIZE]),
    )
    return Puppet.of(figure, proportions, character.description)


def _front(figure: Figure, bones: list[str], spacing: int) -> np.ndarray:
    """A grid of points on the side of these bones' skin that faces the camera."""
    own = np.isin(figure.bones[:, 0], [BONES.index(bone) for bone in bones])
    triangles = figure.triangles[own[figure.triangles].all(1)]
    owner, depth, _ = rasterise(figure.vertices, triangles, 2 * SIZE)
    rows = np.arange(0, SIZE + 3 * spacing, spacing)
    x, y = np.meshgrid(np.arange(SIZE // 2 % spacing, SIZE, spacing), rows)
    return np.stack([x, y, depth[y, 4 * x]], -1)[owner[y, 4 * x] >= 0]
