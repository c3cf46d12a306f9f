"""The default renderer, as a diffusers model: a mesh and its proportions."""

from collections.abc import Iterator

import numpy as np
import torch
from diffusers.configuration_utils import ConfigMixin, register_to_config
from diffusers.models.modeling_utils import ModelMixin

from signreenactor.motion.clip import Motion
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.mesh import TYPES, RiggedMesh
from signreenactor.rendering.renderer import PuppetRenderer


class Puppet(ModelMixin, ConfigMixin):  # type: ignore[misc]
    """A buffer for each array of `RiggedMesh` and `Proportions`; `shapes` gives their sizes."""

    @register_to_config
    def __init__(
        self, shapes: dict[str, list[int]], description: str, format_version: int = 1
    ) -> None:
        super().__init__()
        for name, shape in shapes.items():
            kind = getattr(torch, TYPES.get(name, "float32"))
            self.register_buffer(name, torch.zeros(shape, dtype=kind))

    @classmethod
    def of(cls, mesh: RiggedMesh, proportions: Proportions, description: str) -> "Puppet":
        arrays = mesh._asdict() | proportions._asdict()
        puppet = cls({name: list(arrays[name].shape) for name in sorted(arrays)}, description)
        puppet.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return puppet

    @property
    def mesh(self) -> RiggedMesh:
        return RiggedMesh(*map(self._array, RiggedMesh._fields))

    @property
    def proportions(self) -> Proportions:
        return Proportions(*map(self._array, Proportions._fields))

    def render(self, motion: Motion) -> Iterator[np.ndarray]:
        return PuppetRenderer(self.mesh, self.proportions).render(motion)

    def _array(self, name: str) -> np.ndarray:
        return self.get_buffer(name).cpu().numpy()
