"""Keeping the marbles where the arbiter was heard to want them."""

from collections.abc import Mapping
from functools import partial

from pi_app.language.tags import Tag
from pi_app.messages.observations import Drop
from pi_app.sim.board import MARBLES
from pi_app.sim.hearing import Responses, respond
from pi_app.sim.simulation import Heard
from pi_app.sim.table import Table

START, OFF = 0, -1
FIVER = 5


class MarbleKeeper:
    """A mover of the players' marbles, led by the calls. Places are steps from the start."""

    def __init__(self, table: Table) -> None:
        self.target = 0
        self._table = table
        self._wanted: dict[str, int] = {}
        self._actual_places: dict[str, int] = {}
        self._drops_for_order = False
        """Whether the drops are for the order, and so move no marble."""
        self._named = ""
        """The player last spoken of."""
        self._responses: Responses = {
            Tag.TARGET_IS: self._aim,
            Tag.TARGET_TAKEN: self._aim_from_start,
            Tag.TARGET_PROPOSED: self._aim_from_start,
            Tag.MARBLES_TO_START: self._all_to_start,
            Tag.LOWEST_FIRST: partial(self._set_drops_for_order, True),
            Tag.DROP_FOR_ORDER: lambda name: self._set_drops_for_order(True),
            Tag.ORDER_DRAWN: partial(self._set_drops_for_order, False),
            Tag.STARTS: lambda name: self._set_drops_for_order(False),
            Tag.CALL: self._follow_call,
            Tag.MARBLE_TO: self._send,
            Tag.GO_BACK: lambda name, back: self._send(name, self._wanted[marble_of(name)] - back),
            Tag.STEPS_LEFT: lambda left: self._send(self._named, self.target - left),
            Tag.SUDDEN_DEATH: lambda: self._send(self._named, None),
        }

    def hear(self, heard: Heard) -> None:
        respond(self._responses, heard)

    def is_ahead(self, name: str) -> bool:
        others = [at for colour, at in self._wanted.items() if colour != marble_of(name)]
        return self._wanted.get(marble_of(name), START) > max(others, default=START)

    def set_on(self, colour: str, spool: int) -> None:
        """Put a marble somewhere unasked, and leave it there until told otherwise."""
        self._wanted[colour] = self._table.board.steps_to(spool)
        self._move(colour, self._wanted[colour])

    def set_aside(self, colour: str) -> None:
        self._wanted[colour] = START
        self._move(colour, START)

    def want_only(self, places: Mapping[str, int]) -> None:
        """Replace what was heard: these marbles belong at these places, and others are off."""
        self._wanted = dict.fromkeys(self._actual_places, OFF) | dict(places)

    def misplaced(self) -> list[str]:
        return [
            colour for colour, at in self._wanted.items() if self._actual_places.get(colour) != at
        ]

    def move_one(self) -> bool:
        """Move one marble towards its place. Return False if none should and can be moved."""
        misplaced = self.misplaced()
        holders = {at: colour for colour, at in self._actual_places.items() if at > START}
        for colour in misplaced:
            if self._wanted[colour] not in holders:
                self._move(colour, self._wanted[colour])
                return True
        for colour in misplaced:
            if (in_the_way := holders[self._wanted[colour]]) in misplaced:
                self._move(in_the_way, START)
                return True
        return False

    def _move(self, colour: str, place: int) -> None:
        table = self._table
        table.sit(MARBLES.index(colour))
        if place > START:
            table.move_marble(colour, table.board.steps_to(place))
        elif place == START:
            table.move_marble(colour, None)
        elif colour in self._actual_places:
            table.remove_marble(colour)
        self._actual_places[colour] = place

    def _aim(self, spool: int) -> None:
        self.target = self._table.board.steps_to(spool)

    def _aim_from_start(self, spool: int) -> None:
        self._aim(spool)
        self._all_to_start()

    def _set_drops_for_order(self, drawing: bool) -> None:
        self._drops_for_order = drawing

    def _follow_call(self, name: str, drop: Drop) -> None:
        """Count the steps, as people who know the rules do before they are told."""
        self._named = name
        if isinstance(drop, int) and not self._drops_for_order:
            end = max(self._wanted.get(marble_of(name), START), START) + drop
            self._send(name, None if drop == FIVER or end > self.target else end)

    def _all_to_start(self) -> None:
        self._wanted = dict.fromkeys(self._wanted, START)

    def _send(self, name: str, steps: int | None) -> None:
        self._named = name
        self._wanted[marble_of(name)] = OFF if steps is None else steps


def marble_of(name: str) -> str:
    """Return a player's marble. They are taken in order, and Time gets the second."""
    if name in (numbered := [f"Player {place}" for place in range(1, len(MARBLES) + 1)]):
        return MARBLES[numbered.index(name)]
    return name.lower() if name.lower() in MARBLES else MARBLES[1]
