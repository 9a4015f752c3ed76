"""Builds the wizard's mode and the game's, and carries what has changed from one to the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from calibration.layout import Layout
from firmware.camera import Camera
from firmware.voice import Voices
from pi_app.arbiter import Arbiter
from pi_app.camera.watchers import watch_board
from pi_app.dialogue.table_setup import Fittings, Presets, SpeechSetup, TableSetup
from pi_app.journal.journal import Journal
from pi_app.language.text import _
from pi_app.marbles.sense import MarbleSense
from pi_app.messages.camera_orders import FrameWatcher
from pi_app.messages.inputs import Device, DeviceFailed, DeviceFound, DeviceReturned, Notice
from pi_app.messages.observations import MarbleLearned
from pi_app.messages.outcomes import LanguageChanged, OfferChanged
from pi_app.messages.part import Message
from pi_app.messages.records import NameSpelled
from pi_app.messages.views import View
from pi_app.runtime import amendments
from pi_app.runtime.calibration_mode import CalibrationMode
from pi_app.runtime.core import TakeCharge
from pi_app.runtime.devices import Devices
from pi_app.runtime.learned import load_seats
from pi_app.runtime.play_mode import PlayMode
from pi_app.runtime.sentence_preparer import SentencePreparer
from pi_app.settings import RingSettings, Settings, changes_in
from pi_app.storage.calibration_store import CalibrationStore, layout_if_any
from pi_app.storage.data_folder import DataFolder
from pi_app.wizard.wizard import Wizard

NOT_CALIBRATED = _("I have not learned this board, so the camera is off.")


MakeWatcher = Callable[[Camera], FrameWatcher]


class Opening(Enum):
    GAME = auto()
    """Go straight to the game, with the profile as it is."""
    WIZARD = auto()
    """Start with the wizard, which ends at once if the profile still fits the board."""
    LANGUAGE = auto()
    """The same, but a table that is not yet calibrated first asks for its language."""
    WIZARD_ONLY = auto()
    """Run the wizard even if the profile fits, and start no game afterwards."""


class Modes:
    def __init__(
        self,
        folder: DataFolder,
        devices: Devices,
        settings: Settings,
        presets: Presets,
        *,
        journal: Journal,
        store: CalibrationStore,
        layout: Layout | None,
        make_watcher: MakeWatcher | None,
    ) -> None:
        self.failed: set[Device] = set()
        self.in_the_wizard = False
        self._folder = folder
        self._journal = journal
        self._store = store
        self._layout = layout
        self._given_watcher = make_watcher
        self._settings = settings
        self._greeted = False
        self.fittings = Fittings(
            devices=devices.configured,
            unproven=devices.unproven,
            controls=devices.controls,
            hotspot=devices.hotspot,
            learns_marbles=not (devices.clips or make_watcher),
        )
        self._presets = replace(
            presets,
            games=tuple(dict.fromkeys((*presets.games, *settings.games.on))),
            house_rules={**settings.house_rules.model_dump(), **presets.house_rules},
        )
        self._real_time = False
        self._sentences = SentencePreparer(None)
        self._calibration: CalibrationMode | None = None
        self.play = self._new_play_mode(self._speech())

    @property
    def calibrated(self) -> bool:
        """Whether the wizard, when it last ran, saved a profile."""
        return self._calibration is not None and self._calibration.adopted

    def use_real_time(self, voice: Voices | None) -> None:
        """From now on, do slow work ahead of time or in the background."""
        self._real_time, self._sentences = True, SentencePreparer(voice)
        self._sentences.for_play(self._setup, self._settings.language_code)

    def start(self, opening: Opening, notices: Sequence[Message]) -> list[Message | TakeCharge]:
        if opening is Opening.GAME:
            return [TakeCharge(self.play), *notices, *self._uncalibrated_notice()]
        return [self._start_wizard(opening), *notices]

    def calibrate(self) -> TakeCharge:
        # The game in hand is offered back afterwards, so none is preset any longer.
        self._presets = replace(self._presets, players=None, game=None, target=None)
        self._greeted = True
        return self._start_wizard(Opening.WIZARD_ONLY)

    def play_after_wizard(self) -> list[Message | TakeCharge]:
        self.in_the_wizard, self._greeted = False, True
        if self.calibrated:
            self._layout = layout_if_any(self._store.profile)
        self.play = self._new_play_mode(self._speech(self._told_of))
        if self.calibrated:
            self._sentences.for_play(self._setup, self._settings.language_code)
        return [TakeCharge(self.play), *self._uncalibrated_notice()]

    def note(self, message: Message) -> None:
        """Keep a change for the next mode that takes charge, and prepare the voice for it."""
        if changes := changes_in(message):
            self._settings = self._settings.changed(changes)
        match message:
            case DeviceFailed(device):
                self.failed.add(device)
            case DeviceReturned(device):
                self.failed.discard(device)
            case DeviceFound(device):
                self.fittings = self.fittings.with_device_found(device)
            case MarbleLearned():
                self._layout = layout_if_any(self._store.profile) or self._layout
            case NameSpelled():
                self._sentences.forget_players()
            case View(game) if game.seats:
                self._sentences.for_players(message, self.play.arbiter)
            case LanguageChanged(code):
                self._sentences.for_play(self._setup, code)
                if self.in_the_wizard:
                    self._sentences.for_wizard(code)
            case OfferChanged(name, offered):
                others = tuple(game for game in self._presets.games if game != name)
                self._presets = replace(self._presets, games=(*others, name) if offered else others)

    def _start_wizard(self, opening: Opening) -> TakeCharge:
        asked_for = opening is Opening.WIZARD_ONLY
        if asked_for or self._layout is None:
            self._sentences.for_wizard(self._settings.language_code)
        wizard = Wizard(
            self.fittings,
            self._speech(self._told_of),
            known=self._layout,
            unfinished=self._store.unfinished(),
            ring_pixels=self._settings.ring.pixels or RingSettings().pixels,
            asked_for=asked_for,
            asks_language=opening is Opening.LANGUAGE,
        )
        self._calibration = CalibrationMode(wizard, self._store, real_time=self._real_time)
        self.in_the_wizard = True
        return TakeCharge(self._calibration)

    def _speech(self, told_of: frozenset[Device] = frozenset()) -> SpeechSetup:
        sound = self._settings.sound
        return SpeechSetup(
            volume=sound.volume,
            manner=sound.manner,
            speed=sound.speed,
            language=self._settings.language_code,
            greeted=self._greeted,
            told_of=told_of,
        )

    @property
    def _told_of(self) -> frozenset[Device]:
        """The faults not to announce: those already told, and the camera if none was set up."""
        never_had_one = self._layout and not self._layout.picture_size
        return frozenset(self.failed | ({Device.CAMERA} if never_had_one else set()))

    def _uncalibrated_notice(self) -> list[Notice]:
        unused = Device.CAMERA in self.fittings.devices - self.failed and not self._watcher()
        return [Notice(NOT_CALIBRATED)] if unused else []

    def _new_play_mode(self, speech: SpeechSetup) -> PlayMode:
        layout, make_watcher = self._layout or Layout(), self._watcher()
        fittings = replace(
            self.fittings,
            devices=self.fittings.devices - (set() if make_watcher else {Device.CAMERA}),
            numbering=layout.numbering if self._layout else None,
            marbles=layout.marbles,
        )
        self._setup = TableSetup(
            fittings=fittings,
            presets=self._presets,
            past=amendments.latest_games(self._journal),
            games_played=self._journal.games_played,
            seats=load_seats(self._folder.seats),
            read_file=self._folder.read,
        )
        return PlayMode(Arbiter(self._setup, speech), MarbleSense(layout.hall_spools), make_watcher)

    def _watcher(self) -> MakeWatcher | None:
        if self._given_watcher:
            return self._given_watcher
        knows_the_board = self._layout and self._layout.picture_size
        watch = partial(watch_board, self._store.profile, learns=self.fittings.learns_marbles)
        return watch if knows_the_board else None
