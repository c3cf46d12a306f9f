"""Each interface's trials of a feature."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.speed.features import FEATURES, PAPER, Sample, call_feature
from benchmarks.speed.meter import Cost, end_processes, measure
from benchmarks.speed.samples import paper_samples, provide
from benchmarks.speed.tables import Costs, Trial
from signreenactor.cores import cores
from signreenactor.cores.processes import Worker
from signreenactor.footage.storage import cache_home

COMMAND = Path(sys.executable).with_name("signreenactor")
START_UP = 20  # seconds allowed a trial beyond the same call in Python, warm
WORTH_REPEATING = 3  # seconds: a quicker warm call is made twice, and the better time kept

Attempt = Callable[[str, Sample], Cost]


class Trials:
    """Fills `costs`. A trial that would not end by `deadline` is left out."""

    def __init__(self, samples: dict[str, Sample], deadline: float) -> None:
        self.samples, self.deadline = samples, deadline
        self.costs: Costs = {}
        self.failed: dict[Trial, str] = {}
        self.left_out: list[Trial] = []

    def in_python(self, name: str) -> None:
        if name in PAPER:
            short = self.samples["short"]
            first, timed = paper_samples(short, short.folder / name)
            with _python() as call:
                call(name, first)
                self._try(Trial(name, "Python", "short", "warm"), call, timed)
        else:
            self._provide(name)
            with _python() as call:
                self._cold_then_warm(name, "Python", call)

    def as_command(self, name: str, length: str) -> None:
        """A command is always a new process."""
        if name in FEATURES and FEATURES[name].command and (name, length) != ("photo", "long"):
            self._provide(name)
            self._try(Trial(name, "command", length, "cold"), _command)
            if name in ("video", "video-trained") and length == "short":
                self._try(Trial(name, "command, first run", length, "cold"), _first_run)

    def ask_for_help(self) -> None:
        costs = [measure(partial(_run, ["--help"])) for _ in range(3)]
        self.costs[Trial("help", "command", "short", "cold")] = min(costs)

    def in_browser(self, names: list[str]) -> None:
        from benchmarks.speed.browser import STEPS, serving

        names = [name for name in names if name in STEPS]
        for name in names:
            self._provide(name)
        with serving() as visit:
            for name in names:
                self._cold_then_warm(name, "browser", visit)

    def _provide(self, name: str) -> None:
        for sample in self.samples.values():
            for need in FEATURES[name].needs:
                provide(sample, need)
        end_processes()

    def _cold_then_warm(self, name: str, interface: str, attempt: Attempt) -> None:
        self._try(Trial(name, interface, "short", "cold"), attempt)
        for length in ["short"] if name == "photo" else self.samples:
            cost = self._try(trial := Trial(name, interface, length, "warm"), attempt)
            if cost and cost.seconds < WORTH_REPEATING and interface == "Python":
                self.costs[trial] = min(cost, self._try(trial, attempt) or cost)

    def _try(self, trial: Trial, attempt: Attempt, sample: Sample | None = None) -> Cost | None:
        sample = sample or self.samples[trial.length]
        like = self.costs.get(trial._replace(interface="Python", state="warm"))
        if time.monotonic() + START_UP + (like.seconds if like else 0) > self.deadline:
            self.left_out.append(trial)
            return None
        try:
            with _afresh(sample, keep_tracks=trial.feature != "check"):
                self.costs[trial] = attempt(trial.feature, sample)
        except Exception as error:
            self.failed[trial] = str(error).strip().split("\n")[0]
        print(*trial, self.failed.get(trial) or self.costs[trial], file=sys.stderr)
        return self.costs.get(trial)


@contextmanager
def _afresh(sample: Sample, keep_tracks: bool) -> Iterator[None]:
    """Nothing that an earlier trial made saves work, except tracks where they are wanted."""
    shutil.rmtree(sample.results, ignore_errors=True)
    sample.results.mkdir()
    kept = cache_home() / "tracks", sample.folder / "tracks"
    for folder in set(cache_home().iterdir()) - {kept[0]}:
        shutil.rmtree(folder)
    if keep_tracks or not kept[0].exists():
        yield
        return
    kept[0].rename(kept[1])
    try:
        yield
    finally:
        shutil.copytree(kept[1], kept[0], dirs_exist_ok=True)
        shutil.rmtree(kept[1])


@contextmanager
def _python() -> Iterator[Attempt]:
    """The first call pays for starting the interpreter."""
    with closing(Worker(call_feature, cores())) as worker:
        try:
            yield lambda name, sample: measure(partial(worker, (name, sample)))
        finally:
            end_processes()


def _command(name: str, sample: Sample, **environment: str) -> Cost:
    return measure(partial(_run, FEATURES[name].command(sample), **environment))


def _first_run(name: str, sample: Sample) -> Cost:
    with tempfile.TemporaryDirectory() as nothing_compiled:
        return _command(name, sample, NUMBA_CACHE_DIR=nothing_compiled)


def _run(arguments: list, **environment: str) -> None:
    command = list(map(str, [COMMAND, *arguments]))
    run = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if run.returncode:
        raise RuntimeError(run.stderr.strip().split("\n")[-1])
