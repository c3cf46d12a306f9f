"""The paper's renderer, as a diffusers model: a generator, a background and proportions."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from diffusers.configuration_utils import register_to_config

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.face import EXPRESSIONS, FIRST_EXPRESSIONS, named
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.device import best_device
from signreenactor.rendering.formats import FORMAT, upgraded
from signreenactor.rendering.head2head.generator import SIZE, Generator, Layout
from signreenactor.rendering.head2head.recurrence import render_shot
from signreenactor.rendering.scene import Scene, extended
from signreenactor.rendering.stored_target import StoredTarget
from signreenactor.rendering.weights import check_weights

# The most that a config may ask for.
LIMITS = {"width": 256, "encoder_blocks": 32, "decoder_blocks": 32}
LIMITS |= {"head_points": 100_000, "torso_points": 100_000}


class Head2Head(StoredTarget):
    """Beside the generator, a buffer for the plate and for each length in `Proportions`."""

    hem = None
    changes: frozenset[str] = frozenset()

    @register_to_config
    def __init__(
        self,
        width: int,
        encoder_blocks: int,
        decoder_blocks: int,
        head_points: int,
        torso_points: int,
        description: str,
        format_version: int = FORMAT,
    ) -> None:
        super().__init__()
        self.generator = Generator(Layout(width, encoder_blocks, decoder_blocks))
        self.register_buffer("plate", torch.zeros(SIZE, SIZE, 3, dtype=torch.uint8))
        self.register_buffer("rest_points", torch.zeros(lm.POINT_COUNT, 3))
        blendshapes = len(EXPRESSIONS) if format_version == FORMAT else FIRST_EXPRESSIONS
        self.register_buffer("expressions", torch.zeros(blendshapes, lm.FACE.stop, 3))
        if format_version == FORMAT:
            self.register_buffer("calibration", torch.zeros(2, blendshapes))
        self.register_buffer("neck", torch.zeros(3))
        self.register_buffer("head_surface", torch.zeros(head_points, 3))
        self.register_buffer("torso_surface", torch.zeros(torso_points, 3))

    @classmethod
    def of(
        cls, generator: Generator, plate: np.ndarray, proportions: Proportions, description: str
    ) -> "Head2Head":
        """Holds a copy of the generator. The proportions may be those of a larger picture."""
        counts = len(proportions.head_surface), len(proportions.torso_surface)
        model = cls(*generator.layout, *counts, description)
        lengths = proportions._asdict()
        zoom = SIZE / float(lengths.pop("picture")[0])
        # Landmarks are all that the generator is shown, and they have no tongue or cheeks.
        calibration = lengths.pop("calibration") * ~named("tongueOut", "cheekPuff", "cheekSuck")
        model.load_state_dict(
            {name: torch.tensor(array * zoom) for name, array in lengths.items()}
            | {"plate": torch.tensor(plate), "calibration": torch.tensor(calibration)}
            | generator.state_dict(prefix="generator.")
        )
        return model

    @property
    def proportions(self) -> Proportions:
        own = {name: buffer.cpu().numpy() for name, buffer in self.named_buffers(recurse=False)}
        arrays = upgraded(own) | {"picture": np.full(2, SIZE, np.float32)}
        return Proportions(*(arrays[name] for name in Proportions._fields))

    def render(self, motion: Motion, scene: Scene | None = None) -> Iterator[np.ndarray]:
        """The generator has one size, so any other is resampled from it."""
        generator = deepcopy(self.generator).to(best_device())  # the model itself stays put
        plate = self.get_buffer("plate").cpu().numpy()
        for shot in motion.shots():
            for picture in render_shot(generator, plate, motion.points[shot]):
                yield extended(picture, scene.camera) if scene else picture


def restore(config: dict[str, Any], arrays: dict[str, np.ndarray]) -> Head2Head:
    """The model that a folder's config and weights describe. Raises ValueError at any mismatch."""
    settings = {name: value for name, value in config.items() if not name.startswith("_")}
    _check_settings(settings)
    with torch.device("meta"):
        model = Head2Head(**settings)
    wanted = model.state_dict().items()
    check_weights(arrays, {k: (w.shape, str(w.dtype).removeprefix("torch.")) for k, w in wanted})
    model.load_state_dict({name: torch.from_numpy(a) for name, a in arrays.items()}, assign=True)
    return model.eval()


def _check_settings(settings: dict[str, Any]) -> None:
    if odd := settings.keys() ^ {*LIMITS, "description", "format_version"}:
        raise ValueError(f"missing or unknown settings: {', '.join(sorted(odd))}")
    for name, most in LIMITS.items():
        if type(settings[name]) is not int or not 1 <= settings[name] <= most:
            raise ValueError(f"{name} is not a whole number from 1 to {most}")
    if not isinstance(settings["description"], str):
        raise ValueError("the description is not text")
