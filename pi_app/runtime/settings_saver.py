"""The listener that keeps changed settings for the next evening."""

from collections.abc import Sequence
from pathlib import Path

from firmware.errors import TimediskError
from pi_app.language.text import _
from pi_app.messages.inputs import Notice
from pi_app.messages.outcomes import SettingSaved, SettingsFault
from pi_app.messages.part import Message, is_due
from pi_app.settings import change_setting, changes_in

NOT_SAVED = _("I cannot save the settings, so this change lasts only until I am switched off.")
RETRY_S = 20.0


class SettingsSaver:
    """Saves changed settings. A change that cannot be saved is reported, and retried."""

    def __init__(self, settings_file: Path) -> None:
        self._settings_file = settings_file
        self._unsaved: dict[str, float | str | bool] = {}
        self._reported: dict[str, str] = {}
        """By setting, what the players have been told is wrong with it."""
        self._retry_at: float | None = None

    def deadline(self) -> float | None:
        return self._retry_at

    def step(self, now: float, message: Message) -> Sequence[Message]:
        if isinstance(message, SettingsFault) and message.summary != NOT_SAVED:
            self._reported.setdefault(message.name, message.summary)  # a mistake in the file
        change = changes_in(message)
        if not (change or is_due(self._retry_at, now)):
            return ()
        self._unsaved |= change
        news: list[Message] = []
        for name, value in list(self._unsaved.items()):
            try:
                short = round(value, 2) if isinstance(value, float) else value
                change_setting(self._settings_file, name, short)
            except TimediskError as error:
                if self._reported.get(name) != NOT_SAVED:
                    news += [SettingsFault(name, NOT_SAVED, str(error)), Notice(NOT_SAVED)]
                self._reported[name] = NOT_SAVED
            else:
                del self._unsaved[name]
                news += [SettingSaved(name)] if self._reported.pop(name, None) else []
        self._retry_at = now + RETRY_S if self._unsaved else None
        return news
