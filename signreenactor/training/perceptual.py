"""VGG16's features, by which pictures are compared as they look."""

import os

import torch
from httpx2 import HTTPError
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors import SafetensorError, safe_open
from torch import nn

from signreenactor.errors import InputError

REPOSITORY, WEIGHTS = "timm/vgg16.tv_in1k", "model.safetensors"
STAGES = ((64, 64), (128, 128), (256, 256, 256), (512, 512, 512), (512, 512, 512))


class Vgg(nn.Module):
    """VGG16, frozen, as far as the last of `taps`: places in its `features`, such as 3 for relu1_2.

    1, 6, 11, 18 and 25 are the first activation of each stage; 3, 8, 15, 22 and 29 the last.
    """

    def __init__(self, taps: tuple[int, ...]) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        channels = 3
        for stage in STAGES:
            for width in stage:
                layers += [nn.Conv2d(channels, width, 3, padding=1), nn.ReLU(inplace=True)]
                channels = width
            layers.append(nn.MaxPool2d(2))
        self.taps, self.features = taps, nn.Sequential(*layers[: max(taps) + 1])
        with safe_open(weights_file(), "pt") as file:
            self.load_state_dict({name: file.get_tensor(name) for name in self.state_dict()})
        self.requires_grad_(False)

    def forward(self, pictures: torch.Tensor) -> list[torch.Tensor]:
        """The features at each tap, of (n, 3, height, width) RGB from -1 to 1."""
        mean = pictures.new_tensor([0.485, 0.456, 0.406])[:, None, None]
        spread = pictures.new_tensor([0.229, 0.224, 0.225])[:, None, None]
        values, found = ((pictures + 1) / 2 - mean) / spread, []
        for place, layer in enumerate(self.features):
            values = layer(values)
            if place in self.taps:
                found.append(values)
        return found


def weights_file() -> str:
    """Downloads it the first time. Raises InputError unless it opens as VGG's."""
    path = os.environ.get("SIGNREENACTOR_VGG") or try_to_load_from_cache(REPOSITORY, WEIGHTS)
    try:
        if not isinstance(path, str):
            path = hf_hub_download(REPOSITORY, WEIGHTS)
    except (OSError, HTTPError, RuntimeError) as error:  # the last is how Xet fails
        raise InputError(
            f"{REPOSITORY}: these weights are needed once and could not be downloaded; go online, "
            f"or set SIGNREENACTOR_VGG to a copy of their {WEIGHTS}"
        ) from error
    try:
        with safe_open(path, "pt") as file:
            file.get_slice("features.0.weight")
    except (OSError, SafetensorError) as error:
        raise InputError(
            f"{path}: does not hold VGG16; set SIGNREENACTOR_VGG to {WEIGHTS} of {REPOSITORY}"
        ) from error
    return path
