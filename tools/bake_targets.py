"""Rebuild the built-in targets from MakeHuman's CC0 assets. Needs the `bake` extra."""

import json

from baking.characters import BUILT_IN as CHARACTERS
from baking.target import bake
from make_example import performance
from PIL import Image

from signreenactor.retargeting import retarget
from signreenactor.target.store import BUILT_IN

CONSENT = {
    "kind": "synthetic",
    "statement": "Computer-generated. This is nobody's likeness.",
    "licence": "CC0-1.0",
    "assets": [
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
}
CARD = """---
license: cc0-1.0
library_name: signreenactor
pipeline_tag: video-to-video
tags: [signreenactor, sign-language, synthetic]
---
# {name}

![{description}](portrait.png)

{description} This built-in target is nobody's likeness: `consent.json` lists its CC0 sources.

    signreenactor reenact story.mp4 --target {name}
"""


def main() -> None:
    for name, character in CHARACTERS.items():
        folder, puppet = BUILT_IN / name, bake(character)
        puppet.save_pretrained(folder)
        (folder / "consent.json").write_text(json.dumps(CONSENT, indent=2) + "\n")
        (folder / "README.md").write_text(CARD.format(name=name, description=character.description))
        motion = retarget(performance(puppet.proportions), puppet.proportions)
        Image.fromarray(next(puppet.render(motion[-1:]))).save(folder / "portrait.png")


if __name__ == "__main__":
    main()
