"""The costs as Markdown."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from benchmarks.speed.features import FEATURES, NOT_BY_FRAME, PAPER, Sample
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
        for name, feature in FEATURES.items():
            if feature.goal:
                yardstick, goal = feature.goal
                other = "`head2head`" if yardstick in PAPER else "Holistic"
                title = f"{feature.title}, against {other}"
                figures.append((title, f"{goal:g}", self._faster(name, yardstick)))
        rows = [[title, goal, *map(_shown(f), LENGTHS)] for title, goal, f in figures]
        head = [
            "Frames a second, in warm Python",
            "Goal",
            *(f"{self.seconds[length]:g} s" for length in LENGTHS),
        ]
        return _table(head, (row for row in rows if any(row[2:])))

    def times(self) -> str:
        """Rates are the long input's, and memory is the most of any trial in the row."""
        cells, rows = list(product(LENGTHS, STATES)), []
        for (name, feature), interface in product(FEATURES.items(), INTERFACES):
            costs = [self.costs.get(Trial(name, interface, *cell)) for cell in cells]
            if any(costs):
                seconds = [f"{cost.seconds:.1f}" if cost else "" for cost in costs]
                rates = _rates(
                    costs[3] or costs[2], self.frames["long"] * (name not in NOT_BY_FRAME)
                )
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
