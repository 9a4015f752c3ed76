"""All that Ficlets says, which is always English.

The voice is plain: no jokes, no exclamations, and no praise for a sale, a capture or a win. It
speaks of people and enslaved people, and names the role that acts, never the person who plays it.
A sum has a sentence of its own where it can, since a voice makes and keeps whole sentences.
"""

from collections.abc import Iterable, Iterator, Mapping

from pi_app.dialogue.phrasing import YES_OR_NO, drop_name, listed, number
from pi_app.games.ficlets import model
from pi_app.games.ficlets.board import Card, PaperBoard, Role
from pi_app.games.ficlets.heading import Dice
from pi_app.games.ficlets.model import Event, Help, Offer, Outcome, Phase, State
from pi_app.language.names import player
from pi_app.language.tags import Tag
from pi_app.language.text import _, capital, joined, tagged, untranslated
from pi_app.messages.observations import Drop

TITLE = "Ficlets"
COMPANION = "Companion"

# The page shows the next three before the game begins, so they alone are translated.
FULL_NAMES = {
    # Translators: A role in Ficlets. Add the English in brackets, since the game is in English.
    Role.OWNER: _("Plantation Owner"),
    Role.TRADER: _("Slave Trader"),
    Role.HUNTER: _("Slave Hunter"),
    Role.CONDUCTOR: _("Conductor"),
}
NOTE = _(
    "Ficlets is a history game about slavery in the United States. "
    "It depicts how enslaved people were bought, sold and hunted for money, and how some escaped. "
    "Its numbers stand for people, and winning it is no measure of who was right. "
    "You may stop at any time."
)
DICE_LABELS = {
    Dice.DISK: _("The disk"),
    Dice.TABLE: _("Real dice"),
    # Translators: Of dice. The companion is the table, which plays and rolls too.
    Dice.COMPANION: _("The companion's"),
}
HOW_TO_PLAY = (
    "Each role has a ring on the paper board, and moves clockwise, one to three spaces a turn.",
    "A corner shows a sum. You cannot reach it with less money, but you do not pay it. "
    "A corner gives a reward card, and a star gives a risk card.",
    "The Owner gains one enslaved person each turn, and 300 dollars for each person held.",
    "The Trader may gain a person by a roll, and may offer people to the Owner.",
    "The Conductor helps people escape. The Hunter may catch them, and offer them to the Owner.",
    "The first to reach their last corner wins. I keep the money and the cards. "
    "You move the pieces, and mine too.",
)
SKIP_THE_RULES = untranslated("[Tap B to skip this.]")
WANT_THE_RULES = joined(tagged(Tag.OFFER_RULES, "Shall I explain the game?"), YES_OR_NO)
NOBODY_PLAYS = "Somebody must take a role."
PLAY_THE_DEFAULT = joined("Play on the default board instead?", YES_OR_NO)
MEND_THE_BOARD = untranslated("[Mend the board file, then tap A. Or hold A for the menu.]")
WHICH_DICE = {
    Dice.DISK: tagged(Tag.OFFER_DICE, "Will you use the disk for dice?", Dice.DISK),
    Dice.TABLE: tagged(Tag.OFFER_DICE, "Will you use real dice?", Dice.TABLE),
    Dice.COMPANION: tagged(Tag.OFFER_DICE, "Shall I roll for you?", Dice.COMPANION),
}
PIECES_TO_START = "Set each piece on its start, just below the top left corner."
COUNT_THE_DIE = tagged(Tag.COUNT_NUMBER, untranslated("[Tap B that many times, then A.]"))
COUNT_THE_DROP = untranslated("[Count it with B, then tap A.]")
COUNT_HELP = untranslated("[Tap A if that is right, or B to count on. Hold B to cancel.]")
OR_LET_THEM_GO = untranslated("[Or tap A to let them go.]")
ROLL_OR_LET_THEM_GO = untranslated("[Tap A to roll, or B to let them go.]")
TAP_TO_ROLL = untranslated("[Tap A, and I will roll.]")
FEWER = untranslated("[Tap A to confirm, or B for fewer.]")
DEARER = untranslated("[Tap A to confirm, or B to add 100 dollars.]")
ACCEPT_OR_REFUSE = tagged(Tag.ANSWER_OFFER, untranslated("[Tap A to accept, or B to refuse.]"))
GAME_OVER = tagged(
    Tag.GAME_OVER, untranslated("The game is over. [Tap A to play again, or hold A for the menu.]")
)
GAME_OVER_AND_OFF = tagged(
    Tag.GAME_OVER,
    untranslated("The game is over. [Tap A for another game, or hold A for the menu.]"),
)
MENU_RULES = tagged(Tag.MENU_OTHER, "How to play.")
MENU_DICE = tagged(Tag.MENU_DICE, "Change the dice.")

_PURPOSES = {
    Phase.MOVE: "to move",
    Phase.TRADE: "to trade",
    Phase.ESCAPE: "for an escape",
    Phase.PURSUIT: "to pursue",
}


def name(role: Role) -> str:
    return role.capitalize()


def people(count: int, kind: str = "") -> str:
    return joined(number(count), kind, "person" if count == 1 else "people")


def dollars(money: int) -> str:
    return f"{money:,} dollar{'' if money == 1 else 's'}"


# Setting up


def bad_board(why: str) -> str:
    return f"The board file has a mistake: {why}."


def anybody_for(role: Role) -> str:
    return tagged(Tag.OFFER_ROLE, f"Will one of you play the {FULL_NAMES[role]}?", name(role))


def cast(names: Mapping[Role, str]) -> str:
    taken = (
        untranslated("{name} plays the {role}.", name=player(names[role]), role=name(role))
        for role in Role
        if role in names
    )
    rest = [f"the {name(role)}" for role in Role if role not in names]
    return joined(*taken, f"I play {listed(rest)}." if rest else "")


# Prompts


def roll(state: State, role: Role, dice: Dice) -> str:
    verb = "drop" if dice == Dice.DISK else "roll"
    if state.phase == Phase.PURSUIT:
        purpose = f"for person {number(len(state.pursuit) + 1)} of {number(state.fleeing)}"
    else:
        purpose = _PURPOSES[state.phase]
    return tagged(Tag.THROW_DICE, f"{name(role)}, {verb} {purpose}.", name(role), dice)


def counted_face(face: int) -> str:
    return tagged(Tag.CHECK_DROP, f"{capital(number(face))}.", face)


def make_an_offer(seller: Role, holds: int) -> str:
    question = tagged(Tag.PROPOSE_MOVE, "Will you make an offer?")
    return joined(f"{name(seller)}, you hold {people(holds)}.", question, YES_OR_NO)


def offer_of(count: int) -> str:
    return tagged(Tag.PROPOSE_MOVE, f"An offer of {people(count)}.")


def price_of(offer: Offer) -> str:
    return tagged(Tag.PROPOSE_PRICE, f"At {dollars(offer.price)}{' each' * (offer.people > 1)}.")


def answer(has: int, offer: Offer) -> str:
    costs = f"The offer comes to {dollars(offer.total)}."
    return joined(costs, f"Owner, you have {dollars(has)}.", ACCEPT_OR_REFUSE)


def will_you_help(helps: Help) -> str:
    return tagged(Tag.PROPOSE_MOVE, f"Conductor, will you help {_fleeing(helps)}?")


# What has happened


def event_name(event: Event) -> str:
    match event.act:
        case model.Roll(face):
            what = number(face)
        case model.DiskRoll(drop):
            what = drop_name(drop)
        case model.DrawCard():
            what = "card"
        case Offer():
            what = "offer"
        case model.OfferReply():
            what = "answer"
        case Help() | model.Pass():
            what = "choice"
    return f"the {name(event.role)}'s {what}"


def narration(outcomes: Iterable[Outcome]) -> str:
    """Describe the results of the rolls, without the numbers rolled."""
    return joined(*(_of_moving(o) or _of_offers(o) or _of_escapes(o) for o in outcomes))


def call(event: Event, outcomes: tuple[Outcome, ...]) -> str:
    """Read a person's roll back, so that a wrong one can be put right at once."""
    first, again = outcomes[0], isinstance(outcomes[-1], model.RollAgain)
    if isinstance(event.act, model.DiskRoll):
        heard = _read_back(event.role, event.act.drop)
        if not isinstance(first, model.Rolled):
            return joined(heard, "Drop it again.")
        folded = first.face != event.act.drop
        return joined(heard, f"That counts as {number(first.face)}." * folded)
    if isinstance(first, model.Rolled):
        heard = _read_back(event.role, first.face)
        return joined(heard, "A move is one to three, so roll again." * again)
    return ""


def standings(state: State) -> str:
    return joined(*(standing(state, role) for role in Role), escaped(state.free))


def standing(state: State, role: Role) -> str:
    player = state.players[role]
    return joined(
        f"The {name(role)} is on {_space(player.space)}, with {dollars(player.money)}.",
        f"The {name(role)} holds {people(player.holds, 'enslaved')}." * bool(player.holds),
        f"The {name(role)} is in jail." * player.jailed,
    )


def escaped(count: int) -> str:
    if not count:
        return "Nobody has escaped yet."
    return f"{capital(people(count))} {'has' if count == 1 else 'have'} escaped."


def card_effects(card: Card) -> str:
    """Describe a card's effects, as they are printed."""
    money = f"{'Receive' if card.money > 0 else 'Pay'} ${abs(card.money):,}."
    move = f"Go {'forward' if card.move > 0 else 'back'} {abs(card.move)}."
    return joined(money * bool(card.money), move * bool(card.move), "Lose a turn." * card.jail)


def fixed_texts(board: PaperBoard) -> Iterator[str]:
    """Yield the texts that are known before anybody plays, for a voice to make ahead of time."""
    yield from (text for key, text in globals().items() if key.isupper() and isinstance(text, str))
    yield from (*WHICH_DICE.values(), *map(anybody_for, Role), *HOW_TO_PLAY)
    for role in Role:
        for drop in range(1, 13):
            yield call(Event(role, model.DiskRoll(drop)), (model.Rolled(1),))
        yield f"{name(role)}, drop to move."
        yield from (_moved(role, 0, steps) for steps in range(1, model.LONGEST_MOVE + 1))
    yield from (f"That counts as {number(face)}." for face in range(1, model.FACES + 1))
    yield from (_moved(Role.OWNER, at, at + 1) for at in range(board.rings[Role.OWNER].goal))
    yield from (card.text for cards in board.decks.values() for card in cards)


def _read_back(role: Role, drop: Drop) -> str:
    return tagged(Tag.CALL, f"{name(role)}, {drop_name(drop)}.", name(role), drop)


def _space(space: int) -> str:
    return f"space {number(space)}" if space else "the start"


def _fleeing(helps: Help) -> str:
    if not helps.people:
        return "one person whom the Owner holds to escape" if helps.from_owner else "nobody"
    return f"{people(helps.people)} escape{', and one whom the Owner holds' * helps.from_owner}"


def _moved(role: Role, start: int, end: int) -> str:
    if start == end:
        return ""
    steps = f"moves {number(end - start)}" if end > start else f"goes back {number(start - end)}"
    return f"The {name(role)} {steps}. That is {_space(end)}."


def _drew(drew: model.DrewCard) -> str:
    who, card = f"The {name(drew.role)}", drew.card
    text = card.text if card.text.rstrip("\"'\u201d\u2019").endswith((*".?!",)) else f"{card.text}."
    money = f"{who} {'receives' if card.money > 0 else 'pays'} {dollars(abs(drew.money))}."
    if not drew.money:
        money = f"{who} has nothing to pay with." * bool(card.money)
    jail = f"{who} will lose the next turn." * card.jail
    return joined(f"{who} draws a {drew.deck} card.", text, money, jail)


def _of_moving(outcome: Outcome) -> str:
    match outcome:
        case model.Income(holds, money):
            gains = "The Owner gains one enslaved person."
            return joined(gains, f"The Owner holds {number(holds)}, and takes {dollars(money)}.")
        case model.Moved(role, start, end):
            return _moved(role, start, end)
        case model.Stopped(role, needs):
            return f"The {name(role)} waits before the corner, which needs {dollars(needs)}."
        case model.DrewCard():
            return _drew(outcome)
        case model.TurnLost(role):
            return f"The {name(role)} is in jail, and loses this turn."
        case model.Won(role):
            return f"The {name(role)} has reached the last corner, and wins."
    return ""


def _of_offers(outcome: Outcome) -> str:
    match outcome:
        case model.Traded(True, holds):
            return f"The Trader gains one enslaved person, and holds {number(holds)}."
        case model.Traded():
            return "The Trader gains nobody."
        case model.Offered(seller, None):
            return f"The {name(seller)} makes no offer."
        case model.Offered(seller, Offer() as offer):
            return joined(f"The {name(seller)} offers {people(offer.people)}.", price_of(offer))
        case model.Sold(offer=offer):
            return f"The Owner buys {people(offer.people)}, for {dollars(offer.total)}."
        case model.OfferRefused(affordable, fee):
            refusal = "The Owner refuses." if affordable else "The Owner cannot pay that."
            return joined(refusal, f"The bank pays the Hunter {dollars(fee)}." * bool(fee))
    return ""


def _of_escapes(outcome: Outcome) -> str:
    match outcome:
        case model.Helped(helps, money):
            paid = f"The Conductor receives {dollars(money)}." * bool(money)
            return joined(
                tagged(Tag.CONDUCTOR_HELPED, f"The Conductor helps {_fleeing(helps)}."), paid
            )
        case model.Escaped(pursuit, jailed, caught, free, money):
            if pursuit:
                hunt = f"The Hunter catches {people(caught) if caught else 'nobody'}."
            else:
                hunt = "The Hunter is in jail." if jailed else "The Hunter does not pursue them."
            away = f"{capital(people(free))} {'gets' if free == 1 else 'get'} away."
            paid = f"The Conductor receives {dollars(money)} more."
            return joined(hunt, away, paid) if free else hunt
    return ""
