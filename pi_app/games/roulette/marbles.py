"""Compares the marbles on the spools with the scoresheet, and points out misplaced ones."""

from collections import Counter
from functools import partial

from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import at_once
from pi_app.dialogue.prompts import Callback, Prompt, Timeout
from pi_app.games.protocol import Host
from pi_app.games.roulette import display, words
from pi_app.games.roulette.model import (
    FIVER,
    SPOOLS,
    Dropped,
    Joined,
    Joins,
    Moved,
    Phase,
    Stood,
    WentOut,
)
from pi_app.games.roulette.scoresheet import Scoresheet

MISPLACED_S = 3.0
"""A wrongly placed marble that is left for this long is taken to be deliberate."""
UNMOVED_S = 10.0
"""How long a player gets to react, count the spools and move before being reminded."""
UNHEEDED_LIMIT = 2
"""After this many ignored reminders, the sensors have probably missed the marble."""
COLOUR_WAIT_S = 3.0
"""A switch feels a marble at once, but its colour shows only when the hand has gone."""


def await_colour(host: Host, spool: int, then: Callback) -> Prompt:
    """Return a silent prompt that lasts while the camera may yet tell whose marble this is."""
    is_hidden = spool in host.senses.marbles and host.senses.marbles[spool] is None
    if not (is_hidden and host.senses.sees and host.setup.fittings.tells_colours):
        return at_once(then)
    return Prompt(
        text="", marks=ring_marks.WAITING, on_a=then, timeout=Timeout(COLOUR_WAIT_S, then)
    )


class MarbleChecker:
    def __init__(self, host: Host, sheet: Scoresheet) -> None:
        self._host = host
        self._senses = host.senses
        self._sheet = sheet
        self._unheeded: Counter[int] = Counter()
        self._spoken = False
        self._at_event = dict(host.senses.marbles)
        self._filled = set(host.senses.marbles)
        self._unfinished: dict[int, int] = {}
        """By seat, the spool that its marble had yet to reach when the round ended."""
        self._counted_out: tuple[int, int] | None = None
        """The seat whose overshoot ended the round, and the spool that it would have reached."""

    def reset(self) -> None:
        """Note that the scoresheet has changed, which allows one more prompt."""
        self._at_event = dict(self._senses.marbles)
        self._filled = set(self._senses.marbles)
        self._spoken = False
        self._unfinished = self._unfinished_moves()
        self._counted_out = self._overshot_to()

    def timeout(self) -> Timeout | None:
        state = self._sheet.now
        if not self._senses.detects_marbles:
            return None
        if state.phase not in (Phase.ORDER, Phase.TURN):
            return None
        out_of_place = self._out_of_place()
        if heeded := [seat for seat in self._unheeded if seat not in out_of_place]:
            return Timeout(0.0, partial(self._reset_warnings, heeded))
        wrongly_filled = self._wrongly_filled()
        if not wrongly_filled:  # a newly set marble is clearly sensed, so always remind
            heeding = (seat for seat in out_of_place if self._unheeded[seat] < UNHEEDED_LIMIT)
            out_of_place = {} if self._spoken else {seat: out_of_place[seat] for seat in heeding}
        if not out_of_place:
            return None
        if (runner_up := self._runner_up(wrongly_filled)) is not None:
            return Timeout(MISPLACED_S, partial(self._reopen, runner_up))
        return Timeout(
            MISPLACED_S if wrongly_filled else UNMOVED_S, partial(self._point, out_of_place)
        )

    def still_to_move(self, places: dict[int, int | None]) -> dict[int, int | None]:
        """Return `places` without the marbles that are already seen to be in place."""
        seen, marbles = self._senses.marbles, self._sheet.marbles
        spool_at = self._sheet.terms.spool_at
        return {
            seat: steps
            for seat, steps in places.items()
            if not (steps and marbles[seat] and seen.get(spool_at(steps)) == marbles[seat])
        }

    def drop_shown_by(self, spool: int) -> int | None:
        """Return the drop that a marble on this spool implies, for play with no camera."""
        state, terms = self._sheet.now, self._sheet.terms
        assert state.to_play is not None
        start, end = state.left[state.to_play], terms.steps_to(spool)
        first_filling = spool not in self._filled
        self._filled.add(spool)
        if end in state.steps and (first_filling or end in self._last_swap()):
            return None  # Whoever belongs there has only just arrived.
        if start and end not in state.steps and terms.spool_at(start) in self._senses.marbles:
            return None  # It is not this player's marble.
        return end - start if start < end <= state.target and end - start != FIVER else None

    def owner_of(self, spool: int) -> int | None:
        """Return the seat whose marble belongs on a spool, or did when the round ended."""
        spool_at = self._sheet.terms.spool_at
        places = {seat: spool_at(at) for seat, at in self._sheet.now.left.items() if at}
        return next((s for s, at in (places or self._unfinished).items() if at == spool), None)

    def finishes_last_move(self, spool: int) -> bool:
        """Return whether a marble completes a move of the ended round. Each move counts once."""
        for seat, due in self._unfinished.items():
            if due == spool and self._could_be(seat, self._senses.marbles.get(spool)):
                del self._unfinished[seat]
                return True
        counted_out, self._counted_out = self._counted_out, None
        is_cleared = len(self._at_event) > 1 and set(self._senses.marbles) == {spool}
        if counted_out is None or counted_out[1] != spool or is_cleared:
            return False
        return self._could_be(counted_out[0], self._senses.marbles.get(spool))

    def forget_last_move(self) -> None:
        self._unfinished, self._counted_out = {}, None

    def _overshot_to(self) -> tuple[int, int] | None:
        """Return the seat that overshot, and the spool that its marble may be counted out to."""
        sheet = self._sheet
        if sheet.now.phase == Phase.TARGET and sheet.entries:
            match sheet.entries[-1].outcomes[0]:
                case WentOut(seat, int(number)) if number != FIVER:
                    steps = sheet.before(len(sheet) - 1).left[seat] + number
                    return (seat, sheet.terms.spool_at(steps)) if steps <= SPOOLS else None
                case Joined():
                    return self._counted_out
        return None

    def _unfinished_moves(self) -> dict[int, int]:
        sheet, seen = self._sheet, self._senses.marbles
        if sheet.now.phase != Phase.TARGET or not sheet.entries:
            return {}
        last = sheet.entries[-1]
        if isinstance(last.event, Joins):  # a latecomer sits down the moment that a round ends
            return self._unfinished
        # Stands that end a round with the spools bare come after the marbles have been cleared.
        is_left_lying = isinstance(last.event, Dropped) or (isinstance(last.event, Stood) and seen)
        places = sheet.before(len(sheet) - 1).left if is_left_lying else {}
        if isinstance(moved := last.outcomes[0], Moved):
            places[moved.seat] = moved.end
        spools = {seat: sheet.terms.spool_at(steps) for seat, steps in places.items() if steps}
        return {
            seat: spool
            for seat, spool in spools.items()
            if spool not in seen or not self._could_be(seat, seen[spool])
        }

    def _last_swap(self) -> tuple[int, ...]:
        match self._sheet.entries[-1].outcomes:
            case (Moved(_, start, end, _, int()),):
                return start, end
        return ()

    def _out_of_place(self) -> dict[int, int | None]:
        """Return where each misplaced marble belongs: in steps, or None for off the board."""
        state, terms = self._sheet.now, self._sheet.terms
        belong = dict(enumerate(state.steps)) if state.steps else dict.fromkeys(state.playing, 0)
        seen = self._senses.marbles
        unclaimed = set(seen) - {terms.spool_at(steps) for steps in state.left.values() if steps}
        out_of_place: dict[int, int | None] = {}
        for seat, steps in belong.items():
            marble = self._sheet.marbles[seat]
            if steps:
                spool = terms.spool_at(steps)
                in_place = spool in seen and self._could_be(seat, seen[spool])
            elif marble and marble in seen.values():
                in_place = False
            else:
                spool = self._last_spool(seat)
                in_place = spool not in unclaimed or not self._could_be(seat, seen[spool])
            if not in_place:
                out_of_place[seat] = steps
        return out_of_place

    def _could_be(self, seat: int, colour: str | None) -> bool:
        marble = self._sheet.marbles[seat]
        if colour is None or colour == marble:
            return True
        return marble is None and colour not in self._sheet.marbles

    def _last_spool(self, seat: int) -> int:
        """Return where the seat's marble last stood this round, or 0 if at the start."""
        for entry in reversed(self._sheet.entries):
            if entry.after.phase != Phase.TURN:
                break
            if steps := entry.after.steps[seat]:
                return self._sheet.terms.spool_at(steps)
        return 0

    def _wrongly_filled(self) -> list[int]:
        """Return the spools on which a marble has been set wrongly since it was last spoken of."""
        terms, seen = self._sheet.terms, self._senses.marbles
        owners = {terms.spool_at(at): seat for seat, at in self._sheet.now.left.items() if at}
        return [
            spool
            for spool, colour in seen.items()
            if (spool not in self._at_event or colour not in (None, self._at_event[spool]))
            and not (spool in owners and self._could_be(owners[spool], colour))
        ]

    def _runner_up(self, wrongly_filled: list[int]) -> int | None:
        sheet = self._sheet
        event, before = sheet.entries[-1].event, sheet.before(len(sheet) - 1)
        if not isinstance(event, Dropped) or before.phase != Phase.TURN:
            return None
        start = before.left[event.seat]
        for drop in self._host.runners_up():
            if isinstance(drop, int) and drop != FIVER and start + drop <= before.target:
                spool = sheet.terms.spool_at(start + drop)
                if spool in wrongly_filled and self._could_be(
                    event.seat, self._senses.marbles[spool]
                ):
                    return drop
        return None

    def _reset_warnings(self, seats: list[int]) -> None:
        for seat in seats:
            del self._unheeded[seat]

    def _reopen(self, drop: int) -> None:
        # If the answer is no, the marble is merely misplaced, and that has still to be said.
        self._at_event = dict(self._senses.marbles)
        self._host.reopen_call(drop)

    def _point(self, out_of_place: dict[int, int | None]) -> None:
        self._spoken = True
        self._at_event |= self._senses.marbles
        self._unheeded.update(out_of_place.keys())
        self._host.talk.say(words.marbles_to(self._sheet.terms, self._sheet.now, out_of_place))
        marks = display.pointing(out_of_place, self._sheet.colours)
        self._host.talk.flash(marks, display.POINTING_S)
