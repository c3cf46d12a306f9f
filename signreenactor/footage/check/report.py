"""What `check` found."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

Verdict = Literal["good", "weak", "poor"]

MOST_NAMED = 3  # files for each finding in the text
SUMMARIES = {
    "good": "This footage should make a good target.",
    "weak": "You can train on this footage. Put the weak points right for a better target.",
    "poor": "This footage will make a poor target. Put the poor points right and record again.",
}


@dataclass(frozen=True)
class Finding:
    """One thing that was checked.

    value     the figure that the verdict rests on
    measured  the same in words, with its unit
    advice    how to record again; empty if the verdict is good
    files     the videos at fault, where they can be told apart
    """

    topic: str
    verdict: Verdict
    value: float
    measured: str
    advice: str = ""
    files: tuple[str, ...] = ()


@dataclass(frozen=True)
class FootageReport:
    """`problems` has a line for each file that could not be used."""

    findings: tuple[Finding, ...]
    problems: tuple[str, ...]

    def __getitem__(self, topic: str) -> Finding:
        return {finding.topic: finding for finding in self.findings}[topic]

    @property
    def verdict(self) -> Verdict:
        """The worst of the findings'."""
        return max((finding.verdict for finding in self.findings), key=list(SUMMARIES).index)

    @property
    def ready(self) -> bool:
        return self.verdict != "poor"

    def as_dict(self) -> dict[str, Any]:
        return {"verdict": self.verdict} | asdict(self)

    def text(self) -> str:
        lines = []
        for finding in self.findings:
            lines.append(f"{finding.verdict}  {finding.topic + ':':<17}{finding.measured}")
            if finding.advice:
                lines.append(f"      -> {finding.advice}")
            if finding.files:
                more = len(finding.files) - MOST_NAMED
                named = ", ".join(finding.files[:MOST_NAMED])
                lines.append(f"      -> See {named}" + f" and {more} more" * (more > 0))
        lines += [f"Left out: {problem}" for problem in self.problems]
        return "\n".join([*lines, "", SUMMARIES[self.verdict]])

    __str__ = text


def judged(
    topic: str,
    value: float | np.floating,
    limits: tuple[float, float],
    measured: str,
    advice: str,
    files: tuple[str, ...] = (),
) -> Finding:
    """Past the first limit the value is weak, and past the second poor; they may run either way."""
    weak, poor = limits
    toward = 1 if poor > weak else -1
    if toward * value <= toward * weak:
        return Finding(topic, "good", float(value), measured)
    verdict: Verdict = "weak" if toward * value <= toward * poor else "poor"
    return Finding(topic, verdict, float(value), measured, advice, files)
