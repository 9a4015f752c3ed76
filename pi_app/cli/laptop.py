"""How `play` differs on a PC, where the page takes the place of the ring and the buttons."""

import shutil
import sys
from dataclasses import replace

from firmware.switches.back_end import has_pins
from pi_app import real_devices
from pi_app.cli.play_options import CameraChoice
from pi_app.runtime.devices import Devices
from pi_app.runtime.service import is_a_service
from pi_app.settings import Settings
from pi_app.storage.data_folder import DataFolder
from pi_app.web.page import Page


def is_screen_only(settings: Settings, choice: CameraChoice) -> bool:
    """Return whether people play at a PC, and have the page to answer on."""
    return not has_pins() and not choice.clips and settings.web.listen != "off"


def with_the_pages_voice(devices: Devices, folder: DataFolder, settings: Settings) -> Devices:
    """Have the page speak whenever this computer does not, unless silence was asked for."""
    if settings.sound.device == "none":
        return devices
    if not _can_speak(settings, folder):
        if devices.voice:
            devices.voice.close()
        devices = replace(devices, speaker=None, voice=None)
    return replace(devices, page_may_speak=True)


def print_link(page: Page) -> None:
    """Print the link that opens the page on this computer, with no code to type."""
    if not is_a_service():  # a service's output is logged, and a code must not be
        print(f"On this computer, open {page.local_link()}", flush=True)


def _can_speak(settings: Settings, folder: DataFolder) -> bool:
    """Return whether this computer has both a speech synthesizer and a sound player."""
    player = {"linux": "aplay", "darwin": "afplay"}.get(sys.platform)
    model = real_devices.piper_model(settings, folder, settings.language_code)
    has_voice = shutil.which("espeak-ng") or (model and real_devices.wants_piper(settings, model))
    return bool(player and shutil.which(player) and has_voice)
