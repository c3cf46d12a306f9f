"""CPU time to edit a 19-marker, 250 Hz clip, by its length.

python -m benchmarks.identity_speed
"""

import time
from pathlib import Path

from signreenactor.identity.corpus import Corpus
from signreenactor.identity.model import IdentityModel
from signreenactor.identity.synthetic import synthetic_clip

RATE = 250


def main() -> None:
    pairs = [(signer, sign) for signer in range(6) for sign in range(12)]
    paths = tuple(Path(f"{signer}/{sign}_1.trc") for signer, sign in pairs)
    clips = tuple(synthetic_clip(*pair, seconds=5, rate=RATE) for pair in pairs)
    model = IdentityModel.fit(Corpus(Path(), paths, clips))
    model.anonymise(clips[0])  # loads the compiled loops
    for seconds, repeats in ((5, 8), (60, 2), (600, 1)):
        clips = tuple(synthetic_clip(0, 20 + i, seconds=seconds, rate=RATE) for i in range(repeats))
        for name, edit in (
            ("anonymise", model.anonymise),
            ("convert", lambda c: model.steer(c, "1")),
        ):
            costs = []
            for clip in clips:
                start = time.process_time()
                edit(clip)
                costs.append(time.process_time() - start)
            print(f"{seconds:4} s {name:10} at worst {max(costs):.2f} s")


if __name__ == "__main__":
    main()
