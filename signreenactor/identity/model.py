"""An identity model: what a corpus shows about bodies, signers and their manner."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from signreenactor.errors import InputError
from signreenactor.identity.anatomy import learn_body
from signreenactor.identity.anonymiser import Anonymiser
from signreenactor.identity.body import Body
from signreenactor.identity.build import on_average_body, with_average_extras
from signreenactor.identity.constraints import Constraints
from signreenactor.identity.corpus import Corpus
from signreenactor.identity.identification import Identifier
from signreenactor.identity.matching import columns_of
from signreenactor.identity.placement import Placed, place
from signreenactor.identity.steering import MAX_ALPHA, steer
from signreenactor.identity.subjects import anonymise, each_subject
from signreenactor.media.files import naming
from signreenactor.media.mocap.alignment import UnknownBody
from signreenactor.media.mocap.labels import SUBJECT
from signreenactor.motion.markers import PIXELS, Markers
from signreenactor.motion.seeding import seed_of

MAX_STRENGTH = 3.0
# A signer who is still this probable is reduced by equation 1. Reducing every clip would itself
# tell who they were, as the one signer who is never suspected.
SUSPICION, CLEARED = 0.5, 0.05
# Among fewer signers, mere chance would leave the true one well above this probability.
FEW_SIGNERS, SUSPICION_AMONG_FEW = 8, 0.1


@dataclass(frozen=True)
class IdentityModel:
    """`digests` (clips,) are those of the corpus's clips. A model of format 1 has none."""

    signers: tuple[str, ...]
    body: Body
    identifier: Identifier
    anonymiser: Anonymiser
    digests: np.ndarray

    @classmethod
    def fit(cls, corpus: Corpus) -> "IdentityModel":
        with naming(corpus.folder):
            body = learn_body(corpus.clips, corpus.signers)
        clips = corpus.placed(body)
        identifier = Identifier.fit(clips, corpus.signers)
        anonymiser = Anonymiser.fit(clips, corpus.signers)
        digests = np.array([_digest(clip) for clip in corpus.clips])
        return cls(corpus.signer_names, body, identifier, anonymiser, digests)

    def identify(self, markers: Markers) -> dict[str, float]:
        """The probability of each known signer, judged by movement alone."""
        probabilities = self.identifier.probabilities(place(markers, self.body))
        return dict(zip(self.signers, probabilities.tolist(), strict=True))

    def anonymise(
        self, markers: Markers, strength: float = 1.0, known: bool | None = None
    ) -> Markers:
        """The same signing on the average body, in the manner of nobody in particular.

        The model's own change hides only its own signers, and no model can tell those from
        strangers reliably. So it is used alone only if the signer is `known`: by default, for a
        clip of its corpus. Any other clip loses what the model sees as personal, and then gets
        the change that needs no model. Markers that neither knows become gaps.
        """
        self.check(strength=strength)
        if any(map(SUBJECT.match, self.body.names)):  # the corpus's files hold several people
            return self._anonymised(markers, strength, known)
        return each_subject(markers, lambda person: self._anonymised(person, strength, known))

    def _anonymised(self, markers: Markers, strength: float, known: bool | None) -> Markers:
        try:
            placed = place(markers, self.body)
        except UnknownBody as error:
            with suppress(UnknownBody):
                return anonymise(markers, strength)
            raise error
        # The model's change would leave other markers, and a picture's depths, as they are.
        extras = columns_of(self.body.names, markers.names) < 0
        is_whole = markers.unit != PIXELS and not markers.seen[extras].any()
        edited = None
        if not (is_whole and (_digest(markers) in self.digests if known is None else known)):
            with suppress(UnknownBody):
                styled = _moved(placed, self.anonymiser(placed, strength, stranger=False))
                generic = anonymise(styled.markers, strength)
                if not placed.by_label:
                    return generic
                edited = _on_corpus_body(styled, generic)
        if edited is None:
            edited = _moved(placed, self.anonymiser(placed, strength))
            edited.markers.points[:, extras] = np.nan
        clip, suspect = edited.clip, self.identifier.closest_body(placed)
        limit = SUSPICION_AMONG_FEW if len(self.signers) < FEW_SIGNERS else SUSPICION
        if strength >= 1 and self.identifier.probabilities(edited)[suspect] > limit:
            clip, _ = steer(edited, self.identifier, suspect, probability=CLEARED)
        return replace(markers, points=edited.restore(clip))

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
        check_strength(strength)


def check_strength(strength: float) -> None:
    if not 0 <= strength <= MAX_STRENGTH:
        raise InputError(f"the strength is {strength}; give one from 0 to {MAX_STRENGTH:g}")


def _digest(markers: Markers) -> int:
    return seed_of(markers.points) % 2**63


def _moved(placed: Placed, clip: np.ndarray) -> Placed:
    return replace(placed, markers=replace(placed.markers, points=placed.restore(clip)), clip=clip)


def _on_corpus_body(styled: Placed, generic: Markers) -> Placed:
    """`generic` back at the corpus's bone lengths, with the markers that only the model knows."""
    body, back = styled.body, np.linalg.inv(styled.transform)
    columns = columns_of(generic.names, body.names)
    extras = (columns >= 0) & (styled.markers.seen & ~generic.seen)[columns]
    clip = with_average_extras(styled.alike(generic), styled.clip, body, extras)
    size, points = body.size(clip), generic.points.copy()
    points[:, columns[extras]] = clip[:, extras] @ back
    points[np.isnan(styled.markers.points)] = np.nan
    placed = replace(styled, markers=replace(generic, points=points / size), clip=clip / size)
    built = on_average_body(placed.clip, body)
    built = Constraints(body, placed.clip, built, generic.rate).settled(built)
    return _moved(placed, built)
