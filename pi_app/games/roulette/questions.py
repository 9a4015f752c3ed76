"""The questions that keep a slip of the finger from costing a turn, a round or a game."""

from collections.abc import Sequence

from pi_app.dialogue.phrasing import YES_OR_NO, players
from pi_app.language.names import player
from pi_app.language.text import _, joined

OFFER_NEW_GAME = joined(_("Shall we play a new game?"), YES_OR_NO)


def same_players(names: Sequence[str]) -> str:
    last_time = _("Last time it was {names}.", names=players(names))
    return joined(last_time, _("The same again?"), YES_OR_NO)


def confirm_stand(name: str, *, ends_round: bool) -> str:
    if ends_round:
        return _("{name}, stand and end the round?", name=player(name))
    return _("Does {name} stand?", name=player(name))


def stop_after_toss(winner: str) -> str:
    return joined(_("Stop here, with {name} as the winner?", name=player(winner)), YES_OR_NO)
