"""Which outcomes a family may have sounds of its own for."""

from collections.abc import Iterator, Sequence

from pi_app.games.roulette.model import (
    FIVER,
    GameDecided,
    Moved,
    Outcome,
    RoundEnded,
    Toss,
    Tossed,
    TurnLost,
    WentOut,
)
from pi_app.messages.cues import Occasion, OccasionKind


def occasions(names: Sequence[str], outcomes: Sequence[Outcome]) -> Iterator[Occasion]:
    """Yield an event's occasions, greatest first. One fiver can end a round and the game."""
    for outcome in reversed(outcomes):
        match outcome:
            case GameDecided(int(seat)) | Tossed(seat, Toss.WON):
                yield Occasion(OccasionKind.GAME, names[seat])
            case RoundEnded(int(seat)):
                yield Occasion(OccasionKind.ROUND, names[seat])
            case Moved(seat, to_go=0):
                yield Occasion(OccasionKind.TARGET, names[seat])
            case WentOut(seat, number) if number == FIVER:
                yield Occasion(OccasionKind.FIVER, names[seat])
            case TurnLost(seat, "spill"):
                yield Occasion(OccasionKind.SPILL, names[seat])
