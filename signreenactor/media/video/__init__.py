"""Video in and out through PyAV, streamed."""

from signreenactor.media.video.container import VIDEO_SUFFIXES
from signreenactor.media.video.reader import VideoReader
from signreenactor.media.video.writer import VideoWriter

__all__ = ["VIDEO_SUFFIXES", "VideoReader", "VideoWriter"]
