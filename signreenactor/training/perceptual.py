"""VGG16's features, by which pictures are compared as they look."""

import os

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import nn

from signreenactor.errors import InputError

REPOSITORY = "timm/vgg16.tv_in1k"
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
        with safe_open(_weights_file(), "pt") as file:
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


def _weights_file() -> str:
    try:
        return os.environ.get("SIGNREENACTOR_VGG") or hf_hub_download(
            REPOSITORY, "model.safetensors"
        )
    except OSError as error:
        raise InputError(
            f"{REPOSITORY}: these weights are needed once and could not be downloaded; go online, "
            "or set SIGNREENACTOR_VGG to a copy of their model.safetensors"
        ) from error
