"""What the Hub's client raises, as lines that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from httpx2 import RequestError
from huggingface_hub import errors

from signreenactor.errors import InputError

LOG_IN = "log in with `hf auth login`"
_NO_CONNECTION = (RequestError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError)


class Unreachable(InputError):
    """The Hub gave no answer, as opposed to refusing."""


@contextmanager
def explained(name: object, public: bool = False) -> Iterator[None]:
    """`public` words the messages for a visitor, who cannot log in on the server."""
    try:
        yield
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status == 429 or status >= 500:
            raise Unreachable(f"{name}: the Hub is busy or down ({status}); try later") from error
        raise InputError(f"{name}: {_refusal(error, public)}") from error
    except _NO_CONNECTION as error:
        offline = isinstance(error, errors.OfflineModeIsEnabled)
        advice = "unset HF_HUB_OFFLINE" if offline else "check the connection and try again"
        raise Unreachable(f"{name}: the Hub cannot be reached; {advice}") from error
    except RuntimeError as error:  # all that a failed Xet transfer or a failed upload raises
        reason = " ".join(str(error).split())[:200]
        raise Unreachable(f"{name}: the transfer failed ({reason}); try again") from error


def _refusal(error: errors.HfHubHTTPError, public: bool) -> str:
    if isinstance(error, errors.GatedRepoError):
        if public:
            return "is gated, so this page cannot use it; choose an open target"
        return f"is gated; ask for access on its page on the Hub, then {LOG_IN}"
    if isinstance(error, errors.RevisionNotFoundError):
        return "has no such revision; give a branch, a tag or a commit, or leave out the @ part"
    if isinstance(error, errors.RepositoryNotFoundError):
        if public:
            return "is not on the Hub, or is private; check the spelling"
        return (
            "is no folder here, and on the Hub it is missing, withdrawn or private; "
            f"check the spelling, or {LOG_IN}"
        )
    if isinstance(error, errors.DisabledRepoError):
        return "has been disabled on the Hub; choose another target"
    status, reason = error.response.status_code, " ".join((error.server_message or "").split())
    if status == 401:
        return f"the Hub did not accept your token, or got none; {LOG_IN}"
    advice = "use a token that has the right to do this" if status == 403 else "put that right"
    return f"the Hub refused ({status}: {reason[:200]}); {advice}"
