"""Identifiers for what the table says, which hold in every language and through any rewording.

Only the texts that people act on are tagged. A comment lists the values that come with a tag,
and those tell no more than the words do.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Tag(Enum):
    # In any game
    UNFINISHED_GAME = auto()  # each player's name
    CARRY_ON = auto()
    OFFER_GAME = auto()  # its title
    OFFER_RULES = auto()
    CONFIRM = auto()
    CAMERA_LOST = auto()
    CAMERA_BACK = auto()
    CALL = auto()  # name, drop
    CHECK_DROP = auto()  # drop
    DOES_IT_COUNT = auto()
    OFFER_COUNTING = auto()
    COUNT_NUMBER = auto()
    WHOSE_DROP = auto()  # name
    OTHER_CORRECTION = auto()
    MENU_GAME = auto()
    MENU_TIRED = auto()
    MENU_DICE = auto()
    MENU_OTHER = auto()

    # In Roulette
    SAME_PLAYERS = auto()
    SET_MARBLE_TO_JOIN = auto()
    COUNT_PLAYERS = auto()
    WHICH_LENGTH = auto()
    WHICH_GAME = auto()
    WHICH_NUMBERING = auto()
    CHOOSE_TARGET = auto()
    COUNT_TARGET = auto()
    TARGET_PROPOSED = auto()  # spool
    TARGET_TAKEN = auto()  # spool
    TARGET_IS = auto()  # spool
    MARBLES_TO_START = auto()
    MARBLE_TO = auto()  # name, and steps from the start or None for off the board
    GO_BACK = auto()  # name, steps
    STEPS_LEFT = auto()  # steps to go, for whoever was last named
    SUDDEN_DEATH = auto()
    LOWEST_FIRST = auto()
    DROP_FOR_ORDER = auto()  # name
    ORDER_DRAWN = auto()
    STARTS = auto()  # name
    MUST_DROP = auto()  # name
    NEEDS = auto()  # name, steps to go, whether they may stand
    TO_GO = auto()  # name, steps to go
    DROP_NOW = auto()  # whether they may stand
    ROUND_ENDED = auto()
    PLAY_ON = auto()
    RISK_IT = auto()
    TOSS = auto()
    REMATCH = auto()

    # In Ficlets
    OFFER_ROLE = auto()  # role
    OFFER_DICE = auto()  # kind
    THROW_DICE = auto()  # role, kind
    PROPOSE_MOVE = auto()
    PROPOSE_PRICE = auto()
    ANSWER_OFFER = auto()
    CONDUCTOR_HELPED = auto()
    GAME_OVER = auto()

    # In the wizard
    WIZARD_BEGINS = auto()
    WIZARD_CARRY_ON = auto()
    WIZARD_ENDS = auto()
    OFFER_TO_LEARN = auto()  # "board", "bead", "marble", "switches" or "ring"
    CANNOT_SAVE = auto()
    CLEAR_AND_SPIN = auto()
    SPIN = auto()
    STOP_DISK = auto()
    IS_RING_LIT = auto()
    RING_TWELVE = auto()
    RING_WAY = auto()
    PUT_BEAD = auto()  # pocket
    ARE_NUMBERED = auto()
    SPOOLS_RUN = auto()  # "clockwise" or "counterclockwise"
    PUT_MARBLE = auto()  # spool
    NEXT_SPOOL = auto()
    IS_SIX_OPPOSITE = auto()
    IS_ONE_COUNTERCLOCKWISE = auto()
    IS_MARBLE = auto()  # colour
    ANOTHER_MARBLE = auto()
    MARBLE_OFF = auto()
    TRIAL = auto()
    CHECK_TRIAL = auto()  # drop


@dataclass(frozen=True, slots=True)
class Meaning:
    """A tagged part of a text, with its values and the words in which it was rendered."""

    tag: Tag
    values: tuple[object, ...]
    words: str
