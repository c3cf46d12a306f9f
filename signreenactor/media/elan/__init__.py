"""ELAN `.eaf` annotations: finding them, cutting and blanking them, and replacing names."""

from signreenactor.media.elan.document import Annotations, is_carried_over
from signreenactor.media.elan.index import AnnotationIndex

__all__ = ["AnnotationIndex", "Annotations", "is_carried_over"]
