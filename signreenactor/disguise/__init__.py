"""Move a performance away from the signer's own manner, with no corpus.

What is habit is removed, and not merely covered, so that many clips of one person do not average
back to them. One standard manner takes its place, varied by a stranger drawn for each clip.
"""

from signreenactor.disguise.whole_clip import DEFAULT_STRENGTH, MAX_STRENGTH, disguise

__all__ = ["DEFAULT_STRENGTH", "MAX_STRENGTH", "disguise"]
