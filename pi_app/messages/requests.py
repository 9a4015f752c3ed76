"""What people ask for, from a phone or the menu.

A request may be refused, so it is no `Message`, and no part is ever stepped with one. It goes to
the one handler that decides it, and the rest of the program hears only the outcome.
"""

from dataclasses import dataclass

from pi_app.messages.cues import Manner
from pi_app.messages.inputs import Button
from pi_app.messages.observations import Drop
from pi_app.messages.views import View


@dataclass(frozen=True, slots=True)
class PlayLine:
    line: str
    """An event as the scoresheet has it, `undo` included."""


@dataclass(frozen=True, slots=True)
class CorrectCall:
    """Change the call of the drop in doubt, or else of the latest drop."""

    drop: Drop


@dataclass(frozen=True, slots=True)
class MendDrop:
    """Change one of the view's recent drops, or put in a forgotten drop `before` it."""

    index: int
    drop: Drop | None
    """None strikes it out."""
    before: bool = False


@dataclass(frozen=True, slots=True)
class BeginGame:
    heading: str
    """A scoresheet's settings, which also say what game it is."""


@dataclass(frozen=True, slots=True)
class TakeBack:
    """Undo the latest event, or a rematch that has none yet."""


@dataclass(frozen=True, slots=True)
class Answer:
    """Answer the prompt from a screen, where it can be read before it has been said."""

    button: Button


@dataclass(frozen=True, slots=True)
class Choose:
    """Take one of the view's labelled choices, from its question or its menu."""

    label: str


@dataclass(frozen=True, slots=True)
class OfferGame:
    """Switch on or off a game that is not the default one."""

    name: str
    offered: bool


@dataclass(frozen=True, slots=True)
class SetVolume:
    level: float
    """From 0 to 1."""


@dataclass(frozen=True, slots=True)
class SetBrightness:
    level: float
    """From 0 to 1."""


@dataclass(frozen=True, slots=True)
class SetManner:
    manner: Manner


@dataclass(frozen=True, slots=True)
class SetSpeed:
    speed: float
    """The speed of speech, from `SLOWEST` to `FASTEST`. Any other is refused."""


@dataclass(frozen=True, slots=True)
class SetLanguage:
    code: str
    """Such as "de". One that has no catalogue is refused."""


@dataclass(frozen=True, slots=True)
class ShutDown:
    """End the program. The players have confirmed it, and a farewell is being said."""


@dataclass(frozen=True, slots=True)
class RestoreBackup:
    """End the program, and put in place the backup that has been checked and unpacked."""


@dataclass(frozen=True, slots=True)
class Restart:
    """End the program and start it again, so that settings that were just saved are in force."""


@dataclass(frozen=True, slots=True)
class Calibrate:
    """Run the wizard, then start a new arbiter: it offers the game back."""


@dataclass(frozen=True, slots=True)
class SayPhoneAddress:
    """Say where the phone page is, and a code to pair with it."""


@dataclass(frozen=True, slots=True)
class SayStandings:
    """Say who has won the most of the journal's games."""


@dataclass(frozen=True, slots=True)
class ResumeGame:
    """Play on with one of the journal's unfinished games, in place of the game at the table."""

    number: int


@dataclass(frozen=True, slots=True)
class StrikeGame:
    """Strike a game out of the history, or with `struck` false, put it back."""

    number: int
    struck: bool


@dataclass(frozen=True, slots=True)
class RenamePlayer:
    """Rename a player everywhere. Another player's name merges the two."""

    name: str
    new_name: str


@dataclass(frozen=True, slots=True)
class SpellName:
    """Give the voice its own spelling of a player's name. An empty one takes it away."""

    name: str
    spelling: str


@dataclass(frozen=True, slots=True)
class UndoMerge:
    """Give a player who was merged into another their own games and name back."""

    identity: str


@dataclass(frozen=True, slots=True)
class TellTime:
    """Date the games by a phone's clock, if the table's own has not been set."""

    seconds: float
    """Since 1970."""


HistoryRequest = ResumeGame | StrikeGame | RenamePlayer | SpellName | UndoMerge
Action = PlayLine | CorrectCall | MendDrop | BeginGame | TakeBack | Answer | Choose | OfferGame
"""The arbiter decides these. The wizard takes an `Answer` or a `Choose`, and refuses the rest."""
Adjustment = SetVolume | SetBrightness | SetManner | SetSpeed | SetLanguage
ModeRequest = Action | Adjustment
"""The mode in charge decides these."""
ProgramRequest = (
    ShutDown
    | RestoreBackup
    | Restart
    | Calibrate
    | SayPhoneAddress
    | SayStandings
    | TellTime
    | HistoryRequest
)
"""The program decides these, whichever mode is in charge."""
Request = ModeRequest | ProgramRequest


@dataclass(frozen=True, slots=True)
class Tap:
    """A request made on a screen. It is refused unless the view that was seen is the latest."""

    ticket: int
    seen: View
    asks: Request
