"""The menu that opens when A is held.

Its order never changes. No list is long, so that eight presses reach any item.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from pi_app.arbiter import words
from pi_app.arbiter.entry import count_drop
from pi_app.arbiter.game_host import GameHost
from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import nothing, offer_choices, yes_or_no
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.prompts import (
    Callback,
    Caution,
    Choice,
    DropPolicy,
    OnScreen,
    Prompt,
    Timeout,
    Urgency,
)
from pi_app.games.protocol import GameMenu
from pi_app.language.catalogue import codes, language
from pi_app.language.text import _, joined
from pi_app.messages import requests
from pi_app.messages.outcomes import NetworkChosen
from pi_app.messages.requests import Adjustment, SetLanguage, SetManner, SetSpeed, SetVolume

SILENCE_S = 10.0
SCALE_SILENCE_S = 5.0
"""A scale uses both buttons to change its value, so it closes after this much silence."""
VOLUMES = {notch / 5: words.volume(notch) for notch in range(1, 6)}
"""The lowest volume is still audible, so that nobody mutes the voice by accident."""
SPEEDS = {speed: words.speed(notch) for notch, speed in enumerate((0.7, 0.85, 1.0, 1.2, 1.4), 1)}

_Value = TypeVar("_Value")
_LEAVE = Timeout(SILENCE_S, nothing)


@dataclass(frozen=True, slots=True)
class _Submenu:
    text: str
    items: Sequence[Choice]


class Menu:
    def __init__(self, conversation: Conversation, host: GameHost) -> None:
        self.last_announcement = ""
        """What "say it again" says."""
        self._conversation = conversation
        self._host = host
        self._break: Prompt | None = None
        """The latest question that was asked during a break."""

    def open(self) -> None:
        self._conversation.close_passing_questions()
        choices = [
            Choice(item.text, partial(self._open_submenu, item))
            if isinstance(item, _Submenu)
            else item
            for item in self._items()
        ]
        self._offer([*choices, Choice(words.MENU_LEAVE, nothing)], words.MENU)

    def buttons(self) -> dict[str, Callback]:
        """Return, by label, the items that a screen has no other way to do."""
        return {item.label: item.callback for item in self._leaves() if item.label}

    @property
    def on_break(self) -> bool:
        return self._break is not None and self._conversation.question is self._break

    def ask_to_end_break(self, count_drop: Callback) -> None:
        """Ask whether a drop that was made in the break ends it, or was only for fun."""
        self._conversation.answer(
            partial(self._ask_in_break, yes_or_no(words.END_THE_BREAK, count_drop, self._pause))
        )

    def _open_submenu(self, submenu: _Submenu) -> None:
        self._offer([*submenu.items, Choice(words.MENU_BACK, self.open)])

    def _offer(self, choices: Sequence[Choice], preamble: str = "") -> None:
        """Read out one list of choices, while a screen shows every item of the menu at once."""
        shown = [Choice("", callback, label=label) for label, callback in self.buttons().items()]
        shown.append(Choice("", nothing, label=_("Leave the menu")))
        spoken = [replace(choice, label="") for choice in choices]
        ask, title = self._conversation.ask, _("Menu")
        offer_choices(ask, [*spoken, *shown], preamble, title=title, eager=True, timeout=_LEAVE)

    def _leaves(self) -> Iterator[Choice]:
        for item in self._items():
            yield from item.items if isinstance(item, _Submenu) else (item,)

    def _items(self) -> list[Choice | _Submenu]:
        say, send, game = self._conversation.say, self._conversation.send, self._host.in_play
        own, again = game.ledger.dialogue.menu() if game else GameMenu(), self.last_announcement
        this_game = [
            Choice(words.MENU_SCORE, self._say_score, label=_("The score") if game else ""),
            Choice(words.MENU_AGAIN, partial(say, again), label=_("Say it again") if again else ""),
            *own.game,
            Choice(words.MENU_PAUSE, self._pause, label=_("Take a break")),
            Choice(words.MENU_NEW_GAME, self._host.ask_for_new_game),
        ]
        sound = [
            Choice(words.MENU_VOLUME, self._volume),
            Choice(words.MENU_MANNER, self._manner),
            Choice(words.MENU_SPEED, self._speed),
            Choice(words.MENU_LANGUAGE, self._language),
        ]
        standings = partial(send, requests.SayStandings())
        players = [*own.players, Choice(words.MENU_STANDINGS, standings, label=_("The standings"))]
        enter = Choice(words.MENU_ENTER, self._enter_drop)
        phone = Choice(words.MENU_PHONE, partial(send, requests.SayPhoneAddress()))
        network = Choice(words.MENU_NETWORK, self._ask_which_network, label=_("Wi-Fi network"))
        phones = _Submenu(words.MENU_PHONES, [phone, network])
        return [
            _Submenu(words.MENU_GAME, this_game),
            _Submenu(words.MENU_SOUND, sound),
            _Submenu(words.MENU_ENTER, own.drops) if own.drops else enter,
            _Submenu(words.MENU_PLAYERS, players),
            phones if self._host.setup.fittings.hotspot else phone,
            Choice(words.MENU_CALIBRATE, partial(send, requests.Calibrate())),
            Choice(words.MENU_SHUT_DOWN, self._ask_to_shut_down, label=_("Shut down")),
        ]

    def _say_score(self) -> None:
        game = self._host.in_play
        self._conversation.say(game.ledger.dialogue.score() if game else words.NO_GAME_YET)

    def _enter_drop(self) -> None:
        game = self._host.in_play
        if game and game.ledger.dialogue.prompt().takes_drops:
            count_drop(self._conversation, game.calls.enter)
        else:
            self._conversation.say(words.NO_DROP_DUE)

    def _pause(self) -> None:
        paused = yes_or_no(words.PAUSED, nothing, self._pause, screen=OnScreen(a=_("Go on")))
        self._ask_in_break(paused)

    def _ask_in_break(self, question: Prompt) -> None:
        self._break = replace(question, drops=DropPolicy.IGNORED, urgency=Urgency.PATIENT)
        self._conversation.ask(self._break)

    def _volume(self) -> None:
        screen = OnScreen(a=_("Louder"), b=_("Softer"))
        self._scale(VOLUMES, self._conversation.volume, SetVolume, screen, words.VOLUME_HELP)

    def _manner(self) -> None:
        self._dial(words.MANNERS, self._conversation.manner, SetManner)

    def _speed(self) -> None:
        screen = OnScreen(a=_("Faster"), b=_("Slower"))
        self._scale(SPEEDS, self._conversation.speed, SetSpeed, screen, words.SPEED_HELP)

    def _scale(
        self,
        notches: Mapping[float, str],
        value: float,
        request: Callable[[float], Adjustment],
        screen: OnScreen,
        hint: str = "",
    ) -> None:
        """Say a setting's value. A raises it a notch and B lowers it, within its limits."""
        values = list(notches)
        notch = values.index(_nearest(values, value))

        def turn(step: int) -> None:
            following = values[min(max(notch + step, 0), len(values) - 1)]
            self._conversation.adjust(request(following))
            self._scale(notches, following, request, screen)

        self._conversation.ask(
            Prompt(
                text=joined(notches[values[notch]], hint),
                screen=screen,
                marks=ring_marks.in_list(notch + 1),
                on_a=partial(turn, 1),
                on_b=partial(turn, -1),
                on_back=nothing,
                eager=True,
                timeout=Timeout(SCALE_SILENCE_S, nothing),
            )
        )

    def _language(self) -> None:
        """Offer the languages. Each repeats the hint, since players may understand only one."""
        names = {code: joined(f"{language(code).name}.", words.DIAL_HELP) for code in codes()}
        self._dial(names, self._conversation.translator.language, SetLanguage, hint="")

    def _dial(
        self,
        notches: Mapping[_Value, str],
        value: _Value,
        request: Callable[[_Value], Adjustment],
        hint: str = words.DIAL_HELP,
    ) -> None:
        """Say a setting's value. Each B applies the next value at once, and the list wraps."""
        values = list(notches)
        notch = values.index(value) + 1

        def turn() -> None:
            following = values[notch % len(values)]
            self._conversation.adjust(request(following))
            self._dial(notches, following, request, hint="")

        self._conversation.ask(
            Prompt(
                text=joined(notches[value], hint),
                screen=OnScreen(a=_("Keep it"), b=_("Change it")),
                marks=ring_marks.in_list(notch),
                on_a=nothing,
                on_b=turn,
                eager=True,
                timeout=_LEAVE,
            )
        )

    def _ask_which_network(self) -> None:
        """Ask which Wi-Fi to use. It needs a clear answer, so that a slip cannot cut the Pi off."""
        send = self._conversation.send
        items = [
            Choice(
                words.OWN_NETWORK, partial(send, NetworkChosen(True)), label=_("The table's own")
            ),
            Choice(
                words.USUAL_NETWORK, partial(send, NetworkChosen(False)), label=_("The usual one")
            ),
            Choice(words.LEAVE_IT, nothing, label=_("Leave it as it is")),
        ]
        title = _("Which Wi-Fi network? If it changes, this phone must change too.")
        offer_choices(
            self._conversation.ask, items, words.WHICH_NETWORK, title=title, timeout=_LEAVE
        )

    def _ask_to_shut_down(self) -> None:
        screen = OnScreen(a=_("Switch off"), b=_("Play on"))
        question = yes_or_no(
            words.CONFIRM_SHUT_DOWN, self._shut_down, screen=screen, caution=Caution.FINAL
        )
        self._conversation.ask(replace(question, timeout=_LEAVE))

    def _shut_down(self) -> None:
        self._conversation.say(words.FAREWELL)
        self._conversation.send(requests.ShutDown())
        # If the machine stays on after all, a tap takes up the game again.
        self._conversation.ask(
            Prompt(
                text="",
                screen=OnScreen(text=_("The table is shutting down."), a=_("Play on")),
                on_a=nothing,
                on_b=nothing,
                drops=DropPolicy.IGNORED,
                urgency=Urgency.PATIENT,
            )
        )


def _nearest(notches: Iterable[float], value: float) -> float:
    return min(reversed(list(notches)), key=lambda notch: round(abs(notch - value), 6))
