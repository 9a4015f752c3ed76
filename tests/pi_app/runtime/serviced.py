"""`timedisk play` as the service runs it, with files in place of what only a Pi has."""

import os
import sys
from functools import partial
from pathlib import Path

from gpiozero.pins.mock import MockFactory

from calibration.layout import Layout
from firmware.ring import SpiRing
from firmware.switches.pins import PinSwitches
from pi_app import real_devices
from pi_app.camera import opening
from pi_app.cli import app
from pi_app.runtime import program
from pi_app.web import page
from tests.support import fakes


class SpiFile:
    def writebytes2(self, data):
        with (FOLDER / "spi").open("a") as file:
            print(data.hex(), file=file)

    def close(self):
        pass


def ring(settings):
    ring = SpiRing()
    ring._spi = SpiFile()
    return ring


if __name__ == "__main__":
    FOLDER = Path(sys.argv[sys.argv.index("--data-dir") + 1])
    os.environ["GPIOZERO_PIN_FACTORY"] = "mock"
    pins = MockFactory()
    real_devices.ring = ring
    real_devices.halls = lambda settings: PinSwitches(settings.pins.halls, back_end=lambda: pins)
    real_devices.buttons = lambda settings: PinSwitches((3, 2), back_end=lambda: pins)
    real_devices.speaker = lambda settings: fakes.FakeSpeaker()
    real_devices.voice = lambda settings, folder: fakes.QuickVoice()
    opening.open_camera = partial(fakes.open_moody_camera, FOLDER / "mood")
    program.Program = partial(program.Program, layout=Layout(), make_watcher=fakes.DroppingWatcher)
    page.listen = lambda *_, **__: page.listen_on_loopback(0)
    try:
        app.main()
    finally:
        held = sum(map(len, pins._reservations.values()))
        (FOLDER / "pins").write_text(f"{len(pins.pins)} used, {held} held")
