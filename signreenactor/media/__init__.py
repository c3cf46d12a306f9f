"""Video, .pose, mocap and ELAN files."""
