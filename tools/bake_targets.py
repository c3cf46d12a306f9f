"""Rebuild the built-in targets from MakeHuman's CC0 assets. Needs the `bake` extra."""

import argparse
from pathlib import Path

from baking.characters import BUILT_IN as CHARACTERS
from baking.packing import packed
from baking.target import bake
from make_example import performance
from PIL import Image

from signreenactor.rendering.framing import frame
from signreenactor.rendering.scene import Scene
from signreenactor.retargeting import retarget
from signreenactor.target.card import write_card
from signreenactor.target.consent import SyntheticConsent, write_consent
from signreenactor.target.store import BUILT_IN, open_target

CONSENT = SyntheticConsent(
    statement="Computer-generated. This is nobody's likeness.",
    licence="CC0-1.0",
    access="anyone",
    assets=[
        {
            "what": "Body mesh, morphs, skin weights and region masks",
            "from": "MakeHuman and MPFB2, by the MakeHuman community, as packaged in anny 0.6.2",
            "licence": "CC0-1.0",
        },
        {
            "what": "Facial actions",
            "from": "The Face Units asset pack, by Mika Suominen, as packaged in anny 0.6.2",
            "licence": "CC0-1.0",
        },
    ],
)


def bake_into(folder: Path, name: str) -> None:
    packed(bake(CHARACTERS[name])).save_pretrained(folder)
    write_consent(folder, CONSENT, "", overwrite=True)
    write_card(folder, name)
    signer = open_target(folder)
    motion = retarget(performance(signer.proportions), signer.proportions)[:1]
    scene = Scene(frame(motion, signer, signer.proportions.size))
    Image.fromarray(next(signer.render(motion, scene))).save(folder / "portrait.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, all of them")
    parser.add_argument(
        "-o", "--output", type=Path, default=BUILT_IN, help="gets a folder for each"
    )
    args = parser.parse_args()
    if unknown := set(args.names) - CHARACTERS.keys():
        parser.error(f"{', '.join(sorted(unknown))}: choose from {', '.join(CHARACTERS)}")
    for name in args.names or CHARACTERS:
        bake_into(args.output / name, name)


if __name__ == "__main__":
    main()
