"""Reading and writing picture files, with errors that say what is wrong."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from calibration.arrays import Picture
from firmware.errors import TimediskError
from firmware.storage import save_atomically

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_MEGABYTES = 64  # a Pi camera's largest picture, even as a PNG, is smaller
MOST_MEGAPIXELS = 65  # a phone's full-size photo has 48 to 64, and takes 200 MB to hold
SAME_SHAPE = 0.01  # by which two ratios of width to height may differ, for rounding
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "TIFF", "WEBP")
_HEIC_BRANDS = (b"ftyphei", b"ftypmif1")
_ORIENTATION, _ON_ITS_SIDE = 0x0112, (5, 6, 7, 8)  # in Exif


def read_picture(path: Path) -> Picture:
    content = _read(path)
    with _opened(path, content) as image:
        # OpenCV would fill a cut-off file with grey. Pillow refuses it, even as a small draft.
        image.draft(None, (1, 1))
        image.load()
    picture = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise _damaged(path)
    return picture


def stated_size(path: Path) -> tuple[int, int]:
    """Return the width and height that `read_picture` would give, going by the file's header."""
    with _opened(path, _read(path)) as image:
        width, height = image.size
        on_its_side = image.getexif().get(_ORIENTATION) in _ON_ITS_SIDE
    return (height, width) if on_its_side else (width, height)


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise TimediskError(f"{path} is over {MOST_MEGABYTES} MB. Give a camera's picture.")
        content = path.read_bytes()
    except OSError as error:
        raise TimediskError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    if not content:
        raise TimediskError(f"{path} is empty. Take or copy the picture again.")
    if content.startswith(_HEIC_BRANDS, 4):
        raise TimediskError(
            f"{path} is a HEIC picture, which cannot be read. Export it as a JPEG, or take it "
            "again with the iPhone's Settings > Camera > Formats at Most Compatible."
        )
    return content


@contextmanager
def _opened(path: Path, content: bytes) -> Iterator["Image"]:
    """Open a picture's header, and turn any error in reading it into a `TimediskError`."""
    from PIL import Image, UnidentifiedImageError  # here, since play never reads a picture file

    too_large = TimediskError(f"{path} is over {MOST_MEGAPIXELS} megapixels. Give a smaller one.")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=_FORMATS) as image,
        ):
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise too_large
            yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise TimediskError(f"{path} is not a picture. Give a JPEG or a PNG.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> TimediskError:
    return TimediskError(f"{path} is cut off or damaged. Take or copy the picture again.")


def write_picture(path: Path, picture: Picture) -> None:
    try:
        save_atomically(path, cv2.imencode(path.suffix, picture)[1].tobytes())
    except OSError as error:
        raise TimediskError(
            f"{path} cannot be written: {error.strerror}. Choose another folder."
        ) from error


def to_jpeg(picture: Picture, quality: int = 95) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_jpeg(jpeg: bytes) -> Picture:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return picture


def shrinks_to(size: tuple[int, int], smaller: tuple[int, int]) -> bool:
    """Return whether a picture of this size has the shape of the other, and is no smaller."""
    stretch = size[0] / size[1] * smaller[1] / smaller[0]
    return size[0] >= smaller[0] and abs(stretch - 1) <= SAME_SHAPE


def shrunk(picture: Picture, size: tuple[int, int]) -> Picture:
    """Return the picture at this size, or as it is if it cannot be shrunk to that."""
    if size_of(picture) == size or not shrinks_to(size_of(picture), size):
        return picture
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def size_of(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def check_size(picture: Picture, size: tuple[int, int], *, name: object, like: str) -> None:
    if size_of(picture) != size:
        raise TimediskError(
            "{} is {}x{}, but {} is {}x{}. ".format(name, *size_of(picture), like, *size)
            + "Use one camera at one size, or calibrate again."
        )
