"""Letting a Pi camera find its exposure and focus, and then locking them. No I/O.

A camera obeys a control some frames late, and picamera2 can lose one altogether. So a control is
believed only while the metadata shows it, and is sent again when it does not.
"""

import logging
import math
from collections import deque
from collections.abc import Mapping
from typing import Any

from firmware.camera import Optics
from firmware.camera.flicker import Mains, flicker_us

Controls = dict[str, Any]
Metadata = Mapping[str, Any]

LAG_FRAMES = 12
"""The frames before a control takes effect, during which the old values still look steady."""
STEADY_FRAMES = 6
MOST_METERING_FRAMES = 120
"""In changing light, or with nothing to focus on, the camera is locked after this many frames."""
STEADY_WITHIN = 0.03
OBEYED_WITHIN = 0.06
"""A sensor counts exposure in whole lines and gain in coarse steps."""
_ONE_STEP = {"ExposureTime": 40.0, "AnalogueGain": 0.0, "ColourGains": 0.0, "LensPosition": 0.1}
"""The controls that the metadata shows, and how far off it may be when their value is small."""
CLEAN_GAIN = 8.0
"""Up to this gain, noise does less harm than the blur of a longer exposure."""

# libcamera's numbers, which are the same in every release.
_AUTO = 0
_AF_MANUAL, _AF_ONCE, _AF_START, _AF_FULL_RANGE = 0, 1, 0, 2
_AF_IDLE, _AF_FOCUSED, _AF_FAILED = 0, 2, 3
_FLICKER_MANUAL = 1

_log = logging.getLogger(__name__)


class Metering:
    def __init__(
        self,
        offered: Mapping[str, tuple[Any, Any, Any]],
        *,
        fps: float,
        mains_hz: Mains,
        lens_position: float | None,
    ) -> None:
        """Meter a camera. `offered` has the least, most and default of each of its controls."""
        self._offered = offered
        self._flicker_us = flicker_us(mains_hz)
        self._frame_us = 1e6 / fps
        self._lens_position = lens_position if "LensPosition" in offered else None
        self._focusing = False
        self._frames = self._unheeded_frames = 0
        self._recent: deque[tuple[float, ...]] = deque(maxlen=STEADY_FRAMES)
        self._lock_controls: Controls | None = None
        self.locked: Optics | None = None

    def begin(self, *, focus: bool) -> Controls:
        """Return the controls that start metering. Focus too if the camera never has."""
        self._frames, self._lock_controls, self.locked = 0, None, None
        self._recent.clear()
        wanted = focus or self._focusing or self._lens_position is None
        self._focusing = wanted and "AfMode" in self._offered
        return self._exposure_search() | self._focus_search()

    def _exposure_search(self) -> Controls:
        controls: Controls = {
            "ExposureTime": _AUTO,
            "AnalogueGain": _AUTO,
            "AwbEnable": True,
            "AeFlickerMode": _FLICKER_MANUAL,
            "AeFlickerPeriod": self._flicker_us,
        }
        return self._only_offered(controls)

    def _focus_search(self) -> Controls:
        search = {"AfMode": _AF_ONCE, "AfRange": _AF_FULL_RANGE, "AfTrigger": _AF_START}
        hold = {"AfMode": _AF_MANUAL, "LensPosition": self._lens_position}
        return self._only_offered(search if self._focusing else hold)

    def see(self, metadata: Metadata) -> Controls:
        """Take a frame's metadata, and return the controls to set now, if any."""
        self._frames += 1
        if self._lock_controls is not None:
            return self._hold(self._lock_controls, metadata)
        if self._frames > LAG_FRAMES:
            self._recent.append((_light(metadata), *metadata.get("ColourGains", ())))
        if self._frames >= MOST_METERING_FRAMES or self._settled(metadata):
            return self._lock(metadata)
        if self._frames == 1:  # the metadata cannot show that these were lost, so they go twice
            return self._exposure_search()
        idle = self._focusing and metadata.get("AfState") == _AF_IDLE
        return self._focus_search() if idle and self._frames % (2 * LAG_FRAMES) == 0 else {}

    def _hold(self, controls: Controls, metadata: Metadata) -> Controls:
        """Check the lock on every frame, since in steady light an unlocked camera looks locked."""
        shown = {name: metadata.get(name) for name in _ONE_STEP if name in controls}
        held = {name: value for name, value in shown.items() if _obeys(name, value, controls[name])}
        self._unheeded_frames = 0 if held == shown else self._unheeded_frames + 1
        if self._unheeded_frames == MOST_METERING_FRAMES:
            _log.warning("The camera will not hold its %s.", ", ".join(shown.keys() - held.keys()))
        if self._frames < LAG_FRAMES or 0 < self._unheeded_frames < MOST_METERING_FRAMES:
            self.locked = None
        else:
            gains = held.get("ColourGains")
            self.locked = Optics(
                exposure_us=held.get("ExposureTime"),
                gain=held.get("AnalogueGain"),
                colour_gains=(gains[0], gains[1]) if gains else None,
                lens_position=self._lens_position if "LensPosition" in held else None,
            )
        return controls if self._unheeded_frames % LAG_FRAMES == LAG_FRAMES - 1 else {}

    def _settled(self, metadata: Metadata) -> bool:
        if self._focusing and metadata.get("AfState") not in (_AF_FOCUSED, _AF_FAILED):
            return False
        return len(self._recent) == STEADY_FRAMES and all(
            math.isclose(min(values), max(values), rel_tol=STEADY_WITHIN)
            for values in zip(*self._recent, strict=False)
        )

    def _lock(self, metadata: Metadata) -> Controls:
        found = metadata.get("AfState") == _AF_FOCUSED
        if self._focusing and (found or self._lens_position is None):
            self._lens_position = metadata.get("LensPosition")
        exposure_us, gain = self._exposure_and_gain(_light(metadata))
        self._focusing, self._frames, self._unheeded_frames = False, 0, 0
        self._lock_controls = self._only_offered(
            {
                "ExposureTime": exposure_us,
                "AnalogueGain": gain,
                "AwbEnable": False,
                "ColourGains": metadata.get("ColourGains"),
                "AfMode": _AF_MANUAL,
                "LensPosition": self._lens_position,
            }
        )
        return self._lock_controls

    def _exposure_and_gain(self, light: float) -> tuple[int | None, float | None]:
        """Return the fewest whole lamp flickers of exposure, and the gain, that give this light."""
        if not light or not {"ExposureTime", "AnalogueGain"} <= self._offered.keys():
            return None, None
        least_gain, most_gain, _ = self._offered["AnalogueGain"]
        if light < self._flicker_us * least_gain:  # too bright for even one
            return max(round(light / least_gain), 1), least_gain
        flickers = math.ceil(light / (self._flicker_us * min(CLEAN_GAIN, most_gain)))
        exposure_us = self._flicker_us * min(flickers, int(self._frame_us // self._flicker_us))
        return exposure_us, min(light / exposure_us, most_gain)

    def _only_offered(self, controls: Controls) -> Controls:
        offered = (name for name in controls if name in self._offered)
        return {name: controls[name] for name in offered if controls[name] is not None}


def _light(metadata: Metadata) -> float:
    """Return exposure times gain, which must stay the same for the picture to stay as bright."""
    gain = metadata.get("AnalogueGain", 1) * metadata.get("DigitalGain", 1)
    return float(metadata.get("ExposureTime", 0) * gain)


def _obeys(name: str, shown: Any, asked: Any) -> bool:
    """Return whether the metadata shows the value that was asked for, or says nothing of it."""
    if shown is None:
        return True
    pairs = zip(shown, asked, strict=True) if name == "ColourGains" else [(shown, asked)]
    return all(
        math.isclose(*pair, rel_tol=OBEYED_WITHIN, abs_tol=_ONE_STEP[name]) for pair in pairs
    )
