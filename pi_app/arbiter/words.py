"""What the arbiter says in every game. The tone is plain, so that it suits a serious game too."""

from collections.abc import Iterator, Mapping, Sequence

from pi_app.arbiter.call import Call
from pi_app.dialogue import words as common_words
from pi_app.dialogue.phrasing import DROPS, YES_OR_NO, a_drop, drop_name, number, players
from pi_app.language.names import marble, player
from pi_app.language.tags import Tag
from pi_app.language.text import Text, _, joined, ngettext, tagged
from pi_app.messages.cues import Manner
from pi_app.messages.observations import Drop

CARRY_ON = joined(tagged(Tag.CARRY_ON, _("Carry on with it?")), YES_OR_NO)
CONFIRM_NEW_GAME = joined(
    tagged(Tag.CONFIRM, _("Leave this game unfinished, and start a new one?")), YES_OR_NO
)
LAST_GAME_UNREADABLE = _("I cannot read the last game. It stays where it is.")
NEVER_MIND = _("Never mind.")

HOLDING_DROP = _("I will hold that drop. Answer me first.")
HOLDING_NO_MORE = _("I can hold no more drops, so that one does not count. Answer me first.")
GOING_BY_GUESS = _("I am not sure of that drop, so I will go by my best guess.")
BEAD_UNSEEN = _("I could not see the bead.")
BEAD_MOVED = _("The bead has moved.")
TOO_UNSURE = _("I am not sure of that drop, so it does not count.")
NOT_COUNTED = _("It does not count.")
ANOTHER_NUMBER = tagged(Tag.OFFER_COUNTING, _("Was it another number?"))
COUNT_IT_OUT = tagged(Tag.OFFER_COUNTING, _("Will you count the number for me?"))
MISSED_DROP = tagged(Tag.OTHER_CORRECTION, _("Did I miss a drop before it?"))
STRIKE_IT = tagged(Tag.OTHER_CORRECTION, _("Shall I strike it out?"))
STILL_OPEN = tagged(
    Tag.OTHER_CORRECTION, _("That drop is still open. [Tap B to hear the choices again.]")
)
DOUBT_LEFT_OUT = _("The unclear drop does not count.")
EARLIER_CALL = tagged(Tag.OTHER_CORRECTION, _("Was an earlier call wrong?"))
CALL_STANDS = _("It stays as it was.")
CORRECTED = _("Corrected.")
TAKEN_BACK = _("Taken back.")
NOTHING_TO_TAKE_BACK = _("There is nothing to take back.")
THE_REMATCH = _("the rematch")
THE_NEW_GAME = _("the new game")
COUNT_IT = tagged(Tag.COUNT_NUMBER, _("[Tap B that many times, then A.]"))
COUNT_HELP = _("[Tap A if that is right, or B to count on. Hold B to cancel.]")

MENU = _("Menu. [Tap B for the next, A to choose.]")
MENU_GAME = tagged(Tag.MENU_GAME, _("This game."))
MENU_SOUND = _("Sound and language.")
MENU_PLAYERS = _("The players.")
MENU_PHONES = _("Phones and Wi-Fi.")
MENU_AGAIN = tagged(Tag.MENU_OTHER, _("Say it again."))
MENU_SCORE = tagged(Tag.MENU_OTHER, _("The score."))
MENU_ENTER = _("Enter a drop.")
MENU_PAUSE = tagged(Tag.MENU_OTHER, _("Take a break."))
MENU_NEW_GAME = tagged(Tag.MENU_OTHER, _("New game."))
MENU_STANDINGS = _("The standings.")
MENU_VOLUME = _("Volume.")
MENU_MANNER = _("How much I say.")
MENU_SPEED = _("How fast I speak.")
MENU_LANGUAGE = _("Language.")
MENU_PHONE = _("Phone address and code.")
MENU_NETWORK = _("Wi-Fi network.")
MENU_CALIBRATE = _("Calibrate.")
MENU_SHUT_DOWN = _("Shut down.")
MENU_BACK = tagged(Tag.MENU_OTHER, _("Back to the menu."))
MENU_LEAVE = _("Leave the menu.")
NO_GAME_YET = _("The game has not begun.")
NO_DROP_DUE = _("No drop is due just now.")
LEAVE_IT = _("Leave it as it was?")
WHICH_NETWORK = _("Which network? [Tap B for the next, A to choose.]")
OWN_NETWORK = _("My own, for a place with no Wi-Fi.")
USUAL_NETWORK = _("The usual Wi-Fi.")
PAUSED = _("We are taking a break. [Tap A to go on.]")
END_THE_BREAK = joined(_("Shall we go on, and count that drop?"), YES_OR_NO)
VOLUME_HELP = _("[Tap A for louder, B for softer. Then just wait.]")
SPEED_HELP = _("[Tap A for faster, B for slower. Then just wait.]")
DIAL_HELP = _("[Tap B to change it, A to keep it.]")
CONFIRM_SHUT_DOWN = joined(_("Shut down?"), YES_OR_NO)
FAREWELL = _("Goodbye.")
MANNERS = {
    Manner.FULL: _("In full."),
    Manner.BRIEF: _("In brief."),
    Manner.PLAIN: _("In brief, with no remarks."),
    Manner.CHIMES: _("Chimes for calls."),
}
NO_STANDINGS = _("Nobody has won a game yet.")
STANDINGS_UNREADABLE = _("I cannot read the old games just now.")
PLACES_SAID = 3
"""The standings end at this place, since a list that is heard cannot be skimmed."""


def unfinished_game(names: Sequence[str]) -> Text:
    return tagged(
        Tag.UNFINISHED_GAME,
        _("There is an unfinished game, of {names}.", names=players(names)),
        *names,
    )


def offer_game(title: str) -> Text:
    return tagged(Tag.OFFER_GAME, _("Play {title}?", title=title), title)


def english_only(title: str) -> Text:
    return _("{title} is played in English.", title=title)


def switched_off(title: str) -> Text:
    return _("{title} is switched off.", title=title)


def too_like(colour: str) -> Text:
    return _(
        "That marble looks too like the {colour} one. Another would be better.",
        colour=marble(colour),
    )


def was_that(drop: Drop) -> Text:
    return tagged(Tag.CHECK_DROP, _("Was that {drop}?", drop=a_drop(drop)), drop)


def was_it(drop: Drop) -> Text:
    # Translators: It is asked after a call has been disputed.
    return tagged(Tag.CHECK_DROP, _("Was it {drop}?", drop=a_drop(drop)), drop)


def whose_drop(name: str) -> Text:
    return tagged(Tag.WHOSE_DROP, _("Was it {name} who dropped?", name=player(name)), name)


def does_it_count(drop: Drop | None) -> Text:
    if drop is None:
        return joined(tagged(Tag.DOES_IT_COUNT, _("Does that drop count?")), YES_OR_NO)
    return joined(
        tagged(Tag.CHECK_DROP, _("Does that {the_drop} count?", the_drop=drop_name(drop)), drop),
        YES_OR_NO,
    )


def left_out(call: Call) -> Text:
    """Say that a call was nobody's turn. It is named, since another may have come after it."""
    return does_not_count(call.candidates[0]) if call.sure else DOUBT_LEFT_OUT


def does_not_count(drop: Drop) -> Text:
    return _("The {the_drop} does not count.", the_drop=drop_name(drop))


def about(move: str) -> Text:
    # Translators: A move is such as "Red's seven", "target nine" or "the rematch".
    return _("About {move}.", move=move)


def take_back(move: str) -> Text:
    return _("Take back {move}?", move=move)


def would_lose(events: int) -> Text:
    loss = ngettext(
        "That loses one later turn.",
        "That loses {count} later turns.",
        events,
        count=number(events),
    )
    return joined(loss, tagged(Tag.CONFIRM, _("Go ahead?")), YES_OR_NO)


def count(drop: Drop) -> Text:
    if isinstance(drop, int):
        return tagged(Tag.CHECK_DROP, _("{number}.", number=number(drop)), drop)
    return tagged(Tag.CHECK_DROP, _("That is {drop}.", drop=a_drop(drop)), drop)


def volume(notch: int) -> Text:
    return _("Volume {number}.", number=number(notch))


def speed(notch: int) -> Text:
    return _("Speed {number}.", number=number(notch))


def standings(games_won: Mapping[str, int]) -> Text:
    """Return the standings, as in "Ada has won three games"."""
    places = sorted(set(games_won.values()) - {0}, reverse=True)[:PLACES_SAID]
    told = (
        _place([name for name in games_won if games_won[name] == wins], wins) for wins in places
    )
    return joined(*told) or NO_STANDINGS


def _place(names: Sequence[str], wins: int) -> Text:
    if len(names) == 1:
        return ngettext(
            "{name} has won one game.", "{name} has won {count} games.", wins,
            name=player(names[0]), count=number(wins),
        )  # fmt: skip
    return ngettext(
        "{names} have each won one game.", "{names} have each won {count} games.", wins,
        names=players(names), count=number(wins),
    )  # fmt: skip


def fixed_texts() -> Iterator[str]:
    """Yield the texts that are known before anybody plays, for a voice to make ahead of time."""
    for drop in DROPS:
        yield from (was_that(drop), was_it(drop), does_not_count(drop), count(drop))
    yield from (text for name, text in globals().items() if name.isupper() and type(text) is Text)
    yield from MANNERS.values()
    yield from common_words.fixed_texts()
