"""Whether footage will make a good target, and how to record it again if not."""

from signreenactor.errors import InputError
from signreenactor.footage.check.findings import all_findings
from signreenactor.footage.check.performance import performance_in
from signreenactor.footage.check.pictures import look_at
from signreenactor.footage.check.report import Finding, FootageReport
from signreenactor.footage.takes import track_footage
from signreenactor.media.files import Locations
from signreenactor.progress import Progress, chosen

__all__ = ["Finding", "FootageReport", "check"]


def check(footage: Locations, progress: bool | Progress = True) -> FootageReport:
    """Judge a video, a folder of clips or a list of them. `train` reuses the tracking."""
    tracked = track_footage(footage, chosen(progress))
    looks, damaged = look_at(tracked, chosen(progress))
    if not looks:
        raise InputError(damaged[0])
    shown = performance_in(list(tracked.motions.values()))
    problems = sorted({*tracked.problems, *damaged})
    return FootageReport(tuple(all_findings(tracked, shown, looks)), tuple(problems))
