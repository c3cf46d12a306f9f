"""Where training imports `footage.chunks` from."""

from signreenactor.footage.chunks import find_videos, track_footage

__all__ = ["find_videos", "track_footage"]
