"""The Endgame as it is played aloud: the offer, the toss, and reading its result back."""

from dataclasses import replace
from functools import partial

from pi_app.dialogue.prompts import (
    Callback,
    Choice,
    DropPolicy,
    OnScreen,
    Prompt,
    nothing,
    yes_or_no,
)
from pi_app.games.protocol import Host
from pi_app.games.roulette import display, words
from pi_app.games.roulette.model import Toss
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.language.text import _, joined


class Endgame:
    def __init__(self, host: Host, sheet: Scoresheet) -> None:
        self._host = host
        self._sheet = sheet

    def prompt(self, seat: int) -> Prompt:
        decline = self._playing(Toss.DECLINED)
        if self._sheet.terms.is_time(seat):
            tossing = self._tossing(seat)
            return replace(tossing, text=joined(words.TIME_RISKS_IT, tossing.text))
        return yes_or_no(
            words.risk_it_all(self._sheet.now.names[seat]),
            lambda: self._host.ask(self._tossing(seat)),
            decline,
            marks=display.risking(self._sheet.colours[seat]),
            drops=DropPolicy.IGNORED,
            assumed=decline,
            screen=OnScreen(a=_("Risk it"), b=_("Keep the win")),
        )

    def _tossing(self, seat: int) -> Prompt:
        # A label cannot be misheard, so a screen's answer is not read back.
        results = (
            Choice("", self._playing(Toss.WON), label=_("Won the toss")),
            Choice("", self._playing(Toss.LOST), label=_("Lost the toss")),
        )
        return yes_or_no(
            words.TOSS_IT,
            partial(self._read_back, seat, Toss.WON),
            partial(self._read_back, seat, Toss.LOST),
            marks=display.TOSSING,
            drops=DropPolicy.IGNORED,
            assumed=self._playing(Toss.DECLINED),
            screen=OnScreen(choices=results),
        )

    def _read_back(self, seat: int, toss: Toss) -> None:
        text = words.confirm_toss(self._sheet.now.names[seat], toss)
        again = (
            nothing
            if self._sheet.terms.is_time(seat)
            else lambda: self._host.ask(self._tossing(seat))
        )
        marks = display.toss_read_back(toss)
        self._host.ask(
            yes_or_no(text, self._playing(toss), again, marks=marks, drops=DropPolicy.IGNORED)
        )

    def _playing(self, toss: Toss) -> Callback:
        return partial(self._host.play, self._sheet.notation.write(toss))
