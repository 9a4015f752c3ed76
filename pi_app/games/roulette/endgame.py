"""Speaks the Endgame: it offers the toss, asks for the result, and confirms it."""

from dataclasses import replace
from functools import partial

from pi_app.dialogue.asking import yes_or_no
from pi_app.dialogue.prompts import Callback, Caution, Choice, DropPolicy, OnScreen, Prompt
from pi_app.games.protocol import Host
from pi_app.games.roulette import questions, words
from pi_app.games.roulette.model import Toss
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.language.text import _, joined, without_buttons


class Endgame:
    def __init__(self, host: Host, sheet: Scoresheet, rematch: Callback) -> None:
        self._host = host
        self._sheet = sheet
        self._rematch = rematch

    def prompt(self, seat: int) -> Prompt:
        is_passed_on = self._sheet.entries[-1].event == Toss.LOST
        return self._offer_to_stop(seat) if is_passed_on else self._offer(seat)

    def _offer_to_stop(self, seat: int) -> Prompt:
        """Offer to stop, since with two players each lost toss starts another Endgame."""
        stop, offer = self._playing(Toss.DECLINED), partial(self._host.talk.ask, self._offer(seat))

        def new_game() -> None:
            stop()
            self._rematch()

        question = partial(yes_or_no, drops=DropPolicy.IGNORED, assumed=stop)
        choices = (
            Choice("", stop, label=_("Stop here")),
            Choice("", new_game, label=_("Rematch")),
            Choice("", offer, label=_("Another toss")),
        )
        text = questions.stop_after_toss(self._sheet.now.names[seat])
        screen = OnScreen(text=without_buttons(text), choices=choices)
        or_new_game = question(questions.OFFER_NEW_GAME, new_game, offer, screen=screen)
        stopping = question(text, stop, partial(self._host.talk.ask, or_new_game), screen=screen)
        return replace(stopping, caution=Caution.DELIBERATE)

    def _offer(self, seat: int) -> Prompt:
        decline = self._playing(Toss.DECLINED)
        if self._sheet.terms.is_time(seat):
            tossing = self._tossing(seat)
            return replace(tossing, text=joined(words.TIME_RISKS_IT, tossing.text))
        return yes_or_no(
            words.risk_it_all(self._sheet.now.names[seat]),
            lambda: self._host.talk.ask(self._tossing(seat)),
            decline,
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
            drops=DropPolicy.IGNORED,
            assumed=self._playing(Toss.DECLINED),
            screen=OnScreen(choices=results),
        )

    def _read_back(self, seat: int, toss: Toss) -> None:
        text = words.confirm_toss(self._sheet.now.names[seat], toss)
        question = yes_or_no(
            text,
            self._playing(toss),
            lambda: self._host.talk.ask(self._tossing(seat)),
            drops=DropPolicy.IGNORED,
            caution=Caution.FINAL,
        )
        self._host.talk.ask(question)

    def _playing(self, toss: Toss) -> Callback:
        return partial(self._host.play, self._sheet.notation.write(toss))
