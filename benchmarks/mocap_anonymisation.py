"""How often a retrained classifier names the signer of an anonymised clip, and at what cost.

python -m benchmarks.mocap_anonymisation CORPUS [STRENGTH...]

The first, third, fifth... signers are those that the settings were chosen on, and the model is
fitted on their even labels. The others are held out. The audit's classifiers choose among all
signers, and each group is scored on its own clips.
"""

import sys
from functools import partial

import numpy as np

from signreenactor.identity import judges
from signreenactor.identity.corpus import Corpus, read_corpus
from signreenactor.identity.discriminant import cross_validated
from signreenactor.identity.model import IdentityModel
from signreenactor.identity.placement import Placed, place
from signreenactor.identity.subjects import anonymise


def scores(corpus: Corpus, original: list[Placed], clips: list[Placed]) -> dict[str, np.ndarray]:
    """Whether each judge is right about each clip."""
    signers, labels = corpus.signers, corpus.labels
    right = {
        f"signer, {each.__name__}": judges.identified(each, clips, signers, labels)
        for each in judges.OF_SIGNER
    }
    before, after = (judges.described(judges.statistics, each) for each in (original, clips))
    for name, known in (("label, originals", before), ("label, retrained", after)):
        right[name] = cross_validated(known, after, labels, signers % judges.FOLDS)
    return right


def main(folder: str, *strengths: str) -> None:
    corpus = read_corpus(folder)
    tuning, fitted = corpus.signers % 2 == 0, corpus.labels % 2 == 0
    model = IdentityModel.fit(corpus.subset(tuning & fitted))
    edits = {"original": lambda clip: clip}
    edits["model alone"] = partial(model.anonymise, known=True)
    edits["both"] = partial(model.anonymise, known=False)
    edits |= {f"no model, {s}": partial(anonymise, strength=float(s)) for s in strengths or ["1"]}
    original = corpus.placed(model.body)
    groups = ~tuning, tuning, tuning & ~fitted
    print("Per cent for the held-out signers, the others, and the others' odd labels")
    for name, edit in edits.items():
        right = scores(corpus, original, [place(edit(clip), model.body) for clip in corpus.clips])
        for judge, hits in right.items():
            shares = "".join(f"{100 * hits[group].mean():7.1f}" for group in groups)
            print(f"{name:15}{judge:20}{shares}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
