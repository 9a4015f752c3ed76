"""Enters the camera's calls on the scoresheet, and holds or asks about them when needed."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from pi_app.arbiter import words
from pi_app.arbiter.attribution import Attribution
from pi_app.arbiter.call import Call
from pi_app.arbiter.corrections import RUNNERS_UP, Corrections, guess, review
from pi_app.arbiter.entry import count_drop
from pi_app.arbiter.ledger import Ledger
from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import offer_choices, yes_or_no
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.phrasing import DROPS, YES_OR_NO
from pi_app.dialogue.prompts import Choice, DropPolicy, OnScreen, PlayOn, Prompt, Proposal
from pi_app.games.protocol import RuleError
from pi_app.language.text import _, joined
from pi_app.messages.cues import Chime
from pi_app.messages.observations import Drop
from pi_app.messages.records import PlayersVerdict
from pi_app.messages.views import CallView, RecentDrop

HELD_DROPS = 3
"""The most drops held while a question is open. More than this is a child playing about."""


@dataclass(frozen=True, slots=True)
class _WaitingCall:
    call: Call
    suspect: bool
    """It may be no turn at all, so it is asked about before it counts."""


class Calls:
    def __init__(
        self,
        conversation: Conversation,
        ledger: Ledger,
        corrections: Corrections,
        *,
        unattended: bool,
    ) -> None:
        self._conversation = conversation
        self._ledger = ledger
        self._corrections = corrections
        self._unattended = unattended
        self._attribution = Attribution(conversation, ledger) if ledger.match.position() else None
        self._during_doubt = DropPolicy.SETTLES if self._attribution else DropPolicy.HELD
        """What becomes of a drop that is made while the one before is asked about."""
        self._waiting: deque[_WaitingCall] = deque()
        self._latest: Call | None = None
        self._in_question: Call | None = None
        self._number_in_doubt = False
        """Whether the question is about the number, and not the player or whether it counts."""
        self._proposal: Call | None = None

    def receive(self, call: Call, prompt: Prompt, *, suspect: bool) -> None:
        self._latest = call
        if prompt.drops == DropPolicy.IGNORED:
            return
        if prompt.drops == DropPolicy.HELD:
            has_room = len(self._waiting) < HELD_DROPS
            self._conversation.say(words.HOLDING_DROP if has_room else words.HOLDING_NO_MORE)
            self._conversation.repeat()
            if not has_room:
                return
        self._waiting.append(_WaitingCall(call, suspect or bool(self._waiting)))

    def receive_latest(self, prompt: Prompt) -> None:
        """Take the latest call after all, though it was made while drops were ignored."""
        if self._latest:
            self.receive(self._latest, prompt, suspect=False)

    def revise(self, call: Call) -> None:
        """Replace the latest call, since its bead has moved by itself."""
        old = self._latest
        self._latest = call = replace(call, arm=old.arm) if old else call
        question = self._conversation.question
        if old is None or (question and question.drops == DropPolicy.IGNORED):
            return
        if self._waiting and self._waiting[-1].call is old:
            self._waiting[-1] = replace(self._waiting[-1], call=call)
        elif self._in_question is old:
            self._conversation.clear()
            if self._attribution:
                self._attribution.revise(old, call)
            self._ask_which_number(call, words.BEAD_MOVED)
        elif self._proposal is old:
            self._conversation.clear()
            self._conversation.say(words.BEAD_MOVED)
            self._take_or_ask(call)
        elif (index := self._ledger.index_of(old)) is not None:
            self._latest = old
            if call.candidates and call.candidates[0] != self._ledger.match.move(index).drop:
                self._conversation.clear()
                self._reopen(index, old, call)

    def see_marbles(self, before: Mapping[int, str | None], prompt: Prompt) -> None:
        """Weigh a change of the marbles, and act on it unless somebody is busy with the buttons."""
        conversation, attribution = self._conversation, self._attribution
        is_paused = conversation.question and prompt.drops == DropPolicy.IGNORED
        if attribution is None or is_paused or self._waiting or not conversation.devices.sees:
            return
        attribution.see_marbles(before, conversation.devices.marbles)
        if not (conversation.question and prompt.drops == DropPolicy.HELD):
            attribution.act_on_marbles()
            if not conversation.question:
                self._note_unanswered()

    @property
    def proposal(self) -> int | None:
        """The spool of a marble that proposed a target before the round was known to be over."""
        return self._attribution.proposal if self._attribution else None

    def end_clip(self) -> None:
        """Settle all that is open, since nothing in the next clip can bear on it."""
        if self._attribution is None:
            return
        question = self._conversation.question
        if question and question.drops == DropPolicy.SETTLES and question.assumed:
            self._conversation.answer(question.assumed)
        self._attribution.settle()
        self._attribution.forget_players()

    def release(self, prompt: Prompt) -> bool:
        """Deal with the next drop that is waiting, if the prompt lets it through."""
        if self._conversation.question is None:
            self._in_question = self._proposal = None
            if self._attribution and self._attribution.undecided:  # the players have decided it
                self._attribution.restart()
            while prompt.drops == DropPolicy.IGNORED and self._waiting:
                self._conversation.say(words.left_out(self._waiting.popleft().call))
        if not (prompt.takes_drops or prompt.drops == DropPolicy.SETTLES) or not self._waiting:
            return False
        if isinstance(prompt.drops, PlayOn):
            self._conversation.answer(prompt.drops.answer)
            return True
        if prompt.drops == DropPolicy.SETTLES:
            self._conversation.answer(self._note_unanswered)
            prompt = self._ledger.dialogue.prompt()
        waiting, proposes = self._waiting.popleft(), isinstance(prompt.drops, Proposal)
        if self._attribution:
            self._attribution.weigh(waiting.call, suspect=waiting.suspect, proposes=proposes)
        if waiting.suspect and not proposes:
            self._ask_if_it_counts(waiting.call)
        else:
            self._take_or_ask(waiting.call)
        return True

    def enter(self, drop: Drop) -> None:
        """Enter a drop whose number the players gave with the buttons."""
        prompt = self._ledger.dialogue.prompt()
        if isinstance(prompt.drops, Proposal):
            self._conversation.clear()
            prompt.drops.on_entry(drop)
        else:
            self._take(None, drop)

    def correct(self, drop: Drop) -> None:
        """Change the call of the drop in doubt, or else of the latest. Raises `RuleError`."""
        if drop not in DROPS:
            raise RuleError("that is no drop: expected 1 to 12, spill or sloppy")
        if self._in_question is not None:
            self._conversation.clear()
            self._enter_answer(self._in_question, drop)
        elif (index := self._ledger.latest_drop()) is not None:
            self._corrections.correct(index, drop)
        else:
            raise RuleError(_("there is no recent drop to correct: use undo"))

    def view(self) -> CallView | None:
        """Describe the drop that `correct` would change, or None if another question is open."""
        if call := self._in_question:
            doubted = CallView("", None, call.candidates, filmed=call is self._latest)
            return doubted if self._number_in_doubt else None
        if (index := self._ledger.latest_drop()) is None:
            return None
        move, call = self._ledger.match.move(index), self._ledger.call_at(index)
        candidates, filmed = (call.candidates, call is self._latest) if call else ((), False)
        return CallView(move.spoken, move.drop, candidates, filmed)

    def recent(self) -> tuple[RecentDrop, ...]:
        """Return the drops that a screen may change. There are none while a call is in doubt."""
        moves = {} if self._in_question else self._ledger.recent_drops()
        return tuple(
            RecentDrop(at, move.spoken, move.drop) for at, move in moves.items() if move.drop
        )

    def mend(self, index: int, drop: Drop | None, *, before: bool) -> None:
        """Change a recent drop, strike it out, or put one in before it. Raises `RuleError`."""
        if index not in (recent.index for recent in self.recent()):
            raise RuleError(_("that drop cannot be changed now: choose one from the list"))
        self._conversation.close_passing_questions()
        self._corrections.mend(index, drop, before=before)

    def _reopen(self, index: int, old: Call, new: Call) -> None:
        """Ask whether a call on the scoresheet should be replaced, since its bead has moved."""
        is_taken_at_once = new.sure and self._unattended
        is_weighed = self._attribution is not None and self._attribution.revise(old, new)
        if is_taken_at_once and is_weighed and self._attribution:
            self._attribution.settle()
            return
        drops = DropPolicy.HELD if is_taken_at_once else self._during_doubt
        drop = new.candidates[0]
        self._corrections.reopen(index, drop, words.BEAD_MOVED, drops=drops, assume=new.sure)

    def _ask_if_it_counts(self, call: Call) -> None:
        def yes() -> None:
            if self._attribution:
                self._attribution.confirm()
            self._take_or_ask(call)

        drop = call.candidates[0] if call.sure else None
        self._in_question, self._number_in_doubt = call, False
        self._conversation.ask(
            yes_or_no(
                words.does_it_count(drop),
                yes,
                partial(self._conversation.say, words.NOT_COUNTED),
                marks=ring_marks.YES_OR_NO if drop is None else ring_marks.asking_about(drop),
                drops=self._during_doubt,
                assumed=partial(self._take_or_ask, call),
                screen=OnScreen(a=_("Count it"), b=_("Strike out the drop")),
            )
        )

    def _take_or_ask(self, call: Call) -> None:
        if call.sure:
            self._take(call, call.candidates[0])
        else:
            self._ask_which_number(call)

    def _take(self, call: Call | None, drop: Drop) -> None:
        self._in_question = None
        prompt = self._ledger.dialogue.prompt()
        if call and self._attribution and self._attribution.undecided:
            self._attribution.decide()
            if self._attribution.undecided:
                self._in_question, self._number_in_doubt = call, False
        elif isinstance(prompt.drops, Proposal):
            self._proposal = call
            prompt.drops.on_call(drop)
        elif line := self._ledger.match.line_for(drop):
            self._ledger.play(line, call)

    def _ask_which_number(self, call: Call, preamble: str = "") -> None:
        settle = partial(self._enter_answer, call)
        choices: list[Choice] = [
            guess(words.was_that(drop), drop, partial(settle, drop))
            for drop in call.candidates[: 1 + RUNNERS_UP]
        ]
        count = partial(
            count_drop, self._conversation, settle, give_up=partial(self._ask_which_number, call)
        )
        text = words.ANOTHER_NUMBER if choices else words.COUNT_IT_OUT
        choices.append(Choice(text, count))
        choices = [replace(choice, label="") for choice in choices]  # the view's call has them all
        if silent := self._ledger.match.silent_move():
            first = partial(self._play_first, silent.line, call)
            choices.append(Choice(silent.spoken, first, label=silent.spoken))
        strike = Choice(
            words.STRIKE_IT, partial(self._discard, call, "no drop"), label=_("Strike out the drop")
        )
        is_first = self._attribution is not None and self._attribution.seems_no_turn
        choices.insert(0 if is_first else len(choices), strike)
        title = joined(preamble if call.candidates else words.BEAD_UNSEEN, _("What was that drop?"))
        still_open = Prompt(
            text=words.STILL_OPEN,
            screen=OnScreen(text=title, choices=tuple(choices)),
            marks=ring_marks.YES_OR_NO,
            on_a=partial(self._ask_which_number, call),
            on_b=partial(self._ask_which_number, call),
            on_back=partial(self._ask_which_number, call),
            drops=self._during_doubt,
            assumed=partial(self._give_up, call),
        )

        self._in_question, self._number_in_doubt = call, True
        offer_choices(
            self._conversation.ask,
            choices,
            preamble if call.candidates else words.BEAD_UNSEEN,
            YES_OR_NO,
            title=title,
            chime=Chime.QUESTION,
            drops=self._during_doubt,
            assumed=still_open.assumed,
            otherwise=partial(self._conversation.ask, still_open),
        )

    def _enter_answer(self, call: Call, drop: Drop) -> None:
        review(self._conversation, call, drop)
        if self._attribution:
            self._attribution.confirm(drop)
        self._take(call, drop)

    def _play_first(self, line: str, call: Call) -> None:
        self._ledger.play(line, call)
        if self._ledger.match.line_for(1):
            if self._attribution:
                self._attribution.weigh(call, suspect=False, proposes=False)
            self._ask_which_number(call)

    def _give_up(self, call: Call) -> None:
        """Enter the likeliest guess for an unsure call, because nobody can be asked."""
        attribution = self._attribution
        if attribution and not attribution.undecided:
            attribution = None
        if not (attribution and attribution.has_seen_seat_or_marble):
            if not call.candidates:
                self._discard(call, None)
                return
            self._conversation.say(words.GOING_BY_GUESS)
        self._note_unanswered()
        if attribution:
            attribution.settle()
        else:
            self._take(call, call.candidates[0])

    def _note_unanswered(self) -> None:
        """Keep the footage of an unsure call that was settled without an answer."""
        if self._number_in_doubt:
            review(self._conversation, self._in_question, "unknown")
        self._in_question = None

    def _discard(self, call: Call, verdict: PlayersVerdict | None) -> None:
        """Leave a drop uncounted. The verdict is None if there was nobody to ask."""
        review(self._conversation, call, verdict or "unknown")
        if self._attribution:
            self._attribution.discard()
        self._conversation.say(words.NOT_COUNTED if verdict else words.TOO_UNSURE)
