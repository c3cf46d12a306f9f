"""The costs as Markdown."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from benchmarks.speed.features import FEATURES, PAPER, Sample
from benchmarks.speed.meter import Cost
from benchmarks.speed.samples import PAPER_FRAMES

INTERFACES = ("Python", "command", "command, first run", "browser")
LENGTHS, STATES = ("short", "long"), ("cold", "warm")


class Trial(NamedTuple):
    feature: str
    interface: str
    length: str
    state: str


Costs = dict[Trial, Cost]


class Tables:
    def __init__(self, costs: Costs, samples: dict[str, Sample]) -> None:
        self.costs, self.frames = costs, {name: s.frames for name, s in samples.items()}
        self.seconds = {name: s.frames / s.rate for name, s in samples.items()}

    def ratios(self) -> str:
        figures: list[tuple[str, str, Callable[[str], float]]] = []
        for name, goal in (("video", "at least 1.0"), ("video-trained", "at least 0.75")):
            title = f"{FEATURES[name].title}: fps against Holistic's"
            figures.append((title, goal, self._faster(name, "holistic")))
        figures += [
            ("`track`: CPU time against Holistic's, less decoding", "at most 0.6", self._tracking),
            ("The same, with decoding in both", "", lambda n: self._tracking(n, decoding=True)),
        ]
        for name, paper in product(("pose", "pose-trained"), PAPER):
            title = f"{FEATURES[name].title}: fps against {PAPER[paper].title}"
            figures.append((title, "at least 50" * (name == "pose"), self._faster(name, paper)))
        for name, interface in product(("video", "video-trained"), INTERFACES[1:3]):
            title = f"{FEATURES[name].title}, {interface}: time against the clip's length"
            figures.append((title, "at most 3", self._slowness(name, interface)))
        rows = [[title, goal, *map(_shown(f), LENGTHS)] for title, goal, f in figures]
        head = ["Ratio", "Goal", *(f"{self.seconds[length]:g} s" for length in LENGTHS)]
        return _table(head, (row for row in rows if any(row[2:])))

    def times(self) -> str:
        """Rates are the long input's, and memory is the most of any trial in the row."""
        cells, rows = list(product(LENGTHS, STATES)), []
        for (name, feature), interface in product(FEATURES.items(), INTERFACES):
            costs = [self.costs.get(Trial(name, interface, *cell)) for cell in cells]
            if any(costs):
                seconds = [f"{cost.seconds:.1f}" if cost else "" for cost in costs]
                rates = _rates(costs[3] or costs[2], self.frames["long"] * (name != "identity"))
                peak = max(cost.megabytes for cost in costs if cost)
                rows.append([feature.title, interface, *seconds, *rates, f"{peak:.0f}"])
        for name, feature in PAPER.items():
            if cost := self.costs.get(Trial(name, "Python", "short", "warm")):
                rates = *_rates(cost, PAPER_FRAMES), f"{cost.megabytes:.0f}"
                rows.append(
                    [f"{feature.title}, {PAPER_FRAMES} frames", "Python", *[""] * 4, *rates]
                )
        if cost := self.costs.get(Trial("help", "command", "short", "cold")):
            rows.append(["`--help`", "command", f"{cost.seconds:.2f}", *[""] * 6])
        head = [f"{self.seconds[length]:g} s, {state}" for length, state in cells]
        return _table(["Feature", "Through", *head, "fps", "CPU ms a frame", "Peak MB"], rows)

    def _warm(self, name: str, length: str) -> Cost:
        return self.costs[Trial(name, "Python", length, "warm")]

    def _fps(self, name: str, length: str) -> float:
        if name in PAPER:
            return PAPER_FRAMES / self._warm(name, "short").seconds
        return self.frames[length] / self._warm(name, length).seconds

    def _faster(self, name: str, yardstick: str) -> Callable[[str], float]:
        return lambda length: self._fps(name, length) / self._fps(yardstick, length)

    def _tracking(self, length: str, decoding: bool = False) -> float:
        ours, stock = (self._warm(name, length).cpu_seconds for name in ("track", "holistic"))
        shared = 0 if decoding else self._warm("decode", length).cpu_seconds
        return (ours - shared) / (stock - shared)

    def _slowness(self, name: str, interface: str) -> Callable[[str], float]:
        return lambda n: self.costs[Trial(name, interface, n, "cold")].seconds / self.seconds[n]


def _shown(figure: Callable[[str], float]) -> Callable[[str], str]:
    def cell(length: str) -> str:
        try:
            value = figure(length)
        except KeyError:  # one of its rows was not run
            return ""
        return f"{value:.{2 if value < 10 else 0}f}"

    return cell


def _rates(cost: Cost | None, frames: int) -> tuple[str, str]:
    if not (cost and frames):
        return "", ""
    return f"{frames / cost.seconds:.1f}", f"{1e3 * cost.cpu_seconds / frames:.1f}"


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])
