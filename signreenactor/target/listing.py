"""The targets that the Hub lists under our tag."""

from huggingface_hub import ModelInfo, get_session
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status

from signreenactor.target.card import TAG
from signreenactor.target.form import one_line
from signreenactor.target.hub_client import ANSWER_SECONDS, hub_client
from signreenactor.target.hub_errors import explained
from signreenactor.target.hub_id import parse_hub_id
from signreenactor.target.store import TargetInfo

MOST_LISTED, LONGEST_DESCRIPTION = 100, 200
EXPAND = ["cardData", "gated"]


def hub_targets(public: bool = False) -> list[TargetInfo]:
    """Most downloaded first. Anyone can use the tag: consent is checked when a target is loaded."""
    api = hub_client(public)
    query = {"filter": TAG, "sort": "downloads", "limit": MOST_LISTED, "expand": EXPAND}
    with explained("the list of targets", public):  # `list_models` would wait for ever
        reply = get_session().get(
            f"{api.endpoint}/api/models",
            params=query,  # type: ignore[arg-type]
            headers=build_hf_headers(token=api.token),
            timeout=ANSWER_SECONDS,
        )
        hf_raise_for_status(reply)
    models = [ModelInfo(**fields) for fields in reply.json()]
    return [
        TargetInfo(model.id, _description(model.card_data), None, bool(model.gated))
        for model in models
        if parse_hub_id(model.id)
    ]


def _description(card: object) -> str:
    text = getattr(card, "description", None)
    return one_line(text[:LONGEST_DESCRIPTION]) if isinstance(text, str) else ""
