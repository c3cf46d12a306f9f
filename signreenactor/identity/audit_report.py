"""The figures of an audit, and their tables."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PaperResult:
    """Medians under equation 1, judged by the model that it steers.

    `table` is the paper's Table 1: each signer's probability for the first signer's clips as
    they are, converted to the second signer, and with their own pattern reduced.
    """

    clips: int
    table: dict[str, list[float]]
    original_true: float
    converted_chosen: float
    reduced_true: float
    converted_correlation: float
    reduced_correlation: float


@dataclass(frozen=True)
class Protection:
    """The clips anonymised at `strength`, or untouched where that is None.

    true_probability  the fixed model's median for the true signer; `fixed` is its accuracy
    retrained         the accuracy of each new classifier of the signer
    recognition       the accuracy of each classifier of the label
    correlation       the median velocity correlation with the original
    """

    strength: float | None
    true_probability: float
    fixed: float
    retrained: dict[str, float]
    recognition: dict[str, float]
    correlation: float


@dataclass(frozen=True)
class Audit:
    """`unseen_signers` is the retrained accuracy on signers outside the model, at strength 1."""

    signers: tuple[str, ...]
    clips: int
    labels: int
    paper: PaperResult
    original: Protection
    anonymised: list[Protection]
    unseen_signers: float | None

    def __str__(self) -> str:
        count = len(self.signers)
        summary = (
            f"{self.clips} clips, {self.labels} labels, {count} signers (chance {1 / count:.0%})"
        )
        return "\n".join([summary, "", *self._paper_lines(), "", *self._protection_lines()])

    def _paper_lines(self) -> list[str]:
        paper, (first, second, *_) = self.paper, self.signers
        width = max(map(len, self.signers))
        rows = zip(self.signers, *paper.table.values(), strict=True)
        return [
            f"Equation 1: {first} as recorded, converted to {second}, and reduced",
            " " * width + "".join(f"{name:>15}" for name in paper.table),
            *(f"{name:{width}}" + "".join(f"{p:15.2f}" for p in row) for name, *row in rows),
            f"Medians of {paper.clips} clips: the true signer {paper.original_true:.2f}",
            f"  converted: the chosen signer {paper.converted_chosen:.2f}, "
            f"velocity correlation {paper.converted_correlation:.3f}",
            f"  reduced: the true signer {paper.reduced_true:.2f}, "
            f"velocity correlation {paper.reduced_correlation:.3f}",
        ]

    def _protection_lines(self) -> list[str]:
        columns = [self.original, *self.anonymised]
        rows = {"Anonymisation at strength": ["none", *(f"{c.strength:g}" for c in columns[1:])]}
        rows["true signer's probability"] = [f"{c.true_probability:.2f}" for c in columns]
        rows["signer, fixed model"] = [f"{c.fixed:.1%}" for c in columns]
        for key in self.original.retrained:
            rows[f"signer, retrained on {key}"] = [f"{c.retrained[key]:.1%}" for c in columns]
        for key in self.original.recognition:
            rows[f"label, from {key.replace('_', ', ')}"] = [
                f"{c.recognition[key]:.1%}" for c in columns
            ]
        rows["velocity correlation"] = [f"{c.correlation:.3f}" for c in columns]
        lines = [f"{name:36}" + "".join(f"{x:>8}" for x in row) for name, row in rows.items()]
        if self.unseen_signers is not None:
            lines.append(
                f"Signers outside the model, retrained on statistics: {self.unseen_signers:.1%}"
            )
        return lines
