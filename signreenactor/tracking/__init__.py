"""From pictures to landmarks, with the networks that MediaPipe bundles."""
