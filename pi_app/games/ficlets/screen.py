"""The game on a screen: the board, the ledger, and all that can be done now as buttons."""

from collections.abc import Iterator, Mapping, Sequence

from pi_app.dialogue.phrasing import DROPS
from pi_app.dialogue.table_setup import TableSetup
from pi_app.games.ficlets import model, rules, words
from pi_app.games.ficlets.board import Role
from pi_app.games.ficlets.display import COLOURS
from pi_app.games.ficlets.heading import NAME, Dice, dice_named, seated, write_players
from pi_app.games.ficlets.model import FACES, LEAST_PRICE, ROLLING, Act, Phase
from pi_app.games.ficlets.scoresheet import Scoresheet
from pi_app.games.protocol import LineUp, RuleError
from pi_app.language.text import _
from pi_app.messages.inputs import Device
from pi_app.messages.views import EventButton, Form, GameView, Option, SeatChoice, SeatView

LEDGER_LINES = 10
"""This many lines cover about one round."""


def form(setup: TableSetup, last: LineUp) -> Form:
    usual = Dice.DISK if Device.CAMERA in setup.fittings.devices else Dice.TABLE
    dice = last.options.get("dice", usual)
    return Form(
        name=NAME,
        title=words.TITLE,
        rules=NAME,
        seat_counts=(len(Role),),
        seat_names=tuple(words.FULL_NAMES[role] for role in Role),
        seats=last.seats,
        options=(Option("dice", _("Dice"), tuple(words.DICE_LABELS.items()), dice),),
        note=words.NOTE,
    )


def heading(seats: Sequence[SeatChoice], options: Mapping[str, str]) -> str:
    """Return the heading for a filled-in form, without the board. Raises `RuleError`."""
    if len(seats) > len(Role) or set(options) - {"dice"}:
        raise RuleError("that is not this game's form: give up to four names, and the dice")
    dice = dice_named(options.get("dice", Dice.DISK))
    return write_players(seated(seat.name for seat in seats), dice)


def view(sheet: Scoresheet) -> GameView:
    state, ledger = sheet.now, list(_ledger(sheet))
    return GameView(
        title=words.TITLE,
        seats=tuple(_seat(sheet, role) for role in Role),
        last_event=ledger[0],
        state=sheet.state(),
        played=sheet.played,
        drawing=NAME,
        details={
            "note": words.NOTE,
            "board": sheet.terms.board.title,
            "round": state.round,
            "roles": [_role(sheet, role) for role in Role],
            "escaped": state.free,
            "ledger": ledger,
            "cards": [_card(drew) for drew in _just_drawn(sheet)],
            "may_offer": _may_offer(sheet),
        },
        offers=tuple(
            EventButton(label, sheet.line(act), group) for label, act, group in _acts(sheet)
        ),
    )


def _seat(sheet: Scoresheet, role: Role) -> SeatView:
    player = sheet.now.players[role]
    _, needs = sheet.terms.board.rings[role].next_corner(player.space)
    held = f"{player.holds} {'person' if player.holds == 1 else 'people'}"
    holds = f", holds {held}" * bool(player.holds)
    return SeatView(
        name=words.name(role),
        colour=COLOURS[role],
        holding=f"space {player.space}, ${player.money:,}{holds}",
        note="" if sheet.over else "in jail" if player.jailed else f"corner ${needs:,}",
        to_play=role == sheet.now.to_play,
    )


def _ledger(sheet: Scoresheet) -> Iterator[str]:
    """Yield the ledger's latest lines, newest first."""
    told = 0
    for entry in reversed(sheet.entries):
        if line := words.narration(entry.outcomes):
            yield line
            if (told := told + 1) == LEDGER_LINES:
                return
    yield words.narration(sheet.opening_outcomes)


def _just_drawn(sheet: Scoresheet) -> list[model.DrewCard]:
    """Return the cards that people have drawn since they last acted, or else the latest card."""
    first = len(sheet)
    while first and sheet.move(first - 1).forced:
        first -= 1
    outcomes = (outcome for entry in sheet.entries[first:] for outcome in entry.outcomes)
    drawn = [outcome for outcome in outcomes if isinstance(outcome, model.DrewCard)]
    return [drew for drew in drawn if drew.role in sheet.terms.names] or drawn[-1:]


def _card(drew: model.DrewCard) -> dict[str, str]:
    return {
        "title": f"The {words.name(drew.role)}'s {drew.deck} card",
        "text": drew.card.text,
        "effects": words.card_effects(drew.card),
    }


def _role(sheet: Scoresheet, role: Role) -> dict[str, object]:
    ring, player = sheet.terms.board.rings[role], sheet.now.players[role]
    return {
        "title": words.FULL_NAMES[role],
        "player": sheet.terms.names.get(role, words.COMPANION),
        "side": ring.side,
        "corners": list(ring.corners),
        "goal": ring.goal,
        "space": player.space,
        "money": player.money,
        "needs": ring.next_corner(player.space)[1],
        "holds": player.holds,
        "jailed": player.jailed,
    }


def _may_offer(sheet: Scoresheet) -> dict[str, object] | None:
    """Describe the offers allowed now. They are too many for buttons, so the page has a form."""
    state = sheet.now
    if state.phase != Phase.OFFER:
        return None
    return {
        "line": f"{state.turn} offers {{people}} at {{price}}",
        "most_people": state.players[state.turn].holds,
        "least_price": LEAST_PRICE[state.turn],
    }


def _acts(sheet: Scoresheet) -> Iterator[tuple[str, Act, str]]:
    """Yield each act that is open now, with its label and the heading of its group."""
    state, dice = sheet.now, sheet.terms.dice
    who = f"The {words.name(state.to_play or state.turn)}"
    if state.phase in ROLLING and dice == Dice.DISK:
        yield from ((str(d).capitalize(), model.DiskRoll(d), f"{who}'s drop") for d in DROPS)
    elif state.phase in ROLLING and dice == Dice.TABLE:
        yield from ((str(n), model.Roll(n), f"{who}'s roll") for n in range(1, FACES + 1))
    if state.phase == Phase.PURSUIT:
        yield "Let them go", model.Pass(), ""
    elif state.phase == Phase.OFFER:
        yield "Make no offer", model.Pass(), ""
    elif state.phase == Phase.ANSWER:
        yield from (("Accept", model.OfferReply(True), ""), ("Refuse", model.OfferReply(False), ""))
    elif state.phase == Phase.HELP:
        plus_one = " (+1 is from the Owner)" * rules.most_help(state).from_owner
        group = f"People helped to escape{plus_one}"
        for helps in rules.ways_to_help(state):
            yield f"{helps.people}{'+1' * helps.from_owner}", helps, group
