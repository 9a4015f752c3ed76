"""Shows Ficlets on the ring. A sale, a capture and a win deliberately get no light effect."""

from collections.abc import Sequence

from pi_app.dialogue.ring_marks import ALL_ROUND
from pi_app.games.ficlets.board import Role
from pi_app.games.ficlets.model import Moved, Outcome, Phase
from pi_app.games.ficlets.scoresheet import Scoresheet
from pi_app.messages.cues import Mark, Pattern

Marks = tuple[Mark, ...]

COLOURS = {Role.OWNER: "amber", Role.TRADER: "purple", Role.HUNTER: "teal", Role.CONDUCTOR: "blue"}
QUARTERS = {role: ALL_ROUND[3 * place : 3 * place + 3] for place, role in enumerate(Role)}


def board(sheet: Scoresheet) -> Marks:
    """Light a place in each role's quarter for each corner that it has reached."""
    rings, players = sheet.terms.board.rings, sheet.now.players
    lit = {
        role: QUARTERS[role][: rings[role].corners_reached(players[role].space)] for role in Role
    }
    return tuple(Mark(places, COLOURS[role]) for role, places in lit.items() if places)


def awaiting(role: Role, phase: Phase) -> Marks:
    """Mark the role's quarter. It chases for a roll to move, and breathes for other rolls."""
    pattern = Pattern.CHASE if phase == Phase.MOVE else Pattern.BREATHE
    return (Mark(QUARTERS[role], "white", pattern),)


def choosing(role: Role) -> Marks:
    return (Mark(QUARTERS[role], "yellow", Pattern.BLINK),)


def how_many(count: int) -> Marks:
    """Show a count as lights. With none, or past twelve, the twelfth light blinks."""
    lights = Mark(ALL_ROUND[:count], "white")
    return (lights,) if 0 < count <= 12 else (lights, Mark((12,), "yellow", Pattern.BLINK))


def price(hundreds: int) -> Marks:
    return (Mark(ALL_ROUND[: (hundreds - 1) % 12 + 1], "blue"),)


def move(outcomes: Sequence[Outcome]) -> Marks:
    for outcome in outcomes:
        if isinstance(outcome, Moved) and outcome.end > outcome.start:
            return (Mark(ALL_ROUND[: outcome.end - outcome.start], COLOURS[outcome.role]),)
    return ()
