"""The state of a game, what players do to it, and what comes of that."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from pi_app.games.ficlets.board import Card, Deck, Role
from pi_app.messages.observations import Drop

FACES = 6
LONGEST_MOVE = 3
INCOME = 300
"""What the Owner is paid each turn for each person held."""
LEAST_PRICE = {Role.TRADER: 400, Role.HUNTER: 700}
REFUSAL_FEE = 25
ESCAPE_FEE = 50
"""What the Conductor is paid for each person helped, and again for each who is not caught."""
TRADER_GAINS_ON = 4
HUNTER_CATCHES_ON = 5


class Phase(StrEnum):
    """What is awaited."""

    MOVE = "move"
    CARD = "card"
    TRADE = "trade"
    """The Trader's roll."""
    OFFER = "offer"
    ANSWER = "answer"
    ESCAPE = "escape"
    """The Conductor's roll."""
    HELP = "help"
    PURSUIT = "pursuit"
    """The Hunter's rolls."""
    OVER = "over"


ROLLING = frozenset({Phase.MOVE, Phase.TRADE, Phase.ESCAPE, Phase.PURSUIT})


# Events


@dataclass(frozen=True, slots=True)
class Roll:
    face: int


@dataclass(frozen=True, slots=True)
class DiskRoll:
    drop: Drop


@dataclass(frozen=True, slots=True)
class DrawCard:
    deck: Deck
    number: int
    """The card's place in the board's list, from 1."""


@dataclass(frozen=True, slots=True)
class Offer:
    people: int
    price: int
    """The price for each person."""

    @property
    def total(self) -> int:
        return self.people * self.price


@dataclass(frozen=True, slots=True)
class OfferReply:
    accepts: bool


@dataclass(frozen=True, slots=True)
class Help:
    people: int
    from_owner: bool
    """Whether one more is helped, whom the Owner holds."""

    @property
    def total(self) -> int:
        return self.people + self.from_owner


@dataclass(frozen=True, slots=True)
class Pass:
    """No offer, or no more pursuit."""


Act = Roll | DiskRoll | DrawCard | Offer | OfferReply | Help | Pass


@dataclass(frozen=True, slots=True)
class Event:
    role: Role
    act: Act


# The state


@dataclass(frozen=True, slots=True)
class Player:
    money: int
    space: int = 0
    holds: int = 0
    """How many enslaved people the player holds."""
    jailed: bool = False
    """True from the drawing of the card until the end of the lost turn."""
    rewarded: frozenset[int] = frozenset()
    """The spaces of the corners that have given a card."""


@dataclass(frozen=True, slots=True)
class State:
    players: Mapping[Role, Player]
    drawn: Mapping[Deck, tuple[int, ...]]
    """The cards drawn from each deck since it was last shuffled."""
    round: int = 1
    turn: Role = Role.OWNER
    """Whose turn it is. Once the game is over, it is the winner."""
    phase: Phase = Phase.MOVE
    cards_due: tuple[Deck, ...] = ()
    offer: Offer | None = None
    refused: int = 0
    """For how many of the people whom the Hunter holds the refusal fee has been paid."""
    may_help: int = 0
    fleeing: int = 0
    pursuit: tuple[int, ...] = ()
    """The Hunter's rolls so far. Nobody changes hands until the last."""
    free: int = 0
    """How many people have escaped in all."""

    @property
    def to_play(self) -> Role | None:
        if self.phase == Phase.ANSWER:
            return Role.OWNER
        if self.phase == Phase.PURSUIT:
            return Role.HUNTER
        return None if self.phase == Phase.OVER else self.turn

    @property
    def winner(self) -> Role | None:
        return self.turn if self.phase == Phase.OVER else None


# Outcomes


@dataclass(frozen=True, slots=True)
class Income:
    """The Owner gains one person, and is paid for all."""

    holds: int
    money: int


@dataclass(frozen=True, slots=True)
class Rolled:
    face: int


@dataclass(frozen=True, slots=True)
class RollAgain:
    pass


@dataclass(frozen=True, slots=True)
class Moved:
    role: Role
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Stopped:
    role: Role
    needs: int


@dataclass(frozen=True, slots=True)
class DrewCard:
    role: Role
    deck: Deck
    card: Card
    money: int
    """What really changed hands: nobody pays more than they have."""


@dataclass(frozen=True, slots=True)
class TurnLost:
    role: Role


@dataclass(frozen=True, slots=True)
class Traded:
    gained: bool
    holds: int


@dataclass(frozen=True, slots=True)
class Offered:
    seller: Role
    offer: Offer | None


@dataclass(frozen=True, slots=True)
class Sold:
    seller: Role
    offer: Offer


@dataclass(frozen=True, slots=True)
class OfferRefused:
    affordable: bool
    fee: int


@dataclass(frozen=True, slots=True)
class Helped:
    help: Help
    money: int


@dataclass(frozen=True, slots=True)
class Escaped:
    pursuit: tuple[int, ...]
    hunter_jailed: bool
    caught: int
    free: int
    money: int


@dataclass(frozen=True, slots=True)
class Won:
    role: Role


Outcome = (
    Income | Rolled | RollAgain | Moved | Stopped | DrewCard | TurnLost | Traded
    | Offered | Sold | OfferRefused | Helped | Escaped | Won
)  # fmt: skip
