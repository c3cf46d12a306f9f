"""From a character to a puppet."""

from collections.abc import Callable

import numpy as np

from baking.assembly import SIZE, assemble, dressed, into_picture
from baking.atlas import Piece
from baking.binding import bind_face
from baking.body import Body
from baking.characters import Character
from signreenactor.motion import landmarks as lm
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.fronts import front_surfaces
from signreenactor.rendering.puppet import Puppet


def bake(character: Character, outside: Callable[[Body], list[Piece]] = dressed) -> Puppet:
    body = Body(character)
    figure = assemble(body, outside(body))
    figure.rest_points[lm.FACE], expressions = bind_face(figure)
    figure.rest_points[lm.NOSE] = figure.rest_points[lm.NOSE_TIP]
    scale, shift = into_picture(body)
    proportions = Proportions(
        rest_points=figure.rest_points,
        expressions=expressions,
        neck=(0.7 * body.joint("head") + 0.3 * body.joint("neck")) * scale + shift,
        **front_surfaces(figure),
        picture=np.array([SIZE, SIZE]),
    )
    return Puppet.of(figure, proportions, character.description)
