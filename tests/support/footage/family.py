"""A whole game of Roulette by seated people who never touch a button, with its true scoresheet.

family = Family(Table(board), rules, seed=3)
for frame in family.table.film():
    ...
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from pi_app.messages.observations import Drop
from pi_app.sim.arm import SeatedPerson
from pi_app.sim.board import NUMBERS
from pi_app.sim.marble_keeper import FIVER, START, MarbleKeeper
from pi_app.sim.players import SAFE_DISTANCE
from pi_app.sim.table import Table

SWAY = math.radians(15)
"""How far to either side of their seat people may sit at any one time."""
NEIGHBOURS = math.radians(15), math.radians(35)
"""The least and the most that there is between the seats of two who share a side."""
PEOPLE = 20
"""The number of people that can be drawn, each with a different pair of skin and sleeve."""


class Rules(Protocol):
    """The rules of the game, which the simulated people follow."""

    def play(self, line: str) -> object:
        """Apply a line of the scoresheet."""

    def state(self) -> Mapping[str, Any]:
        """Return what `arbitrate --json` prints."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Habits:
    """How often the players do each of these, as a share of the games, turns or moves."""

    neighbours: float = 0.5
    """The players sit two to a side."""
    whim: float = 0.1
    """A player stands when the position calls for a drop, or the reverse."""
    out_of_turn: float = 0.02
    for_fun: float = 0.15
    """Somebody drops between two rounds."""
    second_try: float = 0.2
    """After a spill or a sloppy-drop, the same player drops again though the turn has passed."""
    late_marble: float = 0.3
    """A marble is moved while the next player throws."""
    miscounted: float = 0.05
    """A marble is set one spool off."""
    left_miscounted: float = 0.4
    """Of those, the share that nobody puts right before the next throw."""


@dataclass(frozen=True, slots=True)
class ThrowTruth:
    player: str
    drop: Drop
    released_t: float
    seat: float
    """The angle from which the arm came."""
    kind: str
    """It is "turn", or else "out-of-turn", "second-try" or "for-fun", none of which counts."""


class Family:
    """A whole game, scripted at once. The people are named by their marbles, and do not listen."""

    def __init__(
        self,
        table: Table,
        rules: Rules,
        *,
        target: int = 12,
        rounds: int = 3,
        seed: int = 0,
        habits: Habits | None = None,
    ) -> None:
        """Script the game. `rules` is a game at its start, and `target` is every round's spool."""
        self.table, self._rules, self._habits = table, rules, habits or Habits()
        self.sheet: list[str] = []
        self.throws: list[ThrowTruth] = []
        self._dice, self._marbles = Random(f"family {seed}"), MarbleKeeper(table)
        self._target = table.board.steps_to(target)
        self._names: list[str] = list(rules.state()["herds"])
        self.seats = self._sit_down()
        self._steps = dict.fromkeys(self._names, START)
        """Where each marble belongs."""
        self._late_mover: str | None = None
        self._put_marbles_back()
        for played in range(rounds):
            if rules.state()["phase"] != "target":
                break
            if played and self._happens(self._habits.for_fun):
                self._throw(self._dice.choice(self._names), "for-fun")
            self._write(f"target {target}")
            while rules.state()["phase"] in ("order", "turn"):
                self._take_turn(rules.state())
            self._put_marbles_back()

    def _happens(self, share: float) -> bool:
        return self._dice.random() < share

    def _write(self, line: str) -> None:
        self._rules.play(line)
        self.sheet.append(line)

    def _sit_down(self) -> list[SeatedPerson]:
        dice, count = self._dice, len(self._names)
        first = dice.uniform(0, math.tau)
        angles = [first - place * math.tau / count for place in range(count)]
        if self._happens(self._habits.neighbours):
            angles[1::2] = [angle - dice.uniform(*NEIGHBOURS) for angle in angles[:-1:2]]
        return list(map(SeatedPerson, angles, dice.sample(range(PEOPLE), count)))

    def _shift_in_seats(self) -> None:
        self.table.seats = [
            SeatedPerson(seat.angle + self._dice.uniform(-SWAY, SWAY), seat.person)
            for seat in self.seats
        ]

    def _take_turn(self, state: Mapping[str, Any]) -> None:
        name, habits = state["to_play"], self._habits
        if state["may_stand"] and self._would_stand(name) != self._happens(habits.whim):
            self._write(f"{name} stand")
            self.table.wait(1.5)
            return
        if state["phase"] == "turn" and self._happens(habits.out_of_turn):
            self._throw(self._dice.choice([n for n in self._names if n != name]), "out-of-turn")
        drop = self._throw(name, "turn")
        self._write(f"{name} {drop}")
        if isinstance(drop, int):
            if state["phase"] == "turn":
                self._count_on(name, drop)
        elif self._rules.state()["to_play"] not in (name, None) and self._happens(
            habits.second_try
        ):
            self._throw(name, "second-try")

    def _would_stand(self, name: str) -> bool:
        steps = self._steps[name]
        return steps == max(self._steps.values()) and self._target - steps < SAFE_DISTANCE

    def _throw(self, name: str, kind: str) -> Drop:
        table, mover, self._late_mover = self.table, self._late_mover, None
        self._shift_in_seats()
        moved_t = 0.0
        if mover in (name, None):
            self._move_marbles()
        else:
            with table.other_hand(0, after=self._dice.uniform(0, 1)):
                self._move_marbles()
                moved_t = table.free_at
        table.sit(place := self._names.index(name))
        truth = table.drop()
        assert truth.call
        self.throws.append(
            ThrowTruth(name, truth.call, truth.released_t, table.seats[place].angle, kind)
        )
        table.wait(max(moved_t - table.free_at, 0))
        table.wait_for_bead(self._dice.uniform(1.5, 3))
        return truth.call

    def _count_on(self, name: str, drop: int) -> None:
        """Move a marble by a drop. One that it lands on goes back to where it came from."""
        start, habits = self._steps[name], self._habits
        end = START if drop == FIVER or start + drop > self._target else start + drop
        bumped = [other for other, steps in self._steps.items() if steps == end != START]
        self._steps |= {**dict.fromkeys(bumped, start), name: end}
        wrong = end + self._dice.choice((-1, 1))
        is_free = wrong in NUMBERS and wrong not in self._steps.values()
        miscounts = end != START and is_free and self._happens(habits.miscounted)
        self._want(self._steps | {name: wrong} if miscounts else self._steps)
        if miscounts and not self._happens(habits.left_miscounted):
            self._move_marbles()
            self._want(self._steps)
        if (
            not bumped
            and self._marbles.misplaced() == [name.lower()]
            and self._happens(habits.late_marble)
        ):
            self._late_mover = name
        else:
            self._move_marbles()

    def _put_marbles_back(self) -> None:
        self._shift_in_seats()
        self._move_marbles()
        self._steps, self._late_mover = dict.fromkeys(self._names, START), None
        self.table.wait(1.5)
        self._want(self._steps)
        self._move_marbles()
        self.table.wait(2)

    def _want(self, steps: Mapping[str, int]) -> None:
        self._marbles.want_only({name.lower(): place for name, place in steps.items()})

    def _move_marbles(self) -> None:
        while self._marbles.move_one():
            pass
