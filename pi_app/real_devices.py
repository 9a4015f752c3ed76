"""The drivers that the settings ask for. None stands for a device that they turn off.

Each opens itself when first used. The camera is opened by `pi_app.camera.opening`.
"""

import re
import sys
from functools import partial
from pathlib import Path

from firmware.board import pi_model
from firmware.ring import Ring, SpiRing
from firmware.sound import Speaker
from firmware.sound.alsa import AlsaSpeaker
from firmware.sound.auto import AutoSpeaker
from firmware.sound.mac import MacSpeaker
from firmware.switches import Switches
from firmware.switches.back_end import has_pins
from firmware.switches.keys import KeySwitches, has_keys
from firmware.switches.pins import PinSwitches
from firmware.switches.usb_keys import UsbKeys
from firmware.voice import Voice, Voices
from firmware.voice.background import BackgroundVoice
from firmware.voice.by_language import VoiceByLanguage
from firmware.voice.espeak import Espeak
from firmware.voice.fallback import FallbackVoice
from firmware.voice.phrase_cache import PhraseCache
from firmware.voice.piper_voice import Piper, why_piper_is_missing
from pi_app.language.catalogue import ENGLISH, codes, language
from pi_app.settings import Settings
from pi_app.storage.data_folder import DataFolder
from pi_app.switches import HOLD_S

KEY_HOLD_S = HOLD_S + 0.2
"""How long a key that stands for a hold keeps its button down."""


def halls(settings: Settings) -> Switches | None:
    return PinSwitches(settings.pins.halls) if settings.pins.halls else None


def buttons(settings: Settings) -> Switches:
    return PinSwitches((settings.pins.button_a, settings.pins.button_b))


def usb_keys() -> Switches:
    return UsbKeys(hold_s=KEY_HOLD_S)


def keys(*, as_service: bool = False) -> Switches | None:
    """Return the keys that act as buttons: USB keys on a Pi or a service, else the terminal's."""
    if has_pins() or as_service:
        return usb_keys()
    return KeySwitches(hold_s=KEY_HOLD_S) if has_keys() else None


def ring(settings: Settings) -> Ring | None:
    if not settings.ring.pixels:
        return None
    if settings.ring.wled:
        from firmware.wled import Wled

        return Wled(settings.ring.wled)
    return SpiRing(settings.ring.colour_order)


def speaker(settings: Settings) -> Speaker | None:
    device = settings.sound.device
    if device == "none" or sys.platform == "win32":
        return None
    if sys.platform == "darwin":
        return MacSpeaker()
    return AutoSpeaker() if device == "auto" else AlsaSpeaker(device)


def voice(settings: Settings, folder: DataFolder) -> Voices | None:
    if settings.sound.device == "none":
        return None
    return VoiceByLanguage(partial(_voice_in, settings, folder), settings.language_code)


def _voice_in(settings: Settings, folder: DataFolder, code: str) -> Voice:
    plain = BackgroundVoice(Espeak(code))
    model = piper_model(settings, folder, code)
    if not (model and wants_piper(settings, model)):
        return plain
    piper = Piper(model, code)
    return FallbackVoice(BackgroundVoice(piper, PhraseCache(folder.phrases, piper.name)), plain)


def piper_model(settings: Settings, folder: DataFolder, code: str) -> Path | None:
    """Return a language's voice model: the configured one if it matches, or else the default."""
    chosen = settings.sound.piper_voice
    is_for = next((each for each in codes() if re.match(f"{each}[_-]", chosen)), ENGLISH)
    name = chosen if code == is_for else language(code).piper_voice
    return folder.voices / f"{name}.onnx" if name else None


def wants_piper(settings: Settings, model: Path) -> bool:
    if settings.sound.voice != "auto":
        return settings.sound.voice == "piper"
    too_small = "Zero" in (pi_model() or "")  # 512 MB may not hold Piper beside OpenCV
    return not too_small and not why_piper_is_missing(model)
