"""A picture file as RGB pixels, the way that a viewer shows it."""

import json
import warnings
from contextlib import AbstractContextManager, suppress
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from bellmaze import memory
from bellmaze.errors import InputError
from bellmaze.formats.kinds import unpacking
from bellmaze.formats.lines import READING
from bellmaze.formats.options import Frame
from bellmaze.progress import report

MAX_PIXELS = 40_000_000
MAX_FRAMES = 2_000
MAX_ANIMATED_PIXELS = 400_000_000  # of all frames together

Pixels = NDArray[np.uint8]  # [row, column, 3]
_FORMATS = ("PNG", "BMP", "GIF", "JPEG", "WEBP")
_FAINT = 16  # a picture with no brighter value holds small numbers, such as 0 and 1


def frames(content: bytes, wanted: Frame | None) -> dict[Frame, Pixels]:
    """The first frame, and the last one too if it is an animation."""
    with unpacking("picture"), warnings.catch_warnings(action="ignore"):
        image = _open(content)
        found: dict[Frame, Pixels] = {"first": _rgb(image)}
        # The further frames of a JPEG are a camera's previews.
        if wanted == "first" or image.format == "MPO" or not getattr(image, "is_animated", False):
            return found
        _seek_last(image)
        return {"last": _rgb(image)} if wanted else found | {"last": _rgb(image)}


def room_to_trace(content: bytes) -> AbstractContextManager[None]:
    """On a server, waits until there is memory for unpacking a picture and finding its cells."""
    with unpacking("picture"), warnings.catch_warnings(action="ignore"):
        image = _open(content)
    return memory.working(20 * image.width * image.height)


def noted_maze(content: bytes) -> object:
    """The world document that the page puts in a PNG that it exports. None in any other picture."""
    with unpacking("picture"), warnings.catch_warnings(action="ignore"):
        chunks = getattr(_open(content), "private_chunks", [])
        return next((json.loads(chunk[1]) for chunk in chunks if chunk[0] == b"maZE"), None)


def _open(content: bytes) -> Image.Image:
    """Reads only the header."""
    limit = f"the limit is {MAX_PIXELS // 10**6} million pixels. Scale it down"
    try:
        image = Image.open(BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise InputError(f"the picture is too large; {limit}") from None
    if image.width * image.height > MAX_PIXELS:
        raise InputError(f"the picture has {image.width:,}×{image.height:,} pixels; {limit}")
    return image


def _seek_last(image: Image.Image) -> None:
    with suppress(EOFError):
        for index in range(1, MAX_FRAMES + 1):
            report(READING)
            image.seek(index)
            size = image.width * image.height  # a frame of a GIF may enlarge it
            if size > MAX_PIXELS or index * size > MAX_ANIMATED_PIXELS:
                break
        raise InputError(
            f"the animation is too long; the limit is {MAX_FRAMES:,} frames, with "
            f"{MAX_ANIMATED_PIXELS // 10**6} million pixels in all. Save one frame of it"
        )


def _rgb(frame: Image.Image) -> Pixels:
    image = ImageOps.exif_transpose(frame)
    if image.mode.startswith("I"):  # 16 bits, which Pillow would clip to 8
        values = np.asarray(image, np.float32)
        image = Image.fromarray((values * (255 / max(values.max(), 1))).astype(np.uint8))
    if image.has_transparency_data:
        image = _on_paper(image.convert("RGBA"))
    pixels = np.asarray(image.convert("RGB"))
    brightest = int(pixels.max())
    return pixels * np.uint8(255 // brightest) if 0 < brightest < _FAINT else pixels


def _on_paper(image: Image.Image) -> Image.Image:
    """On white, unless the drawing is so light that it would vanish there."""
    alpha = image.getchannel("A")
    shades = image.convert("L").histogram(mask=alpha.point(lambda opacity: 255 * (opacity > 127)))
    is_light = sum(shades[200:]) > 0.8 * sum(shades)
    paper = Image.new("RGB", image.size, "black" if is_light else "white")
    paper.paste(image, mask=alpha)
    return paper
