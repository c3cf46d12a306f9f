"""A signer's own corrections to her `Performance`, which need no new tracking."""

from signreenactor.editing.edits import Edits, source_id
from signreenactor.editing.file import read_edits, write_edits
from signreenactor.editing.sound import spliced_sound
from signreenactor.editing.whole_clip import Edited, apply

__all__ = ["Edited", "Edits", "apply", "read_edits", "source_id", "spliced_sound", "write_edits"]
