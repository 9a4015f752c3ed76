"""Reads and writes an event as a line of the scoresheet."""

import re

from pi_app.dialogue.phrasing import DROPS
from pi_app.games.ficlets import model
from pi_app.games.ficlets.board import Deck, Role
from pi_app.games.ficlets.board_schema import amount
from pi_app.games.ficlets.model import Act, Event, OfferReply, Pass
from pi_app.games.sheets import MoveError, quoted
from pi_app.messages.observations import Drop

ROLE = rf"(?:the )?(?:plantation |slave )?({'|'.join(Role)})"
_EVENT = re.compile(rf"{ROLE}(?: ?[:,-] ?| )([a-z]+)(?: ?[:,] ?| |$)(.*?)\.?")
_COMMENT = re.compile(r"#.*")
_DROPS: dict[str, Drop] = {str(drop): drop for drop in DROPS}
_DROPS |= {"sloppy-drop": "sloppy", "sloppy drop": "sloppy"}
_FACES = {str(face): face for face in range(1, model.FACES + 1)}
_CARD = re.compile(rf"({'|'.join(Deck)})(?: card)? ?([0-9]{{1,3}})")
_OFFER = re.compile(r"([0-9]{1,6})(?: people| person)? ?(?:at|@) ?(\S+?)(?: each)?")
_HELP = re.compile(r"([0-9]{1,6})( ?(?:\+|plus) ?1)?")
_ALONE: dict[str, Act] = {"accept": OfferReply(True), "refuse": OfferReply(False), "pass": Pass()}
_EXAMPLES = {
    "roll": "rolls 3, with a number from 1 to 6",
    "drop": "drops 11, with 1 to 12, spill or sloppy",
    "draw": "draws reward 2, or draws risk 2",
    "offer": "offers 2 at 700",
    "help": "helps 5, or helps 5 + 1",
    **{verb: f"nothing after {quoted(verb)}" for verb in _ALONE},
}


def fact(line: str) -> str:
    """Return what a tidy line says, in small letters and without its comment."""
    return _COMMENT.sub("", line).strip().casefold()


def is_event(line: str) -> bool:
    found = _EVENT.fullmatch(fact(line))
    return bool(found and _stem(found[2]) in _EXAMPLES)


def read(line: str) -> Event | None:
    """Return a line's event, or None if it is no event. Raises `RuleError` if it is malformed."""
    found = _EVENT.fullmatch(fact(line))
    if found is None or (verb := _stem(found[2])) not in _EXAMPLES:
        return None
    if (act := _act(verb, found[3])) is None:
        why = f"cannot read {quoted(line)}"
        raise MoveError(why, "give whole numbers that the game allows", expected=_EXAMPLES[verb])
    return Event(Role(found[1]), act)


def write(event: Event) -> str:
    match event.act:
        case model.Roll(face):
            does = f"rolls {face}"
        case model.DiskRoll(drop):
            does = f"drops {drop}"
        case model.DrawCard(deck, number):
            does = f"draws {deck} {number}"
        case model.Offer(people, price):
            does = f"offers {people} at {price}"
        case OfferReply(accepts):
            does = "accepts" if accepts else "refuses"
        case model.Help(people, from_owner):
            does = f"helps {people}{' + 1' * from_owner}"
        case Pass():
            does = "passes"
    return f"{event.role} {does}"


def _stem(verb: str) -> str:
    return "pass" if verb in ("pass", "passes") else verb.removesuffix("s")


def _act(verb: str, rest: str) -> Act | None:
    if verb == "roll" and rest in _FACES:
        return model.Roll(_FACES[rest])
    if verb == "drop" and rest in _DROPS:
        return model.DiskRoll(_DROPS[rest])
    if verb == "draw" and (found := _CARD.fullmatch(rest)):
        return model.DrawCard(Deck(found[1]), int(found[2]))
    if verb == "offer" and (found := _OFFER.fullmatch(rest)):
        price = amount(found[2])
        return None if price is None else model.Offer(int(found[1]), price)
    if verb == "help" and (found := _HELP.fullmatch(rest)):
        return model.Help(int(found[1]), from_owner=bool(found[2]))
    return None if rest else _ALONE.get(verb)
