"""From a character to a puppet."""

from collections.abc import Callable

import numpy as np

from baking.assembly import SIZE, assemble, dressed, into_picture
from baking.atlas import Piece
from baking.binding import bind_face
from baking.body import Body
from baking.characters import Character
from baking.joints import ease_joints
from signreenactor.motion import landmarks as lm
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.collision_proxies import collision_proxies
from signreenactor.rendering.mesh import from_arrays
from signreenactor.rendering.puppet import Puppet
from signreenactor.rendering.renderer import PuppetRenderer
from signreenactor.target.calibration import calibrate


def bake(
    character: Character, outside: Callable[[Body], list[Piece]] = dressed, eased: bool = True
) -> Puppet:
    """`eased` puts weight on the rig's helper bones."""
    body = Body(character)
    mesh = assemble(body, outside(body))
    mesh.rest_points[lm.FACE], expressions = bind_face(mesh)
    mesh.rest_points[lm.NOSE] = mesh.rest_points[lm.NOSE_TIP]
    scale, shift = into_picture(body)
    proportions = Proportions(
        rest_points=mesh.rest_points,
        expressions=expressions,
        neck=(0.7 * body.joint("head") + 0.3 * body.joint("neck")) * scale + shift,
        **collision_proxies(mesh),
        picture=np.array([SIZE, SIZE]),
    )
    mesh = ease_joints(mesh) if eased else mesh
    mesh, proportions = from_arrays(proportions._asdict() | mesh._asdict())
    proportions = proportions._replace(calibration=calibrate(PuppetRenderer(mesh, proportions)))
    return Puppet.of(mesh._asdict() | proportions._asdict(), character.description)
