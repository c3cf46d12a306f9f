"""What the training loop needs of a renderer."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
import torch
from torch import nn

if TYPE_CHECKING:
    from diffusers.models.modeling_utils import ModelMixin


class Losses(NamedTuple):
    """Each is differentiated only by its own side's weights, so the two may share a graph."""

    generator: torch.Tensor
    critics: torch.Tensor


class Lesson(Protocol):
    """One renderer being taught one actor.

    generator       the network that the target keeps
    critics         every discriminator
    fixed           networks that the losses use and that do not learn
    learning_rates  Adam's, for the generator and the critics; the loop lowers them near the end
    """

    @property
    def generator(self) -> nn.Module: ...

    @property
    def critics(self) -> nn.Module: ...

    @property
    def fixed(self) -> nn.Module: ...

    @property
    def learning_rates(self) -> tuple[float, float]: ...

    @property
    def betas(self) -> tuple[float, float]: ...

    def losses(self, random: np.random.Generator, device: torch.device, done: float) -> Losses:
        """On a batch drawn with `random`, under autocast. `done` runs from 0 to 1 with the time."""

    def preview(self) -> np.ndarray:
        """uint8 RGB: the same few frames each time, real beside rendered."""

    def model(self, description: str) -> "ModelMixin":
        """The target as it now stands, to be saved. It is also a `rendering.signer.Signer`."""
