"""The listener that backs the table up to a USB stick: after each game, and when one is put in."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from firmware import sticks
from firmware.errors import TimediskError
from pi_app.backup import last_backup, stick
from pi_app.backup.contents import Backup
from pi_app.backup.last_backup import Place
from pi_app.language.text import _
from pi_app.messages.inputs import Notice
from pi_app.messages.outcomes import WizardFinished
from pi_app.messages.part import Message, is_due
from pi_app.messages.records import Amendment, GameBegun, TimeTold
from pi_app.messages.views import View
from pi_app.storage.data_folder import DataFolder

START_S = 20.0
"""The first backup waits this long, while the voice and camera need the processor."""
LOOK_S = 0.5
"""How often to look for a stick. A new one gets the same name, so removals must be seen."""
AFTER_S = 0.5
"""The delay after a game. It lets speech go first, but is short since people soon unplug."""

BACKED_UP = _("The USB stick has a backup of everything now.")
PARTLY = _("The USB stick has a backup now, but a damaged file is not in it as it was.")
FAILED = _("I could not back up to the USB stick. It may be full, locked or broken.")

log = logging.getLogger(__name__)


class StickKeeper:
    """Backs up to USB sticks. It blocks on them, so it needs a thread of its own."""

    def __init__(
        self, folder: DataFolder, mounted: Callable[[], list[Path]] = sticks.mounted
    ) -> None:
        self._folder = folder
        self._mounted = mounted
        self._disks = set(mounted())
        self._due = START_S
        self._has_changed = True
        """Whether there may be something to back up. The plug may have been pulled in mid-game."""
        self._in_a_game = False
        self._outcomes: dict[Path, str] = {}
        """By a stick's folder, how its last backup went."""

    def deadline(self) -> float:
        return self._due

    def step(self, now: float, message: Message) -> Sequence[Message]:
        game_has_ended = self._in_a_game and isinstance(message, GameBegun)
        if isinstance(message, View):
            game_has_ended = self._in_a_game and not message.unfinished
            self._in_a_game = message.unfinished
        is_amended = isinstance(message, Amendment) and not isinstance(message, TimeTold)
        if game_has_ended or is_amended or isinstance(message, WizardFinished):
            self._has_changed, self._due = True, min(self._due, now + AFTER_S)
        if not is_due(self._due, now):
            return ()
        disks = set(self._mounted())
        just_put_in, self._disks = disks - self._disks, disks
        wanting = disks if self._has_changed else just_put_in
        self._has_changed, self._due = False, now + LOOK_S
        notices = []
        for folder in stick.folders_on(sorted(wanting)):
            outcome = self._back_up(folder)
            # Whoever has just put it in is waiting to hear. Otherwise only a change is news.
            if outcome and (
                folder.parent in just_put_in or outcome != self._outcomes.get(folder, BACKED_UP)
            ):
                notices.append(Notice(outcome))
            self._outcomes[folder] = outcome or BACKED_UP
        return notices

    def _back_up(self, folder: Path) -> str:
        """Return how it went, or nothing if the table has nothing to back up."""
        try:
            backup = Backup.of(self._folder)
            if not (backup.journal.games or "profile.json" in backup.parts):
                return ""
            if stick.add(backup, folder):
                last_backup.note(self._folder, Place.STICK, backup.made)
        except (OSError, TimediskError) as error:
            log.warning("timedisk: No backup was made in %s (%s).", folder, error)
            return FAILED
        for warning in backup.warnings:
            log.warning("timedisk: %s", warning)
        return PARTLY if backup.warnings else BACKED_UP
