"""The most that an input may ask of the machine."""

from pathlib import Path

from signreenactor.errors import InputError

MAX_PIXELS = 8192 * 4352
MAX_STILL_PIXELS = 70_000_000
MAX_SECONDS = 4 * 3600
MAX_RATE = 300
MAX_FRAMES = 900_000  # four hours at 60 a second
MAX_ANNOTATION_MEGABYTES = 100


def check_pixels(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{path}: {width}x{height} pixels is over the limit of 8K; export it smaller"
        )


def check_length(path: Path, seconds: float, frames: int) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(
            f"{path}: {seconds / 3600:.1f} hours is over the limit of {MAX_SECONDS // 3600}; "
            "cut it into parts"
        )
    if frames > MAX_FRAMES:
        raise InputError(f"{path}: has over {MAX_FRAMES:,} frames, the limit; cut it into parts")


def check_rate(path: Path, rate: float) -> None:
    if rate > MAX_RATE:
        raise InputError(
            f"{path}: {rate:.0f} frames a second is over the limit of {MAX_RATE}; "
            "export it at a lower rate"
        )


def check_annotation_size(path: Path) -> None:
    if path.stat().st_size > MAX_ANNOTATION_MEGABYTES * 1e6:
        raise InputError(
            f"{path}: is over the limit of {MAX_ANNOTATION_MEGABYTES} MB for annotations; split it"
        )
