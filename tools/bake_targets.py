"""Rebuild the built-in targets from MakeHuman's CC0 assets. Needs the `bake` extra."""

from baking.characters import BUILT_IN as CHARACTERS
from baking.target import bake
from make_example import performance
from PIL import Image

from signreenactor.retargeting import retarget
from signreenactor.target.card import write_card
from signreenactor.target.consent import SyntheticConsent, write_consent
from signreenactor.target.store import BUILT_IN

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


def main() -> None:
    for name, character in CHARACTERS.items():
        folder, puppet = BUILT_IN / name, bake(character)
        puppet.save_pretrained(folder)
        write_consent(folder, CONSENT, "", overwrite=True)
        write_card(folder, name)
        motion = retarget(performance(puppet.proportions), puppet.proportions)
        Image.fromarray(next(puppet.render(motion[:1]))).save(folder / "portrait.png")


if __name__ == "__main__":
    main()
