"""A trained puppet, as a diffusers model."""

from collections.abc import Iterator

import numpy as np
from diffusers.configuration_utils import register_to_config

from signreenactor.motion.clip import Motion
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.formats import FORMAT
from signreenactor.rendering.puppet import Puppet
from signreenactor.rendering.refinement import RefinedRenderer
from signreenactor.rendering.refiner import Refiner
from signreenactor.rendering.scene import Scene


class RefinedPuppet(Puppet):
    """A buffer for each array of `Avatar`, and a refiner whose first layer is `width` wide."""

    changes = RefinedRenderer.changes

    @register_to_config
    def __init__(
        self,
        shapes: dict[str, list[int]],
        description: str,
        width: int,
        format_version: int = FORMAT,
    ) -> None:
        super().__init__(shapes, description, format_version)
        self.refiner = Refiner(width)

    def render(self, motion: Motion, scene: Scene | None = None) -> Iterator[np.ndarray]:
        renderer = RefinedRenderer(Avatar.from_arrays(self.arrays()), self.refiner.arrays())
        return renderer.render(motion, scene)
