"""The consent record of a target. It is an attestation: nothing here can prove it true."""

import datetime
import json
import re
from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar

from signreenactor.errors import InputError
from signreenactor.media.files import Location, naming, new_file, open_input
from signreenactor.target.folder import FROM_PHOTO, read_config
from signreenactor.target.form import (
    ACCESS,
    QUESTIONS,
    one_line,
    parse_answers,
    parse_date,
    words,
)

RECORD, FOOTAGE_DIGEST = "consent.json", "footage.sha256"
MOST_BYTES, LONGEST_ANSWER = 100_000, 2000
NO_LICENCE = "Only the stated uses"
PHOTO = "photo"
UNSAID_IF_EMPTY = ("made_from", "footage_sha256")


@dataclass(frozen=True)
class PersonConsent:
    """An actor's answers.

    date            year-month-day
    withdraw        whom the actor tells to take the target down, and how
    access          who may download it: a key of `form.ACCESS`
    footage_sha256  `Footage.digest` of what it was trained on; empty until it is in a target
    made_from       PHOTO if that was one photo, whose hash the digest then is
    """

    kind: ClassVar[str] = "person"
    name: str
    date: str
    uses: str
    licence: str
    withdraw: str
    access: str
    footage_sha256: str = ""
    made_from: str = ""


@dataclass(frozen=True)
class SyntheticConsent:
    """Nobody's likeness. Each of `assets` says "what" it is, where it is "from", and "licence".

    Only one that is made from a photo has `footage_sha256` and `made_from`.
    """

    kind: ClassVar[str] = "synthetic"
    statement: str
    licence: str
    assets: list[dict[str, str]]
    access: str = "on request"
    footage_sha256: str = ""
    made_from: str = ""


Consent = PersonConsent | SyntheticConsent


def generated_picture() -> SyntheticConsent:
    """What is recorded for someone who says that a photo is of nobody."""
    return SyntheticConsent(
        statement="Its maker states that the picture it was made from is generated, and shows no "
        "real person. Nobody else has checked this.",
        licence="Not stated",
        assets=[
            {"what": "Face and hair", "from": "One generated picture", "licence": "Not stated"},
            {"what": "Body and clothes", "from": "A built-in target", "licence": "CC0-1.0"},
        ],
    )


def read_form(path: Location) -> Consent:
    """A filled-in form, or a record in the format of consent.json."""
    path = Path(path).expanduser()
    text = _read_text(path)
    with naming(path):
        if text.startswith("{\\rtf"):
            raise InputError("is rich text; save it as plain text (in TextEdit: Make Plain Text)")
        if text.lstrip().startswith("{"):
            return _from_record(text)
        return consent_from(parse_answers(text))


def consent_from(answers: Mapping[str, str]) -> PersonConsent:
    """Check answers that are keyed as `form.QUESTIONS` is. An empty answer never allows more."""
    given = {key: one_line(answers.get(key) or "") for key in QUESTIONS}
    given["licence"] = given["licence"] or NO_LICENCE
    given["access"] = words(given["access"])
    for key, answer in given.items():
        _check_answer(QUESTIONS[key].label, answer)
    if words(agreement := given.pop("agree")) not in ("yes", "y", "yes i agree"):
        raise InputError(f"'I agree' says {agreement!r}; only the actor's yes is consent")
    date = parse_date(given["date"])
    if date > datetime.date.today() + datetime.timedelta(1):  # time zones differ by a day
        raise InputError(f"the date {date} is in the future; write the day that the actor agreed")
    _check_access(given["access"])
    return PersonConsent(**given | {"date": date.isoformat()})


def read_consent(folder: Path) -> Consent | None:
    """A target's record; None if it has none."""
    path = folder / RECORD
    if not path.exists():
        return None
    text = _read_text(path)
    with naming(path):
        consent = _from_record(text)
        tied = isinstance(consent, PersonConsent) or consent.made_from
        if tied and not _is_digest(consent.footage_sha256):
            raise InputError("does not say which footage it is for; record the consent again")
    return consent


def write_consent(
    folder: Path, consent: Consent, footage_digest: str, overwrite: bool = False
) -> None:
    """Whether it is for a photo is the target's to say, not the form's."""
    source = made_from(folder)
    tied = isinstance(consent, PersonConsent) or source
    consent = replace(consent, footage_sha256=footage_digest if tied else "", made_from=source)
    said = {k: value for k, value in asdict(consent).items() if value or k not in UNSAID_IF_EMPTY}
    record = json.dumps({"kind": consent.kind} | said, indent=2, ensure_ascii=False)
    with new_file(folder / RECORD, overwrite) as partial:
        partial.write_text(record + "\n", "utf-8")


def made_from(folder: Path) -> str:
    """PHOTO, or nothing, as the target's config.json says."""
    is_target = (folder / "config.json").exists()
    return PHOTO if is_target and read_config(folder)["_class_name"] == FROM_PHOTO else ""


def check_made_from(folder: Path, consent: Consent) -> None:
    """A yes to being filmed is not a yes for a photo, and neither may pass for the other."""
    if consent.made_from != made_from(folder):
        raise InputError(
            f"{folder}: its {RECORD} and its config.json differ on whether it was made from a "
            "photo; its consent must be recorded again"
        )


def trained_on(folder: Path) -> str | None:
    """The digest of the footage, which training leaves in the folder."""
    path = folder / FOOTAGE_DIGEST
    if not path.exists():
        return None
    if not _is_digest(digest := _read_text(path).strip()):
        raise InputError(f"{path}: is damaged; restore it, or train the target again")
    return digest


def _is_digest(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", text))


def _read_text(path: Path) -> str:
    with open_input(path) as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"{path}: is over {MOST_BYTES // 1000} kB; give the form as plain text")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not plain UTF-8 text; save it as .txt, in UTF-8") from error


def _from_record(text: str) -> Consent:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid JSON ({error}); record the consent again") from error
    kind = record.pop("kind", None) if isinstance(record, dict) else None
    if kind == PersonConsent.kind:
        _check_fields(record, PersonConsent)
        person = consent_from(record | {"agree": "yes"})
        return replace(person, **{name: record.get(name, "") for name in UNSAID_IF_EMPTY})
    if kind == SyntheticConsent.kind:
        _check_fields(record, SyntheticConsent)
        return _synthetic(SyntheticConsent(**record))
    raise InputError("its 'kind' is not 'person' or 'synthetic'; record the consent again")


def _check_fields(record: dict[str, Any], kind: type[Consent]) -> None:
    """An unknown field may be a condition that this release would ignore, so it is refused."""
    known = {field.name: field.default is MISSING for field in fields(kind)}
    missing = [name for name, required in known.items() if required and name not in record]
    if odd := missing + sorted(record.keys() - known.keys()):
        raise InputError(
            f"has missing or unknown fields ({one_line(', '.join(odd))[:200]}); "
            f"a {kind.kind} record has {', '.join(known)}"
        )
    for name, value in record.items():
        if name != "assets" and not isinstance(value, str):
            raise InputError(f"{name!r} is not text; put it in quotes")


def _synthetic(consent: SyntheticConsent) -> SyntheticConsent:
    def complete(asset: object) -> bool:
        return (
            isinstance(asset, dict)
            and asset.keys() == {"what", "from", "licence"}
            and all(isinstance(text, str) and words(text) for text in asset.values())
        )

    _check_answer("statement", consent.statement)
    _check_answer("licence", consent.licence)
    _check_access(consent.access)
    assets = consent.assets
    if not (isinstance(assets, list) and assets and all(map(complete, assets))):
        raise InputError("'assets' is incomplete; list each source's 'what', 'from' and 'licence'")
    return consent


def _check_answer(label: str, answer: str) -> None:
    if not words(answer):
        raise InputError(f"{label!r} has no answer; fill it in")
    if len(answer) > LONGEST_ANSWER:
        raise InputError(f"{label!r} is over {LONGEST_ANSWER} characters; make it shorter")


def _check_access(access: str) -> None:
    if access not in ACCESS:
        raise InputError(f"'Who may download' says {access!r}; write one of: {', '.join(ACCESS)}")
