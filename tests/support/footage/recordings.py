"""Writing a simulated board's calibration kit, and clips and stills with their answers.

python -m tests.support.footage.recordings DIR --seed 3 [--evening | --printed]
"""

import argparse
import cmath
import json
import math
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from random import Random

from pi_app.messages.observations import Drop
from pi_app.sim.board import MARBLES, NUMBERS, Board
from pi_app.sim.kit import LEAD_IN_S, write_clip, write_kit, write_still
from pi_app.sim.room import Room
from pi_app.sim.table import Table, Truth
from tests.support.footage.evening import Evening
from tests.support.footage.visibility import in_view_from

Act = Callable[[Table], Truth | None]


def _then(first: Act, second: Callable[[Table], object]) -> Act:
    def both(table: Table) -> Truth | None:
        truth = first(table)
        second(table)
        return truth

    return both


def _stop_by_hand(table: Table) -> None:
    table.wait_for_bead(0.2)
    table.stop_disk()


def _spin_again(table: Table) -> None:
    table.spin()
    table.wait(2)


def _spin_empty(table: Table) -> None:
    table.pick_up_bead()
    _spin_again(table)


def _number(table: Table) -> int:
    return Random(table.now).choice(NUMBERS)


ACTS: dict[str, Act] = {
    "plain": lambda table: table.drop(_number(table), rattles=0, circles_s=0),
    "rattle": lambda table: table.drop(_number(table), rattles=2),
    "spill": lambda table: table.drop("spill"),
    "sloppy": lambda table: table.drop("sloppy"),
    "hover": _then(lambda table: table.drop(_number(table)), lambda table: table.hover(1.5)),
    "left-in-pocket": _spin_again,
    "chance": lambda table: table.drop(),
    "hand-stop": _then(lambda table: table.drop(_number(table)), _stop_by_hand),
    "placed": lambda table: table.place_bead(_number(table)),
    "circles": lambda table: table.drop(_number(table), circles_s=1.5),
    "no-bead": _spin_empty,
    "reach-after": _then(lambda table: table.drop(_number(table)), Table.reach_across),
    "still-disk": lambda table: table.drop(_number(table), spin=False),
    "reach": Table.reach_across,
}

# What may have happened to the room since the kit was made.
ROOM_CHANGES: dict[str, Callable[[Room], None]] = {
    "dim": lambda room: room.light(level=0.6),
    "bright": lambda room: room.light(level=1.25),
    "warm": lambda room: room.light(warmth=0.8),
    "second-lamp": lambda room: room.light(second_lamp=120 + 60j),
    "shadow": lambda room: room.light(shadow=-70 + 50j),
    "flicker": lambda room: room.light(flicker=0.06),
    "glow": lambda room: room.light(glow=(0.0, 0.05, 0.2)),
    "bump": lambda room: room.nudge_camera(),
    "board-bump": lambda room: room.nudge_board(),
    "beasts-moved": lambda room: room.shuffle_beasts(),
}


def write_board(board: Board, folder: Path, *, drops: int = 20, stills: int = 12) -> None:
    """Write `kit/`, `drops/NN.mp4`, `stills/NN.jpg`, and the answers in `truth.json`."""
    write_kit(board, folder / "kit")
    (folder / "drops").mkdir(exist_ok=True)
    clips = {f"{n:02}.mp4": _drop(board, n, folder / "drops") for n in range(1, drops + 1)}
    pictures = _stills(board, folder / "stills", [None] * stills)
    _write_truth(folder, about=f"{board}; simulated", drops=clips, stills=pictures)


def write_evening(evening: Evening, folder: Path, *, stills: int = 12) -> None:
    """Write `kit/`, `evenings/01.mp4`, `stills/NN.jpg`, and the answers in `truth.json`."""
    board, about = evening.board, f"{evening}; simulated"
    write_kit(board, folder / "kit")
    (folder / "evenings").mkdir(exist_ok=True)
    write_clip(folder / "evenings/01.mp4", evening.film(), board)
    pictures = _stills(board, folder / "stills", [evening.new_table() for _ in range(stills)])
    turns = [{**asdict(turn), "borderline": False} for turn in evening.turns]
    _write_truth(folder, about=about, drops={}, evenings={"01.mp4": turns}, stills=pictures)


def _mid_evening(board: Board, dice: Random, table: Table | None = None) -> tuple[Table, list[str]]:
    """Set a table up with marbles about, the disk at any angle, and maybe the room changed."""
    # A given table has its changes already, and some upsets would undo them.
    upset_names = ["bump", "board-bump", "beasts-moved"] if table else list(ROOM_CHANGES)
    table = table or Table(board, seed=dice.randrange(10**6))
    table.sit(dice.randrange(6))
    colours = dice.sample(MARBLES, dice.randint(2, 6))
    for colour, spool in zip(colours, dice.sample(NUMBERS, len(colours)), strict=True):
        table.move_marble(colour, spool if dice.random() < 0.8 else None)
    upsets = dice.sample(upset_names, dice.choice((0, 1, 1, 2)))
    for upset in upsets:
        ROOM_CHANGES[upset](table.room)
    table.spin()
    table.wait_for_disk(dice.random())
    return table, upsets


def _drop(board: Board, number: int, folder: Path) -> dict[str, object]:
    dice = Random(f"drop {board.seed} {number}")
    act = list(ACTS)[(number - 1) % len(ACTS)]
    table, upsets = _mid_evening(board, dice)
    if act == "left-in-pocket" or dice.random() < 0.6:
        table.place_bead(dice.choice(NUMBERS))
    table.advance(start := table.free_at)
    table.wait(LEAD_IN_S)
    truth = ACTS[act](table)
    table.wait_for_bead(2)
    times: dict[str, float | None] = dict.fromkeys(("rest_t", "clear_t", "disk_stop_t"))
    if truth and truth.call:
        times.update(rest_t=truth.rest_t, clear_t=in_view_from(table.world, truth.rest_t))
    if start < table.world.disk_stops_at < table.free_at:
        times["disk_stop_t"] = table.world.disk_stops_at
    write_clip(folder / f"{number:02}.mp4", table.film(linger=0), board)
    return {
        "call": truth.call if truth else None,
        **{name: None if t is None else round(t - start, 3) for name, t in times.items()},
        "borderline": False,
        "tags": [act, *upsets],
    }


def _stills(board: Board, folder: Path, tables: Iterable[Table | None]) -> dict[str, object]:
    """Write a still of each table, making a new one for each None, and return the answers."""
    folder.mkdir(exist_ok=True)
    return {f"{n:02}.jpg": _still(board, n, folder, table) for n, table in enumerate(tables, 1)}


def _still(board: Board, number: int, folder: Path, table: Table | None) -> dict[str, object]:
    dice = Random(f"still {board.seed} {number}")
    table, upsets = _mid_evening(board, dice, table)
    if table.world.lighting.at(table.free_at).hard_shadows and number % 2:
        table.room.shade(cmath.rect(dice.uniform(40, 130), dice.uniform(0, math.tau)))
        table.wait(1)
        upsets.append("head-shadow")
    places: list[Drop | None] = [*NUMBERS, "sloppy", "sloppy", "spill", None]
    if bead := dice.choice(places):
        table.place_bead(bead)
    write_still(folder / f"{number:02}.jpg", table.still())
    return {
        "bead": None if bead == "spill" else bead,
        "marbles": table.marbles,
        "borderline": False,
        "tags": upsets,
    }


def _write_truth(folder: Path, **truth: object) -> None:
    (folder / "truth.json").write_text(json.dumps(truth, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a simulated board's recordings.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, help="which board; the demo's if left out")
    parser.add_argument("--drops", type=int, help="20 if left out, or 10 in an evening")
    parser.add_argument("--stills", type=int, default=12)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--evening", action="store_true", help="a quirky table, with --drops turns in one clip"
    )
    kind.add_argument("--printed", action="store_true", help="the build guide's plastic board")
    chosen = parser.parse_args()
    if chosen.evening:
        evening = Evening(chosen.seed or 0, 10 if chosen.drops is None else chosen.drops)
        write_evening(evening, chosen.folder, stills=chosen.stills)
        print(f"{chosen.folder}: {evening}")
        return
    board = Board() if chosen.seed is None else Board.from_seed(chosen.seed)
    board = board.printed() if chosen.printed else board
    drops = 20 if chosen.drops is None else chosen.drops
    write_board(board, chosen.folder, drops=drops, stills=chosen.stills)
    print(f"{chosen.folder}: {board}")


if __name__ == "__main__":
    main()
