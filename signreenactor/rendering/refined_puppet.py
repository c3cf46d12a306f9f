"""A trained puppet, as a diffusers model."""

from collections.abc import Iterator

import numpy as np
import torch
from diffusers.configuration_utils import register_to_config

from signreenactor.motion.clip import Motion
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.puppet import Puppet
from signreenactor.rendering.refinement import RefinedRenderer
from signreenactor.rendering.refiner import Refiner


class RefinedPuppet(Puppet):
    """A buffer for each array of `Avatar`, and a refiner whose first layer is `width` wide."""

    @register_to_config
    def __init__(
        self, shapes: dict[str, list[int]], description: str, width: int, format_version: int = 2
    ) -> None:
        super().__init__(shapes, description, format_version)
        self.refiner = Refiner(width)

    @classmethod
    def of_avatar(cls, avatar: Avatar, refiner: Refiner, description: str) -> "RefinedPuppet":
        arrays = {name: torch.tensor(array) for name, array in avatar.arrays().items()}
        shapes = {name: list(array.shape) for name, array in arrays.items()}
        puppet = cls(shapes, description, refiner.width)
        puppet.load_state_dict(arrays | refiner.state_dict(prefix="refiner."))
        return puppet

    @property
    def avatar(self) -> Avatar:
        return Avatar.from_arrays({name: self._array(name) for name in self.config["shapes"]})

    def render(self, motion: Motion) -> Iterator[np.ndarray]:
        return RefinedRenderer(self.avatar, self.refiner).render(motion)
