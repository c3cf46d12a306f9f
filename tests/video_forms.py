"""The forms that people's videos really come in, made from any upright frames."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc
from PIL import Image

RATE = 25
FAST = {
    "libx264": {"preset": "superfast", "crf": "17"},
    "libx265": {"preset": "ultrafast", "crf": "17", "x265-params": "log-level=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "15", "b": "0"},
    "libvpx": {"deadline": "realtime", "b": "4M"},
    "mpeg2video": {"qmax": "2"},
}
BT709_TO_BT2020 = np.array(
    [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]], np.float32
)


def encode(
    path: Path,
    frames: Iterable[np.ndarray],
    codec: str = "libx264",
    pixels: str = "yuv420p",
    times: Iterable[float] | None = None,
    rate: int = RATE,
    options: dict[str, str] | None = None,
    muxer: dict[str, str] | None = None,
    adjust: Callable[[av.VideoStream], object] = lambda stream: None,
) -> Path:
    """Frames are RGB, 8 or 16 bits. `adjust` may tag the stream before it is opened."""
    moments = None if times is None else iter(times)
    tick = Fraction(1, rate if times is None else 1000)
    with av.open(f"file:{path}", "w", container_options=muxer or {}) as container:
        stream = container.add_stream(codec, rate, FAST.get(codec, {}) | (options or {}))
        stream.pix_fmt, stream.codec_context.time_base = pixels, tick
        for index, rgb in enumerate(frames):
            if index == 0:
                stream.height, stream.width = rgb.shape[:2]
                adjust(stream)
            deep = rgb.dtype == np.uint16
            frame = av.VideoFrame.from_ndarray(
                np.ascontiguousarray(rgb), "rgb48le" if deep else "rgb24"
            )
            frame = frame.reformat(
                format=pixels, dst_colorspace=Colorspace.BT2020 if deep else None
            )
            frame.pts = index if moments is None else round(next(moments) / tick)
            frame.time_base = tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def rotated(folder: Path, frames: list[np.ndarray], degrees: int, flip: bool = False) -> Path:
    stored = (np.rot90(rgb[:, ::-1] if flip else rgb, -degrees // 90) for rgb in frames)
    return encode(
        folder / "phone.mov", stored, adjust=lambda s: s.set_display_rotation(degrees, hflip=flip)
    )


def uneven_times(count: int) -> np.ndarray:
    steps = np.random.default_rng(0).choice([0.017, 0.033, 0.04, 0.067], count)
    return (np.cumsum(steps) - steps[0]).round(3)


def hdr(folder: Path, frames: list[np.ndarray], transfer: ColorTrc) -> Path:
    """Display-referred, with white at 203 nits (ITU-R BT.2408)."""

    def signal(rgb: np.ndarray) -> np.ndarray:
        nits = 203 * (rgb.astype(np.float32) / 255) ** 2.4 @ BT709_TO_BT2020.T + 1e-6
        if transfer == ColorTrc.SMPTE2084:
            power = (nits / 10000) ** (2610 / 16384)
            level = ((107 / 128 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
        else:
            luminance = (nits @ [0.2627, 0.6780, 0.0593])[..., None] / 1000
            scene = nits / 1000 * luminance ** (1 / 1.2 - 1)
            bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
            level = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
        return (level * 65535).astype(np.uint16)

    def tag(stream: av.VideoStream) -> None:
        context = stream.codec_context
        context.color_trc, context.color_primaries = transfer, ColorPrimaries.BT2020
        context.colorspace = 9  # BT.2020

    return encode(folder / "hdr.mov", map(signal, frames), "libx265", "yuv420p10le", adjust=tag)


def anamorphic(folder: Path, frames: list[np.ndarray]) -> Path:
    def tag(stream: av.VideoStream) -> None:
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    squeezed = (cv2.resize(rgb, None, fx=3 / 4, fy=1) for rgb in frames)
    return encode(folder / "wide.mp4", squeezed, adjust=tag)


def woven(frames: list[np.ndarray]) -> Iterable[np.ndarray]:
    """Even lines come from the next frame: twice the combing of real interlaced video."""
    for now, later in zip(frames, [*frames[1:], frames[-1]], strict=True):
        both = now.copy()
        both[::2] = later[::2]
        yield both


def interlaced(folder: Path, frames: list[np.ndarray]) -> Path:
    return encode(folder / "camcorder.MTS", woven(frames), options={"x264-params": "bff=1"})


def gif(folder: Path, frames: list[np.ndarray]) -> Path:
    first, *rest = map(Image.fromarray, frames)
    first.save(folder / "loop.gif", save_all=True, append_images=rest, duration=1000 // RATE)
    return folder / "loop.gif"


def padded(frames: list[np.ndarray], left: float, right: float, above: float, below: float):
    """With black borders, each a share of the picture's width or height."""
    height, width = frames[0].shape[:2]
    rows = [2 * round(share * height / 2) for share in (above, below)]
    columns = [2 * round(share * width / 2) for share in (left, right)]
    return (np.pad(rgb, [rows, columns, (0, 0)]) for rgb in frames)


def four_k(folder: Path, frames: list[np.ndarray]) -> Path:
    height, width = frames[0].shape[:2]
    size = 2 * round(1080 * width / height), 2160
    bars = [(0, 0), ((3840 - size[0]) // 2,) * 2, (0, 0)]
    large = (np.pad(cv2.resize(rgb, size), bars) for rgb in frames)
    return encode(folder / "4k.mp4", large, options={"preset": "ultrafast"})


# Each of these shows the same pictures as the frames that it is given, one for one.
SAME_PICTURES: dict[str, Callable[[Path, list[np.ndarray]], Path]] = {
    "clean": lambda d, f: encode(d / "clean.mp4", f),
    "rotated 90": lambda d, f: rotated(d, f, 90),
    "rotated 180": lambda d, f: rotated(d, f, 180),
    "rotated 270": lambda d, f: rotated(d, f, 270),
    "mirrored by a tag": lambda d, f: rotated(d, f, 0, flip=True),
    "rotated and mirrored": lambda d, f: rotated(d, f, 90, flip=True),
    "variable rate": lambda d, f: encode(d / "uneven.mp4", f, times=uneven_times(len(f))),
    "10-bit HEVC": lambda d, f: encode(d / "deep.mp4", f, "libx265", "yuv420p10le"),
    "HDR, HLG": lambda d, f: hdr(d, f, ColorTrc.ARIB_STD_B67),
    "HDR, PQ": lambda d, f: hdr(d, f, ColorTrc.SMPTE2084),
    "non-square pixels": anamorphic,
    "interlaced": interlaced,
    "interlaced, unmarked": lambda d, f: encode(d / "combed.mp4", woven(f)),
    "odd size": lambda d, f: encode(d / "odd.webm", [rgb[:-1, :-1] for rgb in f], "libvpx-vp9"),
    "4K": four_k,
    "60 fps": lambda d, f: encode(d / "fast.mp4", f, rate=60),
    "WebM with no duration": lambda d, f: encode(d / "tab.webm", f, "libvpx", muxer={"live": "1"}),
    "GIF": gif,
    "AVI with B-frames": lambda d, f: encode(d / "old.avi", f),
    "DVD": lambda d, f: encode(d / "disc.mpg", f, "mpeg2video"),
    "upper case, any script": lambda d, f: encode(d / "手話 إشارة: %d 🤟.MP4", f),
    "portrait": lambda d, f: encode(d / "tall.mp4", padded(f, 0, 0, 0.7, 0.7)),
    "off-centre": lambda d, f: encode(d / "aside.mp4", padded(f, 0.9, 0, 0.2, 0)),
    "letterboxed": lambda d, f: encode(d / "bars.mp4", padded(f, 0.2, 0.2, 0.2, 0.2)),
}
