"""The questions that keep a slip of the finger from costing a turn, a round or a game."""

from collections.abc import Sequence

from pi_app.dialogue.phrasing import YES_OR_NO, players
from pi_app.language.names import player
from pi_app.language.tags import Tag
from pi_app.language.text import Text, _, joined, tagged

OFFER_NEW_GAME = joined(_("Shall we play a new game?"), YES_OR_NO)


def same_players(names: Sequence[str]) -> Text:
    last_time = _("Last time it was {names}.", names=players(names))
    return joined(last_time, tagged(Tag.SAME_PLAYERS, _("The same again?")), YES_OR_NO)


def confirm_stand(name: str, *, ends_round: bool) -> Text:
    if ends_round:
        return tagged(Tag.CONFIRM, _("{name}, stand and end the round?", name=player(name)))
    return tagged(Tag.CONFIRM, _("Does {name} stand?", name=player(name)))


def stop_after_toss(winner: str) -> Text:
    return joined(
        tagged(Tag.CONFIRM, _("Stop here, with {name} as the winner?", name=player(winner))),
        YES_OR_NO,
    )
