"""Each thing that spoils a target: its figure, its limits, and what to do about it."""

from collections.abc import Iterable, Iterator
from math import inf

import numpy as np

from signreenactor.footage.check.observations import Observations, expressions, pauses, usable
from signreenactor.footage.check.pictures import PictureStats
from signreenactor.footage.check.report import Finding, judged
from signreenactor.footage.chunks import Footage
from signreenactor.footage.framing import framings
from signreenactor.motion.curves import length

HELD = 0.25  # seconds without a break, since a tracker's slips show every shape for a moment
SOFT_FACE, BLURRED_HAND = 2.0, 1.8  # pixels, as `pictures.edge_blur` measures
MOVED, SWAYING = 0.02, 0.3  # face heights, and face heights a second
OTHER_CLOTHES, OTHER_SKIN, OTHER_BACKGROUND = 12, 12, 8  # CIELAB distances


def all_findings(
    footage: Footage, shown: Observations, samples: list[PictureStats]
) -> Iterator[Finding]:
    yield _length(footage, shown)
    yield from _tracking(shown)
    yield from _framing(shown)
    yield from _blur(shown, samples)
    yield _camera(shown, samples)
    yield _position(footage)
    yield from _sameness(samples)
    yield from _exposure(samples)
    yield _range("Handshapes", {name: f.max(1) for name, f in shown.hands.items()}, shown)
    yield _range("Expressions", expressions(shown), shown)
    yield _pause(shown)


def _length(footage: Footage, shown: Observations) -> Finding:
    minutes = shown.seconds[usable(shown)].sum() / 60
    return judged(
        "Minutes usable",
        minutes,
        (5, 1),
        f"{minutes:.1f} of {footage.seconds / 60:.1f} recorded",
        "Record about 10 minutes, with your face and hands in view.",
    )


def _tracking(shown: Observations) -> Iterator[Finding]:
    lost = _share(~shown.hand_seen[shown.raised])
    yield judged(
        "Hands lost",
        lost,
        (0.1, 0.25),
        f"{lost:.0%} of raised hands" if shown.raised.any() else "no hand is ever raised",
        "Sign more slowly, in more light. Wear plain clothes that stand out from your skin.",
    )
    lost = _share(~shown.face_seen)
    yield judged(
        "Face lost",
        lost,
        (0.1, 0.3),
        f"in {lost:.0%} of frames",
        "Face the camera. Keep hair, masks and hats off your face.",
    )


def _framing(shown: Observations) -> Iterator[Finding]:
    height = np.median(shown.face_height)
    yield judged(
        "Face size",
        height,
        (100, 50),
        f"{height:.0f} pixels high",
        "Film at 1080p, and close enough that your head and hips nearly fill the height.",
    )
    cut_off = _share(shown.cut_off | (shown.room_below < 1))
    yield judged(
        "Framing",
        cut_off,
        (0.1, 0.5),
        f"head, hands or waist cut off in {cut_off:.0%} of frames",
        "Turn the camera sideways or step back, to show all from above your hair to your hips.",
    )


def _blur(shown: Observations, samples: list[PictureStats]) -> Iterator[Finding]:
    blur = np.median(np.concatenate([sample.face_blur for sample in samples]))
    yield judged(
        "Face blur",
        blur,
        (SOFT_FACE, 2.5),
        f"{blur:.1f}% of the face's height",
        "Clean the lens and lock the focus on your face. Use the original file, not a sent copy.",
        _files(samples, (np.median(sample.face_blur) > SOFT_FACE for sample in samples)),
    )
    blurred = _share(np.concatenate([sample.hand_blur for sample in samples]) > BLURRED_HAND)
    yield judged(
        "Hand blur",
        blurred,
        (0.25, 0.6),
        f"{blurred:.0%} of raised hands",
        "Add light and set a shutter of 1/250 s or faster. Hold each handshape for a second.",
    )
    rate = 1 / np.median(shown.seconds)
    yield judged(
        "Frame rate", rate, (23, 10), f"{rate:.0f} a second", "Film at 25 or 30 frames a second."
    )


def _camera(shown: Observations, samples: list[PictureStats]) -> Finding:
    """A plain background shows no movement, so then the shoulders have to tell."""
    advice = "Put the camera on a tripod or a shelf. Turn off any setting that follows you."
    followed = [sample for sample in samples if sample.drift.size]
    if len(followed) > len(samples) / 2:
        moved = _share(np.concatenate([sample.drift for sample in followed]) > MOVED)
        files = _files(followed, (sample.drift.max() > MOVED for sample in followed))
        measured = f"the background is out of place in {moved:.0%} of frames"
        return judged("Camera movement", moved, (0.1, 0.4), measured, advice, files)
    moved = _share(shown.sway > SWAYING)
    measured = f"the background is plain; the body shifts in {moved:.0%} of frames"
    return judged("Camera movement", moved, (0.25, 0.5), measured, f"{advice} Stand in one spot.")


def _position(footage: Footage) -> Finding:
    away = [chunk for chunk, framing in framings(footage.motions).items() if not framing.usual]
    share = sum(map(len, away)) / sum(map(len, footage.motions))
    return judged(
        "Position",
        share,
        (0.15, inf),
        f"{share:.0%} is filmed from another place or distance",
        "Mark the floor for your feet and the camera, and record it all in one sitting.",
        tuple(sorted({str(chunk.path) for chunk in away})),
    )


def _sameness(samples: list[PictureStats]) -> Iterator[Finding]:
    def apart(part: str, limit: float) -> np.ndarray:
        colours = np.array([getattr(sample, part) for sample in samples])
        return length(colours[:, None] - colours) > limit

    weights = np.array([len(sample.chunk) for sample in samples])
    clothes = apart("clothes", OTHER_CLOTHES)
    light = apart("skin", OTHER_SKIN) | apart("background", OTHER_BACKGROUND)
    for topic, differ, weak, advice in (
        ("Clothes", clothes, 0.08, "Use clips of one person in one outfit."),
        ("Light", light, 0.15, "Use one room, lamps instead of daylight, and lock the exposure."),
    ):
        odd = differ[(differ @ weights).argmin()]  # unlike the chunk that most others are like
        share = np.average(odd, weights=weights)
        measured = f"different in {share:.0%} of the footage"
        yield judged(topic, share, (weak, 0.3), measured, advice, _files(samples, odd))


def _exposure(samples: list[PictureStats]) -> Iterator[Finding]:
    """By highlights, such as eyes and teeth, so that dark skin is not taken for a dark room."""
    brightest = np.median([sample.brightest for sample in samples]) / 255
    yield judged(
        "Darkness",
        brightest,
        (0.3, 0.15),
        f"the face's highlights reach {brightest:.0%} of white",
        "Put soft lamps in front of you, and no window behind you.",
    )
    burnt = np.median([sample.burnt for sample in samples])
    yield judged(
        "Glare",
        burnt,
        (0.1, 0.35),
        f"{burnt:.0%} of the face is pure white",
        "Lower the exposure, or move the lamps back.",
    )


def _range(topic: str, kinds: dict[str, np.ndarray], shown: Observations) -> Finding:
    def longest(frames: np.ndarray) -> float:
        return np.bincount(np.cumsum(~frames), shown.seconds * frames).max()

    missing = [name for name, frames in kinds.items() if longest(frames) < HELD]
    measured = f"{len(kinds) - len(missing)} of {len(kinds)} shown"
    return judged(
        topic, len(missing), (0, 4), measured, f"Hold for a second: {', '.join(missing)}."
    )


def _pause(shown: Observations) -> Finding:
    seconds = shown.seconds[pauses(shown)].sum()
    return judged(
        "Resting pose",
        seconds,
        (2, 0.2),
        f"{seconds:.1f} seconds",
        "Stand still for 5 seconds: hands down, eyes on the camera, face relaxed, lips closed.",
    )


def _share(found: np.ndarray) -> float:
    return float(found.mean()) if found.size else 0.0


def _files(samples: list[PictureStats], at_fault: Iterable[object]) -> tuple[str, ...]:
    paths = {str(sample.chunk.path) for sample, bad in zip(samples, at_fault, strict=True) if bad}
    return tuple(sorted(paths))
