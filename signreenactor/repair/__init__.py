"""From landmarks as tracked to a complete, steady and anatomically possible signer."""

from signreenactor.repair.signer import require_signer
from signreenactor.repair.whole_clip import repair

__all__ = ["repair", "require_signer"]
