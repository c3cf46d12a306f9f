"""The training loop: its seed, log, clock and checkpoints."""

import json
import subprocess
import sys

import httpx2
import numpy as np
import pytest
import torch

from signreenactor import InputError, train
from signreenactor.cli import main
from signreenactor.pipeline import EXAMPLE
from signreenactor.target.folder import WEIGHTS
from signreenactor.training import perceptual, trainer
from signreenactor.training.api import kept_effort
from signreenactor.training.module import Losses
from signreenactor.training.run_directory import CHECKPOINT, LOG, Effort, run_directory_of
from signreenactor.training.trainer import train_module


class Toy:
    """Pulls one weight toward random goals. `hook` is given the step and the generator's terms."""

    learning_rates, betas = (0.3, 0.3), (0.5, 0.9)

    def __init__(self, hook=lambda step, terms: None):
        torch.manual_seed(0)
        self.generator, self.discriminators = torch.nn.Linear(1, 1), torch.nn.Linear(1, 1)
        self.fixed, self.hook, self.calls = torch.nn.Identity(), hook, 0

    def losses(self, random, device, done):
        terms = {"pull": (self.generator.bias - random.normal()).square().sum()}
        self.calls += 1
        self.hook(self.calls, terms)
        return Losses(terms, {"push": self.discriminators.bias.square().sum()})

    def preview(self):
        return np.zeros((8, 8, 3), np.uint8)


class Stop(Exception):
    pass


@pytest.fixture
def output(tmp_path):
    return tmp_path / "actor"


@pytest.fixture
def folder(output):
    return run_directory_of(output)


def logged(folder):
    return [json.loads(line) for line in (folder / LOG).read_text().splitlines()]


def test_each_term_of_each_step_is_logged(folder):
    toy = Toy()
    first = toy.discriminators.bias.item()
    assert train_module(toy, folder, 0, steps=3).steps == 3
    rows = logged(folder)
    assert [row["step"] for row in rows] == [1, 2, 3] and rows[0]["generator/pull"] > 0
    assert rows[0]["discriminators/push"] == pytest.approx(first**2, 1e-3)
    assert rows[0]["discriminators/gradient_norm"] == pytest.approx(abs(2 * first), 1e-3)


def stop_from_progress(folder):
    def progress(items, stage, total):
        yield from (next(items) for _ in range(4))
        raise Stop

    train_module(Toy(), folder, 0, progress, steps=9)


def stop_from_preview(folder):
    def on_preview(path):
        raise Stop

    train_module(Toy(), folder, 0, on_preview=on_preview, steps=9)


def stop_from_keyboard(folder):
    def hook(step, terms):
        if step == 6:
            raise KeyboardInterrupt

    train_module(Toy(hook), folder, 0, steps=9)


@pytest.mark.parametrize(
    ("stop", "kept"), [(stop_from_progress, 4), (stop_from_preview, 1), (stop_from_keyboard, 5)]
)
def test_a_stopped_run_loses_no_step(output, folder, tmp_path, stop, kept):
    assert kept_effort(output) is None
    with pytest.raises((Stop, KeyboardInterrupt)):
        stop(folder)
    assert kept_effort(output).steps == kept
    resumed, unbroken = Toy(), Toy()
    train_module(resumed, folder, 0, steps=9)
    train_module(unbroken, tmp_path / "unbroken", 0, steps=9)
    assert resumed.calls == 9 - kept and resumed.generator.bias == unbroken.generator.bias
    assert [row["step"] for row in logged(folder)] == list(range(1, 10))


@pytest.mark.parametrize(
    ("spoilt", "culprit"),
    [
        (lambda pull: pull * float("nan"), "generator/odd"),
        (lambda pull: (0 * pull).sqrt(), "generator/gradient_norm"),
    ],
)
def test_divergence_stops_the_run_and_keeps_the_last_checkpoint(folder, spoilt, culprit):
    train_module(Toy(), folder, 0, steps=2)
    good = (folder / CHECKPOINT).read_bytes()
    toy = Toy(lambda step, terms: terms.update(odd=spoilt(terms["pull"])))
    with pytest.raises(InputError, match=f"diverged at step 3, where {culprit} is not finite"):
        train_module(toy, folder, 0, steps=9)
    assert (folder / CHECKPOINT).read_bytes() == good
    assert np.isnan(logged(folder)[-1][culprit])


def test_the_clock_counts_work_that_is_queued_on_the_device(output, folder, monkeypatch):
    """As on CUDA, a step returns at once, and its two seconds pass when the device is awaited."""
    toy, awaited = Toy(), [0]
    monkeypatch.setattr(torch.cpu, "synchronize", lambda: awaited.append(toy.calls))
    monkeypatch.setattr(trainer, "monotonic", lambda: 2.0 * awaited[-1])
    assert train_module(toy, folder, 13, preprocessing_seconds=3) == Effort(5, 10)
    assert kept_effort(output) == Effort(5, 13)


def test_what_is_kept_can_be_asked_without_torch(output, folder):
    train_module(Toy(), folder, 0, steps=2)
    script = (
        "import sys; sys.modules['torch'] = None\n"
        "from signreenactor.training.api import kept_effort\n"
        "sys.exit(kept_effort(sys.argv[1]).steps + 40)"
    )
    assert subprocess.run([sys.executable, "-c", script, output]).returncode == 42


@pytest.mark.parametrize("renderer", ["puppet", "head2head"])
def test_the_same_seed_and_steps_give_the_same_weights(untrained_vgg, tmp_path, renderer):
    def weights(name, seed):
        settings = {"renderer": renderer, "minutes": 0.01, "steps": 3, "seed": seed}
        assert train(EXAMPLE, tmp_path / name, **settings).steps == 3
        return (tmp_path / name / WEIGHTS).read_bytes()

    first = weights("first", 7)
    torch.rand(1)
    assert weights("second", 7) == first
    if renderer == "head2head":  # the quicker to set up
        assert weights("other", 8) != first


def test_the_command_refuses_a_bad_seed_or_steps(capsys, output):
    for option, value in (("--steps", "0"), ("--seed", "-1")):
        assert main(["train", str(EXAMPLE), "-o", str(output), option, value]) == 1
        assert f"{value}: not a" in capsys.readouterr().err


@pytest.mark.parametrize("error", [RuntimeError("Xet"), OSError(), httpx2.ReadError("cut")])
def test_vgg_is_missed_before_any_tracking(monkeypatch, output, error):
    def fail(*_):
        raise error

    monkeypatch.delenv("SIGNREENACTOR_VGG", raising=False)
    monkeypatch.setattr(perceptual, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(perceptual, "hf_hub_download", fail)
    with pytest.raises(InputError, match="could not be downloaded"):
        train(EXAMPLE, output, progress=lambda *_: pytest.fail("work began"))
    with pytest.raises(InputError, match="typo.mp4: no such"):
        train("typo.mp4", output)


@pytest.mark.parametrize("path", [EXAMPLE, "missing.safetensors"])
def test_a_wrong_vgg_file_is_refused_before_any_tracking(monkeypatch, output, path):
    monkeypatch.setenv("SIGNREENACTOR_VGG", str(path))
    with pytest.raises(InputError, match="does not hold VGG16"):
        train(EXAMPLE, output, progress=lambda *_: pytest.fail("work began"))
