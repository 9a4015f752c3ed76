"""Reads `--camera` and `--players` as people type them."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import typer

from firmware.errors import TimediskError

VIDEO_ENDINGS = (".mp4", ".avi", ".mkv", ".mov", ".m4v", ".webm")


@dataclass(frozen=True, slots=True)
class CameraChoice:
    source: str | None = None
    """None for clips, or for the one in the settings."""
    clips: tuple[Path, ...] = ()

    @classmethod
    def read(cls, options: Sequence[str], later_files: Sequence[str]) -> Self:
        """Read `--camera`. Of a shell's glob it gets the first file, and `later_files` the rest."""
        from pi_app.settings import CAMERA_NAME, WEBCAM_PATH

        if later_files and not options:
            raise typer.BadParameter(
                f"{later_files[0]} stands alone: put --camera before video files."
            )
        words = _as_typed([*options, *later_files])
        sources = [word.lower() for word in words if CAMERA_NAME.fullmatch(word.lower())]
        sources += filter(WEBCAM_PATH.fullmatch, words)
        if sources and len(words) > 1:
            raise typer.BadParameter("give --camera one camera, or else only video files.")
        if sources:
            return cls(source=sources[0])
        return cls(clips=tuple(clip for word in words for clip in _clips_at(word)))


def read_players(options: Sequence[str]) -> int | tuple[str, ...] | None:
    if len(options) == 1 and re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", options[0]):
        return int(options[0])
    names = [name.strip() for text in options for name in text.split(";" if ";" in text else ",")]
    if options and not any(names):
        raise TimediskError("--players names nobody. Give a number, or names such as Ada,Ben.")
    return tuple(filter(None, names)) or None


def _as_typed(words: list[str]) -> list[str]:
    """Put the words back in the order in which they were typed, which the parser forgets."""
    typed = [word.removeprefix("--camera=") for word in sys.argv[1:]]
    typed = [word for word in typed if word in words]
    return typed if sorted(typed) == sorted(words) else words


def _clips_at(word: str) -> list[Path]:
    path = Path(word)
    try:
        if not word or not path.exists():
            raise TimediskError(
                f'--camera "{word}" is no camera and no file. Give auto, pi, webcam, none, '
                "or video files."
            )
        if not path.is_dir():
            return [path]
        clips = _videos_in(path) or _videos_in(path / "drops")
    except OSError as error:
        raise TimediskError(f"{path} cannot be read ({error.strerror}). Give another.") from error
    if not clips:
        raise TimediskError(f"There is no video in {path}. Give a folder of clips, such as MP4s.")
    return clips


def _videos_in(folder: Path) -> list[Path]:
    """Return a folder's videos in natural order, in which 2 comes before 10."""
    files = folder.iterdir() if folder.is_dir() else ()
    videos = [f for f in files if f.suffix.lower() in VIDEO_ENDINGS and not f.name.startswith(".")]
    return sorted(videos, key=lambda f: re.sub(r"\d+", lambda n: n[0].zfill(20), f.name.lower()))
