"""Whether footage will make a good target, and how to record it again if not."""

from signreenactor.errors import InputError
from signreenactor.footage.check.findings import all_findings
from signreenactor.footage.check.observations import observe
from signreenactor.footage.check.pictures import sample_pictures
from signreenactor.footage.check.report import Finding, FootageReport
from signreenactor.footage.chunks import track_footage
from signreenactor.media.files import Locations
from signreenactor.progress import Progress, chosen

__all__ = ["Finding", "FootageReport", "check"]


def check(footage: Locations, progress: bool | Progress = True) -> FootageReport:
    """Judge a video, a folder of clips or a list of them. `train` reuses the tracking."""
    tracked = track_footage(footage, chosen(progress))
    samples, damaged = sample_pictures(tracked, chosen(progress))
    if not samples:
        raise InputError(damaged[0])
    shown = observe(list(tracked.motions.values()))
    problems = sorted({*tracked.problems, *damaged})
    return FootageReport(tuple(all_findings(tracked, shown, samples)), tuple(problems))
