"""A speaker on Linux: one `aplay` that lives as long as the game, fed silence between sounds.

The I2S amplifier pops whenever a stream starts or stops, and has no volume control.
"""

import contextlib
import math
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from typing import IO

from firmware.errors import DeviceError
from firmware.sound import SAMPLE_RATE, Sound
from firmware.sound.mixer import Mixer

STREAM_RATE = 2 * SAMPLE_RATE
"""The amplifier takes 44,100 Hz, but not 22,050."""
BLOCK_SAMPLES = 441
BLOCK_BYTES = 4 * BLOCK_SAMPLES
BLOCK_S = BLOCK_SAMPLES / SAMPLE_RATE
BUFFER_S = 0.1
"""Long enough to cover a busy Pi's delays. A sound also takes so long to start and to stop."""
FEED_SPEEDUP = 1.002
"""The sound card sets the pace. A device that never blocks is fed only this much faster."""
BLOCKS_UNTIL_PLAYING = 12
"""More than pipe and buffer hold, so a device that has taken these is really playing."""
OPEN_S = 1.5
"""The longest that a caller waits for BLOCKS_UNTIL_PLAYING to be taken."""
WAKE_S = 0.15
"""A speaker may miss the beginning of a new stream."""
STALL_S = 2.0
RESTART_S = 30.0
"""A stalled player is replaced only after this: it may recover, and a restart blocks."""


def aplay_command(device: str) -> list[str]:
    if device.startswith("hw:"):  # which would refuse one channel
        device = f"plug{device}"
    return [
        "aplay", "--quiet", f"--device={device}", "--file-type=raw", "--format=S16_LE",
        "--channels=1", f"--rate={STREAM_RATE}", f"--buffer-time={round(BUFFER_S * 1e6)}",
    ]  # fmt: skip


class AlsaSpeaker:
    def __init__(self, device: str) -> None:
        self._device = device
        self._mixer = Mixer()
        self._stream: _Stream | None = None

    def play(self, sound: Sound) -> None:
        stream = self._working_stream()
        asleep = max(stream.flowing_since + WAKE_S - time.monotonic(), 0)
        self._mixer.add(sound, after_samples=round(asleep * SAMPLE_RATE))

    def stop(self, sound: Sound) -> None:
        self._mixer.stop(sound)

    def set_volume(self, level: float) -> None:
        self._mixer.volume = level

    def check(self) -> None:
        self._working_stream()

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()
        self._mixer.clear()

    def _working_stream(self) -> "_Stream":
        self._stream = self._stream or _Stream(aplay_command(self._device), self._mixer)
        if fault := self._stream.fault():
            self._mixer.clear()
            if self._stream.needs_restart:
                self.close()
            raise DeviceError(
                f'The sound device "{self._device}" does not play ({fault}). Connect a speaker, '
                "or set sound.device in the settings to a name from `aplay -L`."
            )
        return self._stream


class _Stream:
    def __init__(self, command: Sequence[str], mixer: Mixer) -> None:
        try:
            # A file, since a pipe that nobody reads would fill with reports of underruns.
            self._error_output = tempfile.TemporaryFile()  # noqa: SIM115 (closed in close)
        except OSError as error:
            raise DeviceError(f"Sound needs a temporary file ({error}). Make room.") from error
        try:
            self._player = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=self._error_output,
                process_group=0,  # Ctrl-C is for timedisk, which then ends its player
            )
        except OSError as error:
            self._error_output.close()
            raise DeviceError(
                f"aplay cannot be run ({error.strerror}). Run `sudo apt install alsa-utils`."
            ) from error
        self.flowing_since = math.inf
        self._fed_at = time.monotonic()
        self._settled = threading.Event()
        self._feeder = threading.Thread(target=self._feed, args=[mixer], name="sound", daemon=True)
        self._feeder.start()
        self._settled.wait(OPEN_S)

    @property
    def needs_restart(self) -> bool:
        return self._player.returncode is not None or self._unfed_for() > RESTART_S

    def fault(self) -> str | None:
        if self._player.returncode is not None:
            self._error_output.seek(0)
            lines = self._error_output.read().decode(errors="replace").strip().splitlines()
            return lines[-1] if lines else "aplay has ended"
        if self.flowing_since == math.inf or self._unfed_for() > STALL_S:
            return "it takes no sound"
        return None

    def close(self) -> None:
        self._player.kill()
        self._feeder.join(STALL_S)  # a player can be stuck in the kernel
        self._error_output.close()

    def _unfed_for(self) -> float:
        return time.monotonic() - self._fed_at

    def _feed(self, mixer: Mixer) -> None:
        assert self._player.stdin
        blocks, due = 0, 0.0
        # `fault` tells why the pipe broke.
        with self._player.stdin as pipe, contextlib.suppress(BrokenPipeError):
            while self._player.poll() is None:
                # Sound in the pipe cannot be stopped, and even the smallest pipe holds 186 ms on a
                # Pi 5. So a block waits until the last has nearly gone.
                if _unread_bytes(pipe) > BLOCK_BYTES:
                    time.sleep(BLOCK_S / 4)
                    continue
                pipe.write(mixer.block(BLOCK_SAMPLES))
                blocks, self._fed_at = blocks + 1, time.monotonic()
                if blocks == BLOCKS_UNTIL_PLAYING:
                    self.flowing_since = self._fed_at
                    self._settled.set()
                due = max(due, self._fed_at - BUFFER_S) + BLOCK_S / FEED_SPEEDUP
                time.sleep(max(due - time.monotonic(), 0))
        self._player.wait()
        self._settled.set()


def _unread_bytes(pipe: IO[bytes]) -> int:
    import fcntl
    import termios

    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
