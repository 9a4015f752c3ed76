"""A profile's file: versioned JSON. Reading its layout alone needs no OpenCV."""

import json
import zlib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from calibration.layout import Layout
from firmware.errors import NewerFormatError, TimediskError
from firmware.storage import save_atomically

FORMAT = "timedisk profile"
VERSION = 2
"""Version 1 is the same, with no `crc`."""
MOST_MEGABYTES = 20  # a profile is about one


def read_profile(path: Path) -> dict[str, Any]:
    """Return the file's contents, without the format's name, version and checksum."""
    try:
        if path.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise damaged(path)
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise TimediskError(
            f"The profile {path} cannot be read: {error.strerror}. "
            "Check the path, or make one with `timedisk calibrate`."
        ) from error
    except (ValueError, RecursionError) as error:
        raise damaged(path) from error
    if not isinstance(stored, dict) or stored.pop("format", None) != FORMAT:
        raise damaged(path)
    version = stored.pop("version", None)
    if not isinstance(version, int):
        raise damaged(path)
    if version > VERSION:
        raise NewerFormatError(f"The profile {path} is from a newer timedisk. Upgrade this one.")
    if version != 1 and stored.pop("crc", None) != _crc(stored):
        raise damaged(path)
    return stored


def write_profile(path: Path, contents: dict[str, Any]) -> None:
    """Save the contents under the format's name and version. It may raise `OSError`."""
    stored = {"format": FORMAT, "version": VERSION, "crc": _crc(contents), **contents}
    save_atomically(path, json.dumps(stored, indent=1).encode())


def load_layout(path: Path) -> Layout:
    try:
        return Layout.model_validate(read_profile(path).get("layout"))
    except ValidationError as error:
        raise damaged(path) from error


def _crc(contents: dict[str, Any]) -> int:
    """Return a checksum. One flipped bit can change a spool's number and leave valid JSON."""
    return zlib.crc32(json.dumps(contents).encode())


def damaged(path: Path) -> TimediskError:
    return TimediskError(
        f"{path} is not a whole profile: it is empty, cut off, altered or another kind of file. "
        "Make one with `timedisk calibrate`."
    )
