"""Whether a file is shorter than it says. FFmpeg plays such files up to the cut without a word."""

from pathlib import Path

from av.container import InputContainer

from signreenactor.errors import InputError

MATROSKA_SEGMENT = bytes.fromhex("18538067")
GIF_TRAILER = b"\x00;"
UNKNOWN_RIFF_SIZE = 0xFFFFFFFF
STATE_ONLY_DURATION = ("flv", "asf", "mxf")
DURATION_SLACK = 1  # seconds


def truncated(path: Path) -> InputError:
    return InputError(f"{path}: the video is truncated (its end is missing); copy it again")


def lacks_bytes(path: Path, container: InputContainer) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(256)
        file.seek(max(size - 256, 0))
        tail = file.read()
    match container.format.name:
        case "gif":
            return not tail.rstrip(b"\x00\r\n ").endswith(GIF_TRAILER)
        case "avi":
            return size - 8 < int.from_bytes(head[4:8], "little") < UNKNOWN_RIFF_SIZE
        case "matroska,webm":
            return size < _segment_end(head)
    index = (entry for stream in container.streams.video for entry in stream.index_entries)
    return any(entry.pos + entry.size > size for entry in index)


def lacks_time(container: InputContainer, declared: float, reached: float) -> bool:
    return container.format.name in STATE_ONLY_DURATION and reached + DURATION_SLACK < declared


def _segment_end(head: bytes) -> int:
    """Zero where the size was left unknown, as browsers leave it."""
    _, _, rest = head.partition(MATROSKA_SEGMENT)
    if not rest:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(head) - len(rest) + width + length
