"""Corrects or takes back events that are already on the scoresheet."""

from dataclasses import replace
from enum import Enum
from functools import partial

from pi_app.arbiter import words
from pi_app.arbiter.call import Call
from pi_app.arbiter.entry import count_drop
from pi_app.arbiter.ledger import Ledger, Rewrite
from pi_app.dialogue import ring_marks
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.phrasing import YES_OR_NO, a_drop
from pi_app.dialogue.prompts import Callback, Choice, DropPolicy, OnScreen, Timeout, yes_or_no
from pi_app.games.protocol import UNDO
from pi_app.language.names import player
from pi_app.language.text import _, capital, joined
from pi_app.messages.cues import Mark, Pattern
from pi_app.messages.observations import Drop
from pi_app.messages.records import CallReviewed, Verdict

RUNNERS_UP = 2
"""How many other guesses are offered. Counting the number out is quicker than hearing more."""
ABANDONED_S = 20.0
"""A B that nobody follows up was a slip, and must not hold the next drop for long."""
UNDOING = (Mark(ring_marks.ALL_ROUND[::-1], "purple", Pattern.CHASE),)


class CorrectionKind(Enum):
    """What can be wrong with a call besides its number: its lights, its question and its label."""

    ANOTHER_NUMBER = 1, words.ANOTHER_NUMBER, _("Another number")
    SILENT_MOVE = 2, "", ""
    MISSED_DROP = 2, words.MISSED_DROP, _("A drop was missed"), Pattern.BLINK
    NOT_A_TURN = 3, words.NOT_A_TURN, _("Nobody's turn")
    DROP_AGAIN = 4, words.DROP_AGAIN, _("Drop again")
    EARLIER_CALL = 5, words.EARLIER_CALL, _("An earlier call")
    LEAVE_IT = 6, words.LEAVE_IT, _("Leave it")

    def __init__(
        self, lights: int, question: str, label: str, pattern: Pattern = Pattern.STEADY
    ) -> None:
        self._question, self._label = question, label
        self._mark = Mark(ring_marks.ALL_ROUND[: 2 * lights : 2], "purple", pattern)

    def choice(self, callback: Callback, text: str = "") -> Choice:
        return Choice(text or self._question, callback, (self._mark,), self._label or text)


def guess(text: str, drop: Drop, callback: Callback) -> Choice:
    return Choice(text, callback, ring_marks.asking_about(drop), capital(a_drop(drop)))


def review(conversation: Conversation, call: Call | None, verdict: Verdict) -> None:
    if call:
        conversation.send(CallReviewed(call.at, call.candidates, verdict))


def ask_to_undo(conversation: Conversation, move: str, undo: Callback) -> None:
    leave_it = partial(conversation.say, words.CALL_STANDS)
    text, screen = (
        joined(words.take_back(move), YES_OR_NO),
        OnScreen(a=_("Take it back"), b=_("Leave it")),
    )
    question = yes_or_no(text, undo, leave_it, marks=UNDOING, screen=screen)
    conversation.ask(replace(question, timeout=Timeout(ABANDONED_S, leave_it)))


class Corrections:
    def __init__(self, conversation: Conversation, ledger: Ledger) -> None:
        self._conversation = conversation
        self._ledger = ledger
        self._leave_it = partial(conversation.say, words.CALL_STANDS)
        self._abandoned = Timeout(ABANDONED_S, self._leave_it)

    def dispute(self, index: int | None) -> None:
        """Offer all that could be wrong with an event, the likeliest first."""
        if index is None:
            self._conversation.say(words.NOTHING_TO_TAKE_BACK)
            return
        move = self._ledger.match.move(index)
        if move.drop is None:
            undo = partial(self._propose, index, self._ledger.without(index, index), "unknown")
            preamble, choices = (
                "",
                [Choice(words.take_back(move.spoken), undo, UNDOING, _("Take it back"))],
            )
        else:
            preamble, choices = words.about(move.spoken), self._kinds(index)
        if (earlier := self._ledger.latest_drop(before=index)) is not None:
            go_back = partial(self.dispute, earlier)
            choices.append(CorrectionKind.EARLIER_CALL.choice(go_back))
        choices.append(CorrectionKind.LEAVE_IT.choice(self._leave_it))
        title = _("What is wrong with {move}?", move=move.spoken)
        self._conversation.offer(choices, preamble, YES_OR_NO, title=title, timeout=self._abandoned)

    def reopen(
        self, index: int, drop: Drop, preamble: str = "", *, drops: DropPolicy, assume: bool = False
    ) -> None:
        """Ask whether a call should have been this one."""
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

    def _kinds(self, index: int) -> list[Choice]:
        ledger = self._ledger
        correct = partial(self.correct, index)
        first = ledger.first_of(index)
        stands = (at for at in range(first, index) if not ledger.match.move(at).forced)
        choices = [self._giving_back(stand, index) for stand in stands]
        after_stands = len(choices)
        choices += [guess(words.was_it(d), d, partial(correct, d)) for d in self.runners_up(index)]
        count = partial(count_drop, self._conversation, correct, give_up=self._leave_it)
        choices.append(CorrectionKind.ANOTHER_NUMBER.choice(count))
        if silent := ledger.silent_move_at(index):
            # The camera was right about the bead, so there is no footage to keep.
            rewrite = ledger.with_move_before(index, silent.line, ledger.call_at(index))
            insert = partial(self._propose, index, rewrite, None)
            choices.append(CorrectionKind.SILENT_MOVE.choice(insert, silent.spoken))
        strike = partial(self._propose, index, ledger.without(first, index))
        call = ledger.call_at(index)
        # Of a throw that the camera followed from first to last, the number is seldom at fault.
        was_followed = call is not None and call.sure and call.arm.side is not None
        no_turn = CorrectionKind.NOT_A_TURN.choice(partial(strike, "no drop"))
        choices.insert(after_stands if was_followed else len(choices), no_turn)
        if index == ledger.latest():
            choices.append(CorrectionKind.DROP_AGAIN.choice(partial(strike, "unknown")))
        missed = partial(self._put_in_before, index)
        count = partial(count_drop, self._conversation, missed, give_up=self._leave_it)
        return [*choices, CorrectionKind.MISSED_DROP.choice(count)]

    def _giving_back(self, stand: int, index: int) -> Choice:
        """Offer to give a drop back to a player who was taken to have stood before it."""
        give_back = partial(self._propose, index, self._ledger.without(stand, index - 1), None)
        name = self._ledger.match.move(stand).player
        label = _("It was {name} who dropped", name=player(name))
        return Choice(words.whose_drop(name), give_back, UNDOING, label)

    def _put_in_before(self, index: int, drop: Drop) -> None:
        self._propose(index, self._ledger.with_drop_before(index, drop), None)

    def _propose(self, index: int, rewrite: Rewrite, verdict: Verdict | None) -> None:
        apply = partial(self._apply, index, rewrite, verdict)
        if rewrite.lost:
            text = words.would_lose(rewrite.lost)
            self._conversation.ask(
                yes_or_no(
                    text,
                    apply,
                    self._leave_it,
                    marks=UNDOING,
                    assumed=apply,
                    screen=OnScreen(a=_("Go ahead"), b=_("Leave it")),
                )
            )
        else:
            apply()

    def _apply(self, index: int, rewrite: Rewrite, verdict: Verdict | None) -> None:
        if verdict is not None:
            review(self._conversation, self._ledger.call_at(index), verdict)
        self._ledger.apply(rewrite)

    def undo(self) -> None:
        if (index := self._ledger.latest()) is not None:
            review(self._conversation, self._ledger.call_at(index), "unknown")
        self._ledger.play(UNDO)
