"""The face reader as torch trains it. `signreenactor.face_reader.network` runs its export."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from signreenactor.face_reader.inputs import LOWER_ROWS, UPPER_ROWS, WIDTH
from signreenactor.face_reader.network import STRIDES
from signreenactor.motion.actions import ACTIONS, Reading

SUMMED = 256
CHANNELS = (3, 16, 32, 32, 48)


class Branch(nn.Module):
    """Two layers. Its batch norms are folded into their neighbours on export."""

    def __init__(self, inputs: int, hidden: int, outputs: int = SUMMED, dropout: float = 0) -> None:
        super().__init__()
        self.hidden, self.norm = nn.Linear(inputs, hidden), nn.BatchNorm1d(hidden)
        self.out, self.dropout = nn.Linear(hidden, outputs), nn.Dropout(dropout)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return self.out(self.norm(self.hidden(self.dropout(values))).relu())

    def export(self) -> dict[str, nn.Module]:
        return {"hidden": nn.utils.fuse_linear_bn_eval(self.hidden, self.norm), "out": self.out}


class PatchBranch(Branch):
    def __init__(self, rows: int) -> None:
        super().__init__(rows * WIDTH // 64 * CHANNELS[-1], 96)
        stages = zip(CHANNELS, CHANNELS[1:], STRIDES, strict=False)
        self.convolutions = nn.ModuleList(nn.Conv2d(a, b, 3, stride, 1) for a, b, stride in stages)
        self.norms = nn.ModuleList(nn.BatchNorm2d(width) for width in CHANNELS[1:])

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        values = values.permute(0, 3, 1, 2)
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            values = functional.relu(norm(convolution(values)), inplace=True)
        return super().forward(values.permute(0, 2, 3, 1).flatten(1))

    def export(self) -> dict[str, nn.Module]:
        fused = map(nn.utils.fuse_conv_bn_eval, self.convolutions, self.norms)
        return super().export() | {f"convolutions.{n}": layer for n, layer in enumerate(fused)}


class Reader(nn.Module):
    def __init__(self, geometry: int, embedding: int) -> None:
        super().__init__()
        self.geometry, self.embedding = Branch(geometry, 192), Branch(embedding, 96, dropout=0.2)
        self.upper, self.lower = PatchBranch(UPPER_ROWS), PatchBranch(LOWER_ROWS)
        self.head = Branch(SUMMED, 256, len(Reading) * len(ACTIONS))
        nn.init.normal_(self.head.out.weight, std=0.005)

    def forward(self, inputs: list[torch.Tensor], shown: torch.Tensor) -> torch.Tensor:
        """(n, len(Reading), A). `shown` is (n, 4) bool: which branches count."""
        summed = torch.zeros(len(shown), SUMMED)
        for branch, values, on in zip(self.children(), inputs, shown.T, strict=False):
            summed[on] += branch(values[on])
        return self.head(summed.relu()).unflatten(1, (len(Reading), -1))

    def export(self, scales: dict[str, tuple[np.ndarray, np.ndarray]]) -> dict[str, np.ndarray]:
        """Each weight as (inputs, outputs), with each input's mean and spread folded in."""
        arrays = {}
        for name, branch in self.eval().named_children():
            for part, layer in branch.export().items():
                weight = layer.weight.detach().movedim(1, -1).flatten(1).numpy().T
                bias = layer.bias.detach().numpy()
                if part == "hidden" and name in scales:
                    mean, spread = scales[name]
                    weight = np.float16(weight / spread[:, None])
                    bias = bias - mean @ weight
                arrays[f"{name}.{part}.weight"] = np.ascontiguousarray(weight, np.float16)
                arrays[f"{name}.{part}.bias"] = np.float32(bias)
        return arrays
