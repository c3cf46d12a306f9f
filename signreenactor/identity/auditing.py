"""How well identity is controlled on a corpus, always on labels that the model was not fitted on.

The labels are split in two. A model fitted on each half edits the other half's clips, and is
told only that they are of its own signers, as it is for the corpus that it was fitted on.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from signreenactor.errors import InputError
from signreenactor.identity import judges
from signreenactor.identity.audit_report import Audit, PaperResult, Protection
from signreenactor.identity.corpus import Corpus
from signreenactor.identity.model import IdentityModel
from signreenactor.identity.placement import Placed, place
from signreenactor.identity.statistics import measured_signals, velocity_correlations
from signreenactor.identity.steering import REDUCED, steer
from signreenactor.media.files import naming

PAPER_CLIPS = 60  # from each half; equation 1 is the slow part
STRANGER_GROUPS = 3


def audit_corpus(corpus: Corpus, strengths: Sequence[float] = (1.0,)) -> Audit:
    halves = label_halves(corpus)
    with tqdm(total=3 + len(strengths), desc="audit", leave=False, disable=None) as progress:
        models = [IdentityModel.fit(corpus.subset(halves != half)) for half in (0, 1)]
        for strength in strengths:
            models[0].check(strength=strength)
        owners = [models[half] for half in halves]
        original = corpus.placed(models[0].body)
        panel = judges.Panel(original, corpus.signers, corpus.labels)
        progress.update()
        paper = _paper_result(corpus, halves, models)
        progress.update()
        rows = [_protection(None, panel, original, owners)]
        for strength in strengths:
            pairs = zip(owners, corpus.clips, strict=True)
            edited = [place(m.anonymise(c, strength, known=True), models[0].body) for m, c in pairs]
            rows.append(_protection(strength, panel, edited, owners))
            progress.update()
        strangers = _stranger_accuracy(corpus, halves, original)
    labels = len(set(corpus.labels))
    return Audit(corpus.signer_names, len(halves), labels, paper, rows[0], rows[1:], strangers)


def label_halves(corpus: Corpus) -> np.ndarray:
    """(clips,) 0 or 1, by the label."""
    halves, signers = corpus.labels % 2, corpus.signers
    for signer, name in enumerate(corpus.signer_names):
        if np.bincount(halves[signers == signer], minlength=2).min() < 2:
            raise InputError(
                f"{corpus.folder / name}: has too few labels to hold half of them out; "
                "give each signer the same 4 or more, as <label>_<take>"
            )
    return halves


def _paper_result(corpus: Corpus, halves: np.ndarray, models: list[IdentityModel]) -> PaperResult:
    """Convert evenly drawn clips to each other signer in turn, and reduce their own pattern."""
    signers, count = corpus.signers, len(corpus.signer_names)
    tables, chosen, correlations = [], [], []
    for half, model in enumerate(models):
        held = np.flatnonzero(halves == half)
        for turn, index in enumerate(held[:: len(held) // PAPER_CLIPS + 1]):
            with naming(corpus.paths[index]):
                placed = place(corpus.clips[index], model.body)
            true = signers[index]
            other = (true + 1 + turn % (count - 1)) % count
            edits = [
                steer(placed, model.identifier, other)[0],
                steer(placed, model.identifier, true, probability=REDUCED)[0],
            ]
            versions = [placed, *(replace(placed, clip=clip) for clip in edits)]
            tables.append([model.identifier.probabilities(version) for version in versions])
            correlations.append([_correlation(placed, version) for version in versions[1:]])
            chosen.append((true, other))
    table, (true, other), rows = np.array(tables), np.array(chosen).T, np.arange(len(tables))
    example = (true == 0) & (other == 1)
    columns = np.median(table[example], 0).tolist()
    return PaperResult(
        clips=len(table),
        table=dict(zip(("original", "conversion", "anonymisation"), columns, strict=True)),
        original_true=float(np.median(table[rows, 0, true])),
        converted_chosen=float(np.median(table[rows, 1, other])),
        reduced_true=float(np.median(table[rows, 2, true])),
        converted_correlation=float(np.median(correlations, 0)[0]),
        reduced_correlation=float(np.median(correlations, 0)[1]),
    )


def _correlation(before: Placed, after: Placed) -> float:
    correlations = velocity_correlations(measured_signals(before), measured_signals(after))
    return float(np.median(correlations)) if len(correlations) else 1.0


def _protection(
    strength: float | None, panel: judges.Panel, clips: list[Placed], owners: list[IdentityModel]
) -> Protection:
    pairs = zip(owners, clips, strict=True)
    fixed = np.array([list(model.identify(clip.markers).values()) for model, clip in pairs])
    return Protection(
        strength=strength,
        true_probability=float(np.median(fixed[np.arange(len(clips)), panel.signers])),
        fixed=float(np.mean(fixed.argmax(1) == panel.signers)),
        retrained=panel.identification(clips),
        recognition=panel.recognition(clips),
        correlation=float(np.median(list(map(_correlation, panel.original, clips)))),
    )


def _stranger_accuracy(corpus: Corpus, halves: np.ndarray, original: list[Placed]) -> float | None:
    """The retrained classifier's accuracy on signers whom the anonymiser was not fitted on."""
    signers, right = corpus.signers, []
    if len(corpus.signer_names) <= STRANGER_GROUPS:
        return None
    for group in range(STRANGER_GROUPS):
        strangers = signers % STRANGER_GROUPS == group
        model = IdentityModel.fit(corpus.subset(~strangers & (halves == 0)))
        clips = [place(model.anonymise(c, known=False), original[0].body) for c in corpus.clips]
        caught = judges.identified(judges.statistics, clips, signers, corpus.labels)
        right += list(caught[strangers & (halves == 1)])
    return float(np.mean(right))
