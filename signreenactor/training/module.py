"""What the trainer needs of a renderer."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
import torch
from torch import nn

if TYPE_CHECKING:
    from diffusers.models.modeling_utils import ModelMixin

Terms = dict[str, torch.Tensor]


class Losses(NamedTuple):
    """Weighted scalar terms, by name. A term that this step does not use is left out.

    Each side's sum is differentiated only by that side's weights, so the two may share a graph.
    """

    generator: Terms
    discriminators: Terms


def total(terms: Terms) -> torch.Tensor:
    return sum(terms.values(), torch.zeros(()))


class TrainingModule(Protocol):
    """One renderer being trained on one actor.

    generator       the network that the target keeps
    discriminators  all of them
    fixed           networks that the losses use and that do not learn
    learning_rates  Adam's, for the generator and the discriminators; the trainer schedules them
    """

    @property
    def generator(self) -> nn.Module: ...

    @property
    def discriminators(self) -> nn.Module: ...

    @property
    def fixed(self) -> nn.Module: ...

    @property
    def learning_rates(self) -> tuple[float, float]: ...

    @property
    def betas(self) -> tuple[float, float]: ...

    def losses(self, random: np.random.Generator, device: torch.device, done: float) -> Losses:
        """On a batch drawn with `random`, under autocast. `done` runs from 0 to 1 over the run."""

    def preview(self) -> np.ndarray:
        """uint8 RGB: the same few frames each time, real beside rendered."""

    def model(self, description: str) -> "ModelMixin":
        """The target as it now stands, to be saved. It is also a `rendering.signer.Signer`."""
