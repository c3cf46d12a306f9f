"""What `evaluate` returns."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Evaluation:
    """The figures of docs/evaluation.md, over so many frames. None where nothing was measured.

    sheets  the contact sheet and, after a cycle, its difference pictures
    """

    frames: int
    figures: dict[str, float | None]
    sheets: tuple[Path, ...]
    notes: tuple[str, ...]

    def json(self) -> str:
        return json.dumps({"frames": self.frames, "figures": self.figures})

    def text(self) -> str:
        rows = [
            f"{name:<18}{'not measured' if value is None else format(value, '.4g')}"
            for name, value in self.figures.items()
        ]
        return "\n".join([f"{'frames':<18}{self.frames}", *rows])
