"""From an actor's videos to a training cache."""

import hashlib
import json
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import save

from signreenactor.footage.cache import (
    INDEX,
    LARGEST,
    PLATE,
    SIZE,
    Cache,
    Frames,
    motion_arrays,
    motion_from,
    packed,
)
from signreenactor.footage.chunks import Footage, tracked_arrays
from signreenactor.footage.framing import Framing, framings
from signreenactor.footage.plate import background_plate
from signreenactor.footage.storage import cache_home
from signreenactor.media.files import new_file
from signreenactor.media.video import VideoReader
from signreenactor.progress import Progress
from signreenactor.tracking.chunks import Chunk, map_chunks
from signreenactor.tracking.segmentation import Segmenter

PLATE_VIEWS = 60
PICTURE_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 95]
PICTURE_QUALITY += [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


def prepare(footage: Footage, progress: Progress) -> Cache:
    """Crop and segment every chunk, unless that was done before. A stopped run carries on."""
    chunks = sorted(footage.motions, key=lambda chunk: (chunk.digest, chunk.start))
    boxes = framings({chunk: footage.motions[chunk] for chunk in chunks})
    framed = repr([(chunk.name, boxes[chunk]) for chunk in chunks])
    key = framed.replace("Framing(", "Crop(") + footage.digest  # as stored caches are named
    folder = cache_home() / hashlib.sha256(key.encode()).hexdigest()[:24]
    if not (folder / INDEX).exists():
        missing = [chunk for chunk in chunks if not (folder / _file_name(chunk)).exists()]
        work = partial(_write_chunk, folder, boxes)
        if errors := list(filter(None, map_chunks(work, missing, progress, "Cropping"))):
            raise errors[0]
        _write_plate_and_index(folder, footage, chunks, boxes)
    return Cache(folder)


def _file_name(chunk: Chunk) -> str:
    return f"{chunk.name}.safetensors"


def _write_chunk(
    folder: Path, boxes: dict[Chunk, Framing], chunk: Chunk, video: VideoReader
) -> None:
    segment, pictures, mattes = Segmenter(), [], []
    side = min(max(round(boxes[chunk].side), SIZE), LARGEST)
    for _, whole in video.frames(chunk.start, chunk.stop):
        picture = boxes[chunk].picture(whole, side)
        mattes.append(cv2.imencode(".jpg", segment(picture))[1])
        blue_first = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
        pictures.append(cv2.imencode(".jpg", blue_first, PICTURE_QUALITY)[1])
    arrays = packed("pictures", pictures) | packed("mattes", mattes)
    arrays |= motion_arrays(boxes[chunk].motion(motion_from(tracked_arrays(chunk))))
    with new_file(folder / _file_name(chunk), overwrite=True) as unfinished:
        unfinished.write_bytes(save(arrays))


def _write_plate_and_index(
    folder: Path, footage: Footage, chunks: list[Chunk], boxes: dict[Chunk, Framing]
) -> None:
    usual = [chunk for chunk in chunks if boxes[chunk].usual]
    frames = Frames([folder / _file_name(chunk) for chunk in usual])
    chosen = np.unique(np.linspace(0, len(frames) - 1, PLATE_VIEWS).astype(int))
    views = ((frames.picture(i), frames.matte(i), frames.motion.points[i]) for i in chosen)
    plate = background_plate(views, boxes[usual[0]].filmed(footage.motions[usual[0]].size))
    cv2.imencode(".png", cv2.cvtColor(plate, cv2.COLOR_RGB2BGR))[1].tofile(folder / PLATE)
    index = {"digest": footage.digest, "takes": [_file_name(chunk) for chunk in chunks]}
    with new_file(folder / INDEX, overwrite=True) as unfinished:
        unfinished.write_text(json.dumps(index))
