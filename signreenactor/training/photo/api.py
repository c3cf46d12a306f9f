"""What `train` does with a photo."""

import hashlib
import json
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors.numpy import save
from scipy.spatial.transform import Rotation

from signreenactor.media.files import naming
from signreenactor.media.still import read_still
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import ACTIONS
from signreenactor.progress import Progress
from signreenactor.rendering.formats import FORMAT, checksum
from signreenactor.rendering.renderer import PuppetRenderer
from signreenactor.rendering.scene import Camera, Scene
from signreenactor.target.calibration import calibrate, making_faces
from signreenactor.target.card import marked_as_photo
from signreenactor.target.consent import Consent, generated_picture
from signreenactor.target.contents import CONFIG, PORTRAIT
from signreenactor.target.folder import FROM_PHOTO, WEIGHTS, open_folder
from signreenactor.target.store import BUILT_IN
from signreenactor.training.photo.assembly import assemble
from signreenactor.training.photo.body import suited_body
from signreenactor.training.photo.matting import matte
from signreenactor.training.photo.portrait import FACE, Portrait, find_portrait
from signreenactor.training.photo.shape import HeadSpace
from signreenactor.training.target_writing import new_target

SOFT_FROM = 1.6  # a portrait's enlargement
PORTRAIT_SIDE, PORTRAIT_FIELD, PORTRAIT_TOP = 512, 2.5, 1.1  # pixels; then face heights
LOWERED_ARMS = 35  # degrees from the bind pose


def make_from_photo(
    photo: Path,
    output: Path,
    consent: Consent | None,
    body: str | None,
    description: str | None,
    progress: Progress,
) -> list[str]:
    """With no `consent`, the picture is recorded as generated. Returns notes for its maker."""
    next_stage = partial(next, iter(progress(range(4), "Making the signer", 4)), None)
    next_stage()
    picture, digest = read_still(photo), hashlib.sha256(photo.read_bytes()).hexdigest()
    with naming(photo):
        portrait = find_portrait(picture)
    next_stage()
    head = matte(portrait)
    body = body or suited_body(portrait, head)
    next_stage()
    built_in = open_folder(BUILT_IN / body)
    assert isinstance(built_in, PuppetRenderer)
    mesh, proportions = assemble(built_in.mesh, built_in.proportions, portrait, head)
    next_stage()
    proportions = proportions._replace(calibration=calibrate(PuppetRenderer(mesh, proportions)))
    next_stage()
    with new_target(output, digest, consent or generated_picture()) as folder:
        _save(folder, mesh._asdict() | proportions._asdict(), marked_as_photo(description or ""))
        Image.fromarray(_head_and_shoulders(folder)).save(folder / PORTRAIT)
    return [f"It has the body of {body}; any other built-in's can be chosen.", *_notes(portrait)]


def _save(folder: Path, arrays: dict[str, np.ndarray], description: str) -> None:
    """As `PhotoPuppet.save_pretrained` would, without the seconds that importing torch takes."""
    arrays = {name: np.ascontiguousarray(array) for name, array in sorted(arrays.items())}
    config = {
        "_checksum": checksum(arrays),
        "_class_name": FROM_PHOTO,
        "description": description,
        "format_version": FORMAT,
        "shapes": {name: array.shape for name, array in arrays.items()},
    }
    (folder / CONFIG).write_text(json.dumps(config, indent=2) + "\n")
    (folder / WEIGHTS).write_bytes(save(arrays, {"format": "pt"}))


def _head_and_shoulders(folder: Path) -> np.ndarray:
    """Rendered from the saved files, which proves that they open."""
    signer = open_folder(folder)
    (x, y, _), unit = HeadSpace.of(signer.proportions.rest_points)
    corner = x - unit * PORTRAIT_FIELD / 2, y - unit * PORTRAIT_TOP
    camera = Camera((PORTRAIT_SIDE,) * 2, PORTRAIT_SIDE / PORTRAIT_FIELD / unit, corner)
    at_rest = making_faces(signer.proportions, np.zeros((1, len(ACTIONS))), np.eye(3)[None])
    points = at_rest.points[0]
    for side, angle in enumerate((LOWERED_ARMS, -LOWERED_ARMS)):
        arm, shoulder = np.r_[lm.ELBOWS[side], lm.HANDS[side]], points[lm.SHOULDERS[side]]
        turn = Rotation.from_euler("z", angle, degrees=True)
        points[arm] = shoulder + turn.apply(points[arm] - shoulder)
    return next(signer.render(at_rest, Scene(camera)))


def _notes(portrait: Portrait) -> list[str]:
    if portrait.enlargement < SOFT_FROM:
        return []
    return [
        f"The face is {FACE / portrait.enlargement:.0f} pixels from brow to chin, so it will look "
        f"soft; it is sharpest from {FACE}."
    ]
