"""What is reported of an edited clip."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from signreenactor.identity.model import IdentityModel
from signreenactor.identity.verdict import JudgedModel, Verdict
from signreenactor.motion.markers import Markers


@dataclass(frozen=True)
class Applied:
    """A written clip, and only what is true of it.

    A classifier of known signers gives every clip to one of them, a stranger's too. So signers
    are named only for a clip of the very corpus that `open_collection` fitted the model on.

    correlation    of the markers' speeds with the source's: 1 if the timing is untouched
    dropped        the markers that could not be anonymised, and are gaps in the output
    notes          what else of the file is left out
    verdict        for a corpus's clip, an independent classifier's; the figure to show for how
                   well the signer is hidden. None for any other clip, or a very small corpus
    before, after  for a corpus's clip that was steered, each signer's probability by the
                   classifier that was steered: what equation 1 did, not who can be recognised.
                   Empty otherwise
    """

    path: Path
    correlation: float
    dropped: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    verdict: Verdict | None = None
    before: dict[str, float] = field(default_factory=dict)
    after: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        path: Path,
        source: Markers,
        edited: Markers,
        model: IdentityModel | None,
        strength: float | None,
        notes: tuple[str, ...],
    ) -> "Applied":
        """`strength` is None where the clip was steered."""
        lost = np.flatnonzero(source.seen & ~edited.seen)
        facts = path, _correlation(source, edited), tuple(source.names[i] for i in lost), notes
        if not isinstance(model, JudgedModel) or (index := model.index_of(source)) is None:
            return cls(*facts)
        verdict = model.verdict(index, edited, strength)
        if strength is not None:
            return cls(*facts, verdict)
        return cls(*facts, verdict, model.identify(source), model.identify(edited))

    @property
    def losses(self) -> tuple[str, ...]:
        dropped = f"dropped, as their place on the body is unknown: {', '.join(self.dropped)}"
        return (dropped,) * bool(self.dropped) + self.notes

    def __str__(self) -> str:
        first = f"{self.path}: speed correlation with the source {self.correlation:.2f}"
        return "\n  ".join([first, *self.losses])


class AppliedClips(list[Applied]):
    """The clips that a run wrote. `remarks` tell of the key, and of files that were left out."""

    def __init__(self, clips: Iterable[Applied], remarks: list[str]) -> None:
        super().__init__(clips)
        self.remarks = remarks


def _correlation(source: Markers, edited: Markers) -> float:
    """Of the markers' speeds, which do not depend on the axes."""
    paths = np.stack([source.points[:, edited.seen], edited.points[:, edited.seen]])
    speeds = np.nan_to_num(np.linalg.norm(np.diff(paths, axis=1), axis=-1))
    before, after = speeds - speeds.mean(1, keepdims=True)
    norms = np.linalg.norm(before) * np.linalg.norm(after)
    return float((before * after).sum() / norms) if norms else 1.0
