"""All that this game says, but for the narration of its events.

A voice makes speech a sentence at a time and keeps it, so sentences are short, and a call
opens with one from a small set.
"""

from collections.abc import Mapping, Sequence

from pi_app.dialogue.phrasing import YES_OR_NO, a_drop, drop_name, number, players
from pi_app.games.roulette import rules
from pi_app.games.roulette.model import (
    BEASTS,
    Dropped,
    Event,
    Joins,
    Leaves,
    Phase,
    State,
    Stood,
    Target,
    Terms,
    Tired,
    Toss,
)
from pi_app.language.names import marble, player
from pi_app.language.tags import Tag
from pi_app.language.text import Name, Text, _, joined, ngettext, tagged, untranslated
from pi_app.messages.observations import Drop

TITLE = _("Roulette on the Back Side of Time")

# Setting up

WHO_PLAYS = tagged(
    Tag.SET_MARBLE_TO_JOIN,
    _("Who plays? One at a time, round the table, set your marble on a spool."),
)
OR_COUNT_PLAYERS = _("[Or tap A to count the players instead.]")
NEXT_MARBLE = tagged(Tag.SET_MARBLE_TO_JOIN, _("Next marble[, or tap A to start]."))
HOW_MANY = tagged(Tag.COUNT_PLAYERS, _("How many play? [Tap B once for each player, then A.]"))
TABLE_FULL = _("Six is a full table.")
WHICH_LENGTH = tagged(
    Tag.WHICH_LENGTH,
    _("How long? [Tap A for a short game, of eight rounds. Tap B to play to the last beast.]"),
)
WHICH_GAME = tagged(
    Tag.WHICH_GAME, _("Which game? [Tap A for Game One. Tap B for Game Two, with the Endgame.]")
)
WHICH_NUMBERING = joined(
    tagged(Tag.WHICH_NUMBERING, _("Do the numbers on the spools run clockwise?")), YES_OR_NO
)
WANT_THE_RULES = joined(tagged(Tag.OFFER_RULES, _("Shall I explain the game?")), YES_OR_NO)
SKIP_THE_RULES = _("[Tap B to cut me short.]")
HOW_TO_PLAY = (
    _("You each have a marble and a share of the twelve beasts. You play rounds to win beasts."),
    _("Each round has a target spool. Marbles start beside twelve, and go counterclockwise."),
    _("You choose the target together. One drop each decides the order, lowest first."),
    _("On your turn, spin the disk and drop the bead. Your marble goes that many steps."),
    _("Go past the target and you are out. Drop a five and you are out. That is Sudden Death."),
    _(
        "Land on a marble, and it goes back to where you were. "
        "Miss the numbers, and you lose a turn."
    ),
    _(
        "When you are near enough, [tap A to ]stand. If all stand, the nearest wins. So does the "
        "last one in. Each of the others then pays the winner a beast."
    ),
    _(
        "You may not stand until you have dropped a number, or while somebody is on the target. "
        "If you lose a turn and somebody is out, you must drop again."
    ),
    _(
        "If everybody is out, the round is a tie. "
        "With no beasts, you sit out or play on, as agreed."
    ),
    _("Win all twelve beasts, or have the most when the rounds run out or everybody is tired."),
    _(
        "In Game Two, the winner may then toss the dollar. "
        "If they guess wrongly, the others share all the beasts."
    ),
    _("[If I call a drop wrongly, tap B. Hold B to undo. Hold A for the menu.]"),
)


def joins(name: str) -> Text:
    return _("{name} joins.", name=player(name))


def renamed(numbered: str, name: str) -> Text:
    return _("{name} is {other}.", name=player(numbered), other=player(name))


def leaves(name: str) -> Text:
    return _("{name} leaves.", name=player(name))


def colour_taken(colour: str) -> Text:
    return _("{name} is taken. Choose another colour.", name=player(colour.capitalize()))


def joins_next_round(name: str) -> Text:
    return _("{name} joins at the next round.", name=player(name))


def is_leaving(name: str) -> Text:
    return _("Is {name} leaving?", name=player(name))


def seated_again(name: str) -> Text:
    return _("{name} is back in the game.", name=player(name))


def unseated(name: str) -> Text:
    return _("{name} is not in the game.", name=player(name))


def offer_marble(name: str, colour: str) -> Text:
    question = _(
        "Is {name} playing with the {colour} marble now?", name=player(name), colour=marble(colour)
    )
    return joined(question, YES_OR_NO)


def marble_adopted(name: str, colour: str) -> Text:
    return _("{name} has the {colour} marble.", name=player(name), colour=marble(colour))


def players_counted(count: int) -> Text:
    return tagged(
        Tag.COUNT_PLAYERS, ngettext("One player.", "{count} players.", count, count=number(count))
    )


def title(terms: Terms) -> Text:
    return _("Roulette, Game 2") if terms.endgame else _("Roulette, Game 1")


def opening(terms: Terms) -> Text:
    share, rounds = BEASTS // len(terms.seats), terms.rounds or 0
    who = players(terms.players)
    length = ngettext("One round.", "{count} rounds.", rounds, count=number(rounds))
    return joined(
        _("Game Two.") if terms.endgame else _("Game One."),
        _("{name} against Time.", name=who) if terms.solo else untranslated("{names}.", names=who),
        ngettext("One beast each.", "{count} beasts each.", share, count=number(share)),
        length if rounds else "",
    )


TIME_HAS_NO_HANDS = _("Time has no hands. Give it a marble, and drop and move for it.")

# Prompts

CHOOSE_TARGET = tagged(Tag.CHOOSE_TARGET, _("Choose a target."))
NEXT_TARGET = tagged(Tag.CHOOSE_TARGET, _("Next target?"))
SAME_AGAIN = _("[Tap A for the same again.]")
MY_CHOICE = _("[Or tap A, and I will choose.]")
THEN_TO_START = _("Then all marbles beside twelve.")
OR_ANOTHER_TARGET = _("For another target, set a marble on its spool.")
LAST_ROUND = _("Last round.")
EXTRA_ROUND = _("The largest herds are level. One more round.")
TARGET_BY_MARBLE_OR_DROP = _("Set a marble on its spool, or drop the bead.")
TARGET_BY_DROP = _("Drop the bead for it.")
TARGET_BY_MARBLE_OR_COUNT = _("Set a marble on its spool[, or count its number with B].")
TARGET_BY_COUNT = tagged(Tag.COUNT_TARGET, _("[Count its number with B, then tap A.]"))
NO_SUCH_TARGET = _("That is no number.")
DROP = tagged(Tag.DROP_NOW, _("Drop."), False)
DROP_OR_STAND = tagged(Tag.DROP_NOW, _("Drop[, or tap A to stand]."), True)
DROP_OR_STAND_BRIEFLY = tagged(Tag.DROP_NOW, _("Drop or stand."), True)
DROP_FOR_TIME = tagged(Tag.DROP_NOW, _("Drop for Time."), False)
COUNT_IT = tagged(Tag.CAMERA_LOST, _("[Count it with B, then tap A.]"))
SHORT_WAYS = _("[For a spill, a fiver or too far, hold A.]")
NO_STANDING_YET = _("Nobody stands yet. We are drawing the order.")
TIME_WILL_NOT_STAND = _("Time stands only when it is ahead.")
LOWEST_FIRST = tagged(Tag.LOWEST_FIRST, _("Each drops once. The lowest goes first."))
TOSS_IT = tagged(
    Tag.TOSS,
    _(
        "Call heads or tails, and toss the dollar away from the disk. "
        "[Tap A if you won, B if you lost.]"
    ),
)
TIME_RISKS_IT = _("Time always risks it all. Toss the dollar for Time.")
PLAY_ON = tagged(Tag.PLAY_ON, _("Play on?"))
BROKE_PLAYS_ON = _("Agreed.")
REMATCH = tagged(Tag.REMATCH, _("[Tap A for a rematch, or hold A for the menu.]"))
REMATCH_BRIEFLY = tagged(Tag.REMATCH, _("[Tap A for a rematch.]"))
# It is long enough to outlast `Caution.FINAL`.
CONFIRM_TIRED = tagged(Tag.CONFIRM, _("Shall we end the game here?"))
ROUND_WOULD_BE_VOID = _("This round would be void.")
ROUND_IS_VOID = _("This round is void.")
ALL_STAY = _("Is everybody staying?")

MENU_LEAVING = _("Somebody is leaving.")
MENU_JOINING = _("Somebody is joining.")
MENU_TIRED = tagged(Tag.MENU_TIRED, _("We are tired."))
MENU_RULES = tagged(Tag.MENU_OTHER, _("How to play."))
MENU_SPILL = _("Enter a spill.")
MENU_FIVER = _("Enter a fiver.")
MENU_TOO_FAR = _("Enter too far.")
MENU_SLOPPY = _("Enter a sloppy-drop.")

_MUST_DROP = {
    rules.MustDrop.NO_NUMBER_YET: _("You have dropped no number yet."),
    rules.MustDrop.AFTER_FUMBLE: _("You owe a drop for that lost turn."),
    rules.MustDrop.TARGET_TAKEN: _("Somebody is on the target."),
}


def how_to_choose(*, sees: bool, senses_marbles: bool) -> Text:
    if sees:
        return TARGET_BY_MARBLE_OR_DROP if senses_marbles else TARGET_BY_DROP
    return TARGET_BY_MARBLE_OR_COUNT if senses_marbles else TARGET_BY_COUNT


def which_round(terms: Terms, state: State) -> str:
    """Say how far a short game has come."""
    if terms.rounds is None or state.phase in (Phase.TOSS, Phase.OVER):
        return ""
    if state.rounds_ended + 1 < terms.rounds:
        now = state.rounds_ended + 1
        return ngettext(
            "Round one of {total}.", "Round {number} of {total}.", now,
            number=number(now), total=number(terms.rounds),
        )  # fmt: skip
    is_level = state.herds.count(max(state.herds)) > 1
    return EXTRA_ROUND if state.rounds_ended >= terms.rounds and is_level else LAST_ROUND


def propose_target(spool: int, steps: int, *, brief: bool) -> Text:
    if brief:
        # Translators: The spool that is proposed, after "Next target?"
        question = _("{number}?", number=number(spool))
    else:
        question = _("Spool {number} as the target?", number=number(spool))
    away = ngettext("That is one step.", "That is {count} steps.", steps, count=number(steps))
    return tagged(Tag.TARGET_PROPOSED, joined(question, "" if steps == spool else away), spool)


def target_taken(spool: int) -> Text:
    return tagged(Tag.TARGET_TAKEN, _("Target {number}.", number=number(spool)), spool)


def starts(name: str) -> Text:
    return tagged(Tag.STARTS, _("{name} starts.", name=player(name)), name)


def drop_for_order(name: str) -> Text:
    return tagged(Tag.DROP_FOR_ORDER, _("{name}, drop for the order.", name=player(name)), name)


def turn(name: str, to_go: int) -> Text:
    return tagged(
        Tag.TO_GO,
        ngettext(
            "{name}, one to go.",
            "{name}, {count} to go.",
            to_go,
            name=player(name),
            count=number(to_go),
        ),
        name,
        to_go,
    )


def next_up(name: str) -> Text:
    # Translators: Keep it short, and unlike the call of a drop, which is a bare name and number.
    return tagged(Tag.MUST_DROP, _("{name}'s turn.", name=player(name)), name)


def needs(name: str, to_go: int, *, or_stands: bool) -> Text:
    fillers = {"name": player(name), "count": number(to_go)}
    if or_stands:
        text = ngettext(
            "{name} needs one, or stands.", "{name} needs {count}, or stands.", to_go, **fillers
        )
    else:
        text = ngettext("{name} needs one.", "{name} needs {count}.", to_go, **fillers)
    return tagged(Tag.NEEDS, text, name, to_go, or_stands)


def may_not_stand(name: str, reason: rules.MustDrop) -> Text:
    return joined(
        tagged(Tag.MUST_DROP, _("{name} may not stand.", name=player(name)), name),
        _MUST_DROP[reason],
    )


def had_stood(name: str) -> Text:
    return tagged(Tag.OTHER_CORRECTION, _("Had {name} stood?", name=player(name)))


def close_as_tired(winner: str) -> Text:
    return _("Were you tired? Then {name} has won.", name=player(winner))


def confirm_move(name: str, drop: Drop) -> Text:
    return joined(
        tagged(
            Tag.CHECK_DROP, _("Did {name} drop {drop}?", name=player(name), drop=a_drop(drop)), drop
        ),
        YES_OR_NO,
    )


def offer_plays_on(names: Sequence[str]) -> Text:
    return tagged(
        Tag.PLAY_ON,
        ngettext(
            "May {names} play without beasts?",
            "May {names} play without beasts?",
            len(names),
            names=players(names),
        ),
    )


def risk_it_all(name: str) -> Text:
    return joined(
        tagged(
            Tag.RISK_IT,
            _("The Endgame. {name}, risk it all on a toss of the dollar?", name=player(name)),
        ),
        YES_OR_NO,
    )


def confirm_toss(name: str, toss: Toss) -> Text:
    if toss == Toss.WON:
        return joined(
            tagged(Tag.CONFIRM, _("So {name} won the toss?", name=player(name))), YES_OR_NO
        )
    return joined(tagged(Tag.CONFIRM, _("So {name} lost the toss?", name=player(name))), YES_OR_NO)


_MOVES: dict[Event, str] = {
    # Translators: These and the next six are moves, as in "Take back the won toss?".
    Tired(): _("being tired"),
    Toss.WON: _("the won toss"),
    Toss.LOST: _("the lost toss"),
    Toss.DECLINED: _("declining the Endgame"),
}


def event_name(names: Sequence[str], event: Event) -> str:
    """Name an event aloud, as in "Take back Red's seven?"."""
    match event:
        case Target(spool):
            return _("target {number}", number=number(spool))
        case Dropped(seat, drop, True):
            return _("{name}'s {the_drop}", name=player(names[seat]), the_drop=drop_name(drop))
        case Dropped(seat):
            return _("{name}'s overshoot", name=player(names[seat]))
        case Stood(seat):
            return _("{name}'s stand", name=player(names[seat]))
        case Joins(name):
            return _("{name}'s joining", name=player(name))
        case Leaves(name):
            return _("{name}'s leaving", name=player(name))
    return _MOVES[event]


# Herds


def gives(giver: str, taker: str, beasts: int) -> Text:
    return ngettext(
        "{name} gives {other} a beast.", "{name} gives {other} {count} beasts.", beasts,
        name=player(giver), other=player(taker), count=number(beasts),
    )  # fmt: skip


def herds(names: Sequence[str], sizes: Sequence[int]) -> Text:
    return joined(*(_herd(player(name), size) for name, size in zip(names, sizes, strict=True)))


def _herd(name: str, size: int) -> Text:
    if not size:
        return _("{name} has none.", name=name)
    # Translators: It counts beasts.
    return ngettext("{name} has one.", "{name} has {count}.", size, name=name, count=number(size))


def score(names: Sequence[str], sizes: Sequence[int]) -> Text:
    """Give the herds in one sentence, as in "Red has six, Blue four, the rest one".

    Whoever has no beasts is left out.
    """
    (most, leader), *others = sorted(zip(sizes, names, strict=True), key=lambda herd: -herd[0])
    if not others or most == (least := others[-1][0]):
        return _("All have {count}.", count=number(most))
    named = [herd for herd in others if herd[0] > least]
    if least and len(named) + 1 == len(others):
        named = others
    # Translators: These three count beasts, and make "Red has six, Blue four, the rest one."
    parts = [_("{name} has {count}", name=player(leader), count=number(most))]
    parts += [_("{name} {count}", name=player(name), count=number(size)) for size, name in named]
    if least and len(named) < len(others):
        parts.append(_("the rest {count}", count=number(least)))
    return untranslated("{herds}.", herds=Name(joined(*parts, by=", ").worded))


def standing(state: State) -> Text:
    """Say where the game stands, to end a commentary."""
    if state.phase == Phase.OVER:
        return joined(_("The game is over."), herds(state.names, state.herds))
    following = untranslated("{words}.", words=rules.what_next(state))
    return joined(herds(state.names, state.herds), following)


# Where things belong

MARBLES_TO_START = tagged(Tag.MARBLES_TO_START, _("All marbles beside twelve."))


def marble_to(terms: Terms, name: str, steps: int | None) -> Text:
    if steps is None:
        text = _("{name}, take your marble off.", name=player(name))
    elif steps == 0:
        text = _("{name} to the start, beside twelve.", name=player(name))
    else:
        spool = number(terms.spool_at(steps))
        text = _("{name} to spool {number}.", name=player(name), number=spool)
    return tagged(Tag.MARBLE_TO, text, name, steps)


def back_to(terms: Terms, name: str, steps: int) -> Text:
    if steps == 0:
        text = _("{name} back to the start.", name=player(name))
    else:
        spool = number(terms.spool_at(steps))
        text = _("{name} back to {number}.", name=player(name), number=spool)
    return tagged(Tag.MARBLE_TO, text, name, steps)


def marbles_to(terms: Terms, state: State, places: Mapping[int, int | None]) -> Text:
    return joined(*(marble_to(terms, state.names[seat], steps) for seat, steps in places.items()))


def target_is(spool: int, steps: int) -> Text:
    return tagged(
        Tag.TARGET_IS,
        ngettext(
            "The target is spool {number}, one step away.",
            "The target is spool {number}, {count} steps away.",
            steps,
            number=number(spool),
            count=number(steps),
        ),
        spool,
    )


def progress(state: State) -> Text:
    return joined(*(_how_far(state, seat) for seat in state.playing if state.steps))


def _how_far(state: State, seat: int) -> Text:
    name, steps = state.names[seat], state.steps[seat]
    if steps is None:
        return _("{name} is out.", name=player(name))
    if steps == state.target:
        return _("{name} is on the target.", name=player(name))
    return needs(name, state.target - steps, or_stands=False)


def seat_note(state: State, seat: int) -> str:
    """Return the short note that a screen shows beside a player."""
    if seat == state.winner:
        return _("winner")
    if state.playing and seat not in state.playing:
        return _("sits out")
    if state.phase != Phase.TURN:
        return ""
    steps = state.steps[seat]
    if steps is None:
        return _("out")
    if not (to_go := state.target - steps):
        return _("on the target")
    if seat in state.standing:
        return ngettext("{count} to go, stands", "{count} to go, stands", to_go, count=to_go)
    return ngettext("{count} to go", "{count} to go", to_go, count=to_go)


def title_in_play(terms: Terms, state: State) -> Text:
    """Return the title, to which a short game adds its round."""
    if terms.rounds is None or state.phase in (Phase.TOSS, Phase.OVER):
        return title(terms)
    now = state.rounds_ended + 1
    total = max(now, terms.rounds)
    return _("{title}, round {number} of {total}", title=title(terms), number=now, total=total)


def holding(beasts: int) -> Text:
    return ngettext("{count} beast", "{count} beasts", beasts, count=beasts)
