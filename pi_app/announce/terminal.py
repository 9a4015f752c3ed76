"""What is printed while a game is played: for people, or as JSON Lines for programs."""

import json
import math
import sys
from collections.abc import Sequence
from dataclasses import replace

from rich.console import Console, RenderableType
from rich.panel import Panel
from rich.style import Style
from rich.table import Table
from rich.text import Text

from pi_app.language.names import player
from pi_app.language.text import wording_in
from pi_app.messages.cues import Say
from pi_app.messages.inputs import DeviceFailed, DeviceReturned, JournalSetAside
from pi_app.messages.observations import DropCalled
from pi_app.messages.outcomes import SettingsFault
from pi_app.messages.part import Message
from pi_app.messages.records import GameBegun, GameResumed, GameWithdrawn, HeadingChanged, Played
from pi_app.messages.views import GameView, SeatView, View

WIDTH = 76
ROWS, COLUMNS = 9, 29
RADIUS_ROWS, RADIUS_COLUMNS = 4, 11
DISK = (".-----.", "(   o   )", "'-----'")
INKS = {
    "red": "#e5484d", "orange": "#f76b15", "amber": "#d99a00", "yellow": "#c9a800",
    "green": "#30a46c", "teal": "#12a594", "blue": "#3e83f8", "purple": "#9a5cd0",
    "pink": "#e055a5", "brown": "#ad7f58", "grey": "#8b8d98",
}  # fmt: skip
"""These are legible on dark and light terminals. Black and white use the default colour."""

_Pieces = tuple[int | None, list[tuple[str, int | None, str]]]


class SafeStdout:
    """Writes to standard output, and prints "?" for a letter that the terminal cannot show."""

    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console()

    def line(self, text: str) -> None:
        self._write(printable(text) + "\n")

    def draw(self, picture: RenderableType) -> None:
        with self._console.capture() as capture:
            self._console.print(picture)
        self._write(capture.get())

    def _write(self, text: str) -> None:
        encoding = self._console.encoding
        spelled = text.encode(encoding, "replace").decode(encoding)
        print(spelled, end="", file=self._console.file, flush=True)


class _Printer:
    def deadline(self) -> None:
        return None

    def step(self, now: float, message: Message) -> Sequence[Message]:
        match message:
            case DeviceFailed(device, reason):
                _warn(f"{device}: {reason}")
            case DeviceReturned(device):
                _warn(f"{device}: working again.")
            case SettingsFault(reason=reason):
                _warn(reason)
            case JournalSetAside(kept_as, whole):
                loss = "Nothing is lost" if whole else "Some play may be lost"
                kept = f" The damaged file is kept as {kept_as}." if kept_as else ""
                _warn(f"The journal was damaged, and has been written anew. {loss}.{kept}")
        self._print(now, message)
        return ()

    def _print(self, now: float, message: Message) -> None:
        raise NotImplementedError


class JsonLines(_Printer):
    def _print(self, now: float, message: Message) -> None:
        if fields := _json_fields(message):
            print(json.dumps({"t": round(now, 2), **fields}), flush=True)


class Terminal(_Printer):
    """Prints each sentence, and the board whenever a marble or a beast has moved."""

    def __init__(self, console: Console | None = None) -> None:
        console = console or Console()
        self._screen = SafeStdout(console)
        self._is_log = not console.file.isatty()
        self._drawn: _Pieces | None = None

    def _print(self, now: float, message: Message) -> None:
        match message:
            case Say(text=text, in_log=in_log) if text:
                self._screen.line(in_log if self._is_log and in_log else text)
            case View(game) if game.state and _pieces(game) != self._drawn:
                self._drawn = _pieces(game)
                render = wording_in(message.language).render
                seats = tuple(replace(seat, name=render(player(seat.name))) for seat in game.seats)
                self._screen.draw(draw_board(replace(game, seats=seats)))


def draw_board(game: GameView) -> Panel:
    sides = Table.grid(padding=(0, 1))
    if game.spools:
        sides.add_column(width=COLUMNS, no_wrap=True)
    sides.add_column(vertical="middle")
    sides.add_row(*([_clock_face(game)] if game.spools else []), _seats(game.seats))
    return Panel(sides, title=Text(printable(game.title)), border_style="dim", width=WIDTH)


def _clock_face(game: GameView) -> Text:
    cells = [[Text(" ") for _ in range(COLUMNS)] for _ in range(ROWS)]

    def put(row: int, middle: int, label: Text) -> None:
        start = max(middle - len(label) // 2, 0)
        for column in range(start, min(start + len(label), COLUMNS)):
            cells[row][column] = label[column - start]

    for place, spool in enumerate(game.spools, start=1):
        turn = 2 * math.pi * place / len(game.spools)
        label = Text(f"[{spool}]", "bold") if place == game.target else Text(str(spool), "dim")
        put(
            ROWS // 2 - round(RADIUS_ROWS * math.cos(turn)),
            COLUMNS // 2 - round(RADIUS_COLUMNS * math.sin(turn)),
            label + _marbles_at(place, game.seats),
        )
    put(1, COLUMNS // 2, _marbles_at(0, game.seats))
    for row, line in enumerate(DISK, start=ROWS // 2 - 1):
        put(row, COLUMNS // 2, Text(line, INKS["brown"]))
    return Text("\n").join(Text().join(row) for row in cells)


def _marbles_at(place: int, seats: Sequence[SeatView]) -> Text:
    return Text().join(_marble(seat, seats) for seat in seats if seat.place == place)


def _marble(seat: SeatView, seats: Sequence[SeatView]) -> Text:
    """Draw a marble as a unique letter, so that it can be told apart without colour."""
    initials = [printable(other.name)[:1].upper() for other in seats]
    index = seats.index(seat)
    distinct = len(set(initials)) == len(seats) and all(
        i.isascii() and i.isalpha() for i in initials
    )
    letter = initials[index] if distinct else chr(ord("a") + index)
    return Text.assemble((letter, _ink(seat) + Style(reverse=True, bold=True)))


def _seats(seats: Sequence[SeatView]) -> Text:
    names = [Text(printable(s.name), _ink(s) + Style(bold=s.to_play)) for s in seats]
    holdings = [Text(printable(seat.holding)) for seat in seats]
    for column in (names, holdings):
        width = max((cell.cell_len for cell in column), default=0)
        for cell in column:
            cell.align("left", width)
    return Text("\n").join(
        Text.assemble(
            *("> " if seat.to_play else "  ", _marble(seat, seats), " ", name),
            *("  ", holding, "  ", (printable(seat.note), "dim")),
        )
        for seat, name, holding in zip(seats, names, holdings, strict=True)
    )


def _ink(seat: SeatView) -> Style:
    known = [INKS[word] for word in seat.colour.replace("-", " ").split() if word in INKS]
    return Style(color=known[-1]) if known else Style()


def _pieces(game: GameView) -> _Pieces:
    return game.target, [(seat.name, seat.place, seat.holding) for seat in game.seats]


def _json_fields(message: Message) -> dict[str, object]:
    match message:
        case Say(text=text, in_log=in_log) if text:
            return {"say": in_log or text}
        case GameBegun(heading) | HeadingChanged(heading):
            return {"heading": heading}
        case GameWithdrawn():
            return {"withdrawn": True}
        case GameResumed(number):
            return {"resumed": number}
        case Played(line):
            return {"event": line}
        case DropCalled(candidates, sure, revises):
            call: dict[str, object] = {"call": candidates[0] if sure else "unsure"}
            call |= {} if sure else {"candidates": list(candidates)}
            return call | ({"revises": True} if revises else {})
        case DeviceFailed(device, reason):
            return {"fault": device.value, "reason": reason}
    return {}


def _warn(problem: str) -> None:
    print("timedisk:", printable(problem), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Replace control characters with spaces, so that a name cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
