"""The folder of corrected and doubtful calls, laid out so that it can be scored as a test."""

import hashlib
import json
import logging
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from firmware.storage import save_atomically
from pi_app.messages.records import CallReviewed

VERSION = 1
SPARE_BYTES = 100_000_000
"""Footage is not kept on a disk with less room than this: the games need it more."""
ABOUT = "kept at a table: each call is the players' own, and its times are when it was made"

log = logging.getLogger(__name__)


class _Version(BaseModel):
    version: int = VERSION


class _Answers(BaseModel):
    drops: dict[str, Any] = {}
    unanswered: dict[str, Any] = {}


@dataclass(frozen=True, slots=True)
class DoubtFolder:
    folder: Path
    profile: Path
    most_bytes: int

    def new_clip(self) -> Path:
        """Return the next clip's path. Each calibration has a folder, with its profile."""
        profile = self.profile.read_bytes()
        if shutil.disk_usage(self.folder.parent).free < SPARE_BYTES:
            raise OSError("the disk is nearly full")
        board = self.folder / f"board-{_digest(profile)}"
        (board / "drops").mkdir(parents=True, exist_ok=True)
        if not (board / "profile.json").exists():
            save_atomically(board / "profile.json", profile)
        number = max((int(clip.stem) for clip in kept_clips(self.folder)), default=0) + 1
        return board / "drops" / f"{number:02}.mp4"

    def answer(self, clip: Path, review: CallReviewed, called_t: float) -> None:
        """Save the players' answer for a clip, whose call was made `called_t` seconds in."""
        if not clip.exists():
            return
        case = {
            "call": None if review.verdict in ("no drop", "unknown") else review.verdict,
            "rest_t": round(called_t, 2),
            "clear_t": round(called_t, 2),
            "disk_stop_t": None,
            "borderline": False,
            "tags": ["confirmed" if review.candidates[:1] == (review.verdict,) else "corrected"],
            "candidates": list(review.candidates),
        }
        if review.verdict == "unknown":
            _file_case(clip, {"unanswered": {"candidates": case["candidates"]}})
        else:
            _file_case(clip, {"drops": case})

    def trim(self) -> None:
        """Delete the oldest clips until all fits."""
        for oldest in kept_clips(self.folder):
            if _size(self.folder) <= self.most_bytes:
                return
            delete_clip(oldest)


def kept_clips(folder: Path) -> list[Path]:
    """Return the clips, oldest first. Each is named by a number that no other has."""
    clips = (clip for clip in folder.glob("board-*/drops/*.mp4") if clip.stem.isdecimal())
    return sorted(clips, key=lambda clip: int(clip.stem))


def cases_of(board: Path) -> dict[str, Any]:
    """Return what is filed about each clip of a board's folder, by its name, if it can be read."""
    try:
        answers = _Answers.model_validate_json((board / "truth.json").read_bytes())
    except (OSError, ValidationError):
        return {}
    return answers.unanswered | answers.drops


def delete_clip(clip: Path) -> None:
    """Delete a clip, and with a board's last clip its folder."""
    clip.unlink()  # first, since on a full disk the answers need the room
    if any(other.parent == clip.parent for other in kept_clips(clip.parents[2])):
        _file_case(clip, {})
    else:
        shutil.rmtree(clip.parents[1])


def _file_case(clip: Path, cases: Mapping[str, object]) -> None:
    """List the clip under these sections of its board's answers, and under no other."""
    path = clip.parent.parent / "truth.json"
    truth: dict[str, Any] = {"version": VERSION, "about": ABOUT, "stills": {}} | _stored(path)
    for section in ("drops", "unanswered"):
        truth.setdefault(section, {}).pop(clip.name, None)
        if section in cases:
            truth[section][clip.name] = cases[section]
    save_atomically(path, json.dumps(truth, indent=1).encode())


def _stored(path: Path) -> dict[str, Any]:
    """Return the saved answers. A damaged file is set aside, or it would block all changes."""
    content = path.read_bytes() if path.exists() else b"{}"
    try:
        if _Version.model_validate_json(content).version > VERSION:
            raise OSError(f"{path} is from a newer timedisk")
        _Answers.model_validate_json(content)
    except ValidationError:
        aside = path.replace(path.with_stem(f"truth-damaged-{_digest(content)}"))
        log.warning("timedisk: %s was damaged, and is kept as %s.", path, aside.name)
        return {}
    return dict(json.loads(content))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
