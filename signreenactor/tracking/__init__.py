"""From pictures to landmarks, with the networks that MediaPipe bundles."""

from signreenactor.tracking.tracker import track_frames

__all__ = ["track_frames"]
