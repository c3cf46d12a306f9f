"""An identity model: what a corpus teaches about bodies, signers and their manner."""

from dataclasses import dataclass, replace

import numpy as np

from signreenactor.errors import InputError
from signreenactor.identity.anatomy import learn_body
from signreenactor.identity.anonymiser import Anonymiser
from signreenactor.identity.body import Body
from signreenactor.identity.corpus import Corpus
from signreenactor.identity.identification import Identifier
from signreenactor.identity.placement import place
from signreenactor.identity.steering import MAX_ALPHA, steer
from signreenactor.media.files import naming
from signreenactor.motion.markers import Markers

MAX_STRENGTH = 3.0
# A signer who is still this probable is reduced by equation 1. Reducing every clip would itself
# tell who they were, as the one signer who is never suspected.
SUSPICION, CLEARED = 0.5, 0.05
# Among fewer signers, mere chance would leave the true one well above this probability.
FEW_SIGNERS, SUSPICION_AMONG_FEW = 8, 0.1


@dataclass(frozen=True)
class IdentityModel:
    signers: tuple[str, ...]
    body: Body
    identifier: Identifier
    anonymiser: Anonymiser

    @classmethod
    def fit(cls, corpus: Corpus) -> "IdentityModel":
        with naming(corpus.folder):
            body = learn_body(corpus.clips, corpus.signers)
        clips = corpus.placed(body)
        identifier = Identifier.fit(clips, corpus.signers)
        return cls(corpus.signer_names, body, identifier, Anonymiser.fit(clips, corpus.signers))

    def identify(self, markers: Markers) -> dict[str, float]:
        """The probability of each known signer, judged by movement alone."""
        probabilities = self.identifier.probabilities(place(markers, self.body))
        return dict(zip(self.signers, probabilities.tolist(), strict=True))

    def anonymise(self, markers: Markers, strength: float = 1.0) -> Markers:
        """The same signing on the average body, in the manner of nobody in particular."""
        self.check(strength=strength)
        placed = place(markers, self.body)
        clip = self.anonymiser(placed, strength)
        suspect, edited = self.identifier.closest_body(placed), replace(placed, clip=clip)
        limit = SUSPICION_AMONG_FEW if len(self.signers) < FEW_SIGNERS else SUSPICION
        if strength >= 1 and self.identifier.probabilities(edited)[suspect] > limit:
            clip, _ = steer(edited, self.identifier, suspect, probability=CLEARED)
        return replace(markers, points=placed.restore(clip))

    def steer(
        self, markers: Markers, toward: str | None = None, alpha: float | None = None
    ) -> Markers:
        """Equation 1, on the signer's own body.

        `toward` defaults to the known signer whose body is most like the clip's, and `alpha`
        to what makes the model sure of `toward`.
        """
        self.check(toward, alpha)
        placed = place(markers, self.body)
        signer = self.signers.index(toward) if toward else self.identifier.closest_body(placed)
        clip, _ = steer(placed, self.identifier, signer, alpha)
        return replace(markers, points=placed.restore(clip))

    def check(
        self, toward: str | None = None, alpha: float | None = None, strength: float = 1.0
    ) -> None:
        if toward is not None and toward not in self.signers:
            known = ", ".join(self.signers[:20])
            raise InputError(f"the model has no signer {toward!r}; choose one of {known}")
        if alpha is not None and not np.abs(alpha) <= MAX_ALPHA:
            raise InputError(f"alpha is {alpha}; give one from {-MAX_ALPHA:g} to {MAX_ALPHA:g}")
        if not 0 <= strength <= MAX_STRENGTH:
            raise InputError(f"the strength is {strength}; give one from 0 to {MAX_STRENGTH:g}")
