"""`.pose` files, through pose-format and without mediapipe."""

from signreenactor.media.pose.reader import read_pose, read_signers
from signreenactor.media.pose.writer import write_pose

__all__ = ["read_pose", "read_signers", "write_pose"]
