"""What `reenact`, `render` and a preview are asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

from signreenactor.disguise import DEFAULT_STRENGTH, check_strength
from signreenactor.editing import Edits, read_edits
from signreenactor.editing.edits import SIDES
from signreenactor.errors import InputError
from signreenactor.media.files import Location
from signreenactor.pipeline.arguments import is_path, wrong_type
from signreenactor.pipeline.cast import Cast, Targets
from signreenactor.pipeline.conversation import ONE
from signreenactor.pipeline.edits import WHOLE, Interval, Times, parse_interval, parse_intervals
from signreenactor.pipeline.staging import Size, Staging
from signreenactor.pseudonyms import Pseudonyms
from signreenactor.rendering.scene import Colour
from signreenactor.retargeting import METHODS


@dataclass(frozen=True, kw_only=True)
class Options:
    """As `signreenactor.reenact` describes them."""

    cast: Cast
    mirror: bool
    label: bool
    disguise: float
    retargeting: str
    redact_tiers: tuple[str, ...]
    redact: tuple[Interval, ...]
    trim: Interval
    subtitles: Path | None
    staging: Staging
    edits: Edits | None
    person: str | None

    @classmethod
    def parse(
        cls,
        target: Targets | None = None,
        *,
        mirror: bool = False,
        label: bool = True,
        disguise: float | None = None,
        retargeting: str = "contact",
        redact_tiers: str | Sequence[str] = (),
        redact: Times | Sequence[Times] = (),
        trim: Times | None = None,
        subtitles: Location | None = None,
        size: Size | None = None,
        background: Colour | Location | None = None,
        top: Colour | str | None = None,
        edits: Location | Edits | None = None,
        person: str | None = None,
    ) -> Self:
        staging = Staging.parse(size, background, top)
        if not (subtitles is None or is_path(subtitles)):
            raise wrong_type("subtitles", subtitles, "the path of an SRT or WebVTT file")
        if not (isinstance(edits, Edits | None) or is_path(edits)):
            raise wrong_type("edits", edits, "the path of a file that the editor saved")
        if edits is not None and retargeting == "paper":
            raise InputError("the paper's retargeting takes no edits; leave out one of the two")
        if person not in (None, *SIDES, ONE):
            raise InputError(f"--person {person}: choose left, right or one")
        if retargeting not in METHODS:
            raise InputError(f"{retargeting}: no such retargeting; choose contact or paper")
        strength = float(DEFAULT_STRENGTH if disguise is None else disguise)
        check_strength(strength)
        return cls(
            cast=Cast(target, staging),
            mirror=mirror,
            label=label,
            disguise=strength,
            retargeting=retargeting,
            redact_tiers=(redact_tiers,) if isinstance(redact_tiers, str) else tuple(redact_tiers),
            redact=parse_intervals(redact or (), "--redact"),
            trim=WHOLE if trim is None else parse_interval(trim, "--trim"),
            subtitles=None if subtitles is None else Path(subtitles),
            staging=staging,
            person=person,
            edits=edits if isinstance(edits, Edits | None) else read_edits(Path(edits)),
        )

    def fingerprint(self, pseudonyms: Pseudonyms) -> dict[str, object]:
        """Changes whenever the results would, and names nobody."""
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "cast": self.cast.fingerprint(),
            "redact_tiers": sorted(map(pseudonyms.in_label, self.redact_tiers)),
            "subtitles": bool(self.subtitles),
            "staging": self.staging.fingerprint(),
            "edits": self.edits and self.edits.fingerprint(),
        }
