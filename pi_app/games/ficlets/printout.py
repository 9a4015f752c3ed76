"""The board as one page of SVG, to be printed. The companion keeps the cards."""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape

from pi_app.games.ficlets import words
from pi_app.games.ficlets.board import CORNERS, BoardRing, PaperBoard, Role

# In millimetres, on a page that fits both A4 and US Letter.
WIDTH, HEIGHT, MARGIN, TOP = 210, 279, 10, 27
SQUARE = WIDTH - 2 * MARGIN
BAND, GAP = 14.0, 4.5
"""A ring's width, which takes a small counter, and the room above it for its name."""
INK = "#222222"
TINTS = {
    Role.OWNER: "#f3e6cc",
    Role.TRADER: "#e6def0",
    Role.HUNTER: "#d7ebe6",
    Role.CONDUCTOR: "#d9e4f5",
}
KEY = (
    "Start at the arrow and go clockwise. The first to reach the last corner of their ring wins.",
    "Nobody lands on or passes a corner with less money than its sum. The sum is shown, not paid.",
    "A corner gives a reward card, once. Landing on a star gives a risk card.",
    "The companion keeps the money and the cards, and says where each piece belongs.",
)
CREDIT = (
    "Ficlets is by Connor Williams, Paul Merrick, John Pitts and Megan Lee.",
    "Their sheet gives no ring lengths or sums. These come from the board file named above.",
)


def draw(board: PaperBoard) -> str:
    middle = WIDTH / 2
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}mm" height="{HEIGHT}mm" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="Helvetica, Arial, sans-serif">',
        f"<title>{words.TITLE}: {escape(board.title)}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        _text(MARGIN, 17, words.TITLE, 8, anchor="start", bold=True),
        *_lines(WIDTH - MARGIN, 14, textwrap.wrap(board.title, 70), 3, anchor="end"),
    ]
    for depth, role in enumerate(Role):
        parts += _ring(role, board.rings[role], depth * (BAND + GAP))
    parts += _lines(middle, TOP + SQUARE / 2 - 11, _starting_money(board), 3.4)
    below = TOP + SQUARE + 9
    parts += _lines(MARGIN, below, textwrap.wrap(words.NOTE, 118), 3.3, anchor="start")
    parts += _lines(MARGIN, below + 17, KEY, 3.3, anchor="start")
    parts += _lines(MARGIN, below + 39, CREDIT, 2.7, anchor="start")
    return "\n".join([*parts, "</svg>\n"])


def _starting_money(board: PaperBoard) -> list[str]:
    sums = (f"{words.name(role)} ${board.rings[role].money:,}" for role in Role)
    return ["Starting money", "", *sums]


def _ring(role: Role, ring: BoardRing, inset: float) -> Iterator[str]:
    left, top, size = MARGIN + inset, TOP + inset, SQUARE - 2 * inset
    yield _text(WIDTH / 2, top - 1.1, words.FULL_NAMES[role], 3.2, bold=True)
    # The edges of the columns and rows. Corners are square, and other spaces share the rest.
    edges = [0, *(BAND + n * (size - 2 * BAND) / (ring.side - 1) for n in range(ring.side)), size]
    for space in range(CORNERS * ring.side):
        column, row = _cell(space, ring.side)
        x, y = left + edges[column], top + edges[row]
        width, height = edges[column + 1] - edges[column], edges[row + 1] - edges[row]
        needs = ring.sum_at(space) if 0 < space <= ring.goal else None
        fill = TINTS[role] if needs is None and space <= ring.goal else "white"
        line = 0.25 if needs is None else 0.6
        yield (
            f'<rect x="{x:.2f}" y="{y:.2f}" width="{width:.2f}" height="{height:.2f}" '
            f'fill="{fill}" stroke="{INK}" stroke-width="{line}"/>'
        )
        yield from _legend(ring, space, x + width / 2, y + height / 2, width, height)


def _cell(space: int, side: int) -> tuple[int, int]:
    """Return a space's column and row."""
    edge, along = divmod((space - 1) % (CORNERS * side), side)
    return ((along, 0), (side, along), (side - along, side), (0, side - along))[edge]


def _legend(
    ring: BoardRing, space: int, x: float, y: float, width: float, height: float
) -> Iterator[str]:
    size = min(3.0, 0.7 * width, 0.7 * height)
    if space == 0:
        yield f'<path d="M{x:.2f} {y - size / 2:.2f}l{size / 2:.2f} {size:.2f}h{-size:.2f}z"/>'
    elif space > ring.goal:
        yield from [_star(x, y, size * 0.8)] if ring.is_star(space) else []
    elif (needs := ring.sum_at(space)) is not None:
        yield _text(x, y - 2.6, f"{space}, last" if space == ring.goal else str(space), 2.6)
        sum_text = f"${needs:,}"
        yield _text(x, y + 2.2, sum_text, min(3.4, 22 / len(sum_text)), bold=True)
    elif ring.is_star(space):
        across, down = (3, 0) if width > height else (0, 3)
        yield _star(x - across, y - down, size * 0.8)
        yield _text(x + across, y + down + size / 3, str(space), size)
    else:
        yield _text(x, y + size / 3, str(space), size)


def _star(x: float, y: float, radius: float) -> str:
    """Draw a star, since a font's * sits high and small."""
    across, up = radius * 0.87, radius / 2
    arms = ((0, radius), (across, up), (across, -up))
    path = "".join(f"M{x - a:.2f} {y - b:.2f}L{x + a:.2f} {y + b:.2f}" for a, b in arms)
    return f'<path d="{path}" stroke="{INK}" stroke-width="0.6" stroke-linecap="round"/>'


def _lines(
    x: float, y: float, lines: Sequence[str], size: float, anchor: str = "middle"
) -> list[str]:
    return [_text(x, y + 1.4 * size * n, line, size, anchor=anchor) for n, line in enumerate(lines)]


def _text(
    x: float, y: float, text: str, size: float, *, anchor: str = "middle", bold: bool = False
) -> str:
    weight = ' font-weight="bold"' * bold
    return (
        f'<text x="{x:.2f}" y="{y:.2f}" font-size="{size:.2f}" text-anchor="{anchor}" '
        f'fill="{INK}"{weight}>{escape(text)}</text>'
    )
