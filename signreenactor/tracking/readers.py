"""The networks, set up once for all the videos and threads of a process."""

import threading
from functools import cache
from typing import NamedTuple

from signreenactor.tracking.body import BodyReader
from signreenactor.tracking.detectors import PersonDetector
from signreenactor.tracking.face import FaceReader
from signreenactor.tracking.hand import HandReader

_SETTING_UP = threading.Lock()


class Readers(NamedTuple):
    """None of them remembers anything from one call to the next."""

    people: PersonDetector
    body: BodyReader
    face: FaceReader
    hand: HandReader


def readers() -> Readers:
    with _SETTING_UP:
        return _set_up()


@cache
def _set_up() -> Readers:
    return Readers(PersonDetector(), BodyReader(), FaceReader(), HandReader())
