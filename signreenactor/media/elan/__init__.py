"""ELAN `.eaf` annotations: finding them, blanking spans, and removing what names people."""

from signreenactor.media.elan.document import Annotations, find_annotations

__all__ = ["Annotations", "find_annotations"]
