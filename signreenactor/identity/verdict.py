"""Who an independent classifier says is signing, for a clip of a corpus that is at hand."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import log_softmax, softmax

from signreenactor.errors import InputError
from signreenactor.identity import judges
from signreenactor.identity.auditing import label_halves
from signreenactor.identity.corpus import Corpus
from signreenactor.identity.discriminant import fit_discriminant
from signreenactor.identity.model import IdentityModel
from signreenactor.identity.placement import place
from signreenactor.motion.markers import Markers

JUDGED_CLIPS = 200  # about; a larger corpus is judged on its first labels
TEMPERATURES = np.geomspace(1, 1e4, 41)


@dataclass(frozen=True)
class Verdict:
    """By the best of the audit's retrained classifiers, which no edit is steered against.

    signer         whose clip it is, known from its folder in the corpus
    before, after  each signer's probability for this clip, from the clips of other labels:
                   the originals or, for `after` an anonymisation, those anonymised alike
    named_before   the share of the corpus's clips whose signer the classifier names
    named_after    the same once they are anonymised alike; None after steering
    chance         that share for a guess
    """

    signer: str
    before: dict[str, float]
    after: dict[str, float]
    named_before: float
    named_after: float | None
    chance: float


@dataclass(frozen=True)
class _Classifier:
    """`weights` has one discriminant for each fold of labels, trained on the other folds."""

    description: judges.Description
    weights: dict[int, np.ndarray]
    temperature: float
    accuracy: float


@dataclass(frozen=True)
class JudgedModel(IdentityModel):
    """A model that still has its corpus, and so knows whose a clip is. It is not for saving."""

    corpus: Corpus
    _classifiers: dict[float | None, _Classifier] = field(default_factory=dict, repr=False)
    _half_models: list[IdentityModel] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, corpus: Corpus) -> "JudgedModel":
        return cls(**vars(IdentityModel.fit(corpus)), corpus=corpus)

    def index_of(self, markers: Markers) -> int | None:
        """The clip's place in the corpus, if these are its very points."""
        for index, clip in enumerate(self.corpus.clips):
            if np.array_equal(clip.points, markers.points, equal_nan=True):
                return index
        return None

    def verdict(self, index: int, edited: Markers, strength: float | None) -> Verdict | None:
        """On an edit of clip `index`: anonymised at `strength`, or steered where that is None.

        There is none if the corpus has too few labels to hold some out. The first verdict at a
        strength anonymises the corpus, which takes seconds.
        """
        try:
            before, after = self._classifier(None), self._classifier(strength)
        except InputError:
            return None
        fold = self.corpus.labels[index] % judges.FOLDS
        return Verdict(
            signer=self.signers[self.corpus.signers[index]],
            before=self._probabilities(before, fold, self.corpus.clips[index]),
            after=self._probabilities(after, fold, edited),
            named_before=before.accuracy,
            named_after=None if strength is None else after.accuracy,
            chance=1 / len(self.signers),
        )

    def _probabilities(self, classifier: _Classifier, fold: int, clip: Markers) -> dict[str, float]:
        (features,) = judges.described(classifier.description, [place(clip, self.body)])
        scores = np.append(features, 1) @ classifier.weights[fold] / classifier.temperature
        return dict(zip(self.signers, softmax(scores).tolist(), strict=True))

    def _classifier(self, strength: float | None) -> _Classifier:
        if strength not in self._classifiers:
            labels = self.corpus.labels
            kept = max(2 * judges.FOLDS, (labels.max() + 1) * JUDGED_CLIPS // len(labels))
            corpus = self.corpus.subset(labels < kept)
            if corpus.signer_names != self.signers:
                corpus = self.corpus
            clips = [place(clip, self.body) for clip in self._versions(corpus, strength)]
            trained = [
                _trained(each, judges.described(each, clips), corpus) for each in judges.OF_SIGNER
            ]
            self._classifiers[strength] = max(trained, key=lambda each: each.accuracy)
        return self._classifiers[strength]

    def _versions(self, corpus: Corpus, strength: float | None) -> list[Markers]:
        """As in the audit, no clip is anonymised by a model that was fitted on its label."""
        halves = label_halves(corpus)
        if strength is None:
            return list(corpus.clips)
        if not self._half_models:
            self._half_models[:] = [IdentityModel.fit(corpus.subset(halves != h)) for h in (0, 1)]
        pairs = zip(halves, corpus.clips, strict=True)
        return [self._half_models[h].anonymise(clip, strength, known=True) for h, clip in pairs]


def _trained(description: judges.Description, features: np.ndarray, corpus: Corpus) -> _Classifier:
    signers, folds = corpus.signers, corpus.labels % judges.FOLDS
    weights, scores = {}, np.empty((len(signers), signers.max() + 1))
    for fold in np.unique(folds):
        held = folds == fold
        if len(set(signers[~held])) < scores.shape[1]:
            raise InputError("a signer has too few labels to be judged")
        weights[fold] = fit_discriminant(features[~held], signers[~held])
        scores[held] = features[held] @ weights[fold][:-1] + weights[fold][-1]
    # Temperature scaling: a discriminant alone is sure of nearly every guess.
    logs = log_softmax(scores / TEMPERATURES[:, None, None], -1)[:, np.arange(len(scores)), signers]
    accuracy = float(np.mean(scores.argmax(1) == signers))
    return _Classifier(description, weights, TEMPERATURES[logs.mean(1).argmax()], accuracy)
