"""The companion's play: its dice, its shuffle, and its choices in the roles that nobody takes.

All of it goes on the scoresheet, so none of it is needed to replay a game, and it may change.
"""

from collections.abc import Sequence
from hashlib import blake2b

from pi_app.games.ficlets import model, rules
from pi_app.games.ficlets.board import PaperBoard, Role
from pi_app.games.ficlets.model import INCOME, LEAST_PRICE, Offer, Pass, Phase, State

MARKUPS = (0, 100, 200)
PAYBACK_TURNS = 3
"""As the Owner, the companion pays at most this many turns' income for one person."""
USUAL_MOVE = 2


def choose(board: PaperBoard, state: State, seed: int, attempt: int = 0) -> model.Act:
    """Choose the next act. A state always gives the same, so an undo cannot win a better roll.

    `attempt` counts the rolls that have just had to be made again.
    """

    def pick(choices: Sequence[int]) -> int:
        moment = seed, state.round, state.turn, state.phase, len(state.pursuit), attempt
        key = " ".join(map(str, (*moment, *state.cards_due)))
        return choices[int.from_bytes(blake2b(key.encode(), digest_size=8).digest()) % len(choices)]

    match state.phase:
        case Phase.CARD:
            deck = state.cards_due[0]
            return model.DrawCard(deck, pick(rules.cards_left(board, state, deck)))
        case Phase.OFFER:
            return _offer(board, state, LEAST_PRICE[state.turn] + pick(MARKUPS))
        case Phase.ANSWER if offer := state.offer:
            worthwhile = offer.price <= _worth(board, state)
            return model.OfferReply(worthwhile and offer.total <= _spare(board, state))
        case Phase.HELP:
            return rules.most_help(state)
        case _:
            return model.Roll(pick(range(1, model.FACES + 1)))


def _offer(board: PaperBoard, state: State, price: int) -> Offer | Pass:
    seller, least = state.turn, LEAST_PRICE[state.turn]
    holds, spare = state.players[seller].holds, _spare(board, state)
    price = max(least, min(price, _worth(board, state), spare // 100 * 100))
    if affordable := min(holds, spare // price):
        return Offer(affordable, price)
    never_refused = holds - state.refused if seller == Role.HUNTER else 0
    return Offer(never_refused, least) if never_refused else Pass()


def _worth(board: PaperBoard, state: State) -> int:
    """Return the most that the Owner should pay: one person's income in the turns left."""
    ring, owner = board.rings[Role.OWNER], state.players[Role.OWNER]
    to_walk = (ring.goal - owner.space) // USUAL_MOVE
    to_earn = (ring.corners[-1] - owner.money) // (INCOME * max(owner.holds, 1))
    return INCOME * min(max(to_walk, to_earn), PAYBACK_TURNS)


def _spare(board: PaperBoard, state: State) -> int:
    """Return what the Owner can spend, and still pass a corner that is within a move."""
    owner = state.players[Role.OWNER]
    corner, needs = board.rings[Role.OWNER].next_corner(owner.space)
    short = needs - INCOME * max(owner.holds, 1)
    within_reach = corner - owner.space <= model.LONGEST_MOVE and owner.money >= short
    return owner.money - max(short, 0) if within_reach else owner.money
