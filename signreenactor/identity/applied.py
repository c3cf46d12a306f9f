"""What is reported of an edited clip."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from signreenactor.identity.model import IdentityModel
from signreenactor.identity.statistics import velocity_correlations
from signreenactor.identity.verdict import JudgedModel, Verdict
from signreenactor.motion.markers import Markers


@dataclass(frozen=True)
class Applied:
    """A written clip, and only what is true of it.

    A classifier of known signers gives every clip to one of them, a stranger's too. So signers
    are named only for a clip of the very corpus that `open_collection` fitted the model on.

    correlation    of the livelier markers' speeds with the source's: 1 if the timing is untouched
    dropped        the markers that could not be anonymised, and are gaps in the output
    verdict        for a corpus's clip, an independent classifier's; the figure to show for how
                   well the signer is hidden. None for any other clip, or a very small corpus
    before, after  for a corpus's clip that was steered, each signer's probability by the
                   classifier that was steered: what equation 1 did, not who can be recognised.
                   Empty otherwise
    """

    path: Path
    correlation: float
    dropped: tuple[str, ...] = ()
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
    ) -> "Applied":
        """`strength` is None where the clip was steered."""
        lost = np.flatnonzero(source.seen & ~edited.seen)
        facts = path, _correlation(source, edited), tuple(source.names[index] for index in lost)
        if not isinstance(model, JudgedModel) or (index := model.index_of(source)) is None:
            return cls(*facts)
        verdict = model.verdict(index, edited, strength)
        if strength is not None:
            return cls(*facts, verdict)
        return cls(*facts, verdict, model.identify(source), model.identify(edited))

    def __str__(self) -> str:
        lines = [f"{self.path}: speed correlation with the source {self.correlation:.2f}"]
        if self.dropped:
            lines.append(f"  left empty, as they cannot be anonymised: {', '.join(self.dropped)}")
        return "\n".join(lines)


def _correlation(source: Markers, edited: Markers) -> float:
    """Of the markers' speeds, which do not depend on the axes, for the half that moves most."""
    paths = np.stack([source.points[:, edited.seen], edited.points[:, edited.seen]])
    speeds = np.nan_to_num(np.linalg.norm(np.diff(paths, axis=1), axis=-1))
    lively = speeds[0].mean(0) >= np.median(speeds[0].mean(0))
    correlations = velocity_correlations(*speeds[..., lively].cumsum(1))
    return float(np.median(correlations)) if len(correlations) else 1.0
