"""Rebuild the face reader from generated people alone. Needs the `bake` extra.

    python tools/train_face_reader.py FOLDER

FOLDER keeps the pictures and a checkpoint, so that a stopped run goes on.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from generated_faces.dataset import load_people
from generated_faces.reader_model import Reader
from safetensors.numpy import save_file
from torch.nn import functional

from signreenactor.face_reader.inputs import UPPER_ROWS, standardised
from signreenactor.face_reader.network import WEIGHTS_FILE

FIRST_PERSON = 60  # those before are kept for score_face_reader.py
PEOPLE_A_BATCH, PICTURES_EACH, LEARNING_RATE = 24, 4, 3e-3
# Which of geometry, embedding, upper and lower patch a person is shown by, and how often.
VIEWS = torch.tensor([[1, 1, 1, 1], [1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1]]).bool()
VIEW_COUNTS = torch.tensor([13, 4, 3, 4])
LANDMARK_NOISE = 0.15  # of each coordinate's spread


def standard_inputs(people: dict[str, np.ndarray]) -> tuple[list[torch.Tensor], dict]:
    """Each branch's inputs, and the mean and spread that were taken out of the vectors."""
    samples = {name: np.float32(people[name][::8]) for name in ("geometry", "embedding")}
    scales = {n: (s.mean(0), s.std(0) + 0.3 * np.median(s.std(0))) for n, s in samples.items()}
    inputs = [np.float16((people[name] - mean) / spread) for name, (mean, spread) in scales.items()]
    for patch in np.split(people["patches"], [UPPER_ROWS], 1):
        inputs.append(
            np.concatenate([np.float16(standardised(p)) for p in np.array_split(patch, 400)])
        )
    return [torch.from_numpy(values) for values in inputs], scales


def augmented(inputs: list[torch.Tensor], chosen: np.ndarray) -> list[torch.Tensor]:
    geometry, embedding, *patches = (values[chosen].float() for values in inputs)
    geometry += LANDMARK_NOISE * torch.rand(len(chosen), 1) * torch.randn_like(geometry)
    patches = [
        patch.roll(torch.randint(-1, 2, (2,)).tolist(), (1, 2)).mul_(
            1 + 0.1 * torch.randn(len(patch), 1, 1, 1)
        )
        for patch in patches
    ]
    return [geometry, embedding, *patches]


def loss(outputs: torch.Tensor, actions: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Both are grouped by person. See `motion.actions.Reading` for the three outputs."""
    absolute, relative, error = outputs.unbind(2)
    misses = relative - actions
    misses = absolute - actions, misses - 0.9 * misses.mean(1, keepdim=True)
    misses += (0.5 * (error - misses[1].abs().detach()),)
    return sum(
        (weights * functional.smooth_l1_loss(m, 0 * m, reduction="none", beta=0.25)).mean()
        for m in misses
    )


def train(folder: Path, count: int, epochs: int) -> dict[str, np.ndarray]:
    people = load_people(folder, range(FIRST_PERSON, count))
    (inputs, scales), actions = standard_inputs(people), torch.from_numpy(people["actions"])
    _, firsts, counts = np.unique(people["person"], return_index=True, return_counts=True)
    del people
    torch.manual_seed(0)
    reader = Reader(inputs[0].shape[1], inputs[1].shape[1]).to(memory_format=torch.channels_last)
    steps = len(actions) // (PEOPLE_A_BATCH * PICTURES_EACH)
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.05, foreach=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, epochs * steps, pct_start=0.05
    )
    checkpoint, parts = folder / f"checkpoint-{count}-{epochs}.pt", (reader, optimiser, schedule)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    weights = (0.2 / actions.std(0)).clamp(1, 2)  # so that rare actions are learnt too
    shown = VIEWS.repeat_interleave(VIEW_COUNTS * PICTURES_EACH, 0)
    for epoch in range(schedule.last_epoch // steps, epochs):
        torch.manual_seed(epoch)
        random, total = np.random.default_rng(epoch), 0.0
        for _ in range(steps):
            persons = random.integers(len(firsts), size=(PEOPLE_A_BATCH, 1))
            chosen = firsts[persons] + random.integers(
                counts[persons], size=(len(persons), PICTURES_EACH)
            )
            outputs = reader(augmented(inputs, chosen.ravel()), shown)
            value = loss(outputs.unflatten(0, chosen.shape), actions[chosen], weights)
            optimiser.zero_grad()
            value.backward()
            optimiser.step()
            schedule.step()
            total += value.item() / steps
        print(f"epoch {epoch + 1}: loss {total:.4f}", flush=True)
        torch.save([part.state_dict() for part in parts], checkpoint)
    return reader.export(scales)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--people", type=int, default=2200)
    parser.add_argument("--epochs", type=int, default=13)
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    args = parser.parse_args()
    save_file(train(args.folder, args.people, args.epochs), args.output)


if __name__ == "__main__":
    main()
