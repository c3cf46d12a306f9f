"""The networks, set up once for all the videos and threads of a process."""

import threading
from functools import cache
from typing import NamedTuple

from signreenactor.tracking.body import BodyLandmarker
from signreenactor.tracking.detectors import PersonDetector
from signreenactor.tracking.face import FaceLandmarker
from signreenactor.tracking.hand import HandLandmarker

_SETTING_UP = threading.Lock()


class Landmarkers(NamedTuple):
    """None of them remembers anything from one call to the next."""

    people: PersonDetector
    body: BodyLandmarker
    face: FaceLandmarker
    hand: HandLandmarker


def landmarkers() -> Landmarkers:
    with _SETTING_UP:
        return _set_up()


@cache
def _set_up() -> Landmarkers:
    return Landmarkers(PersonDetector(), BodyLandmarker(), FaceLandmarker(), HandLandmarker())
