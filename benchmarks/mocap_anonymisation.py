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
    edits = {"original": lambda clip: clip, "model": model.anonymise}
    edits |= {f"no model, {s}": partial(anonymise, strength=float(s)) for s in strengths or ["1"]}
    original = corpus.placed(model.body)
    print(f"{len(corpus.signer_names)} signers; per cent for the held-out ones (the others)")
    for name, edit in edits.items():
        right = scores(corpus, original, [place(edit(clip), model.body) for clip in corpus.clips])
        others = tuning & ~fitted if name == "model" else tuning
        cells = (
            f"{k} {100 * v[~tuning].mean():.1f} ({100 * v[others].mean():.1f})"
            for k, v in right.items()
        )
        print(f"{name:14}", " | ".join(cells), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
