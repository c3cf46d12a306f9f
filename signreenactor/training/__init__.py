"""Making a target from a training cache. Nothing here reads video or tracks."""
