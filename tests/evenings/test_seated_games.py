"""The whole program referees seated people through pixels, and nobody touches a button.

`pytest -m long -s tests/evenings/test_seated_games.py` prints the counts.
"""

import math
from bisect import bisect
from collections import Counter
from dataclasses import replace
from difflib import SequenceMatcher
from random import Random

import pytest

from pi_app.dialogue.table_setup import Presets
from pi_app.games import registry
from pi_app.messages.cues import Say
from pi_app.messages.observations import DropCalled
from pi_app.sim.board import MARBLES, Board
from tests.support.footage.family import Family, ThrowTruth
from tests.support.harness import CAMERA_ONLY, TableHarness, scratch_folder

SEEDS = range(101, 113)
DROPS_FOR_EACH_QUESTION = 15
SAME_SIDE = math.radians(30)


class SeatedGame(TableHarness):
    """One game on a board of its own, refereed as a film of it would be."""

    def __init__(self, seed, habits=None):
        dice, board = Random(f"seated game {seed}"), Board.from_seed(seed)
        board = replace(
            board,
            size=(640, 480),
            fps=15.0,
            spin_speed=min(board.spin_speed, 400),
            fill=dice.uniform(0.72, 0.95),
        )
        names = tuple(colour.capitalize() for colour in MARBLES[: dice.choice([2, 3, 4, 6])])
        target = board.steps_to(dice.randint(8, 12))
        self.timed = []
        presets = Presets(
            players=names,
            game="1",
            target=target,
            unattended=True,
            house_rules={"broke": "plays-on"},
        )
        super().__init__(
            scratch_folder(),
            board=board,
            seed=seed,
            without=CAMERA_ONLY,
            presets=presets,
        )
        heading = f"players: {', '.join(names)}\nnumbering: {board.numbering}\nbroke: plays-on"
        self.table.wait(5)
        self.family = Family(
            self.table, registry.read(heading), target=target, seed=seed, habits=habits
        )

    def step(self, now, message):
        if isinstance(message, DropCalled | Say):
            self.timed.append((now, message))
        return super().step(now, message)

    def counts(self):
        with self:
            self.wait(self.table.free_at + 10)
        throws, sheet = self.family.throws, after_undos(self.sheet)
        starts = [throw.released_t for throw in throws]
        timed = [(bisect(starts, t) - 1, message) for t, message in self.timed]
        asked = [at for at, said in timed if isinstance(said, Say) and "?" in said.text]
        sides = {at: call.side for at, call in timed if isinstance(call, DropCalled)}
        wrong = wrongly_charged(throws, sheet)
        true_sheet = self.family.sheet
        return Counter(
            games=1,
            exact=sheet in (true_sheet, [*true_sheet, true_sheet[0]]),
            drops=len(throws),
            no_turn=sum(throw.kind != "turn" for throw in throws),
            sides=right_sides(throws, sides),
            questions=len(asked),
            wrong=len(wrong),
            silent=len(wrong - set(asked)),
        )


def after_undos(lines):
    sheet = []
    for line in lines:
        sheet = sheet[:-1] if line == "undo" else [*sheet, line.split(" #")[0]]
    return sheet


def wrongly_charged(throws, sheet):
    """The indexes of the throws that the sheet gives to another, or wrongly has or lacks."""
    events = (line.split() for line in sheet)
    written = [(name, drop) for name, drop in events if name != "target" and drop != "stand"]
    turns = [at for at, throw in enumerate(throws) if throw.kind == "turn"]
    true = [(throws[at].player, str(throws[at].drop)) for at in turns]
    wrong = set()
    for change, first, end, start, stop in SequenceMatcher(
        None, true, written, False
    ).get_opcodes():
        if change != "equal":
            wrong |= set(turns[first:end])
        if change != "equal" and stop - start > end - first:
            between = range(turns[first - 1] + 1 if first else 0, [*turns, len(throws)][end])
            wrong |= set(between) or {between.start - 1}
    return wrong


def right_sides(throws, sides):
    """The picture may be turned against the table, so the commonest error is taken for that."""
    errors = [side - throws[at].seat for at, side in sides.items() if side is not None]
    return max(
        (sum(abs(math.remainder(a - b, math.tau)) < SAME_SIDE for b in errors) for a in errors),
        default=0,
    )


@pytest.mark.parametrize(
    ("sheet", "wrong"),
    [
        (["target 9", "Red 3", "Blue 4", "Red stand", "Blue 6"], set()),
        (["Red 3", "Blue 4", "Red 6"], {3}),
        (["Red 3", "Blue 4", "Red 2", "Blue 6"], {2}),
        (["Red 3", "Blue 6"], {1}),
    ],
)
def test_the_judge_finds_a_drop_that_is_wrongly_charged(sheet, wrong):
    made = [("Red", 3, "turn"), ("Blue", 4, "turn"), ("Blue", 2, "for-fun"), ("Blue", 6, "turn")]
    throws = [ThrowTruth(player, drop, 0, 0, kind) for player, drop, kind in made]
    assert wrongly_charged(throws, sheet) == wrong


@pytest.mark.long
def test_no_drop_is_left_charged_to_the_wrong_player_in_silence():
    games = {seed: SeatedGame(seed).counts() for seed in SEEDS}
    counts = sum(games.values(), Counter())
    print(dict(counts))
    assert [seed for seed, game in games.items() if game["silent"]] == []
    assert counts["questions"] * DROPS_FOR_EACH_QUESTION <= counts["drops"]
    assert counts["sides"] >= 0.98 * counts["drops"]
