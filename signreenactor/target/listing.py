"""The targets that the Hub lists under our tag."""

from huggingface_hub import HfApi

from signreenactor.target.card import TAG
from signreenactor.target.form import one_line
from signreenactor.target.hub_errors import explained
from signreenactor.target.hub_id import parse_hub_id
from signreenactor.target.store import TargetInfo

MOST_LISTED, LONGEST_DESCRIPTION = 100, 200


def hub_targets(public: bool = False) -> list[TargetInfo]:
    """Most downloaded first. Anyone can use the tag: consent is checked when a target is loaded."""
    api = HfApi(token=False if public else None, library_name="signreenactor")
    with explained("the list of targets", public):
        models = list(
            api.list_models(
                filter=TAG, sort="downloads", limit=MOST_LISTED, expand=["cardData", "gated"]
            )
        )
    return [
        TargetInfo(model.id, _description(model.card_data), None, bool(model.gated))
        for model in models
        if parse_hub_id(model.id)
    ]


def _description(card: object) -> str:
    text = getattr(card, "description", None)
    return one_line(text[:LONGEST_DESCRIPTION]) if isinstance(text, str) else ""
