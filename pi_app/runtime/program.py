"""The whole program, put together on whatever devices it is given."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self, assert_never

from calibration.layout import Layout
from calibration.profile_file import load_layout
from firmware.errors import TimediskError
from pi_app.arbiter import words as arbiter_words
from pi_app.backup import restoring
from pi_app.dialogue.table_setup import Presets
from pi_app.journal.journal import Journal
from pi_app.journal.store import Store
from pi_app.language.names import player
from pi_app.language.text import _
from pi_app.messages import requests
from pi_app.messages.inbox import stopwatch
from pi_app.messages.inputs import Device, Notice
from pi_app.messages.outcomes import Finished, PhoneInvited, Refused, SettingsFault, WizardFinished
from pi_app.messages.part import Message, Part
from pi_app.messages.records import GameStruck, NameSpelled, PlayerRenamed, PlayersMerged, TimeTold
from pi_app.messages.requests import HistoryRequest, ProgramRequest
from pi_app.runtime import amendments
from pi_app.runtime.core import Core, TakeCharge
from pi_app.runtime.device_parts import DeviceParts
from pi_app.runtime.devices import Devices
from pi_app.runtime.ending import Ending
from pi_app.runtime.history import History
from pi_app.runtime.history_keeper import HistoryKeeper, is_caught_up
from pi_app.runtime.learned import LearningSaver
from pi_app.runtime.live import run_live
from pi_app.runtime.modes import MakeWatcher, Modes, Opening
from pi_app.runtime.parts import BackgroundPart
from pi_app.runtime.service import Systemd, stopping_on_signals
from pi_app.runtime.settings_saver import SettingsSaver
from pi_app.runtime.simulated import SimulatedClock
from pi_app.settings import Settings
from pi_app.storage.calibration_store import CalibrationStore, layout_if_any
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.lock import claim
from pi_app.wizard.words import BUSY

HOW_TO_CALIBRATE = _("To teach me the board of these clips, run time disk calibrate.")
NOT_SAVING = _("games cannot be saved just now: see the devices under Set-up")
RESTORING = _("I am restoring a backup, and will be back in a moment.")
RESTARTING = _("I am starting again with the new settings.")
ANSWER_FIRST = _("the table has asked about a drop: answer that first")
UNSAVED = _("The game could not be saved, and will be lost.")
NO_PHONE = _("This table has no phone page.")

log = logging.getLogger(__name__)


class Program:
    """Holds the data folder and the devices until it is closed. It runs once."""

    def __init__(
        self,
        folder: DataFolder,
        devices: Devices,
        *,
        settings: Settings | None = None,
        presets: Presets | None = None,
        listeners: Sequence[Part] = (),
        profile: Path | None = None,
        layout: Layout | None = None,
        make_watcher: MakeWatcher | None = None,
        must_play: bool = False,
        opening: Opening = Opening.GAME,
    ) -> None:
        """Build the program. `presets` skips set-up steps, and listeners get every message.

        `layout` and `make_watcher` replace what the profile would give. With `must_play`, for a
        table with no screen, a journal from a newer release goes unused instead of raising.
        """
        settings = settings or Settings()
        self.ending = Ending()
        self._folder = folder
        self._devices = devices
        self._opening = opening
        self._notices: list[Message] = []
        self._has_page = False
        self._listeners = [
            *listeners,
            SettingsSaver(folder.settings),
            LearningSaver(folder),
            HistoryKeeper(folder.journal),
        ]
        store = CalibrationStore.of(folder, profile)
        must_load = profile and opening is Opening.GAME
        layout = layout or (load_layout if must_load else layout_if_any)(store.profile)
        with ExitStack() as stack:
            stack.enter_context(claim(folder.path))
            stack.callback(self._restore_if_asked)
            self._journal = Journal(
                folder.journal, must_play=must_play, before_long_work=Systemd().ask_for_time
            )
            stack.callback(self._journal.close)
            self._modes = Modes(
                folder,
                devices,
                settings,
                presets or Presets(),
                journal=self._journal,
                store=store,
                layout=layout,
                make_watcher=make_watcher,
            )
            self._device_parts = DeviceParts(
                devices, settings, layout or Layout(), folder, store.profile
            )
            stack.callback(self._device_parts.close)
            self._core = Core(
                self._journal,
                answer=self._answer,
                listen=self._listen,
                is_unproven=lambda device: device in self._modes.fittings.unproven,
            )
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @property
    def calibrated(self) -> bool:
        """Whether the wizard, when it last ran, saved a profile."""
        return self._modes.calibrated

    @property
    def unsaved(self) -> list[str]:
        """The scoresheets of the games that the journal could not save."""
        return [game.scoresheet for game in self._journal.unsaved]

    def state(self) -> dict[str, object]:
        """Return the game's state as `arbitrate --json` gives it, or nothing before a game."""
        return self._modes.play.arbiter.state()

    def report(self, faults: Sequence[SettingsFault]) -> None:
        """Have these said and shown at the start."""
        self._notices += [*faults, *(Notice(fault.summary) for fault in faults)]

    def stop(self) -> None:
        """End the run now. A signal handler or another thread may call it."""
        self.ending.stopped = True

    def run(
        self,
        *,
        fast: bool = False,
        until: Callable[[], bool] = lambda: False,
        page: BackgroundPart | None = None,
    ) -> None:
        """Run until `until` is true, the clips end, the players shut down or a signal comes.

        With `fast` it runs in one thread on simulated time, and has no `page`.
        """
        with stopping_on_signals(self.stop):
            if fast:
                clock = self.simulate()
                clock.run_until(lambda: self._done(clock.now, until))
                return
            now = stopwatch()
            self._has_page = page is not None
            self._modes.use_real_time(self._devices.voice)
            parts = self._device_parts.background_parts(now, self._listeners)
            parts += [page] if page else []
            first = self._modes.start(self._opening, self._notices)
            run_live(self._core, parts, now, first=first, done=lambda: self._done(now(), until))

    def simulate(self, *, slowdown: float = 0.0) -> SimulatedClock:
        """Start on a clock that the caller advances.

        With `slowdown`, each frame is charged that many times its CPU time.
        """
        clock = SimulatedClock(self._core, [*self._device_parts.parts(slowdown), *self._listeners])
        for message in self._modes.start(self._opening, self._notices):
            clock.post(message)
        return clock

    def _answer(self, request: ProgramRequest) -> list[Message | TakeCharge]:
        match request:
            case requests.ShutDown():
                self.ending.shut_down = True
                self._journal.save()
                return [Notice(UNSAVED), Finished()] if self.unsaved else [Finished()]
            case requests.RestoreBackup():
                self.ending.restores = self.ending.restarts = True
                return [Notice(RESTORING), Finished()]
            case requests.Restart():
                is_saving = Device.JOURNAL not in self._modes.failed  # or the game would be lost
                self.ending.restarts = is_saving
                return [Notice(RESTARTING), Finished()] if is_saving else [Refused(NOT_SAVING)]
            case requests.Calibrate() if self._devices.clips:
                return [Notice(HOW_TO_CALIBRATE)]
            case requests.Calibrate():
                return [self._modes.calibrate()]
            case requests.SayPhoneAddress():
                return [PhoneInvited() if self._has_page else Notice(NO_PHONE)]
            case requests.SayStandings():
                return [Notice(self._standings())]
            case requests.ResumeGame() if self._modes.in_the_wizard:
                return [Refused(BUSY)]
            case requests.RenamePlayer() | requests.UndoMerge() if self._awaits_an_answer:
                return [Refused(ANSWER_FIRST)]
            case _ if isinstance(request, HistoryRequest):
                return [self._amend(request)]
            case requests.TellTime(seconds):
                return [TimeTold(seconds)]
            case _:
                assert_never(request)

    def _restore_if_asked(self) -> None:
        if self.ending.restores:
            restoring.put_in_place(self._folder)

    @property
    def _awaits_an_answer(self) -> bool:
        return not self._modes.in_the_wizard and self._modes.play.arbiter.awaits_an_answer

    def _amend(self, request: HistoryRequest) -> Message:
        if Device.JOURNAL in self._modes.failed:
            return Refused(NOT_SAVING)
        try:
            return amendments.decide(request, self._folder.journal)
        except TimediskError as error:
            return Refused(str(error))

    def _standings(self) -> str:
        try:
            if is_caught_up(store := Store(self._folder.journal)):
                return arbiter_words.standings(History.read(store).games_won)
        except TimediskError as error:
            log.warning("timedisk: %s", error)
        return arbiter_words.STANDINGS_UNREADABLE

    def _listen(self, message: Message) -> list[Message | TakeCharge]:
        self._modes.note(message)
        match message:
            case WizardFinished() if self._opening is not Opening.WIZARD_ONLY:
                return self._modes.play_after_wizard()
            case WizardFinished() | Finished():
                self.ending.finished = True
            case GameStruck() | PlayerRenamed() | PlayersMerged():
                return [amendments.latest_games(self._journal)]
            case NameSpelled(identity):
                name = player(self._journal.notes.people.name(identity))
                sample = Notice(_("I will say {name}.", name=name))
                return [amendments.latest_games(self._journal), sample]
        return []

    def _done(self, now: float, until: Callable[[], bool]) -> bool:
        return self.ending.has_come(now, until, quiet=self._core.quiet)
