"""Move a source's signing onto a target's body, in the target's picture."""

from signreenactor.retargeting.methods import METHODS, retarget

__all__ = ["METHODS", "retarget"]
