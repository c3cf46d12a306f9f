"""From repaired landmarks to a `Performance`: each quantity is solved here, once."""

from signreenactor.fitting.whole_clip import fit

__all__ = ["fit"]
