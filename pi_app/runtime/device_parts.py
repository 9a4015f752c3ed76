"""Builds the parts that work the devices, to run in one thread or in a thread each."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from calibration.layout import Layout
from pi_app.announce.lights import Lights
from pi_app.announce.own_sounds import OwnSounds
from pi_app.announce.speech import READING_PER_LETTER_S, SPEAKING_PER_LETTER_S, Speech
from pi_app.camera.process import CameraProcess
from pi_app.messages.inbox import Clock
from pi_app.messages.part import Part
from pi_app.runtime.devices import Devices, Pins, SimulatedSensors
from pi_app.runtime.live import Worker
from pi_app.runtime.parts import BackgroundPart
from pi_app.settings import RingSettings, Settings
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.doubts import DoubtFolder


class DeviceParts:
    def __init__(
        self,
        devices: Devices,
        settings: Settings,
        layout: Layout,
        folder: DataFolder,
        profile: Path,
    ) -> None:
        self._devices = devices
        doubts = DoubtFolder(folder.doubts, profile, settings.doubts.megabytes * 1_000_000)
        self._doubts = doubts if settings.doubts.keep else None
        self._own_sounds = OwnSounds(folder)
        sound = settings.sound
        speech = Speech(
            devices.speaker,
            devices.voice,
            volume=sound.volume,
            speed=sound.speed,
            letter_s=SPEAKING_PER_LETTER_S if devices.page_may_speak else READING_PER_LETTER_S,
            chime_of=self._own_sounds.chime_of,
        )
        draw = partial(
            Lights,
            pixel_count=settings.ring.pixels or RingSettings().pixels,
            brightness=settings.ring.brightness,
            twelve=layout.ring_twelve,
            clockwise=layout.ring_clockwise,
        )
        lights, strip = draw(devices.ring), None
        if settings.ring.wled:  # a small Pi has no memory to spare for what is not set up
            from firmware.wled import Wled
            from pi_app.announce.wled_lights import WledLights

            if isinstance(devices.ring, Wled):
                strip = WledLights(draw(None), devices.ring)
        ring = strip or lights
        banks = devices.switch_banks()
        self._pins = Pins(banks)
        self._announcers: dict[str, Part] = {"speech": speech, "ring": ring}
        self._closing = ExitStack()
        for close in (speech.close, *(bank.close for bank in banks), ring.close):
            self._closing.callback(close)
        if settings.mqtt.host:
            from pi_app.announce.home_assistant import HomeAssistant

            house = HomeAssistant(
                settings.mqtt, devices.configured - devices.unproven, sound.volume
            )
            self._announcers["mqtt"] = house
            self._closing.callback(house.close)

    def parts(self, slowdown: float) -> list[Part]:
        """Return the parts for one thread to step on simulated time."""
        self._own_sounds.look()  # only once, or the clock could never jump ahead
        return [*self._sensors(slowdown).values(), *self._announcers.values()]

    def background_parts(self, clock: Clock, listeners: Sequence[Part]) -> list[BackgroundPart]:
        """Return the parts, each in its own thread or process, for the real clock."""
        open_camera = None if self._devices.table else self._devices.camera
        parts = {f"listener {n}": listener for n, listener in enumerate(listeners)}
        parts |= self._announcers | {"own sounds": self._own_sounds}
        parts |= {"pins": self._pins} if open_camera else self._sensors(slowdown=0)
        workers = [Worker(name, part, clock) for name, part in parts.items()]
        return [*workers, *([CameraProcess(open_camera, self._doubts)] if open_camera else [])]

    def close(self) -> None:
        """Blank the ring, free the pins and fall silent, each even if another fails."""
        self._closing.close()

    def _sensors(self, slowdown: float) -> dict[str, Part]:
        camera = self._camera(slowdown)
        if self._devices.table:
            return {"table": SimulatedSensors(self._devices.table, self._pins, camera)}
        return {"pins": self._pins} | ({"camera": camera} if camera else {})

    def _camera(self, slowdown: float) -> Part | None:
        devices = self._devices
        if not (devices.camera or devices.clips):
            return None
        # These load OpenCV, which a loop whose camera has its own process does without.
        from pi_app.camera.clip_player import ClipPlayer
        from pi_app.camera.feed import Feed
        from pi_app.camera.frame_pipeline import FramePipeline

        camera = (
            Feed(
                devices.camera,
                FramePipeline(self._doubts),
                frame_s=1 / devices.fps,
                slowdown=slowdown,
            )
            if devices.camera
            else ClipPlayer(devices.clips, FramePipeline())
        )
        self._closing.callback(camera.close)
        return camera
