"""Whose computer the page runs on, and what a visitor may ask of it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.media.limits import MAX_FRAMES, MAX_SECONDS

LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]")


@dataclass(frozen=True)
class Hosting:
    """public        strangers may visit, so no path or token of the server's is within reach
    megabytes     the largest upload
    seconds       the longest clip, and `frames` the most frames in it
    kept_minutes  how long a visit's files stay after the page was last used
    gpu           `spaces.GPU`, where a GPU is lent only for the length of a call
    """

    public: bool
    megabytes: int
    seconds: int
    frames: int
    kept_minutes: int
    gpu: Callable | None = None

    @property
    def size(self) -> str:
        return f"{self.megabytes // 1024} GB" if self.megabytes >= 1024 else f"{self.megabytes} MB"

    @property
    def length(self) -> str:
        hours = self.seconds // 3600
        return f"{hours} hours" if hours else f"{self.seconds / 60:g} minutes"

    @property
    def too_large(self) -> str:
        return f"This file is larger than {self.size}, the limit. Make it shorter or smaller."

    def check_seconds(self, path: Path, seconds: float) -> None:
        if round(seconds) > self.seconds:
            raise InputError(f"{path}: is longer than {self.length}, the limit; cut it shorter")

    def check_frames(self, path: Path, frames: int) -> None:
        if frames > self.frames:
            raise InputError(f"{path}: has over {self.frames:,} frames, the limit; cut it shorter")


LOCAL = Hosting(False, megabytes=2048, seconds=MAX_SECONDS, frames=MAX_FRAMES, kept_minutes=30)
PUBLIC = Hosting(True, megabytes=200, seconds=120, frames=7500, kept_minutes=15)


def listening_on(server_name: str | None = None) -> str:
    """As Gradio decides it."""
    return server_name or os.environ.get("GRADIO_SERVER_NAME") or "127.0.0.1"


def hosting_at(server_name: str | None = None) -> Hosting:
    on_a_space = "SPACE_ID" in os.environ
    return PUBLIC if on_a_space or listening_on(server_name) not in LOOPBACK else LOCAL
