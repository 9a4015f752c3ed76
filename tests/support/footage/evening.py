"""Turn after turn on a quirky table, played as people play, with the truth of each.

evening = Evening(3, turns=5)
for frame in evening.film():
    ...
"""

import cmath
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from random import Random

from firmware.camera import Frame
from pi_app.messages.observations import Drop
from pi_app.sim.board import MARBLES, NUMBERS, Board
from pi_app.sim.scene import Ball
from pi_app.sim.table import Table, Truth
from pi_app.sim.track import Track
from pi_app.sim.world import SEATED
from tests.support.footage.quirks import change_for_play, quirks_of, quirky_board
from tests.support.footage.visibility import in_view_from

KINDS = (
    "plain", "plain", "rattle", "same-number", "same-number", "creep", "hand-stop", "hover",
    "sloppy", "spill", "tidying", "beasts-moved",
)  # fmt: skip
"""Every twelve turns are these, shuffled."""
SHARES = {"marble-moved": 0.45, "leaning": 0.35, "hurried": 0.45, "head-shadow": 0.5}
"""The share of turns in which each of these happens as well."""
LEAST_LOOK_S = 1.0
"""Even a hurried player looks at the bead for so long before reaching for it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnTruth:
    """What really happened in one turn. Times are on the frames' clock, which starts at 0."""

    call: Drop | None
    """How the drop ended. It is None if there was none, as are `rest_t` and `clear_t`."""
    from_t: float
    """When the disk was spun."""
    rest_t: float | None
    clear_t: float | None
    """The first moment from `rest_t` on at which no hand hides the bead."""
    marbles: dict[str, int]
    """Each marble's spool at the turn's end."""
    tags: tuple[str, ...]


class Evening:
    """A scripted run of turns. `quirks` and `board` come from the seed unless they are given."""

    def __init__(
        self,
        seed: int,
        turns: int = 10,
        *,
        quirks: Collection[str] | None = None,
        board: Board | None = None,
    ) -> None:
        self.quirks = quirks_of(seed) if quirks is None else list(quirks)
        self.board = board or quirky_board(seed, self.quirks)
        self._seed = seed
        self._dice = dice = Random(f"evening {seed}")
        self.table = table = self.new_table()
        for colour, spool in zip(dice.sample(MARBLES, 4), dice.sample(NUMBERS, 4), strict=True):
            table.world.marbles[colour] = Track(Ball(table.world.spool_place(spool, 0), SEATED))
            table.marbles[colour] = spool
        table.wait(1)
        self._leaning_until = 0.0
        self.turns: list[TurnTruth] = []
        while len(self.turns) < turns:
            for kind in dice.sample(KINDS, len(KINDS))[: turns - len(self.turns)]:
                self.turns.append(self._play(kind))

    def __str__(self) -> str:
        return f"{self.board}; {', '.join(self.quirks)}"

    def new_table(self) -> Table:
        """Return an empty table as this evening's stood when play began."""
        table = Table(self.board, seed=self._seed)
        change_for_play(table, self.quirks)
        return table

    def film(self) -> Iterator[Frame]:
        """Film the whole evening as one stream, which can be done only once."""
        return self.table.film(linger=1)

    def _play(self, kind: str) -> TurnTruth:
        table, dice, world = self.table, self._dice, self.table.world
        last = self.turns[-1].call if self.turns else None
        if kind == "same-number" and not isinstance(last, int):
            kind = "plain"
        seat = len(self.turns) % 6
        table.sit(seat)
        tags = [kind, *(tag for tag, share in SHARES.items() if dice.random() < share)]
        self._shade(tags)
        self._lean(tags, (seat + dice.randint(2, 4)) % 6)
        counted_t = self._count_marble_on(tags, seat) if "marble-moved" in tags else 0
        truth = self._act(kind, last if kind == "same-number" and last else dice.choice(NUMBERS))

        clear_t = in_view_from(world, truth.rest_t) if truth else None
        seen_t = max(table.free_at, counted_t, clear_t or 0) + LEAST_LOOK_S
        table.wait(seen_t + dice.uniform(0, 0.4) - table.free_at)
        if "hurried" not in tags:
            table.wait_for_disk(dice.uniform(0.3, 1))
        return TurnTruth(
            call=truth.call if truth else None,
            from_t=world.spun_at,
            rest_t=truth.rest_t if truth else None,
            clear_t=clear_t,
            marbles=dict(table.marbles),
            tags=tuple(tags),
        )

    def _act(self, kind: str, number: Drop) -> Truth | None:
        table, dice = self.table, self._dice
        if kind in ("tidying", "beasts-moved"):
            table.pick_up_bead()
            table.spin()
            table.wait(dice.uniform(0.2, 1))
            if kind == "tidying":
                table.stop_disk()
                table.place_bead(number)
            else:
                table.move_beasts()
            return None
        truth = table.drop(
            "sloppy" if kind == "sloppy" else "spill" if kind == "spill" else number,
            rattles=2 if kind == "rattle" else None,
            creeps_s=dice.uniform(1, 2) if kind == "creep" else 0,
        )
        if kind == "hand-stop":
            table.wait_for_bead(dice.uniform(0, 0.3))
            table.stop_disk()
        if kind == "hover":
            table.hover(dice.uniform(1, 2))
        return truth

    def _shade(self, tags: list[str]) -> None:
        """Bring in or take away a head's shadow, which stays while turns in a row have the tag."""
        table, dice = self.table, self._dice
        if "head-shadow" in tags and "hard-shadows" not in self.quirks:
            tags.remove("head-shadow")
        shaded = table.world.head_shadow.at(table.free_at) is not None
        if shaded != ("head-shadow" in tags):
            place = cmath.rect(dice.uniform(40, 130), dice.uniform(0, math.tau))
            table.room.shade(None if shaded else place)

    def _lean(self, tags: list[str], seat: int) -> None:
        table = self.table
        if "leaning" in tags and table.free_at > self._leaning_until:
            with table.other_hand(seat):
                table.lean(self._dice.uniform(4, 9))
                self._leaning_until = table.free_at
        elif "leaning" not in tags and table.free_at < self._leaning_until:
            tags.append("leaning")

    def _count_marble_on(self, tags: list[str], thrower: int) -> float:
        """Have another player move a marble during the throw, and return when that ends."""
        table, dice, board = self.table, self._dice, self.board
        colour = dice.choice(list(table.marbles))
        steps = board.steps_to(table.marbles[colour])
        onward = (board.steps_to((steps + more - 1) % 12 + 1) for more in range(1, 6))
        spool = dice.choice([spool for spool in onward if spool not in table.marbles.values()])
        # Moving the beasts would undo a knock that was scripted first but comes later.
        if "loose-spools" in self.quirks and "beasts-moved" not in tags:
            tags.append("spool-knocked")
        with table.other_hand((thrower + dice.randint(1, 5)) % 6, after=dice.uniform(0, 1.2)):
            table.move_marble(colour, spool, brushing=True, knocking="spool-knocked" in tags)
            return table.free_at
