"""The default renderer, as a diffusers model: a mesh and its proportions."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import torch
from diffusers.configuration_utils import register_to_config

from signreenactor.motion.clip import Motion
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.formats import FORMAT, Arrays
from signreenactor.rendering.mesh import TYPES, RiggedMesh, from_arrays, proportions_of
from signreenactor.rendering.renderer import PuppetRenderer
from signreenactor.rendering.scene import Scene
from signreenactor.rendering.stored_target import StoredTarget


class Puppet(StoredTarget):
    """A buffer for each array of `RiggedMesh` and `Proportions`; `shapes` gives their sizes."""

    changes = PuppetRenderer.changes

    @register_to_config
    def __init__(
        self,
        shapes: dict[str, list[int]],
        description: str,
        format_version: int = FORMAT,
    ) -> None:
        super().__init__()
        for name, shape in shapes.items():
            kind = getattr(torch, TYPES.get(name, "float32"))
            self.register_buffer(name, torch.zeros(shape, dtype=kind))

    @classmethod
    def of(cls, arrays: Arrays, description: str, **settings: Any) -> Self:
        shapes = {name: list(arrays[name].shape) for name in sorted(arrays) if "." not in name}
        puppet = cls(shapes, description, **settings)
        puppet.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return puppet

    @property
    def mesh(self) -> RiggedMesh:
        return from_arrays(self.arrays())[0]

    @property
    def proportions(self) -> Proportions:
        return proportions_of(self.arrays())

    @property
    def hem(self) -> float:
        return self.mesh.hem

    def render(self, motion: Motion, scene: Scene | None = None) -> Iterator[np.ndarray]:
        return PuppetRenderer(*from_arrays(self.arrays())).render(motion, scene)


class PhotoPuppet(Puppet):
    """A puppet made from one photo. Its name in config.json tells it from a filmed target."""
