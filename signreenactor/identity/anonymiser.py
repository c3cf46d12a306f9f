"""Anonymisation that holds against a retrained classifier.

Equation 1 hides only the direction that one classifier looks in. Here the clip is put on the
average body, and three descriptions of its movement each lose the signer's share and gain a
random signer's.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from signreenactor.identity import manner
from signreenactor.identity.body import Body
from signreenactor.identity.build import on_average_body
from signreenactor.identity.constraints import Constraints
from signreenactor.identity.placement import Placed
from signreenactor.identity.style_filter import Caution, StyleFilter
from signreenactor.motion.seeding import seeded_by

COORDINATION = Caution(removal=1, unseen=0.03, noise=0.9)
ROUTE = Caution(removal=3, unseen=0.02, noise=0.8)
VIGOUR = Caution(removal=10, unseen=0.02, noise=1.25)
CORRELATION = 0.957  # the least that the median channel's velocity keeps, up to strength 1
FARTHEST = 0.25  # spans that a marker may be moved


@dataclass(frozen=True)
class Anonymiser:
    """`usual` is the corpus's typical covariance of the key markers' velocities."""

    usual: np.ndarray
    coordination: StyleFilter
    route: StyleFilter
    vigour: StyleFilter

    @classmethod
    def fit(cls, clips: Sequence[Placed], signers: np.ndarray) -> "Anonymiser":
        body = clips[0].body
        paths = [c.at_body_rate(_key_paths(on_average_body(c.clip, body), body)) for c in clips]
        usual = manner.usual_covariance(paths)
        coordinations = [manner.coordination(path, usual) for path in paths]
        routes = [manner.route(path) for path in paths]
        vigours = [manner.vigour(path, body.rate) for path in paths]
        # Any stance of the trunk is likely; where the hands are held is more likely the sign.
        stances = manner.postures(len(usual))[np.isin(body.keys, body.trunk).repeat(3)]
        return cls(
            usual,
            StyleFilter.fit(np.array(coordinations), signers, COORDINATION),
            StyleFilter.fit(np.array(routes), signers, ROUTE, stances),
            StyleFilter.fit(np.array(vigours), signers, VIGOUR),
        )

    def __call__(self, placed: Placed, strength: float = 1.0, stranger: bool = True) -> np.ndarray:
        """The anonymised clip. At strength 0 only the body is replaced.

        Without `stranger`, no random signer is added.
        """
        body = placed.body
        built = on_average_body(placed.clip, body)
        paths = placed.at_body_rate(_key_paths(built, body))
        random = _own_random(placed) if stranger else None
        change = self._restyled(paths, body.rate, strength, random) - paths
        change = placed.at_own_rate(change).reshape(len(built), -1, 3)
        change /= (1 + (np.linalg.norm(change, axis=-1, keepdims=True) / FARTHEST) ** 4) ** 0.25
        change[:, 1:] += change[:, :1]
        constraints = Constraints(body, placed.clip, built, placed.markers.rate)
        return constraints.settled(built + change[:, body.leaders])

    def _restyled(
        self, source: np.ndarray, rate: float, strength: float, random: np.random.Generator | None
    ) -> np.ndarray:
        route = self.route(manner.route(source), strength, random)
        vigour = self.vigour(manner.vigour(source, rate), strength, random)
        coordination = self.coordination(manner.coordination(source, self.usual), strength, random)
        paths = manner.with_coordination(source, coordination, self.usual)
        for _ in range(2):
            paths = manner.with_vigour(paths, vigour, rate)
        paths = manner.with_route(paths, route, rate)
        # Route and vigour each disturb the other, so they meet halfway.
        paths = (paths + manner.with_vigour(paths, vigour, rate)) / 2
        return manner.with_timing_of(source, paths, CORRELATION ** (max(strength, 1) ** 2))


def _key_paths(clip: np.ndarray, body: Body) -> np.ndarray:
    """(frames, channels): the root's place in the room, then the other keys from the root."""
    paths = clip[:, body.keys]
    paths[:, 1:] -= paths[:, :1]
    return paths.reshape(len(clip), -1)


def _own_random(placed: Placed) -> np.random.Generator:
    """Seeded by the source's posture: repeatable, but not by someone who has only the output."""
    posture = placed.body.from_root(placed.clip).mean(0)
    coarse = np.round(posture * 200).astype("<i8")
    return seeded_by(coarse)
