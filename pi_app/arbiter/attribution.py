"""Decides who made each drop. It writes the likeliest reading to the scoresheet, or asks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from pi_app.arbiter import readings, words
from pi_app.arbiter.call import Call
from pi_app.arbiter.ledger import Ledger
from pi_app.arbiter.readings import ANYBODY, CallSighting, DueMove, Reading, SheetEvent
from pi_app.arbiter.seats import Seats
from pi_app.arbiter.weighing import Claim, Weighing
from pi_app.dialogue.asking import yes_or_no
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.phrasing import DROPS, YES_OR_NO
from pi_app.dialogue.prompts import DropPolicy
from pi_app.games.protocol import Position
from pi_app.language.text import joined
from pi_app.messages.cues import Chime
from pi_app.messages.observations import Drop

SURE = 0.9
"""A reading this likely is announced without a question, and mended if it proves wrong."""
WORTH_ASKING = 0.2
"""The least doubt about an in-turn drop that is asked about. Less would ask too often."""
WORTH_ASKING_AT_ONCE = 0.07
"""The same limit for a drop that moves no marble, where nothing later would show a mistake."""
MEND_AT_A_CALL = 3.0
"""How many times likelier than the scoresheet a reading must be to replace it, at a call."""
MEND_BY_MARBLES = 12.0
"""The same ratio between calls. One marble alone cannot outweigh both arm and position."""
ADD_BY_MARBLES = 25.0
"""The same ratio for adding events that have no call, such as the stands that end a round."""
OPEN_EVENTS = 20
"""How many of the latest events may be mended. An event in doubt stays open for twice as long."""

GUESSES = (0.5, 0.15, 0.05)
"""How often an unsure call's first, second and third guesses are right."""
UNGUESSED = 0.004
"""How often the truth is one particular drop that the camera did not guess."""
NO_DROP = 0.1
"""How often an unsure call was no drop at all."""
UNSEEN = 3.0
"""`NO_DROP` is multiplied by this if no bead was seen on the disk, and again if no arm was."""
TOYING = 0.4
"""How often a drop at a table that has long been left alone is no turn."""
REVISED = 0.85
"""How often players count a bead's new number, when it has clearly moved after the call."""


class Attribution:
    """Writes the likeliest reading to the scoresheet of a game that has a `Position`.

    A call is first weighed, and then decided, settled or discarded. Whatever the players enter or
    correct is certain, so the weighing starts again from there.
    """

    def __init__(self, conversation: Conversation, ledger: Ledger) -> None:
        self._conversation = conversation
        self._ledger = ledger
        self._owners_seen: frozenset[str] = frozenset()
        """The players whose marbles have lately been seen to follow the game."""
        self._last_steps: dict[str, int] = {}
        """By owner, where each marble was last seen."""
        self.restart()

    def restart(self) -> None:
        """Start the weighing again, and treat the present scoresheet as certain."""
        position = self._sheet_position()
        due = tuple(map(DueMove, position.moves))
        self._weighing = Weighing(Reading(position, self._ledger.seats.arms(), due=due))
        self._written: tuple[SheetEvent, ...] = ()
        """The scoresheet's events that may yet be mended."""
        self.undecided = False
        """Whether the latest call has yet to be decided."""
        self._mended_by_call = False
        self._note_sheet()

    def forget_players(self) -> None:
        """Forget the seats and marbles, since the next footage may be of other people."""
        self._ledger.seats, self._owners_seen = Seats(), frozenset()
        self.restart()

    @property
    def has_seen_seat_or_marble(self) -> bool:
        """Whether any seat or marble has been seen, apart from those of an undecided call."""
        return bool(self._owners_seen or self._ledger.seats.arms().samples)

    @property
    def seems_no_turn(self) -> bool:
        """Whether the arm suggests that the undecided call was probably nobody's turn."""
        sighting = self._weighing.sighting
        has_arm = sighting is not None and sighting.call.arm.side is not None
        return self.undecided and has_arm and self._weighing.chance(_is_no_turn) > 1 / 2

    @property
    def proposal(self) -> int | None:
        """The spool that has been proposed as a target since the round ended, if any."""
        return self._weighing.readings[0].proposal

    # Calls

    def weigh(self, call: Call, *, suspect: bool, proposes: bool) -> None:
        """Weigh a call, and settle or mend what came before it. `decide` then enters it."""
        self._follow_sheet()
        self._close_old_events()
        self._owners_seen -= self._weighing.readings[0].unmoved_owners(calls=len(readings.LATE))
        sighting = CallSighting(
            call,
            _chances(call),
            TOYING if suspect else _no_drop_chance(call),
            may_be_no_turn=True,
            proposes=proposes,
            spools=self._by_steps(self._conversation.devices.marbles),
            owners_seen=self._owners_seen,
            habits=self._ledger.seats.habits(),
        )
        before = self._weighing.sighting
        self._weighing.add_call(sighting)
        margin = 1.0 if self.undecided else MEND_AT_A_CALL
        reading = self._choose(lambda reading: reading.history == self._written, margin)
        self._mended_by_call = not _starts_with(self._written, reading)
        self._write(reading.history, before.call if before and self.undecided else None)
        self.undecided = not (proposes and reading.throw is None)

    def confirm(self, drop: Drop | None = None) -> None:
        """Record that the players say the undecided call counts, and its `drop` if they gave it."""
        if self.undecided and (sighting := self._weighing.sighting):
            drops = sighting.drops if drop is None else {drop: 1.0}
            self._weighing.replace_call(
                replace(sighting, drops=drops, no_drop=0.0, may_be_no_turn=False)
            )

    def revise(self, old: Call, new: Call) -> bool:
        """Weigh the latest call anew, since its bead has moved. Return False if it is too late."""
        self._follow_sheet()
        sighting = self._weighing.sighting
        if sighting is None or sighting.call is not old or sighting.proposes:
            return False
        if self._ledger.index_of(old) is None:
            self._weighing.replace_call(replace(sighting, call=new, drops=_chances(new)))
            return True
        share = REVISED if new.sure else 1 - REVISED
        before, after = sighting.drops, _chances(new)
        drops = {d: share * after.get(d, 0.0) + (1 - share) * before.get(d, 0.0) for d in DROPS}
        self._weighing.replace_call(replace(sighting, drops=drops))
        self.undecided = True
        return True

    def decide(self) -> None:
        """Enter the undecided call, whose number is known, or else ask whose it was."""
        # Earlier calls have had their questions, so the scoresheet is taken as right,
        # unless it was this very call that changed it.
        accounts = self._weighing.readings
        if not self._mended_by_call:
            accounts = [r for r in accounts if _starts_with(self._written, r)] or accounts
        turns = list(filter(_is_turn, accounts))
        if not turns:
            self.settle()
        elif _weight(turns) <= (1 - self._worth_asking(turns[0])) * _weight(accounts):
            self._ask(words.does_it_count(self._sure_drop), _is_turn)
        elif question := self._question_of_whose(turns):
            self._ask(joined(question[0], YES_OR_NO), question[1])
        else:
            self._enter(turns[0])

    def settle(self) -> None:
        """Enter the likeliest reading, because no answer or further evidence is coming."""
        self._follow_sheet()
        self._enter(self._weighing.readings[0])

    def discard(self) -> None:
        """Note that the undecided call does not count."""
        if self.undecided and (sighting := self._weighing.sighting):
            self._weighing.replace_call(replace(sighting, drops={}, no_drop=1.0))
        self.undecided = False

    # Marbles

    def see_marbles(self, before: Mapping[int, str | None], now: Mapping[int, str | None]) -> None:
        """Weigh the marbles that have left their spools, and then those that have been set down."""
        self._follow_sheet()
        old, new = self._by_steps(before), self._by_steps(now)
        for steps, owner in old.items():
            if new.get(steps) != owner:
                self._last_steps[owner] = steps
                lifting = partial(
                    readings.after_lifting,
                    owner=owner,
                    steps=steps,
                    last=not new,
                    at=self._conversation.now,
                    owners_seen=self._owners_seen,
                )
                self._weighing.add(lifting)
        for spool in now:
            steps = self._position.steps_to(spool)
            if steps in new and old.get(steps) != (owner := new[steps]):
                came_from = self._last_steps.pop(owner, 0)
                setting = partial(
                    readings.after_setting, owner=owner, spool=spool, came_from=came_from
                )
                self._weighing.add(setting)
                if self._weighing.readings[0].belongs(owner, steps):
                    self._owners_seen |= {owner}

    def act_on_marbles(self) -> None:
        """Enter the undecided call, or correct the scoresheet, if the marbles make it clear."""
        best = self._weighing.readings[0]
        if self.undecided:
            is_plain = self._weighing.chance(partial(_agrees_on_throw, best)) >= SURE
            is_cleared = not self._conversation.devices.marbles and not best.position.player
            if is_plain or is_cleared:
                self._enter(best)
            return
        margin = ADD_BY_MARBLES if _starts_with(self._written, best) else MEND_BY_MARBLES
        reading = self._choose(lambda reading: reading.events == self._written, margin)
        self._write(reading.events)

    def _by_steps(self, marbles: Mapping[int, str | None]) -> dict[int, str]:
        """Return the owners of the players' marbles, by their steps from the start."""
        position = self._position
        owners = {colour: name if colour else ANYBODY for name, colour in position.marbles.items()}
        # A switch feels a marble before the camera names it, and till then it may be anybody's.
        return {
            position.steps_to(spool): owners.get(colour, ANYBODY)
            for spool, colour in marbles.items()
            if (colour in owners or None in owners) and (colour or len(owners) == 1)
        }

    # Asking

    def _worth_asking(self, reading: Reading) -> float:
        """Return how much doubt about this reading of the latest call justifies a question."""
        sets_marble_down = any(move.end for move in reading.position.moves)
        return (
            WORTH_ASKING
            if sets_marble_down or not self.has_seen_seat_or_marble
            else WORTH_ASKING_AT_ONCE
        )

    def _question_of_whose(self, turns: Sequence[Reading]) -> tuple[str, Claim] | None:
        """Return a question about who dropped, and what a yes would mean.

        Return None if the player is clear already, or if a marble will soon show who it was.
        """
        best = turns[0]
        assert best.throw
        same_player = partial(_is_thrown_by, best.throw.player)
        rivals = [reading for reading in turns if not same_player(reading)]
        is_in_turn = best.events[:-1] == self._written
        doubt = min(self._worth_asking(best), WORTH_ASKING if is_in_turn else 1 - SURE)
        if _weight(rivals) < doubt * _weight(turns):
            return None
        puts_out = any(reading.throw and reading.throw.puts_out for reading in (best, rivals[0]))
        if self._owners_seen and not puts_out and any(move.end for move in best.position.moves):
            return None  # a marble is about to tell
        if stand := self._ledger.match.silent_move():
            stood = partial(_starts_with, (*self._written, SheetEvent(stand.line)))
            if stood(best) != stood(rivals[0]):
                return stand.spoken, stood
        return words.whose_drop(best.throw.player), same_player

    def _ask(self, text: str, claim: Claim) -> None:
        def answer(*, yes: bool) -> None:
            self._weighing.keep(lambda reading: claim(reading) == yes)
            if yes and claim is _is_turn:
                self.confirm()
            self.decide()

        yes, no = partial(answer, yes=True), partial(answer, yes=False)
        question = yes_or_no(text, yes, no, drops=DropPolicy.SETTLES, assumed=self.settle)
        as_it_fell = yes if claim is _is_turn else no
        self._conversation.ask(replace(question, chime=Chime.QUESTION, on_back=as_it_fell))

    @property
    def _sure_drop(self) -> Drop | None:
        sighting = self._weighing.sighting
        return next(iter(sighting.drops)) if sighting and len(sighting.drops) == 1 else None

    # The scoresheet

    def _choose(self, is_written: Claim, margin: float) -> Reading:
        """Return the likeliest reading if it wins by `margin`, or else the written reading."""
        best, written = self._weighing.readings[0], self._weighing.best(is_written)
        return written if written and written.weight * margin >= best.weight else best

    def _enter(self, reading: Reading) -> None:
        sighting, was_undecided = self._weighing.sighting, self.undecided
        self.undecided = False
        if was_undecided:
            self._conversation.clear()
        self._write(reading.events, sighting.call if sighting and was_undecided else None)

    def _write(self, events: tuple[SheetEvent, ...], decided: Call | None = None) -> None:
        """Make the scoresheet end in these events, and announce what is new.

        `decided` is the call that was in question. If no event uses it, it does not count.
        """
        ledger, written = self._ledger, self._written
        pairs = enumerate(zip(written, events, strict=False))
        same = next((at for at, (old, new) in pairs if old != new), min(len(written), len(events)))
        replaced = (event.call for event in written[same:] if event.call and event.call.candidates)
        calls = dict.fromkeys((*replaced, decided))
        struck = [call for call in calls if call and all(call is not e.call for e in events)]
        left_out = joined(*map(words.left_out, struck))
        if same < len(written):
            news = [(event.line, event.call) for event in events[same:]]
            rewrite = ledger.in_place_of_latest(len(written) - same, news)
            ledger.apply(rewrite, joined(words.CORRECTED, left_out))
        else:
            self._conversation.say(left_out)
            is_plain = len(events) == same + 1 and events[-1].call and not struck
            with self._conversation.aloud(not is_plain):
                for event in events[same:]:
                    ledger.play(event.line, event.call)
        self._written = (*written[:same], *events[same:])
        self._note_sheet()

    def _close_old_events(self) -> None:
        """Make the oldest events final, unless they are in doubt and can wait."""
        old = self._written[:-OPEN_EVENTS]
        chance = self._weighing.chance(partial(_starts_with, old))
        if chance >= SURE or (chance and len(old) > OPEN_EVENTS):
            self._weighing.close(old)
            self._written = self._written[len(old) :]

    def _follow_sheet(self) -> None:
        """Restart if the scoresheet was changed elsewhere, unless only a target was added."""
        ledger = self._ledger
        if (ledger.revision, ledger.match.heading) == (self._revision, self._heading):
            return
        position = self._sheet_position()
        is_one_more = (ledger.revision, len(ledger.match)) == (self._revision + 1, self._length + 1)
        is_opened = is_one_more and self._position.between_rounds and position.player
        if is_opened and position.target and ledger.match.heading == self._heading:
            self._weighing.add(partial(readings.after_target, spool=position.target))
            self._written += (SheetEvent(ledger.match.move(self._length).line),)
            self._note_sheet()
        else:
            self.restart()

    def _note_sheet(self) -> None:
        match = self._ledger.match
        self._position = self._sheet_position()
        self._revision, self._length, self._heading = (
            self._ledger.revision,
            len(match),
            match.heading,
        )

    def _sheet_position(self) -> Position:
        position = self._ledger.match.position()
        assert position is not None
        return position


def _chances(call: Call) -> dict[Drop, float]:
    """Return the probability of each drop that a call may have been."""
    if call.sure:
        return {call.candidates[0]: 1.0}
    guessed = dict(zip(call.candidates, GUESSES, strict=False))
    unguessed = UNGUESSED if guessed else GUESSES[0] / len(DROPS)
    return guessed | {drop: unguessed for drop in DROPS if drop not in guessed}


def _no_drop_chance(call: Call) -> float:
    unseen = (call.candidates[:1] in ((), ("spill",))) + (call.arm.side is None)
    return 0.0 if call.sure else NO_DROP * UNSEEN**unseen


def _weight(accounts: Iterable[Reading]) -> float:
    return sum(reading.weight for reading in accounts)


def _is_turn(reading: Reading) -> bool:
    return reading.throw is not None


def _is_no_turn(reading: Reading) -> bool:
    return reading.throw is None


def _is_thrown_by(player: str, reading: Reading) -> bool:
    return reading.throw is not None and reading.throw.player == player


def _agrees_on_throw(one: Reading, other: Reading) -> bool:
    """Return whether two readings agree on the latest call, or put the same player out by it."""
    if one.throw and other.throw and one.throw.puts_out and other.throw.puts_out:
        return one.throw.player == other.throw.player
    return one.throw == other.throw


def _starts_with(events: tuple[SheetEvent, ...], reading: Reading) -> bool:
    return reading.events[: len(events)] == events
