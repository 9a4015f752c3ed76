"""The table as the page shows it, kept up from all that the loop puts out."""

import math
import secrets
from collections import deque
from collections.abc import Iterable
from copy import copy
from dataclasses import asdict
from typing import Self

from pi_app.announce.light_stack import LightStack
from pi_app.dialogue.table_setup import TableSetup
from pi_app.dialogue.words import ADVICE
from pi_app.games import registry
from pi_app.language.text import Wording, without_buttons, wording_in
from pi_app.messages import cues, inputs
from pi_app.messages.camera_orders import Watch
from pi_app.messages.observations import BLINDING, Advice, Advised, DropCalled, MarblesSettled
from pi_app.messages.outcomes import LanguageChanged, SettingSaved, SettingsFault
from pi_app.messages.part import Message
from pi_app.messages.records import GameBegun, Played, Record
from pi_app.messages.views import GameView, View
from pi_app.settings import Settings, changes_in

VERSION = 1
CAPTIONS = 30
"""This many captions are some minutes of talk, enough for a phone that slept through a round."""
TOGETHER_S = 0.1
"""Messages that come closer together than this belong to one event."""

Json = dict[str, object]


class PageState:
    """The page's state. `take` runs in the loop and is cheap, so `snapshot` does the work."""

    def __init__(
        self, devices: Iterable[inputs.Device], settings: Settings, *, may_speak: bool = False
    ) -> None:
        self._may_speak = may_speak
        self.view = View(GameView(""), "")
        self.lights = LightStack()
        self._run = secrets.token_hex(4)
        self._records = self._views = self._calls = self._hushes = 0
        self._unsaid: dict[int, cues.Say] = {}
        self._captions: deque[Json] = deque(maxlen=CAPTIONS)
        self._news: tuple[str, ...] = ()
        self._news_at = -math.inf
        self._faults: dict[inputs.Device, str] = {d: "" for d in inputs.Device if d in devices}
        self._settings_faults: dict[str, SettingsFault] = {}
        self._blind = ""
        self._felt: frozenset[int] = frozenset()
        self._marbles = MarblesSettled({})
        self._settings = settings

    @property
    def view_id(self) -> str:
        """The view's id, which is unique even across restarts."""
        return f"{self._run}-{self._views}"

    @property
    def wording(self) -> Wording:
        return wording_in(self._settings.language_code)

    @property
    def has_camera(self) -> bool:
        return self._faults.get(inputs.Device.CAMERA) == ""

    def take(self, now: float, message: Message) -> bool:
        """Take in a message, and return whether the page has anything new to show."""
        backlog_saved = message == inputs.DeviceReturned(inputs.Device.JOURNAL)
        saved = backlog_saved or isinstance(message, Record | inputs.JournalSetAside)
        self._records += saved
        is_news = self._take_news(now, message) or saved
        shows = (
            self._take_sound(message) or self._take_view(now, message) or self._take_input(message)
        )
        return is_news or shows

    def copy(self) -> Self:
        """Return a copy that another thread may read without a lock."""
        twin = copy(self)
        twin._captions, twin._faults = copy(self._captions), copy(self._faults)
        twin._settings_faults = copy(self._settings_faults)
        return twin

    def snapshot(self, now: float) -> Json:
        view, wording = self.view, self.wording
        forms = view.forms or [registry.DEFAULT.form(TableSetup())]  # the wizard has none
        on_offer = [form for form in forms if form.offered is not False]
        has_buttons = inputs.Device.BUTTONS in self._faults
        return {
            "version": VERSION,
            "language": self._settings.language_code,
            "view": self.view_id,
            "game_language": view.language,
            "game": asdict(view.game),
            "prompt": view.prompt,
            "question": asdict(view.question),
            "menu": view.menu,
            "news": " ".join(filter(None, self._news)) or view.game.last_event,
            "undo": view.undo,
            "unfinished": view.unfinished,
            "journal": f"{self._run}-{self._records}",
            "call": view.call and asdict(view.call) | {"picture": self._calls},
            "recent": [asdict(drop) for drop in view.recent],
            "forms": [asdict(form) for form in view.forms],
            "rules": [
                {"name": form.rules, "title": wording.render(form.title)} for form in on_offer
            ],
            "steps": [asdict(step) for step in view.steps],
            "blind": wording.render(self._blind if has_buttons else without_buttons(self._blind)),
            "captions": list(self._captions),
            "speak": self._may_speak and self._faults.get(inputs.Device.SPEAKER) != "",
            "hushes": self._hushes,
            "ring": [
                {"places": mark.places, "colour": mark.colour, "pattern": mark.pattern.name.lower()}
                for mark in self.lights.marks(now)
            ],
            "devices": dict(self._faults),
            "settings_faults": [
                {"summary": wording.render(fault.summary), "reason": fault.reason}
                for fault in self._settings_faults.values()
            ],
            "halls": sorted(self._felt),
            "marbles": dict(self._marbles.colours),
            "volume": self._settings.sound.volume,
            "brightness": self._settings.ring.brightness,
            "manner": self._settings.sound.manner.value,
            "speed": self._settings.sound.speed,
        }

    def _take_news(self, now: float, message: Message) -> bool:
        """Keep the words about the latest event, as soon as they are queued for speech."""
        is_old = now - self._news_at > TOGETHER_S
        match message:
            case cues.Say(text=text, on_screen=on_screen, is_prompt=False) if text:
                text = text if on_screen is None else on_screen
                self._news, self._news_at = (text,) if is_old else (*self._news, text), now
            case Played() | GameBegun():  # it comes ahead of its words, and may have none
                self._news = ()
            case View(steps=steps) if is_old and steps != self.view.steps:
                self._news = ()
            case LanguageChanged() if is_old:
                self._news = ()
            case _:
                return False
        return True

    def _take_sound(self, message: Message) -> bool:
        match message:
            case cues.Say(say_id, text) if text:
                self._unsaid[say_id] = message
                return False
            case inputs.SpeechBegan(say_id) | inputs.SpeechEnded(say_id) if say_id in self._unsaid:
                # A line that was hushed before it began can still be read.
                hushed = isinstance(message, inputs.SpeechEnded)
                self._captions.append(_caption(self._unsaid.pop(say_id)) | {"hushed": hushed})
            case cues.Hush():
                self._hushes += 1
            case _:
                return False
        return True

    def _take_view(self, now: float, message: Message) -> bool:
        match message:
            case View():
                self.view, self._views = message, self._views + 1
            case cues.Light():
                self.lights = self.lights.after(now, message)
            case _ if changes := changes_in(message):
                self._settings = self._settings.changed(changes)
            case SettingsFault(name):
                self._settings_faults[name] = message
            case SettingSaved(name) if name in self._settings_faults:
                del self._settings_faults[name]
            case _:
                return False
        return True

    def _take_input(self, message: Message) -> bool:
        match message:
            case DropCalled():
                self._calls += 1
            case Advised(advice) if advice in BLINDING:
                self._blind = ADVICE[advice]
            case Advised(Advice.SEEING_AGAIN) | Watch():
                self._blind = ""
            case inputs.HallsFelt(channels):
                self._felt = channels
            case MarblesSettled():
                self._marbles = message
            case inputs.DeviceFailed(device, reason):
                self._faults[device] = reason
                self._blind = "" if device is inputs.Device.CAMERA else self._blind
            case inputs.DeviceReturned(device) | inputs.DeviceFound(device):
                self._faults[device] = ""
            case _:
                return False
        return True


def _caption(say: cues.Say) -> Json:
    spoken = say.text if say.spoken is None else say.spoken
    return {"id": say.say_id, "text": say.text, "language": say.language, "spoken": spoken}
