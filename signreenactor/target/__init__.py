"""Targets: the people who appear in the output, each stored as a folder."""
