"""The menu that opens when A is held."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from pi_app.arbiter import words
from pi_app.arbiter.entry import count_drop
from pi_app.arbiter.game_host import GameHost
from pi_app.dialogue import ring_marks
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.prompts import (
    Callback,
    Choice,
    DropPolicy,
    OnScreen,
    Prompt,
    Timeout,
    nothing,
    yes_or_no,
)
from pi_app.language.catalogue import codes, language
from pi_app.language.text import _, joined
from pi_app.messages.cues import Mark, Pattern
from pi_app.messages.outcomes import NetworkChosen
from pi_app.messages.requests import Calibrate, SayPhoneAddress, SayStandings, ShutDown

SILENCE_S = 10.0
VOLUMES = {notch / 5: words.volume(notch) for notch in range(1, 6)}
"""The lowest is still heard, so that nobody can lose the voice by accident."""
SPEEDS = {speed: words.speed(notch) for notch, speed in enumerate((0.7, 0.85, 1.0, 1.2, 1.4), 1)}

_Value = TypeVar("_Value")
_LEAVE = Timeout(SILENCE_S, nothing)
_PAUSED = (Mark((3, 6, 9, 12), "blue", Pattern.BREATHE),)


class Menu:
    def __init__(self, conversation: Conversation, host: GameHost) -> None:
        self.last_announcement = ""
        """What "say it again" says."""
        self._conversation = conversation
        self._host = host

    def open(self) -> None:
        self._conversation.close_passing_questions()
        items = [*self._items(), Choice(words.MENU_LEAVE, nothing, label=_("Leave the menu"))]
        choices = _marked(items)
        self._conversation.offer(choices, words.MENU, title=_("Menu"), eager=True, timeout=_LEAVE)

    def buttons(self) -> dict[str, Callback]:
        """Return, by label, the items that a screen has no other way to do."""
        return {item.label: item.callback for item in self._items() if item.label}

    def _items(self) -> list[Choice]:
        say, send = self._conversation.say, self._conversation.send
        first, now, later = self._game_items()
        calibrate = Choice(words.MENU_CALIBRATE, partial(send, Calibrate()))
        network = Choice(words.MENU_NETWORK, self._ask_which_network, label=_("Wi-Fi network"))
        urgent = self._conversation.devices.needs_calibrating
        again = self.last_announcement
        return [
            *([calibrate] if urgent else []),
            *first,
            Choice(words.MENU_AGAIN, partial(say, again), label=_("Say it again") if again else ""),
            *now,
            Choice(words.MENU_PAUSE, self._pause, label=_("Take a break")),
            *later,
            Choice(words.MENU_NEW_GAME, self._host.ask_for_new_game),
            Choice(words.MENU_STANDINGS, partial(send, SayStandings()), label=_("The standings")),
            Choice(words.MENU_VOLUME, self._volume),
            Choice(words.MENU_MANNER, self._manner),
            Choice(words.MENU_SPEED, self._speed),
            Choice(words.MENU_LANGUAGE, self._language),
            Choice(words.MENU_PHONE, partial(send, SayPhoneAddress())),
            *([network] if self._host.setup.hotspot else []),
            *([] if urgent else [calibrate]),
            Choice(words.MENU_SHUT_DOWN, self._ask_to_shut_down, label=_("Shut down")),
        ]

    def _game_items(self) -> tuple[list[Choice], list[Choice], list[Choice]]:
        if (game := self._host.in_play) is None:
            return [], [], []
        conversation, dialogue = self._conversation, game.ledger.dialogue
        now = [
            Choice(
                words.MENU_SCORE, lambda: conversation.say(dialogue.score()), label=_("The score")
            )
        ]
        if dialogue.prompt().drops == DropPolicy.TAKEN:
            now.append(
                Choice(words.MENU_ENTER, partial(count_drop, conversation, game.calls.enter))
            )
        first, later = dialogue.menu()
        return list(first), now, list(later)

    def _pause(self) -> None:
        paused = yes_or_no(
            words.PAUSED, nothing, self._pause, marks=_PAUSED, drops=DropPolicy.IGNORED
        )
        self._conversation.ask(replace(paused, screen=OnScreen(a=_("Go on")), patient=True))

    def _volume(self) -> None:
        conversation = self._conversation
        self._dial(VOLUMES, _nearest(VOLUMES, conversation.volume), conversation.set_volume)

    def _manner(self) -> None:
        self._dial(words.MANNERS, self._conversation.manner, self._conversation.set_manner)

    def _speed(self) -> None:
        conversation = self._conversation
        self._dial(SPEEDS, _nearest(SPEEDS, conversation.speed), conversation.set_speed)

    def _language(self) -> None:
        """The hint comes with every language, since the one before may have meant nothing."""
        conversation = self._conversation
        names = {code: joined(f"{language(code).name}.", words.DIAL_HELP) for code in codes()}
        self._dial(names, conversation.translator.language, conversation.set_language, hint="")

    def _dial(
        self,
        notches: Mapping[_Value, str],
        value: _Value,
        apply: Callable[[_Value], None],
        hint: str = words.DIAL_HELP,
    ) -> None:
        """Name a setting's value. Each B turns it a notch, round and round, with effect at once."""
        values = list(notches)
        notch = values.index(value) + 1

        def turn() -> None:
            apply(following := values[notch % len(values)])
            self._dial(notches, following, apply, hint="")

        self._conversation.ask(
            Prompt(
                text=joined(notches[value], hint),
                screen=OnScreen(a=_("Keep it"), b=_("Change it")),
                marks=(Mark(ring_marks.ALL_ROUND[:notch], "blue"),),
                on_a=nothing,
                on_b=turn,
                eager=True,
                timeout=_LEAVE,
            )
        )

    def _ask_which_network(self) -> None:
        """It is not eager and assumes nothing: a slip must not take the Pi off its network."""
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
        self._conversation.offer(_marked(items), words.WHICH_NETWORK, title=title, timeout=_LEAVE)

    def _ask_to_shut_down(self) -> None:
        screen = OnScreen(a=_("Switch off"), b=_("Play on"))
        question = yes_or_no(words.CONFIRM_SHUT_DOWN, self._shut_down, screen=screen)
        self._conversation.ask(replace(question, timeout=_LEAVE))

    def _shut_down(self) -> None:
        self._conversation.say(words.FAREWELL)
        self._conversation.send(ShutDown())
        # If the machine stays on after all, a tap takes up the game again.
        self._conversation.ask(
            Prompt(
                text="",
                screen=OnScreen(text=_("The table is shutting down."), a=_("Play on")),
                on_a=nothing,
                on_b=nothing,
                drops=DropPolicy.IGNORED,
                patient=True,
            )
        )


def _nearest(notches: Iterable[float], value: float) -> float:
    return min(reversed(list(notches)), key=lambda notch: round(abs(notch - value), 6))


def _marked(items: Iterable[Choice]) -> list[Choice]:
    return [
        choice if choice.marks else replace(choice, marks=_item_marks(index))
        for index, choice in enumerate(items)
    ]


def _item_marks(index: int) -> tuple[Mark, ...]:
    """One light moves round a place for each item. On its second lap, spool 12 is lit too."""
    pointer = Mark((index % 12 + 1,), "blue", Pattern.BLINK)
    return (pointer,) if index < 12 else (pointer, Mark((12,), "blue"))
