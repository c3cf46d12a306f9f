"""Put a consented target on the Hub."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from PIL import Image

from signreenactor.errors import InputError
from signreenactor.media.files import Location
from signreenactor.progress import Progress, silent
from signreenactor.target.card import CARD, card_text
from signreenactor.target.consent import RECORD, Consent, check_made_from, read_consent, trained_on
from signreenactor.target.contents import CONFIG, LIMITS, PORTRAIT, check_sizes
from signreenactor.target.folder import read_config
from signreenactor.target.form import ACCESS
from signreenactor.target.gate import GATES, raise_gate, refuse_organisation, revoke_admissions
from signreenactor.target.hub_client import hub_client, using_token
from signreenactor.target.hub_errors import LOG_IN, explained
from signreenactor.target.hub_id import parse_hub_id
from signreenactor.target.store import find_local, open_target, targets


@dataclass(frozen=True)
class Publication:
    """What went to the Hub or, if `url` is None, what would go.

    files        each file's size in bytes
    access       who may download: a key of `form.ACCESS`
    fingerprint  a hash of the files, the name and `private`
    revoked      how many people had been admitted on other terms, and must ask again
    """

    repo_id: str
    files: dict[str, int]
    access: str
    private: bool
    card: str
    fingerprint: str
    url: str | None = None
    revoked: int = 0

    def terms(self) -> list[str]:
        lines = [f"Who may download: {self.access}. {ACCESS[self.access]}"]
        if self.private:
            lines.append("Private: only its owner can see it (for an organisation, every member).")
        if self.revoked:
            lines.append(f"People who were admitted before, and must ask again: {self.revoked}.")
        return [*lines, "Downloads cannot be recalled."]

    def text(self) -> str:
        lines = [f"Published {self.url}" if self.url else f"Would publish {self.repo_id}"]
        lines += [f"  {name:<38}{size:>13,} bytes" for name, size in self.files.items()]
        lines += self.terms()
        if not self.url:
            lines.append(f"Nothing was sent. The card, which a gate does not hide:\n\n{self.card}")
        return "\n".join(lines)

    __str__ = text


def publish(
    folder: Location,
    repo_id: str,
    *,
    dry_run: bool = False,
    private: bool = False,
    overwrite: bool = False,
    token: str | None = None,
    fingerprint: str | None = None,
    progress: Progress = silent,
) -> Publication:
    """Check a target, write its card and upload both. It is gated unless its consent says not.

    folder       a target folder, or a built-in's name
    repo_id      `owner/name` on the Hub
    dry_run      check everything and send nothing; needs no network and no token
    private      hide the repository from everyone but its owner
    overwrite    add a new version to a repository that already has files
    token        by default, HF_TOKEN or that of `hf auth login`
    fingerprint  a dry run's: nothing is sent unless it is exactly what that run showed
    """
    hub_id = parse_hub_id(repo_id)
    if hub_id is None or hub_id.revision:
        raise InputError(f"{repo_id}: not a name for the Hub; write it as owner/name")
    path = find_local(folder)
    consent = publishable_consent(path)
    _check_files(path)
    card = card_text(path, hub_id.repo)
    files = {name: (path / name).read_bytes() for name in LIMITS}
    files |= {CONFIG: _config_without_paths(path), CARD: card.encode()}
    sizes = {name: len(content) for name, content in files.items()}
    digest = hashlib.sha256(repr((hub_id.repo, private, sizes)).encode())
    for content in files.values():
        digest.update(content)
    plan = Publication(hub_id.repo, sizes, consent.access, private, card, digest.hexdigest())
    if fingerprint not in (None, plan.fingerprint):
        raise InputError(f"{folder}: has changed since it was shown; look at it again first")
    if dry_run:
        return plan
    if not (token := token or get_token()):
        raise InputError(f"{repo_id}: publishing needs a token that may write; {LOG_IN}")
    with using_token(token), explained(hub_id):
        return _upload(hub_client(), plan, files, overwrite, progress)


def built_in_repos(owner: str) -> dict[str, str]:
    """The Hub id that each built-in is published under."""
    return {info.name: f"{owner}/signreenactor-{info.name}" for info in targets()}


def publishable_consent(folder: Path) -> Consent:
    consent = read_consent(folder)
    if consent is None:
        raise InputError(
            f"{folder}: has no consent record, so it cannot be published; add the actor's form "
            "with `signreenactor consent`"
        )
    if consent.access not in GATES:
        raise InputError(f"{folder}: its consent says that nobody may download it; keep it offline")
    check_made_from(folder, consent)
    digest = trained_on(folder)
    if digest and consent.footage_sha256 not in ("", digest):
        raise InputError(
            f"{folder}: its {RECORD} is for other footage; add this actor's form with "
            "`signreenactor consent --overwrite`"
        )
    return consent


def _check_files(folder: Path) -> None:
    check_sizes(folder, {n: (folder / n).stat().st_size for n in LIMITS if (folder / n).exists()})
    open_target(folder)
    try:
        with Image.open(folder / PORTRAIT, formats=["PNG"]) as portrait:
            portrait.verify()
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(
            f"{folder / PORTRAIT}: is missing or is not a PNG; put a picture of the target there"
        ) from error


def _config_without_paths(folder: Path) -> bytes:
    """diffusers notes the folder that a model was loaded from, which may hold a user's name."""
    config = read_config(folder)
    config.pop("_name_or_path", None)
    return json.dumps(config, indent=2, sort_keys=True).encode() + b"\n"


def _upload(
    api: HfApi, plan: Publication, files: dict[str, bytes], overwrite: bool, progress: Progress
) -> Publication:
    """The gate goes up before any file. Nothing shows until the commit, which comes last."""
    refuse_organisation(api, plan.repo_id, plan.access)
    url = api.create_repo(plan.repo_id, private=plan.private or None, exist_ok=True)
    repo = api.model_info(plan.repo_id, files_metadata=True)
    if not overwrite and any(file.rfilename != ".gitattributes" for file in repo.siblings or []):
        raise InputError(
            f"{plan.repo_id}: already has files on the Hub; choose another name, or add --overwrite"
        )
    access = raise_gate(api, repo, plan.access, plan.private)
    revoked = revoke_admissions(api, repo, access, files[RECORD])
    additions = [CommitOperationAdd(name, content) for name, content in files.items()]
    try:
        for addition in progress(additions, "Uploading", len(additions)):
            api.preupload_lfs_files(plan.repo_id, [addition])
        api.create_commit(plan.repo_id, additions, commit_message="Publish the target")
    except ValueError as error:  # how the client reports a refused card
        reason = " ".join(str(error).split())[:300]
        raise InputError(f"{plan.repo_id}: the upload failed ({reason}); try again") from error
    private = plan.private or bool(repo.private)
    return replace(plan, access=access, private=private, url=str(url), revoked=revoked)
