"""Move a performance away from the signer's own manner, with no corpus.

Habits are removed, since noise that only covered them would average away over many clips. One
standard manner takes their place, varied by a stranger drawn for each clip.
"""

from signreenactor.disguise.whole_clip import (
    DEFAULT_STRENGTH,
    MAX_STRENGTH,
    check_strength,
    disguise,
)

__all__ = ["DEFAULT_STRENGTH", "MAX_STRENGTH", "check_strength", "disguise"]
