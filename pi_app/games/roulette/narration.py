"""Puts the outcomes of an event into words, in full or in brief.

A call is always a plain name and a plain number. Only good news has playful wordings.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

from pi_app.dialogue.phrasing import a_drop, number, players
from pi_app.games.roulette import words
from pi_app.games.roulette.model import (
    BEASTS,
    FIVER,
    Departed,
    DrawTied,
    Drew,
    GameDecided,
    Joined,
    Moved,
    OrderDrawn,
    Outcome,
    PlayStopped,
    RoundEnded,
    RoundOpened,
    State,
    Stood,
    Terms,
    Toss,
    Tossed,
    TurnLost,
    WentOut,
)
from pi_app.language.names import player
from pi_app.language.tags import Tag
from pi_app.language.text import N_, Text, _, joined, ngettext, tagged
from pi_app.messages.observations import Drop

Pick = Callable[[Sequence[str]], str]
"""Chooses one of several wordings."""

# Translators: One word, said after a drop that goes too far.
OUT = _("Out.")
ALL_PAY = _("All pay.")
NOBODY_WINS = _("Nobody wins.")
_ON_THE_TARGET = (_("On the target!"), _("On the dot!"), _("Right on time!"))
_ALL_OUT = (_("Everybody is out."), _("Nobody is left."))
_ALL_TWELVE = (_("All twelve beasts!"), _("The whole menagerie!"), _("Every last beast!"))
_CONFIRMED = (
    _("The universe confirms it."),
    _("The universe agrees."),
    _("It was always to be so."),
)
_ABANDON = (_("Extreme Abandon!"), _("The beasts stampede!"))
_SWAP = (
    N_("Time runs backward for {name}."),
    N_("The clock turns back for {name}."),
)
_ROUND_WON = (N_("{name} wins the round."), N_("Round to {name}."), N_("{name} takes the round."))


def wordings(name: str) -> Iterator[str]:
    """Yield all that a `Pick` may choose about a player, and what only the brief manner says."""
    yield from (OUT, ALL_PAY, NOBODY_WINS, _who_pays([name], 2), *_ON_THE_TARGET)
    yield from (round_result(n, winner) for n in range(1, BEASTS + 1) for winner in (name, None))
    yield from (_(wording, name=player(name)) for wording in (*_SWAP, *_ROUND_WON))
    yield from (*_ALL_OUT, *_ALL_TWELVE, *_CONFIRMED, *_ABANDON)


def plainest(wordings: Sequence[str]) -> str:
    return wordings[0]


def in_full(
    names: Sequence[str],
    outcomes: Iterable[Outcome],
    pick: Pick = plainest,
    *,
    payments: bool = True,
) -> Text:
    """Tell everything. `names` are those of the seats after the event."""
    return joined(
        *(
            _of_play(names, outcome, pick)
            or _of_ends(names, outcome, pick, payments)
            or _of_seats(names, outcome, payments)
            for outcome in outcomes
        )
    )


def in_brief(
    terms: Terms,
    after: State,
    outcomes: Iterable[Outcome],
    pick: Pick = plainest,
    *,
    payments: bool = True,
) -> Text:
    """Tell only what changed, and the score when a round ends. What is rare is told in full."""
    return joined(*(_briefly(terms, after, outcome, pick, payments) for outcome in outcomes))


def _briefly(terms: Terms, after: State, outcome: Outcome, pick: Pick, payments: bool) -> str:
    names = after.names
    match outcome:
        case RoundOpened(spool):
            return words.target_taken(spool)
        case Moved(seat, start, end, to_go, displaced):
            swap = "" if displaced is None else words.back_to(terms, names[displaced], start)
            there = "" if to_go else pick(_ON_THE_TARGET)
            return joined(_call(names[seat], end - start), there, swap)
        case WentOut(seat, int(dropped)):
            name = names[seat]
            return joined(_fiver(name) if dropped == FIVER else _call(name, dropped), OUT)
        case TurnLost(seat, drop):
            return _call(names[seat], drop)
        case RoundEnded(None):
            return joined(round_result(after.rounds_ended, None), _score(after))
        case RoundEnded(int(winner), payers):
            paying = [names[seat] for seat in payers if payments]
            paid = _who_pays(paying, len(names)) if paying else ""
            return joined(round_result(after.rounds_ended, names[winner]), paid, _score(after))
        case PlayStopped():
            return _score(after)
        case GameDecided(None):
            return NOBODY_WINS
        case GameDecided(int(winner), beasts) if beasts < BEASTS:
            return _("{name} wins the game.", name=player(names[winner]))
    return in_full(names, [outcome], pick)


def round_result(round_number: int, winner: str | None) -> Text:
    nth = number(round_number)
    if winner is None:
        return tagged(
            Tag.ROUND_ENDED,
            ngettext("Round one is a tie.", "Round {number} is a tie.", round_number, number=nth),
        )
    won = ngettext(
        "Round one to {name}.", "Round {number} to {name}.", round_number,
        number=nth, name=player(winner),
    )  # fmt: skip
    return tagged(Tag.ROUND_ENDED, won)


def _who_pays(payers: Sequence[str], seats: int) -> Text:
    if len(payers) == seats - 1 > 1:
        return ALL_PAY
    # Translators: They each hand the round's winner a beast.
    return ngettext("{names} pays.", "{names} pay.", len(payers), names=players(payers))


def _score(state: State) -> str:
    """Give the score, unless one player has won every beast, which is said in its own words."""
    return "" if BEASTS in state.herds else words.score(state.names, state.herds)


def _call(name: str, drop: Drop) -> Text:
    if isinstance(drop, int):
        # Translators: The call of a drop, heard more often than anything else.
        return tagged(
            Tag.CALL, _("{name}, {number}.", name=player(name), number=number(drop)), name, drop
        )
    return tagged(Tag.CALL, _("{name}, {drop}.", name=player(name), drop=a_drop(drop)), name, drop)


def _of_play(names: Sequence[str], outcome: Outcome, pick: Pick) -> str:
    match outcome:
        case RoundOpened(spool, steps, sitting_out):
            absent = (_("{name} sits out.", name=player(names[seat])) for seat in sitting_out)
            return joined(words.target_is(spool, steps), *absent)
        case Drew(seat, drop):
            return _call(names[seat], drop)
        case DrawTied(seats):
            return _("{names} are tied.", names=players(names[seat] for seat in seats))
        case OrderDrawn(order):
            in_order: list[str] = [player(names[seat]) for seat in order]
            return tagged(
                Tag.ORDER_DRAWN, _("The order is {order}.", order=reduce(_then, in_order))
            )
        case Moved(seat, start, end, to_go, displaced):
            swap = "" if displaced is None else _swap(names[displaced], end - start, start, pick)
            left = ngettext("One to go.", "{count} to go.", to_go, count=number(to_go))
            there = tagged(Tag.STEPS_LEFT, left if to_go else pick(_ON_THE_TARGET), to_go)
            return joined(_call(names[seat], end - start), there, swap)
        case WentOut(seat, dropped):
            return _sudden_death(names[seat], dropped)
        case TurnLost(seat, drop):
            fate = _("The bead has fled.") if drop == "spill" else _("It is not on a number.")
            return joined(_call(names[seat], drop), fate, _("The turn is lost."))
        case Stood(seat):
            return _("{name} stands.", name=player(names[seat]))
    return ""


def _then(order: str, name: str) -> Text:
    return _("{order}, then {name}", order=order, name=name)


def _swap(name: str, steps: int, end: int, pick: Pick) -> Text:
    back = ngettext("Go back one step.", "Go back {count} steps.", steps, count=number(steps))
    text = joined(_(pick(_SWAP), name=player(name)), back if end else _("Go back to the start."))
    return tagged(Tag.GO_BACK, text, name, steps) if end else tagged(Tag.MARBLE_TO, text, name, 0)


def _fiver(name: str) -> Text:
    # Translators: A fiver is a five, which puts the player out.
    return tagged(Tag.CALL, _("{name}, a fiver!", name=player(name)), name, FIVER)


def _sudden_death(name: str, dropped: int | None) -> Text:
    out = tagged(Tag.SUDDEN_DEATH, _("Sudden Death."))
    if dropped == FIVER:
        return joined(_fiver(name), out)
    if dropped is None:
        too_far = _("{name}, too far.", name=player(name))
        return joined(tagged(Tag.MARBLE_TO, too_far, name, None), out)
    return joined(_call(name, dropped), _("Too far."), out)


def _of_ends(names: Sequence[str], outcome: Outcome, pick: Pick, payments: bool) -> str:
    match outcome:
        case RoundEnded(None, _, by_standing):
            why = _("All stand at the start.") if by_standing else pick(_ALL_OUT)
            return joined(
                why, tagged(Tag.ROUND_ENDED, _("The round is a tie.")), _("The beasts stay put.")
            )
        case RoundEnded(int(winner), payers, by_standing):
            return joined(
                _("All stand.") if by_standing else "",
                tagged(Tag.ROUND_ENDED, _(pick(_ROUND_WON), name=player(names[winner]))),
                _payment([names[seat] for seat in payers], names[winner]) if payments else "",
            )
        case PlayStopped(round_void):
            return joined(_("Everybody is tired."), words.ROUND_IS_VOID if round_void else "")
        case GameDecided(None):
            return _("No herd is the largest. The game ends with no winner.")
        case GameDecided(int(winner), beasts):
            herd = pick(_ALL_TWELVE) if beasts == BEASTS else _("The largest herd has it.")
            return joined(herd, _("{name} wins the game.", name=player(names[winner])))
        case Tossed(seat, Toss.WON):
            return joined(_("{name} wins the toss.", name=player(names[seat])), pick(_CONFIRMED))
        case Tossed(seat, Toss.DECLINED):
            # Translators: The Endgame is the toss of a silver dollar.
            return _("{name} leaves the dollar alone. The win stands.", name=player(names[seat]))
        case Tossed(seat, _, dealt):
            lost = _("{name} loses the toss.", name=player(names[seat]))
            deal = joined(_("All twelve beasts are dealt anew."), _shares(names, dealt))
            return joined(lost, pick(_ABANDON), deal if payments else "")
    return ""


def _of_seats(names: Sequence[str], outcome: Outcome, payments: bool) -> str:
    match outcome:
        case Joined(name, given):
            gifts = (words.gives(names[seat], name, n) for seat, n in enumerate(given) if n)
            return joined(words.joins(name), *(gifts if payments else ()))
        case Departed(name, dealt, round_void):
            void = words.ROUND_IS_VOID if round_void else ""
            return joined(words.leaves(name), void, _shares(names, dealt) if payments else "")
    return ""


def _shares(names: Sequence[str], dealt: Sequence[int]) -> Text:
    shares = (
        # Translators: It counts beasts.
        ngettext("{name} gets one.", "{name} gets {count}.", n, name=player(name), count=number(n))
        for name, n in zip(names, dealt, strict=True)
        if n
    )
    return joined(*shares)


def _payment(payers: Sequence[str], winner: str) -> str:
    if len(payers) > 1:
        return _("{names} each give {name} a beast.", names=players(payers), name=player(winner))
    return words.gives(payers[0], winner, 1) if payers else ""
