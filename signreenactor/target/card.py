"""A target's model card. Whatever a person typed stays text, in the Markdown and in the YAML."""

import html
import json
import math
import re
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import yaml

from signreenactor.errors import InputError
from signreenactor.media.files import new_file
from signreenactor.target.consent import Consent, PersonConsent, SyntheticConsent, read_consent
from signreenactor.target.folder import FROM_PHOTO, RENDERERS, read_config
from signreenactor.target.form import ACCESS, one_line, words

TEMPLATE = Path(__file__).parents[1] / "assets" / "model_card.md"
CARD, EVALUATION = "README.md", "evaluation.json"
TAG, PHOTO_TAG = "signreenactor-target", "from-photo"
LICENCES = (  # as the Hub names them; it calls any other "other"
    *(f"cc-by{terms}-4.0" for terms in ("", "-sa", "-nd", "-nc", "-nc-sa", "-nc-nd")),
    *("cc0-1.0", "mit", "apache-2.0", "openrail"),
)
ATTESTATION = (
    "This record is an attestation by whoever published the target. Nobody else has checked it. "
    "If the actor withdraws, the target is to be taken down, but downloads cannot be recalled: "
    "delete your copy."
)
PHOTO_MARK = "Made from one photo."
FROM_A_PHOTO = f"**{PHOTO_MARK}** Nobody was filmed for it. Its body and hands are generated.\n\n"
NO_CONSENT = (
    "No consent is recorded. This target is private: do not share it. It cannot be published "
    "until the actor's form is added with `signreenactor consent`."
)


class Evaluation(NamedTuple):
    frames: int
    figures: dict[str, float]


def marked_as_photo(description: str) -> str:
    """The mark comes first, since a list may cut a description short."""
    return f"{PHOTO_MARK} {description.removeprefix(PHOTO_MARK).strip()}".strip()


def write_card(folder: Path, name: str | None = None) -> None:
    """Write README.md, or replace it: it only repeats what the folder's other files say."""
    with new_file(folder / CARD, overwrite=True) as partial:
        partial.write_text(card_text(folder, name), "utf-8")


def card_text(folder: Path, name: str | None = None) -> str:
    """`name` is a built-in's name or a valid Hub id."""
    config = read_config(folder)
    description, photo = one_line(config["description"]), config["_class_name"] == FROM_PHOTO
    description = marked_as_photo(description) if photo else description
    consent, evaluation = read_consent(folder), _read_evaluation(folder)
    body = Template(TEMPLATE.read_text("utf-8")).substitute(
        title=_text(name or "A signreenactor target"),
        target=name or "THIS_FOLDER",
        description=_text(description),
        renderer=RENDERERS[config["_class_name"]],
        consent=FROM_A_PHOTO * photo + _consent_section(consent),
        figures=_figures_section(evaluation),
    )
    metadata = _metadata(description, consent) | _model_index(name or "target", evaluation)
    metadata["tags"] += [PHOTO_TAG] * photo
    header = yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True, width=math.inf)
    return f"---\n{header}---\n\n{body}"


def _metadata(description: str, consent: Consent | None) -> dict[str, Any]:
    metadata: dict[str, Any] = {
        "library_name": "signreenactor",
        "pipeline_tag": "video-to-video",
        "tags": [TAG, "sign-language"],
        "description": description,
    }
    if consent is None:
        return metadata
    known = {words(licence): licence for licence in LICENCES}
    metadata["license"] = known.get(words(consent.licence), "other")
    if metadata["license"] == "other":
        metadata["license_name"] = "see-consent-record"
    metadata["tags"].append(consent.kind)
    if isinstance(consent, PersonConsent) and consent.access != "anyone":
        metadata["extra_gated_prompt"] = (
            f"This is a real person's likeness. Allowed uses: {_text(consent.uses)}"
        )
        metadata["extra_gated_fields"] = {
            "What I will use it for": "text",
            "I will keep to the allowed uses": "checkbox",
            "I will say that my videos are synthetic": "checkbox",
            "I will delete my copy if the actor withdraws": "checkbox",
        }
    return metadata


def _model_index(name: str, evaluation: Evaluation | None) -> dict[str, Any]:
    if evaluation is None:
        return {}
    result = {
        "task": {"type": "video-to-video"},
        "dataset": {"name": "The publisher's own footage", "type": "private"},
        "metrics": [{"type": key, "value": value} for key, value in evaluation.figures.items()],
    }
    return {"model-index": [{"name": name, "results": [result]}]}


def _consent_section(consent: Consent | None) -> str:
    if consent is None:
        return NO_CONSENT
    if isinstance(consent, SyntheticConsent):
        rows = [(asset["what"], asset["from"], asset["licence"]) for asset in consent.assets]
        return (
            f"- **Synthetic:** {_text(consent.statement)}\n"
            f"- **Licence:** {_text(consent.licence)}\n\n"
            + _table(("Asset", "From", "Licence"), *rows)
        )
    record = _table(
        ("Actor", consent.name),
        ("Agreed on", consent.date),
        ("Allowed uses", consent.uses),
        ("Licence", consent.licence),
        ("To withdraw", consent.withdraw),
        ("Who may download", f"{consent.access.capitalize()}. {ACCESS[consent.access]}"),
        (f"{consent.made_from.capitalize() or 'Footage'} (SHA-256)", consent.footage_sha256),
    )
    return f"This is a real person's likeness.\n\n{record}\n\n{ATTESTATION}"


def _figures_section(evaluation: Evaluation | None) -> str:
    if evaluation is None:
        return "None are recorded for this target. `signreenactor evaluate` measures them."
    rows = [(name, f"{value:.4g}") for name, value in evaluation.figures.items()]
    return (
        f"Measured by the publisher with `signreenactor evaluate`, on {evaluation.frames:,} frames."
        f"\n\n{_table(('Figure', 'Value'), *rows)}"
    )


def _read_evaluation(folder: Path) -> Evaluation | None:
    path = folder / EVALUATION
    if not path.exists():
        return None
    try:
        saved = json.loads(path.read_bytes())
        figures = {
            one_line(name): round(value, 4)
            for name, value in saved["figures"].items()
            if value is not None and math.isfinite(value)
        }
        return Evaluation(int(saved["frames"]), figures) if figures else None
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
        raise InputError(
            f"{path}: is not what `signreenactor evaluate --save` writes; delete it or save again"
        ) from error


def _table(*rows: tuple[str, ...]) -> str:
    header, *body = (f"| {' | '.join(map(_text, row))} |" for row in rows)
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body])


def _text(text: str) -> str:
    """Markdown that shows as `text`, with no link, picture or tag. It must not start a line."""
    escaped = re.sub(r"[\\`*_\[\]{}|~$@]|:(?=//)|(?<=[wW]{3})\.", r"\\\g<0>", one_line(text))
    return html.escape(escaped, quote=False)
