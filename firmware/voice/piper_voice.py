"""Piper: a natural voice, slow to load and to speak, kept in a process of its own."""

import importlib.util
import os
import subprocess
import sys
import threading
from pathlib import Path

from firmware.errors import DeviceError
from firmware.sound import Sound
from firmware.sound.wav import resampled
from firmware.voice import piper_process
from firmware.voice.tidy import plain_words, trimmed

TIMEOUT_S = 90.0
"""Time enough to load the model and speak a long sentence, on a small and busy Pi."""


def why_piper_is_missing(model: Path) -> str | None:
    """Return why Piper cannot speak and how to mend that, or None if it can."""
    if not importlib.util.find_spec("piper"):
        return (
            "Piper is not installed. On a Pi, install the package timedisk-voice. "
            "Elsewhere, run `pip install '.[voice]'` in timedisk's folder."
        )
    if not model.is_file():
        return f"Piper has no voice {model.stem}. {_how_to_fetch(model)}"
    return None


def without_telemetry() -> dict[str, str]:
    """Return the environment for any process that imports Piper.

    Piper imports onnxruntime, which otherwise reports to Microsoft as soon as it is loaded.
    """
    return {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}


def _how_to_fetch(model: Path) -> str:
    return f"Run `{sys.executable} -m firmware.voice.download {model.parent} {model.stem}`."


class Piper:
    """A synthesiser that starts Piper's process when first needed, and again if it dies."""

    def __init__(self, model: Path, code: str = "en") -> None:
        """Speak with this model, whose language has this code."""
        self._code = code
        self.name = f"piper {model.stem} {piper_process.SYNTHESIS_OPTIONS}"
        self._model = model
        self._process: subprocess.Popen[bytes] | None = None

    def synthesise(self, sentence: str, speed: float = 1.0) -> Sound:
        process = self._process = self._process or self._start()
        assert process.stdin
        watchdog = threading.Timer(TIMEOUT_S, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            process.stdin.write(f"{speed} {plain_words(sentence, self._code)}\n".encode())
            rate, length = piper_process.HEADER.unpack(_read(process, piper_process.HEADER.size))
            return trimmed(Sound(resampled(_read(process, length), rate), sentence))
        except (OSError, EOFError) as error:
            self.close()
            raise DeviceError(
                f"Piper died, of a damaged voice or too little memory. {_how_to_fetch(self._model)}"
            ) from error
        finally:
            watchdog.cancel()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

    def _start(self) -> subprocess.Popen[bytes]:
        if reason := why_piper_is_missing(self._model):
            raise DeviceError(reason)
        try:
            return subprocess.Popen(
                [sys.executable, "-P", piper_process.__file__, str(self._model)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=without_telemetry(),
                # Ctrl-C is for timedisk; this ends with its input. A session of its own would
                # undo its niceness, since Linux shares the CPU evenly between sessions.
                process_group=0,
            )
        except OSError as error:
            raise DeviceError(f"Piper cannot be started ({error}). Use espeak-ng.") from error


def _read(process: subprocess.Popen[bytes], length: int) -> bytes:
    assert process.stdout
    content = bytearray()
    while len(content) < length:
        if not (more := process.stdout.read(length - len(content))):
            raise EOFError
        content += more
    return bytes(content)
