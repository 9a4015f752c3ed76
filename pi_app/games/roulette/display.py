"""How the game looks: on the ring, and on a screen."""

from collections.abc import Sequence

from pi_app.dialogue import ring_marks
from pi_app.dialogue.ring_marks import ALL_ROUND
from pi_app.dialogue.table_setup import TableSetup
from pi_app.games.roulette import narration, rules, screen, words
from pi_app.games.roulette.model import (
    Drew,
    GameDecided,
    Moved,
    Outcome,
    Phase,
    RoundEnded,
    RoundOpened,
    State,
    Stood,
    Toss,
    Tossed,
    TurnLost,
    WentOut,
)
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.messages.cues import Mark, Pattern
from pi_app.messages.views import GameView, SeatView

Marks = tuple[Mark, ...]

POINTING_S = 5.0
"""Long enough to find the spool and carry a marble there."""


def board(state: State, seat_colours: Sequence[str]) -> Marks:
    """Show the target and the marbles in a round, and a light for each beast between rounds."""
    if state.phase in (Phase.ORDER, Phase.TURN):
        marbles = (Mark((at,), seat_colours[seat]) for seat, at in state.left.items() if at)
        target = Mark((state.target,), "white", Pattern.BREATHE)
        return (*marbles,) if state.target in state.steps else (*marbles, target)
    if state.phase == Phase.TOSS:
        return ()
    herds, first = [], 0
    for seat, size in enumerate(state.herds):
        if size:
            herds.append(Mark(ALL_ROUND[first : first + size], seat_colours[seat]))
        first += size
    return tuple(herds)


def turn(state: State, seat: int, colour: str) -> Marks:
    """Run a light along the way that is left. The player's own place blinks if they may stand."""
    if state.phase == Phase.ORDER:
        return Mark(ALL_ROUND[: seat + 1], colour), Mark(ALL_ROUND, colour, Pattern.CHASE)
    steps = state.left[seat]
    blink = "blue" if colour == "white" else "white"
    way = Mark(tuple(range(steps, state.target + 1)), colour, Pattern.CHASE)
    return (way, Mark((steps,), blink, Pattern.BLINK)) if rules.may_stand(state) else (way,)


def seats(seat_colours: Sequence[str]) -> list[Marks]:
    """Show each player as so many lights, in their colour."""
    return [(Mark(ALL_ROUND[:n], colour),) for n, colour in enumerate(seat_colours, 1)]


def proposed_target(steps: int) -> Marks:
    return (Mark((steps,), "yellow", Pattern.BLINK),)


def pointing(places: dict[int, int | None], seat_colours: Sequence[str]) -> Marks:
    """Show where marbles belong. One that should be off the board is shown across the ring."""
    return tuple(
        Mark((2, 6, 10) if steps is None else (steps,), seat_colours[seat], Pattern.BLINK)
        for seat, steps in places.items()
    )


def event(outcomes: Sequence[Outcome], after: State, seat_colours: Sequence[str]) -> Marks:
    """Return the marks of the last outcome that has any, so that a win outranks its drop."""
    options = (
        _of_play(o, after, seat_colours) or _of_ends(o, seat_colours) for o in outcomes[::-1]
    )
    return next((marks for marks in options if marks), ())


def _of_play(outcome: Outcome, after: State, colour: Sequence[str]) -> Marks:
    match outcome:
        case RoundOpened(_, steps):
            return (Mark(ALL_ROUND[:steps], "white", Pattern.SWEEP),)
        case Drew(seat, drop):
            return (Mark(ring_marks.drop_places(drop), colour[seat], Pattern.SWEEP),)
        case Moved(seat, start, end, _, None):
            return (Mark(ALL_ROUND[start:end], colour[seat], Pattern.SWEEP),)
        case Moved(seat, start, end, _, int(displaced)):
            back = Mark((start,), colour[displaced], Pattern.BLINK)
            return (Mark(ALL_ROUND[start:end], colour[seat], Pattern.SWEEP), back)
        case WentOut():
            return ring_marks.REFUSED
        case TurnLost(seat, drop):
            return (Mark(ring_marks.drop_places(drop), colour[seat], Pattern.BREATHE),)
        case Stood(seat) if after.phase == Phase.TURN:
            return (Mark((after.left[seat],), colour[seat]),)
    return ()


def _of_ends(outcome: Outcome, colour: Sequence[str]) -> Marks:
    match outcome:
        case RoundEnded(None) | GameDecided(None):
            return (Mark(ALL_ROUND, "white", Pattern.BREATHE),)
        case RoundEnded(int(seat)) | GameDecided(int(seat)):
            return (Mark(ALL_ROUND, colour[seat], Pattern.SWEEP),)
        case Tossed(seat, Toss.LOST):
            return ring_marks.REFUSED
        case Tossed(seat):
            return (Mark(ALL_ROUND, colour[seat], Pattern.SWEEP),)
    return ()


def view(sheet: Scoresheet, setup: TableSetup) -> GameView:
    terms, state = sheet.terms, sheet.now
    places = state.left if state.phase == Phase.TURN else dict.fromkeys(state.playing, 0)
    seats = tuple(
        SeatView(
            name=name,
            colour=colour,
            place=places.get(seat),
            holding=words.holding(state.herds[seat]),
            note=words.seat_note(state, seat),
            to_play=seat == state.to_play,
        )
        for seat, (name, colour) in enumerate(zip(state.names, sheet.colours, strict=True))
    )
    return GameView(
        title=words.title_in_play(terms, state),
        seats=seats,
        spools=tuple(terms.spool_at(place) for place in ALL_ROUND),
        target=state.target or None,
        last_event=narration.in_full(state.names, sheet.entries[-1].outcomes)
        if sheet.entries
        else "",
        state=sheet.state(),
        played=sheet.played,
        drawing="spools",
        details={"herds": state.herds, "chances": screen.chances(terms, state)},
        offers=tuple(screen.offers(sheet)),
        seating=tuple(screen.seating(sheet, setup)),
        has_marbles=True,
    )
