"""The listener that keeps changed settings for the next evening."""

import logging
from collections.abc import Sequence
from pathlib import Path

from firmware.errors import TimediskError
from pi_app.messages.outcomes import (
    BrightnessChanged,
    LanguageChanged,
    MannerChanged,
    OfferChanged,
    SpeedChanged,
    VolumeChanged,
)
from pi_app.messages.part import Message
from pi_app.settings import change_setting

log = logging.getLogger(__name__)


class SettingsSaver:
    def __init__(self, settings_file: Path) -> None:
        self._settings_file = settings_file

    def step(self, now: float, message: Message) -> Sequence[Message]:
        match message:
            case VolumeChanged(level):
                self._save("sound.volume", round(level, 2))
            case BrightnessChanged(level):
                self._save("ring.brightness", round(level, 2))
            case MannerChanged(manner):
                self._save("sound.manner", manner.value)
            case SpeedChanged(speed):
                self._save("sound.speed", round(speed, 2))
            case LanguageChanged(code):
                self._save("language", code)
            case OfferChanged(name, offered):
                self._save(f"games.{name}", offered)
        return ()

    def _save(self, name: str, value: float | str | bool) -> None:
        try:
            change_setting(self._settings_file, name, value)
        except TimediskError as error:
            log.warning("timedisk: %s", error)

    def deadline(self) -> None:
        return None
