"""Corrects or takes back events that are already on the scoresheet."""

from dataclasses import replace
from functools import partial

from pi_app.arbiter import words
from pi_app.arbiter.call import Call
from pi_app.arbiter.entry import count_drop
from pi_app.arbiter.ledger import Ledger, Rewrite
from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import offer_choices, yes_or_no
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.phrasing import YES_OR_NO, a_drop
from pi_app.dialogue.prompts import Callback, Choice, DropPolicy, OnScreen, Timeout
from pi_app.games.protocol import UNDO
from pi_app.language.names import player
from pi_app.language.text import _, capital, joined
from pi_app.messages.observations import Drop
from pi_app.messages.records import CallReviewed, PlayersVerdict

RUNNERS_UP = 2
"""How many other guesses are offered. Counting the number out is quicker than hearing more."""
ABANDONED_S = 20.0
"""A correction that gets no answer for this long was a slip, and must not block play."""


def guess(text: str, drop: Drop, callback: Callback) -> Choice:
    return Choice(text, callback, ring_marks.asking_about(drop), capital(a_drop(drop)))


def review(conversation: Conversation, call: Call | None, verdict: PlayersVerdict) -> None:
    if call:
        conversation.send(CallReviewed(call.at, call.candidates, verdict))


def ask_to_undo(conversation: Conversation, move: str, undo: Callback) -> None:
    leave_it = partial(conversation.say, words.CALL_STANDS)
    text, screen = (
        joined(words.take_back(move), YES_OR_NO),
        OnScreen(a=_("Take it back"), b=_("Leave it")),
    )
    question = yes_or_no(text, undo, leave_it, screen=screen)
    conversation.ask(replace(question, timeout=Timeout(ABANDONED_S, leave_it)))


class Corrections:
    def __init__(self, conversation: Conversation, ledger: Ledger) -> None:
        self._conversation = conversation
        self._ledger = ledger
        self._leave_it = partial(conversation.say, words.CALL_STANDS)
        self._abandoned = Timeout(ABANDONED_S, self._leave_it)

    def dispute(self, index: int | None, undo: Callback | None = None) -> None:
        """Offer each possible correction of an event once, the likeliest first.

        With `undo`, taking the event back comes first.
        """
        if index is None:
            self._conversation.say(words.NOTHING_TO_TAKE_BACK)
            return
        ledger, move = self._ledger, self._ledger.match.move(index)
        if undo is None and move.drop is None:
            undo = partial(self._propose, index, ledger.without(index, index), "unknown")
        preamble = "" if undo else words.about(move.spoken)
        choices = (
            [] if move.drop is None else self._correction_choices(index, with_strike=undo is None)
        )
        if undo:
            named = move.spoken if move.drop is None else ledger.spoken(index)
            choices.insert(0, Choice(words.take_back(named), undo, label=_("Take it back")))
        if (earlier := ledger.latest_drop(before=index)) is not None:
            go_back = partial(self.dispute, earlier)
            choices.append(Choice(words.EARLIER_CALL, go_back, label=_("An earlier call")))
        offer_choices(
            self._conversation.ask,
            [*choices, Choice("", self._leave_it, label=_("Leave it"))],
            preamble,
            YES_OR_NO,
            title=_("What is wrong with {move}?", move=move.spoken),
            timeout=self._abandoned,
            otherwise=self._leave_it,
        )

    def mend(self, index: int, drop: Drop | None, *, before: bool) -> None:
        """Change a recent drop, strike it out, or put one in before it."""
        if drop is None:
            self._strike(index)
        elif before:
            self._put_in_before(index, drop)
        else:
            self.correct(index, drop)

    def reopen(
        self, index: int, drop: Drop, preamble: str = "", *, drops: DropPolicy, assume: bool = False
    ) -> None:
        """Ask whether the call at `index` should have been `drop`."""
        correct = partial(self.correct, index, drop)
        self._conversation.ask(
            yes_or_no(
                joined(preamble, words.was_it(drop), YES_OR_NO),
                correct,
                self._leave_it,
                marks=ring_marks.asking_about(drop),
                drops=drops,
                assumed=correct if assume else self._leave_it,
            )
        )

    def correct(self, index: int, drop: Drop) -> None:
        if self._ledger.match.move(index).drop == drop:
            self._leave_it()
        else:
            self._propose(index, self._ledger.with_drop(index, drop), drop)

    def runners_up(self, index: int) -> list[Drop]:
        call, drop = self._ledger.call_at(index), self._ledger.match.move(index).drop
        return [other for other in call.candidates if other != drop][:RUNNERS_UP] if call else []

    def _correction_choices(self, index: int, *, with_strike: bool) -> list[Choice]:
        ledger, call = self._ledger, self._ledger.call_at(index)
        correct = partial(self.correct, index)
        earlier = range(ledger.first_of(index), index)
        stands = (at for at in earlier if not ledger.match.move(at).forced)
        choices = [self._giving_back(stand, index) for stand in stands]
        after_stands = len(choices)
        choices += [guess(words.was_it(d), d, partial(correct, d)) for d in self.runners_up(index)]
        count = partial(count_drop, self._conversation, give_up=self._leave_it)
        choices.append(
            Choice(words.ANOTHER_NUMBER, partial(count, correct), label=_("Another number"))
        )
        if silent := ledger.silent_move_at(index):
            # The camera was right about the bead, so there is no footage to keep.
            rewrite = ledger.with_move_before(index, silent.line, call)
            insert = partial(self._propose, index, rewrite, None)
            choices.append(Choice(silent.spoken, insert, label=silent.spoken))
        if with_strike:
            strike = Choice(
                words.STRIKE_IT, partial(self._strike, index), label=_("Strike out the drop")
            )
            # When the camera followed the whole throw, the number is seldom what is wrong.
            was_followed = call is not None and call.sure and call.arm.side is not None
            choices.insert(after_stands if was_followed else len(choices), strike)
        missed = partial(count, partial(self._put_in_before, index))
        return [*choices, Choice(words.MISSED_DROP, missed, label=_("A drop was missed"))]

    def _strike(self, index: int) -> None:
        self._propose(index, self._ledger.without(self._ledger.first_of(index), index), "no drop")

    def _giving_back(self, stand: int, index: int) -> Choice:
        """Offer to credit a drop to the player who was assumed to have stood before it."""
        give_back = partial(self._propose, index, self._ledger.without(stand, index - 1), None)
        name = self._ledger.match.move(stand).player
        label = _("It was {name} who dropped", name=player(name))
        return Choice(words.whose_drop(name), give_back, label=label)

    def _put_in_before(self, index: int, drop: Drop) -> None:
        self._propose(index, self._ledger.with_drop_before(index, drop), None)

    def _propose(self, index: int, rewrite: Rewrite, verdict: PlayersVerdict | None) -> None:
        apply = partial(self._apply, index, rewrite, verdict)
        if rewrite.lost:
            text = words.would_lose(rewrite.lost)
            self._conversation.ask(
                yes_or_no(
                    text,
                    apply,
                    self._leave_it,
                    assumed=apply,
                    screen=OnScreen(a=_("Go ahead"), b=_("Leave it")),
                )
            )
        else:
            apply()

    def _apply(self, index: int, rewrite: Rewrite, verdict: PlayersVerdict | None) -> None:
        if verdict is not None:
            review(self._conversation, self._ledger.call_at(index), verdict)
        self._ledger.apply(rewrite)

    def undo(self) -> None:
        if (index := self._ledger.latest()) is not None:
            review(self._conversation, self._ledger.call_at(index), "unknown")
        self._ledger.play(UNDO)
