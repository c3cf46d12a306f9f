"""Making a repository on the Hub keep the consent form's promise about who may download."""

from typing import Literal

from huggingface_hub import HfApi, ModelInfo
from huggingface_hub.utils.sha import git_hash

from signreenactor.errors import InputError
from signreenactor.target.consent import RECORD

GATES: dict[str, Literal["manual", "auto", False]] = {  # strictest first
    "on request": "manual",
    "with terms": "auto",
    "anyone": False,
}


def refuse_organisation(api: HfApi, repo_id: str, access: str) -> None:
    """Members pass an organisation's gate unasked, and no setting holds back its admins."""
    if not GATES[access]:
        return
    user = api.whoami()["name"]
    if user.casefold() != repo_id.split("/")[0].casefold():
        raise InputError(
            f"{repo_id}: is not under your own account. An organisation's members could download "
            f"it unasked, and the form says '{access}'; publish it as {user}/NAME"
        )


def raise_gate(api: HfApi, repo: ModelInfo, access: str, private: bool) -> str:
    """Returns the access now in force. A gate is never lowered: it also guards earlier versions."""
    strictest = next(name for name, gate in GATES.items() if name == access or gate == repo.gated)
    api.update_repo_settings(repo.id, gated=GATES[strictest], private=private or None)
    return strictest


def revoke_admissions(api: HfApi, repo: ModelInfo, access: str, record: bytes) -> int:
    """Whoever was admitted by another gate, or under another record, must ask again.

    `repo` is as it was before `raise_gate`. Returns how many people that is.
    """
    published = {file.rfilename: file.blob_id for file in repo.siblings or []}
    unchanged = repo.gated == GATES[access] and published.get(RECORD) == git_hash(record)
    if unchanged or not GATES[access]:
        return 0
    admitted = list(api.list_accepted_access_requests(repo.id))
    for request in admitted:
        api.cancel_access_request(repo.id, request_id=request.request_id)
    return len(admitted)
