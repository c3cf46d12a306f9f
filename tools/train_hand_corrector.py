"""Rebuild the hand corrector from our own drawings alone, in about ten CPU-minutes.

    python tools/train_hand_corrector.py FOLDER

FOLDER keeps the hand network's readings, so that a stopped run goes on.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from generated_hands.dataset import Arrays, load_shards
from safetensors.torch import save_file
from torch import nn

from signreenactor.motion import landmarks as lm
from signreenactor.tracking.hand_corrector import ERROR, STEP, WEIGHTS_FILE, as_right_hand, context

COMPONENTS, WIDTH = 160, 256
BATCH, LEARNING_RATE, WEIGHT_DECAY = 256, 3e-3, 0.1
LEAST_PRESENCE = 0.2
EMBEDDING_NOISE, ARM_NOISE = 0.8, 0.24  # in the units of the inputs
AXIS_WEIGHTS = torch.tensor([1, 1, 0.6])
# Unsure which finger is stretched out, a plain regression would half bend them all. So some
# fingertip must lie on each true one, and bones must keep their lengths.
COVER_WEIGHT, BONE_WEIGHT, ERROR_WEIGHT = 0.7, 0.7, 0.3
BASES, TIPS = torch.tensor(lm.HAND_BONES).T


class Corrector(nn.Module):
    """As `hand_corrector.correction` runs it."""

    def __init__(self, embeddings: torch.Tensor, inputs: int) -> None:
        super().__init__()
        variances, vectors = np.linalg.eigh(np.cov(embeddings[::4].numpy().T))
        spreads = np.sqrt(variances[-COMPONENTS:])
        basis = torch.tensor(vectors[:, -COMPONENTS:] / np.sqrt(spreads * spreads.mean())).float()
        self.basis = nn.Linear(*basis.shape).requires_grad_(False)
        self.basis.weight[:], self.basis.bias[:] = basis.T, -embeddings.mean(0) @ basis
        self.sides = nn.ModuleList(nn.Linear(COMPONENTS, WIDTH) for _ in range(2))
        self.context = nn.Linear(inputs, WIDTH)
        self.first, self.second = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.last = nn.Linear(WIDTH, 21 * 3 + 1)

    def forward(
        self, side: torch.Tensor, components: torch.Tensor, inputs: torch.Tensor
    ) -> torch.Tensor:
        left, right = (layer(components) for layer in self.sides)
        hidden = (torch.where(side[:, None] == 1, right, left) + self.context(inputs)).relu()
        return self.last((hidden + self.second(self.first(hidden).relu())).relu())


def examples(readings: Arrays) -> list[torch.Tensor]:
    """Sides, embeddings, contexts, and the points as read and as they are."""
    kept = {n: np.float32(a[readings["presence"] > LEAST_PRESENCE]) for n, a in readings.items()}
    side = kept["side"].astype(int)
    own = np.arange(len(side)), side
    scalars = (kept[name] for name in ("shoulder_width", "angle", "presence", "rightness"))
    inputs = context(side, kept["points"], kept["arms"][own], *scalars)
    hands = (as_right_hand(points, side) for points in (kept["points"], kept["truth"][own]))
    return [torch.tensor(array).float() for array in (side, kept["embedding"], inputs, *hands)]


def loss(outputs: torch.Tensor, read: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    def length(vectors: torch.Tensor) -> torch.Tensor:
        return (vectors.square().sum(-1) + 1e-6).sqrt()

    points = read + STEP * outputs[:, :-1].unflatten(1, (21, 3))
    expected = ERROR * outputs[:, -1].exp()
    error = length((points - truth) * AXIS_WEIGHTS).mean(1)
    ours, theirs = points[:, None, lm.FINGERTIPS, :2], truth[:, lm.FINGERTIPS, None, :2]
    cover = length(ours - theirs).min(2).values.mean(1)
    ours, theirs = (length(hand[:, TIPS] - hand[:, BASES]) for hand in (points, truth))
    misfit = error + COVER_WEIGHT * cover + BONE_WEIGHT * (ours - theirs).abs().mean(1)
    surprise = error.detach() / expected + expected.log()
    return (misfit / (ERROR * expected.detach()).sqrt() + ERROR_WEIGHT * surprise).mean()


def train(readings: Arrays, epochs: int) -> Corrector:
    torch.manual_seed(0)
    side, embeddings, inputs, read, truth = examples(readings)
    corrector = Corrector(embeddings, inputs.shape[1])
    components, steps = corrector.basis(embeddings), len(side) // BATCH
    optimiser = torch.optim.AdamW(corrector.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, epochs * steps, pct_start=0.1
    )
    for _ in range(epochs):
        for chosen in torch.randperm(len(side))[: steps * BATCH].view(steps, BATCH):
            shown = inputs[chosen]  # the body network is sometimes far off
            shown[:, :4] += ARM_NOISE * torch.randn(BATCH, 4) * (0.7 * torch.randn(BATCH, 1)).exp()
            noisy = components[chosen] + EMBEDDING_NOISE * torch.randn(BATCH, COMPONENTS)
            with torch.autocast("cpu", torch.bfloat16):
                outputs = corrector(side[chosen], noisy, shown)
            optimiser.zero_grad()
            loss(outputs.float(), read[chosen], truth[chosen]).backward()
            optimiser.step()
            schedule.step()
    return corrector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shards", type=int, default=52)
    parser.add_argument("--epochs", type=int, default=30)
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    args = parser.parse_args()
    corrector = train(load_shards(args.folder, range(args.shards)), args.epochs)
    save_file(corrector.half().state_dict(), args.output)


if __name__ == "__main__":
    main()
