"""Move a source's signing onto a target's body, in the target's picture."""

from signreenactor.retargeting.paper import retarget_as_paper
from signreenactor.retargeting.whole_clip import retarget

__all__ = ["METHODS", "retarget", "retarget_as_paper"]

METHODS = ("contact", "paper")
