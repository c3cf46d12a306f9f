"""Fetch a target from the Hub into huggingface_hub's cache."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from huggingface_hub import HfApi, ModelInfo, try_to_load_from_cache
from huggingface_hub.hf_api import RepoSibling

from signreenactor.errors import InputError
from signreenactor.target.consent import RECORD, check_made_from, read_consent
from signreenactor.target.contents import CONFIG, LIMITS, PORTRAIT, check_sizes
from signreenactor.target.folder import WEIGHTS, read_config
from signreenactor.target.hub_client import ANSWER_SECONDS, hub_client
from signreenactor.target.hub_errors import Unreachable, explained
from signreenactor.target.hub_id import HubId, named_as


def fetch_target(hub_id: HubId, public: bool = False, cache_dir: Path | None = None) -> Path:
    """The target's folder, with its format and consent checked.

    The Hub is asked every time, so that a withdrawn target stops loading. Only when it gives no
    answer is the cache used alone. With `public` no token is sent and the cache is never used
    alone, since it may hold what a token fetched.
    """
    try:
        with explained(hub_id, public):
            return _download(hub_client(public), hub_id, cache_dir)
    except Unreachable as error:
        if public:
            raise
        if folder := _cached(hub_id, cache_dir):
            return folder
        raise InputError(f"{error} (it is no folder here, nor in the cache)") from error


def _download(api: HfApi, hub_id: HubId, cache_dir: Path | None) -> Path:
    """The small files come first, so that a target that will be refused costs no large download."""
    info = api.model_info(
        hub_id.repo, revision=hub_id.revision, files_metadata=True, timeout=ANSWER_SECONDS
    )
    if info.gated:  # its listing is public, and its files may be in the cache
        api.auth_check(hub_id.repo)
    files = _listed_files(hub_id, info)
    get = partial(api.hf_hub_download, hub_id.repo, revision=info.sha, cache_dir=cache_dir)
    folder = _whole_file(hub_id, files[CONFIG], get).parent
    if RECORD in files:
        _whole_file(hub_id, files[RECORD], get)
    _check_terms(hub_id, folder)
    if WEIGHTS not in files:
        raise InputError(f"{hub_id}: has no {WEIGHTS}, and no pickle is opened; tell its publisher")
    for name in files.keys() & {PORTRAIT, WEIGHTS}:
        _whole_file(hub_id, files[name], get)
    get(CONFIG, revision=hub_id.revision)  # notes which commit the name means, for use offline
    return folder


def _listed_files(hub_id: HubId, info: ModelInfo) -> dict[str, RepoSibling]:
    files = {file.rfilename: file for file in info.siblings or [] if file.rfilename in LIMITS}
    if CONFIG not in files:
        raise InputError(f"{hub_id}: has no {CONFIG}, so it is not a target; check the name")
    check_sizes(hub_id, {name: file.size or 0 for name, file in files.items()})
    return files


def _whole_file(hub_id: HubId, file: RepoSibling, get: Callable[..., object]) -> Path:
    """A copy that was damaged on the way or in the cache is fetched once more."""
    for again in (False, True):
        path = Path(str(get(file.rfilename, force_download=again)))
        if _matches(path, file):
            return path
    path.unlink()  # or it would be found offline
    raise InputError(f"{hub_id}: its {file.rfilename} arrived damaged; try again later")


def _matches(path: Path, file: RepoSibling) -> bool:
    if file.lfs is None:
        return path.stat().st_size == file.size
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.lfs.sha256


def _cached(hub_id: HubId, cache_dir: Path | None) -> Path | None:
    weights = try_to_load_from_cache(hub_id.repo, WEIGHTS, cache_dir, hub_id.revision)
    if not isinstance(weights, str):
        return None
    _check_terms(hub_id, Path(weights).parent)
    return Path(weights).parent


def _check_terms(hub_id: HubId, folder: Path) -> None:
    with named_as(hub_id, folder):
        read_config(folder)
        if consent := read_consent(folder):
            check_made_from(folder, consent)
    if consent is None:
        raise InputError(f"{hub_id}: has no consent record, so it is refused; tell its publisher")
    if consent.access == "nobody":
        raise InputError(f"{hub_id}: its actor did not agree to downloads; tell its publisher")
