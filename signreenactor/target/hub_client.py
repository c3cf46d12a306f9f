"""The Hub's client, with the right token and a limit on how long it waits."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from huggingface_hub import HfApi, get_session

# How long the Hub may be silent: when asked a question, and in any other call.
ANSWER_SECONDS, SILENT_SECONDS = 10, 60
_TOKEN: ContextVar[str | None] = ContextVar("token", default=None)


@contextmanager
def using_token(token: str | None) -> Iterator[None]:
    """For this thread's calls, in place of HF_TOKEN or that of `hf auth login`."""
    earlier = _TOKEN.set(token)
    try:
        yield
    finally:
        _TOKEN.reset(earlier)


def hub_client(public: bool = False) -> HfApi:
    """With `public` no token is sent. Left to itself, the client would wait for ever."""
    if (session := get_session()).timeout.read is None:
        session.timeout = SILENT_SECONDS  # type: ignore[assignment]
    return HfApi(token=False if public else _TOKEN.get(), library_name="signreenactor")
