"""The whole program, put together on whatever devices it is given."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Self, assert_never

from calibration.layout import Layout
from calibration.profile_file import load_layout
from firmware.camera import Camera
from firmware.errors import TimediskError
from pi_app.announce.own_sounds import OwnSounds
from pi_app.arbiter import Arbiter, fixed_sentences
from pi_app.arbiter import words as arbiter_words
from pi_app.backup import restoring
from pi_app.camera.watchers import watch_board
from pi_app.dialogue.table_setup import TableSetup
from pi_app.journal.journal import Journal
from pi_app.journal.store import Store
from pi_app.language.names import player
from pi_app.language.text import _
from pi_app.marbles.sense import MarbleSense
from pi_app.messages.camera_orders import FrameWatcher
from pi_app.messages.inbox import stopwatch
from pi_app.messages.inputs import Device, DeviceFailed, DeviceFound, DeviceReturned, Notice
from pi_app.messages.observations import MarbleLearned
from pi_app.messages.outcomes import (
    Finished,
    LanguageChanged,
    MannerChanged,
    OfferChanged,
    PhoneInvited,
    Refused,
    SettingsFault,
    SpeedChanged,
    VolumeChanged,
    WizardFinished,
)
from pi_app.messages.part import Message, Part
from pi_app.messages.records import GameStruck, NameSpelled, PlayerRenamed, PlayersMerged, TimeTold
from pi_app.messages.requests import (
    Calibrate,
    HistoryRequest,
    ProgramRequest,
    RenamePlayer,
    Restart,
    RestoreBackup,
    ResumeGame,
    SayPhoneAddress,
    SayStandings,
    ShutDown,
    SpellName,
    StrikeGame,
    TellTime,
    UndoMerge,
)
from pi_app.messages.views import View
from pi_app.runtime import amendments
from pi_app.runtime.calibration_mode import CalibrationMode
from pi_app.runtime.core import Core, TakeCharge
from pi_app.runtime.device_parts import DeviceParts
from pi_app.runtime.devices import Devices
from pi_app.runtime.history import History
from pi_app.runtime.history_keeper import HistoryKeeper, is_caught_up
from pi_app.runtime.live import run_live
from pi_app.runtime.parts import BackgroundPart
from pi_app.runtime.play_mode import PlayMode
from pi_app.runtime.seat_keeper import SeatKeeper, load_seats
from pi_app.runtime.service import Systemd, stopping_on_signals
from pi_app.runtime.settings_saver import SettingsSaver
from pi_app.runtime.simulated import SimulatedClock
from pi_app.runtime.wired_parts import WiredPartKeeper
from pi_app.settings import RingSettings, Settings
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.doubts import DoubtFolder
from pi_app.storage.lock import claim
from pi_app.wizard import wizard
from pi_app.wizard.words import BUSY

FINAL_SPEECH_S = 30.0
"""The longest that the program waits for speech to finish before it ends."""
NOT_CALIBRATED = _("I have not learned this board, so the camera is off.")
HOW_TO_CALIBRATE = _("To teach me the board of these clips, run time disk calibrate.")
NOT_SAVING = _("games cannot be saved just now: see the devices under Set-up")
RESTORING = _("I am restoring a backup, and will be back in a moment.")
RESTARTING = _("I am starting again with the new settings.")
ANSWER_FIRST = _("the table has asked about a drop: answer that first")
UNSAVED = _("The game could not be saved, and will be lost.")
NO_PHONE = _("This table has no phone page.")

log = logging.getLogger(__name__)


class Opening(Enum):
    GAME = auto()
    """Go straight to the game, with the profile as it is."""
    WIZARD = auto()
    """Start with the wizard, which ends at once if the profile still fits the board."""
    WIZARD_ONLY = auto()
    """Run the wizard even if the profile fits, and start no game afterwards."""


class Program:
    """Holds the data folder and the devices until it is closed. It runs once."""

    def __init__(
        self,
        folder: DataFolder,
        devices: Devices,
        *,
        settings: Settings | None = None,
        presets: TableSetup | None = None,
        listeners: Sequence[Part] = (),
        profile: Path | None = None,
        layout: Layout | None = None,
        make_watcher: Callable[[Camera], FrameWatcher] | None = None,
        must_play: bool = False,
        opening: Opening = Opening.GAME,
    ) -> None:
        """Build the program. `presets` skips set-up steps, and listeners get every message.

        `layout` and `make_watcher` replace what the profile would give. With `must_play`, for a
        table with no screen, a journal from a newer release goes unused instead of raising.
        """
        self._folder = folder
        self._devices = devices
        self._notices: list[Message] = []
        self._settings = settings or Settings()
        self._listeners = [
            *listeners,
            SettingsSaver(folder.settings),
            SeatKeeper(folder.seats),
            WiredPartKeeper(folder.parts),
            HistoryKeeper(folder.journal),
        ]
        self._store = CalibrationStore.of(folder, profile)
        self._profile = self._store.profile
        self._first = opening
        must_load = profile and opening is Opening.GAME
        self._layout = layout or (load_layout if must_load else _layout_if_any)(self._profile)
        presets = presets or TableSetup()
        games = tuple(dict.fromkeys((*presets.games, *self._settings.games.on)))
        sound = self._settings.sound
        self._presets = replace(
            presets,
            games=games,
            unproven=devices.unproven,
            volume=sound.volume,
            manner=sound.manner,
            speed=sound.speed,
            language=self._settings.language_code,
            read_file=folder.read,
        )
        self._calibration_mode: CalibrationMode | None = None
        self._failed: set[Device] = set()
        self._prepared_names: tuple[str, ...] = ()
        self._real_time = self._has_page = self._in_the_wizard = False
        self._make_watcher = make_watcher
        self._finished = False
        self._end_by = math.inf
        self.stopped = False
        """Whether a signal, or another call of `stop`, has ended the run."""
        self.shut_down = False
        """Whether the players chose to shut down."""
        self.restores = False
        """Whether a backup is put in place as it closes."""
        self.restarts = False
        """Whether it has ended in order to be started again."""
        with ExitStack() as stack:
            stack.enter_context(claim(folder.path))
            stack.callback(self._restore_if_asked)
            self._journal = Journal(
                folder.journal, must_play=must_play, before_long_work=Systemd().ask_for_time
            )
            stack.callback(self._journal.close)
            self._play_mode = self._new_play_mode(self._presets)
            self._device_parts = DeviceParts(
                devices, self._settings, self._layout or Layout(), self._doubts(), OwnSounds(folder)
            )
            stack.callback(self._device_parts.close)
            self._core = Core(
                self._journal,
                answer=self._answer,
                listen=self._listen,
                is_unproven=lambda device: device in self._presets.unproven,
            )
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @property
    def over(self) -> bool:
        return self._play_mode.arbiter.over

    @property
    def calibrated(self) -> bool:
        """Whether the wizard, when it last ran, saved a profile."""
        return self._calibration_mode is not None and self._calibration_mode.adopted

    @property
    def unsaved(self) -> list[str]:
        """The scoresheets of the games that the journal could not save."""
        return [game.scoresheet for game in self._journal.unsaved]

    def state(self) -> dict[str, object]:
        """Return the game's state as `arbitrate --json` gives it, or nothing before a game."""
        return self._play_mode.arbiter.state()

    def report(self, faults: Sequence[SettingsFault]) -> None:
        """Have these said and shown at the start."""
        self._notices += [*faults, *(Notice(fault.summary) for fault in faults)]

    def stop(self) -> None:
        """End the run now. A signal handler or another thread may call it."""
        self.stopped = True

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
            self._real_time, self._has_page = True, page is not None
            self._prepare_to_play()
            parts = self._device_parts.background_parts(now, self._listeners)
            parts += [page] if page else []
            first = self._opening()
            run_live(self._core, parts, now, first=first, done=lambda: self._done(now(), until))

    def simulate(self, *, slowdown: float = 0.0) -> SimulatedClock:
        """Start on a clock that the caller advances.

        With `slowdown`, each frame is charged that many times its CPU time.
        """
        clock = SimulatedClock(self._core, [*self._device_parts.parts(slowdown), *self._listeners])
        for message in self._opening():
            clock.post(message)
        return clock

    def _opening(self) -> list[Message | TakeCharge]:
        if self._first is Opening.GAME:
            return [TakeCharge(self._play_mode), *self._notices, *self._uncalibrated_notice()]
        return [self._start_wizard(asked_for=self._first is Opening.WIZARD_ONLY), *self._notices]

    def _uncalibrated_notice(self) -> list[Notice]:
        unused = Device.CAMERA in self._devices.configured - self._failed and not self._watcher()
        return [Notice(NOT_CALIBRATED)] if unused else []

    def _start_wizard(self, *, asked_for: bool) -> TakeCharge:
        if asked_for or self._layout is None:
            self._prepare_to_learn()
        script = wizard.Wizard(
            replace(self._presets, devices=self._devices.configured, told_of=self._told_of),
            known=self._layout,
            unfinished=self._store.unfinished(),
            ring_pixels=self._settings.ring.pixels or RingSettings().pixels,
            asked_for=asked_for,
        )
        self._calibration_mode = CalibrationMode(script, self._store, real_time=self._real_time)
        self._in_the_wizard = True
        return TakeCharge(self._calibration_mode)

    @property
    def _told_of(self) -> frozenset[Device]:
        """The faults not to announce: those already told, and the camera if none was set up."""
        never_had_one = self._layout and not self._layout.picture_size
        return frozenset(self._failed | ({Device.CAMERA} if never_had_one else set()))

    def _after_wizard(self) -> list[Message | TakeCharge]:
        if self._first is Opening.WIZARD_ONLY:
            self._finished = True
            return []
        self._in_the_wizard = False
        if self.calibrated:
            self._layout = _layout_if_any(self._profile)
        presets = replace(self._presets, greeted=True, told_of=self._told_of)
        self._play_mode = self._new_play_mode(presets)
        if self.calibrated:
            self._prepare_to_play()
        return [TakeCharge(self._play_mode), *self._uncalibrated_notice()]

    def _prepare_to_play(self) -> None:
        if self._real_time:
            setup = replace(self._setup, language=self._presets.language)
            self._device_parts.prepare_to_say(setup.language, partial(fixed_sentences, setup))

    def _prepare_to_learn(self) -> None:
        if self._real_time:
            code = self._presets.language
            self._device_parts.prepare_to_say(code, partial(wizard.fixed_sentences, code))

    def _prepare_game_sentences(self, view: View) -> None:
        """Have the voice prepare for names that came from a phone or from a resumed game."""
        names = (view.language, view.game.drawing, *(seat.name for seat in view.game.seats))
        if names == self._prepared_names:
            return
        if sentences := self._play_mode.arbiter.sentences_of_the_game():
            self._prepared_names = names
            self._device_parts.prepare_to_say(view.language, lambda: sentences)

    def _change_language(self, code: str) -> None:
        self._presets = replace(self._presets, language=code, asks_language=False)
        self._prepare_to_play()
        if self._in_the_wizard:
            self._prepare_to_learn()

    def _answer(self, request: ProgramRequest) -> list[Message | TakeCharge]:
        match request:
            case ShutDown():
                self.shut_down = True
                self._journal.save()
                return [Notice(UNSAVED), Finished()] if self.unsaved else [Finished()]
            case RestoreBackup():
                self.restores = self.restarts = True
                return [Notice(RESTORING), Finished()]
            case Restart():
                self.restarts = Device.JOURNAL not in self._failed  # or the game would be lost
                return [Notice(RESTARTING), Finished()] if self.restarts else [Refused(NOT_SAVING)]
            case Calibrate() if self._devices.clips:
                return [Notice(HOW_TO_CALIBRATE)]
            case Calibrate():
                # The game in hand is offered back afterwards, so none is preset any longer.
                self._presets = replace(
                    self._presets, players=None, game=None, target=None, greeted=True
                )
                return [self._start_wizard(asked_for=True)]
            case SayPhoneAddress():
                return [PhoneInvited() if self._has_page else Notice(NO_PHONE)]
            case SayStandings():
                return [Notice(self._standings())]
            case ResumeGame() if self._in_the_wizard:
                return [Refused(BUSY)]
            case RenamePlayer() | UndoMerge() if self._awaits_an_answer:
                return [Refused(ANSWER_FIRST)]
            case ResumeGame() | StrikeGame() | RenamePlayer() | SpellName() | UndoMerge():
                return [self._amend(request)]
            case TellTime(seconds):
                return [TimeTold(seconds)]
            case _:
                assert_never(request)

    def _restore_if_asked(self) -> None:
        if self.restores:
            restoring.put_in_place(self._folder)

    @property
    def _awaits_an_answer(self) -> bool:
        return not self._in_the_wizard and self._play_mode.arbiter.awaits_an_answer

    def _amend(self, request: HistoryRequest) -> Message:
        if Device.JOURNAL in self._failed:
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
        match message:
            case Finished():
                self._finished = True
            case WizardFinished():
                return self._after_wizard()
            case GameStruck() | PlayerRenamed() | PlayersMerged():
                return [amendments.latest_games(self._journal)]
            case NameSpelled(identity):
                self._prepared_names = ()
                name = player(self._journal.notes.people.name(identity))
                sample = Notice(_("I will say {name}.", name=name))
                return [amendments.latest_games(self._journal), sample]
            case MarbleLearned():
                self._layout = _layout_if_any(self._profile) or self._layout
            case View(game) if self._real_time and game.seats:
                self._prepare_game_sentences(message)
            case DeviceFailed(device):
                self._failed.add(device)
            case DeviceReturned(device):
                self._failed.discard(device)
            case _:
                self._keep_setting(message)
        return []

    def _keep_setting(self, message: Message) -> None:
        """Keep a changed setting for the next mode that takes charge."""
        match message:
            case DeviceFound(device):
                self._presets = self._presets.with_device_found(device)
            case LanguageChanged(code):
                self._change_language(code)
            case VolumeChanged(level):
                self._presets = replace(self._presets, volume=level)
            case MannerChanged(manner):
                self._presets = replace(self._presets, manner=manner)
            case SpeedChanged(speed):
                self._presets = replace(self._presets, speed=speed)
            case OfferChanged(name, offered):
                others = tuple(game for game in self._presets.games if game != name)
                self._presets = replace(self._presets, games=(*others, name) if offered else others)

    def _done(self, now: float, until: Callable[[], bool]) -> bool:
        if self._end_by == math.inf and (self._finished or until()):
            self._end_by = now + FINAL_SPEECH_S
        ending = self._end_by < math.inf
        return self.stopped or (ending and (self._core.quiet or now >= self._end_by))

    def _new_play_mode(self, presets: TableSetup) -> PlayMode:
        layout, make_watcher = self._layout or Layout(), self._watcher()
        games = amendments.latest_games(self._journal)
        setup = replace(
            presets,
            devices=self._devices.configured - (set() if make_watcher else {Device.CAMERA}),
            numbering=layout.numbering if self._layout else presets.numbering,
            marbles=layout.marbles,
            learns_marbles=self._learns,
            house_rules={**self._settings.house_rules.model_dump(), **presets.house_rules},
            seats=load_seats(self._folder.seats),
            headings=None if presets.headings is None else tuple(games.new_names),
            games_played=self._journal.games_played,
            **asdict(games),
        )
        arbiter = Arbiter(setup)
        self._setup = setup
        return PlayMode(arbiter, MarbleSense(layout.hall_spools), make_watcher)

    def _watcher(self) -> Callable[[Camera], FrameWatcher] | None:
        if self._make_watcher:
            return self._make_watcher
        knows_the_board = self._layout and self._layout.picture_size
        watch = partial(watch_board, self._profile, learns=self._learns)
        return watch if knows_the_board else None

    @property
    def _learns(self) -> bool:
        return not (self._devices.clips or self._make_watcher)

    def _doubts(self) -> DoubtFolder | None:
        if not self._settings.doubts.keep:
            return None
        most_bytes = self._settings.doubts.megabytes * 1_000_000
        return DoubtFolder(self._folder.doubts, self._profile, most_bytes)


def find_layout(folder: DataFolder, profile: Path | None) -> Layout | None:
    """Load the given profile's layout, or else the table's own if it has a usable one."""
    return load_layout(profile) if profile else _layout_if_any(folder.profile)


def _layout_if_any(profile: Path) -> Layout | None:
    try:
        return load_layout(profile) if profile.exists() else None
    except (TimediskError, OSError) as error:
        log.warning("timedisk: %s", error)
        return None
