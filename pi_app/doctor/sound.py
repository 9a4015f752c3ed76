"""Checks of the speaker and the voice. A speaker cannot answer, so a person has to listen."""

import contextlib
import sys
from collections.abc import Iterator

from firmware.errors import DeviceError
from firmware.sound import Sound, Speaker
from firmware.sound.alsa import AlsaSpeaker
from firmware.sound.auto import auto_devices
from firmware.voice import Synthesiser
from firmware.voice.espeak import Espeak
from firmware.voice.piper_voice import Piper, why_piper_is_missing
from pi_app import real_devices
from pi_app.announce import own_sounds
from pi_app.announce.chimes import chime_sound
from pi_app.announce.sound_names import TITLES
from pi_app.doctor.context import CheckContext, CheckResult, failed, note, ok
from pi_app.language.text import _, wording_in
from pi_app.messages.cues import Chime
from pi_app.storage.sound_files import BadSoundError, shown_name, sound_files

DRAIN_S = 0.5
"""The time for the end of a sound to get through the player's buffers."""
SENTENCE = _("Spin the disk, and drop the bead.")


def check_speaker(context: CheckContext) -> Iterator[CheckResult]:
    sound = context.settings.sound
    if reason := _why_silent(context):
        yield note(reason)
        return
    devices = auto_devices() if sound.device == "auto" else [sound.device]
    if len(devices) > 1:
        yield from _try_each(context, devices)
    else:
        context.show("Listen for four notes.")
        _play(context, chime_sound(Chime.WAKE))
    yield note(
        f"Four notes should have sounded, at sound.volume {sound.volume:g}. If not, check the "
        "speaker's plug and its own volume, which `alsamixer` sets. An I2S amplifier needs 5 V, "
        "BCLK to GPIO 18, LRC to 19, DIN to 21, and `dtoverlay=max98357a` in config.txt."
    )


def check_voice(context: CheckContext) -> Iterator[CheckResult]:
    if reason := _why_silent(context):
        yield note(reason)
        return
    settings, code = context.settings, context.settings.language_code
    if model := real_devices.piper_model(settings, context.folder, code):
        if real_devices.wants_piper(settings, model):
            yield from _try_voice(context, "Piper", Piper(model, code))
        elif settings.sound.voice == "auto" and (reason := why_piper_is_missing(model)):
            yield note(f"For a better voice than espeak-ng's: {reason}")
    yield from _try_voice(context, "espeak-ng", Espeak(code))


def check_sounds(context: CheckContext) -> Iterator[CheckResult]:
    if not (paths := sound_files(context.folder.sounds)):
        yield note("The table has no sounds of your own. Add them on the page, under Set-up.")
    for place, path in enumerate(paths):
        name = f"{shown_name(path)}: "
        try:
            own = own_sounds.load(context.folder, path, place)
        except BadSoundError as error:
            yield failed(str(error), name)
        else:
            whose = "only the player in its name" if own.name.player else "everybody"
            yield ok(
                f"{TITLES[own.name.kind]}, for {whose}. It lasts {own.sound.seconds:.1f} s.", name
            )


def _why_silent(context: CheckContext) -> str | None:
    if context.settings.sound.device == "none":
        return "The settings turn sound off."
    return "On Windows it is the page that speaks." if sys.platform == "win32" else None


def _try_each(context: CheckContext, devices: list[str]) -> Iterator[CheckResult]:
    for device in devices:
        context.show(f"Listen for four notes from {device}.")
        try:
            _play(context, chime_sound(Chime.WAKE), AlsaSpeaker(device))
        except DeviceError as error:
            yield failed(str(error))
    yield note(
        f"The table plays through all of {', '.join(devices)}. To hear only one, set "
        "sound.device to its name."
    )


def _try_voice(context: CheckContext, name: str, synthesiser: Synthesiser) -> Iterator[CheckResult]:
    context.show(f"Listen for {name}.")
    try:
        with contextlib.closing(synthesiser):
            synthesiser.synthesise("Ready.")  # loading is not counted
            began = context.clock()
            sound = synthesiser.synthesise(
                wording_in(context.settings.language_code).render(SENTENCE)
            )
            took = context.clock() - began
    except DeviceError as error:
        yield failed(str(error))
        return
    yield ok(f"{name} made {sound.seconds:.1f} s of speech in {took:.2f} s.")
    try:
        _play(context, sound)
    except DeviceError:
        yield note("It could not be played: `timedisk doctor speaker` tells why.")


def _play(context: CheckContext, sound: Sound, speaker: Speaker | None = None) -> None:
    if speaker := speaker or real_devices.speaker(context.settings):
        with contextlib.closing(speaker):
            speaker.set_volume(context.settings.sound.volume)
            speaker.play(sound)
            context.sleep(sound.seconds + DRAIN_S)
            speaker.check()
