"""The ways in which a real table differs from a tidy one, by name, and seeded mixtures of them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from random import Random

from pi_app.sim.board import Board
from pi_app.sim.scene import Lamp
from pi_app.sim.table import Table

POCKETS = ("cups", "cups", "cups", "bays", "dark-walls", "trough", "painted-trough", "flat")
"""The kinds of pockets, dealt one each to a block of as many seeds."""
SEEDS_A_QUIRK = 2
"""How many seeds of a block get each of the other quirks."""


def _painted(board: Board) -> Board:
    """Paint the disk, and give it a black or steel bead, since only those show on every paint."""
    return replace(board, painted=True, bead="steel" if board.bead == "steel" else "black")


def _unpainted(board: Board) -> Board:
    """Leave the disk bare, and give a walnut one an ivory bead, since black would not show."""
    bead = "ivory" if board.disk_wood == "walnut" else board.bead
    return replace(board, painted=False, bead=bead)


def _small_disk(board: Board, dice: Random) -> Board:
    radius = dice.uniform(66, 80)
    return replace(
        board, disk_radius=radius, spool_gap=150 - radius, bead_radius=4.5, size=(800, 600)
    )


def _another_lamp(table: Table, dice: Random) -> None:
    board = table.board
    lamp = Lamp(
        bearing=board.lamp_bearing + dice.uniform(70, 290),
        elevation=dice.uniform(38, 50) if board.lamp_elevation > 58 else dice.uniform(64, 78),
        warmth=dice.uniform(-0.7, -0.3) if board.lamp_warmth > 0.4 else dice.uniform(0.8, 1),
        exposure_s=min(max(2 * board.exposure_s, 0.01), 0.02),
        noise=2.4,
    )
    table.room.change_lamp(lamp)
    table.room.light(level=dice.uniform(0.55, 0.75))


def _hard_shadows(table: Table, dice: Random) -> None:
    # Under a dim lamp the deepest shadow would hide the bead from people too.
    dim = table.world.lighting.at(table.free_at).level < 1
    table.room.light(hard_shadows=dice.uniform(0.3 if dim else 0.12, 0.48))


def _unlocked_exposure(table: Table, _dice: Random) -> None:
    table.camera.exposure_locks = False


# Quirks of the board itself, which its kit shows too.
BOARD_QUIRKS: dict[str, Callable[[Board, Random], Board]] = {
    "cups": lambda board, _: replace(_unpainted(board), pockets="cups"),
    "bays": lambda board, _: replace(board, pockets="bays"),
    "dark-walls": lambda board, _: replace(
        board, pockets="bays", dark_walls=True, bead="black", disk_wood="maple"
    ),
    "trough": lambda board, _: replace(_unpainted(board), pockets="trough"),
    "painted-trough": lambda board, _: replace(_painted(board), pockets="trough"),
    "flat": lambda board, _: replace(board, pockets="flat"),
    "faint-numerals": lambda board, dice: replace(_painted(board), ink=dice.uniform(0.25, 0.4)),
    "knob": lambda board, _: replace(board, knob=True),
    "wobble": lambda board, dice: replace(board, wobble=dice.randint(18, 25) / 10),
    "wooden-bead": lambda board, _: replace(board, bead="wooden"),
    "small-disk": _small_disk,
    "steep": lambda board, dice: replace(board, tilt=dice.uniform(32, 40), fill=0.84),
}

# What changes after the kit was made.
PLAY_QUIRKS: dict[str, Callable[[Table, Random], None]] = {
    "another-lamp": _another_lamp,
    "hard-shadows": _hard_shadows,
    "shifted-disk": lambda table, dice: table.room.shift_disk(dice.uniform(2.5, 4)),
    "loose-spools": lambda table, _: table.room.shift_spools(5),
    "ringing-mount": lambda table, dice: table.room.loosen_mount(dice.uniform(1, 2)),
    "unlocked-exposure": _unlocked_exposure,
}


def quirks_of(seed: int) -> list[str]:
    """Return a seed's quirks. Seeds 1 to 8 cover every quirk, as do 9 to 16, and so on."""
    block, place = divmod(seed - 1, len(POCKETS))
    dice = Random(f"quirks {block}")
    pockets = dice.sample(POCKETS, len(POCKETS))[place]
    others = [name for name in (*BOARD_QUIRKS, *PLAY_QUIRKS) if name not in POCKETS]
    places = range(len(POCKETS))
    dealt = [name for name in others if place in dice.sample(places, SEEDS_A_QUIRK)]
    # Dark walls are there to hide a black bead.
    return [pockets, *(name for name in dealt if (pockets, name) != ("dark-walls", "wooden-bead"))]


def quirky_board(seed: int, quirks: Collection[str]) -> Board:
    """Return `Board.from_seed(seed)` under a webcam, with those quirks that are a board's."""
    if unknown := set(quirks) - {*BOARD_QUIRKS, *PLAY_QUIRKS}:
        raise ValueError(f"no such quirks: {sorted(unknown)}")
    board = Board.from_seed(seed)
    board = replace(
        board,
        size=min(board.size, (800, 600)),
        fps=min(board.fps, 30.0),
        spin_speed=min(board.spin_speed, 550.0),
        noise=Random(f"noise {seed}").uniform(0.6, 2.4),
        noise_blur=1.0,
    )
    for name, change in BOARD_QUIRKS.items():
        if name in quirks:
            # Each has its own dice, so that leaving one out changes no other.
            board = change(board, Random(f"{name} {seed}"))
    return board


def change_for_play(table: Table, quirks: Collection[str]) -> None:
    """Bring about those of the quirks that come after the kit."""
    for name, change in PLAY_QUIRKS.items():
        if name in quirks:
            change(table, Random(f"{name} {table.board.seed}"))
