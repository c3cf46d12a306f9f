"""Builds the computer-generated signers from MakeHuman's CC0 assets. Lengths are metres."""
