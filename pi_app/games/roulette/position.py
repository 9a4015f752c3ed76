"""A position from which the arbiter tries out what may have happened, without a scoresheet."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pi_app.games.protocol import MarbleMove
from pi_app.games.roulette import rules
from pi_app.games.roulette.model import (
    FIVER,
    SPOOLS,
    TIME_SEAT,
    Dropped,
    Event,
    Moved,
    Outcome,
    Phase,
    State,
    Stood,
    Target,
    Terms,
    WentOut,
)
from pi_app.games.roulette.notation import notation_for
from pi_app.messages.observations import Drop

NEAR = 3
"""With this many steps to go or fewer, at least three drops in four put a player out."""
FAR = 7
"""With this many steps to go or more, at least half of all drops are safe."""
LEADER_STANDS = {"near": 0.88, "between": 0.6, "far": 0.15}
"""How often the player in front stands, by how far they have to go."""
OTHERS_STAND = {"near": 0.16, "between": 0.06, "far": 0.04}
"""The same for a player who is behind, and can then win only if those in front go out."""


@dataclass(frozen=True, slots=True)
class RoulettePosition:
    """A `Position` of Roulette."""

    terms: Terms
    state: State
    marbles: Mapping[str, str | None]
    target: int | None
    line: str = ""
    moves: tuple[MarbleMove, ...] = ()
    puts_out: bool = False

    @property
    def player(self) -> str:
        seat = self.state.to_play
        return "" if seat is None or self.state.phase == Phase.TOSS else self.state.names[seat]

    @property
    def throwers(self) -> dict[str, str]:
        names = self.state.names
        return {name: names[0] if self.terms.solo else name for name in names}

    @property
    def between_rounds(self) -> bool:
        return self.state.phase == Phase.TARGET

    @property
    def steps(self) -> dict[str, int]:
        return {self.state.names[seat]: at for seat, at in enumerate(self.state.steps) if at}

    @property
    def stand_chance(self) -> float:
        state, seat = self.state, self.state.to_play
        if seat is None or not rules.may_stand(state) or self.terms.is_time(seat):
            return 0.0
        left = state.left
        to_go = state.target - left[seat]
        chances = LEADER_STANDS if left[seat] == max(left.values()) else OTHERS_STAND
        return chances["near" if to_go <= NEAR else "between" if to_go < FAR else "far"]

    def steps_to(self, spool: int) -> int:
        return self.terms.steps_to(spool)

    def after_drop(self, drop: Drop) -> "RoulettePosition":
        assert self.state.to_play is not None
        return self._after(Dropped(self.state.to_play, drop))

    def after_overshoot(self) -> "RoulettePosition | None":
        overshoot = rules.overshoot(self.state)
        return self._after(overshoot) if overshoot else None

    def after_stand(self) -> "RoulettePosition":
        assert self.state.to_play is not None
        return self._after(Stood(self.state.to_play))

    def after_target(self, spool: int) -> "RoulettePosition":
        return replace(self._after(Target(spool)), target=spool)

    def _after(self, event: Event) -> "RoulettePosition":
        state, outcomes = rules.play(self.terms, self.state, event)
        while rules.time_stands(self.terms, state):
            state = rules.play(self.terms, state, Stood(TIME_SEAT))[0]
        line = notation_for(state.names).write(event)
        moves = tuple(marble_moves(self.state, outcomes[0], state))
        is_out = isinstance(outcomes[0], WentOut)
        return RoulettePosition(self.terms, state, self.marbles, self.target, line, moves, is_out)


def marble_moves(before: State, outcome: Outcome, after: State) -> Iterator[MarbleMove]:
    """Yield the moves that people make for an event, and to clear up if it ends the round."""
    names, steps = before.names, before.left
    match outcome:
        case Moved(seat, start, end, _, displaced):
            yield MarbleMove(names[seat], start, end)
            if displaced is not None:
                yield MarbleMove(names[displaced], end, start)
        case WentOut(seat, number):
            if number and number != FIVER and steps[seat] + number <= SPOOLS:  # counted out, to see
                yield MarbleMove(names[seat], steps[seat], steps[seat] + number)
            yield MarbleMove(names[seat], steps[seat], 0)
    if not after.steps:
        yield from (MarbleMove(names[seat], at, 0) for seat, at in steps.items())
