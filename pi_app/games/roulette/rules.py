"""The rules, as pure functions. docs/rules.md has them in words."""

from enum import Enum, auto

from pi_app.games.roulette.model import (
    BEASTS,
    FIVER,
    FULL_TABLE,
    SPOOLS,
    TIME_SEAT,
    Departed,
    Draw,
    DrawTied,
    Drew,
    Dropped,
    Event,
    GameDecided,
    Joined,
    Joins,
    Leaves,
    Moved,
    OrderDrawn,
    Outcome,
    Phase,
    PlayStopped,
    RoundEnded,
    RoundOpened,
    State,
    Stood,
    Target,
    Terms,
    Tired,
    Toss,
    Tossed,
    TurnLost,
    WentOut,
)
from pi_app.games.sheets import MoveError
from pi_app.language.names import player
from pi_app.language.text import N_, _

Ruling = tuple[State, tuple[Outcome, ...]]


class MustDrop(Enum):
    """Why a player may not stand."""

    NO_NUMBER_YET = auto()
    AFTER_FUMBLE = auto()
    TARGET_TAKEN = auto()


_WHY_NOT_STAND = {
    MustDrop.NO_NUMBER_YET: N_("{name} may not stand before dropping a number this round"),
    MustDrop.AFTER_FUMBLE: N_(
        "{name} may not stand after a spill or sloppy-drop, with another player out"
    ),
    MustDrop.TARGET_TAKEN: N_("{name} may not stand while somebody is on the target"),
}


def opening(terms: Terms) -> State:
    seats = len(terms.seats)
    return State(Phase.TARGET, terms.seats, herds=(BEASTS // seats,) * seats)


def play(terms: Terms, state: State, event: Event) -> Ruling:
    """Return the state after an event, and what it brought about. Raises `RuleError`."""
    match state.phase, event:
        case Phase.TARGET, Target(spool):
            return _open_round(terms, state, spool)
        case Phase.ORDER, Dropped(seat) as dropped if seat == state.to_play:
            return _draw(state, dropped)
        case Phase.TURN, Dropped(seat) as dropped if seat == state.to_play:
            return _end_turn(terms, seat, *_drop(state, dropped))
        case Phase.TURN, Stood(seat) if seat == state.to_play:
            return _end_turn(terms, seat, *_stand(state, seat))
        case Phase.TARGET | Phase.ORDER | Phase.TURN, Tired():
            decided, outcomes = _decide_game(terms, state)
            return decided, (PlayStopped(round_void=state.phase != Phase.TARGET), *outcomes)
        case Phase.TOSS, Toss() as toss:
            return _toss(terms, state, toss)
        case _, Joins(name) if may_join(terms, state) and name not in state.names:
            return _join(state, name)
        case _, Leaves(name) if may_leave(terms, state) and name in state.names:
            return _leave(state, name)
    raise refusal(_objection(terms, state, event), state)


def refusal(why: str, state: State) -> MoveError:
    return MoveError(why, what_next(state), expected=_expected_line(state))


def what_next(state: State) -> str:
    """Return what comes next, in a player's words."""
    if state.phase == Phase.OVER:
        return _("begin a new game, or undo the last move")
    if state.to_play is None:
        return _("choose a target")
    name = player(state.names[state.to_play])
    if state.phase == Phase.TOSS:
        return _("{name} may toss the dollar", name=name)
    return _("{name} is next", name=name)


def _expected_line(state: State) -> str:
    """Return what may come next, in the scoresheet's words."""
    if state.to_play is None:
        return '"undo" or nothing' if state.phase == Phase.OVER else 'a target, like "target 7"'
    name = state.names[state.to_play]
    if state.phase == Phase.TOSS:
        return f'{name}\'s "toss won", "toss lost" or "toss declined"'
    if state.phase == Phase.ORDER:
        return f"{name}'s drop for the order of play"
    return f"{name}'s drop or stand" if may_stand(state) else f"{name}'s drop"


def must_drop(state: State, seat: int) -> MustDrop | None:
    if state.target in state.steps:
        return MustDrop.TARGET_TAKEN
    return _owed_drop(state, seat)


def may_stand(state: State) -> bool:
    if state.phase != Phase.TURN or state.to_play is None:
        return False
    return must_drop(state, state.to_play) is None


def overshoot(state: State) -> Dropped | None:
    """Return a drop that goes too far and whose number nobody noted, if the player can drop one."""
    if state.phase != Phase.TURN or state.to_play is None:
        return None
    least = state.target - state.left[state.to_play] + 1
    least += least == FIVER
    return Dropped(state.to_play, least, noted=False) if least <= SPOOLS else None


def may_join(terms: Terms, state: State) -> bool:
    return state.phase == Phase.TARGET and _has_room(terms, state)


def _has_room(terms: Terms, state: State) -> bool:
    return not terms.solo and len(state.names) < FULL_TABLE


def may_leave(terms: Terms, state: State) -> bool:
    return not terms.solo and state.phase not in (Phase.TOSS, Phase.OVER)


def time_stands(terms: Terms, state: State) -> bool:
    """Return whether Time is to play and chooses to stand. A scoresheet may say otherwise."""
    if not (terms.is_time(state.to_play) and may_stand(state)):
        return False
    left = state.left
    return all(steps < left[TIME_SEAT] for seat, steps in left.items() if seat != TIME_SEAT)


def _owed_drop(state: State, seat: int) -> MustDrop | None:
    if seat not in state.numbered:
        return MustDrop.NO_NUMBER_YET
    if seat in state.fumbled and len(state.left) < len(state.playing):
        return MustDrop.AFTER_FUMBLE
    return None


def _objection(terms: Terms, state: State, event: Event) -> str:
    match state.phase, event:
        case Phase.OVER, _:
            return _("the game is over")
        case Phase.TOSS, _:
            return _("the Endgame comes first")
        case _, Joins() | Leaves():
            return _objection_to_seating(terms, state, event)
        case _, Toss():
            return _("no toss is due")
        case _, Target():
            return _("this round already has its target")
        case Phase.TARGET, _:
            return _("this round has no target yet")
        case _, Dropped(seat) | Stood(seat) if seat != state.to_play:
            return _("it is not {name}'s turn", name=player(state.names[seat]))
    return _("nobody may stand while the order is drawn")


def _objection_to_seating(terms: Terms, state: State, event: Joins | Leaves) -> str:
    if terms.solo:
        return _("nobody joins or leaves a lone player's game")
    if isinstance(event, Leaves):
        return _("{name} is not playing", name=player(event.name))
    if event.name in state.names:
        return _("{name} is playing already", name=player(event.name))
    return _("players join between rounds") if _has_room(terms, state) else _("six is a full table")


def _open_round(terms: Terms, state: State, spool: int) -> Ruling:
    seats = range(len(state.herds))
    playing = tuple(seat for seat in seats if state.herds[seat] or terms.broke_plays_on)
    sitting_out = tuple(seat for seat in seats if seat not in playing)
    opened = RoundOpened(spool, terms.steps_to(spool), sitting_out)
    state = state._replace(target=opened.steps, playing=playing)
    if state.order and not terms.order_each_round:
        return _first_turn(state, state.order), (opened,)
    draw = Draw(settled=(), groups=(playing,))
    return state._replace(phase=Phase.ORDER, draw=draw, to_play=playing[0]), (opened,)


def _draw(state: State, dropped: Dropped) -> Ruling:
    drew = Drew(dropped.seat, dropped.drop)
    if not isinstance(dropped.drop, int):
        return state, (drew,)
    assert state.draw is not None
    dropping, *groups = state.draw.groups
    numbers = (*state.draw.numbers, dropped.drop)
    if len(numbers) < len(dropping):
        draw = state.draw._replace(numbers=numbers)
        return state._replace(draw=draw, to_play=dropping[len(numbers)]), (drew,)

    groups[:0] = [
        tuple(seat for seat, number in zip(dropping, numbers, strict=True) if number == low)
        for low in sorted(set(numbers))
    ]
    settled = state.draw.settled
    while groups and len(groups[0]) == 1:
        settled += groups.pop(0)
    if not groups:
        return _first_turn(state, settled), (drew, OrderDrawn(settled))
    draw = Draw(settled, tuple(groups))
    return state._replace(draw=draw, to_play=groups[0][0]), (drew, DrawTied(groups[0]))


def _first_turn(state: State, order: tuple[int, ...]) -> State:
    seats = range(len(state.herds))
    order += tuple(seat for seat in seats if seat not in order)  # they sat out the draw
    steps = tuple(0 if seat in state.playing else None for seat in seats)
    first = next(seat for seat in order if seat in state.playing)
    return state._replace(phase=Phase.TURN, order=order, draw=None, steps=steps, to_play=first)


def _drop(state: State, dropped: Dropped) -> tuple[State, Outcome]:
    seat, number = dropped.seat, dropped.drop
    if not isinstance(number, int):
        state = state._replace(fumbled=state.fumbled | {seat}, standing=frozenset())
        return state, TurnLost(seat, number)

    steps = list(state.steps)
    start = state.left[seat]
    end = start + number
    outcome: Outcome
    if number == FIVER or end > state.target:
        steps[seat] = None
        outcome = WentOut(seat, number if dropped.noted else None)
    else:
        displaced = steps.index(end) if end in steps else None
        if displaced is not None:
            steps[displaced] = start
        steps[seat] = end
        outcome = Moved(seat, start, end, state.target - end, displaced)
    state = state._replace(
        steps=tuple(steps),
        numbered=state.numbered | {seat},
        fumbled=state.fumbled - {seat},
        standing=frozenset(),
    )
    return state, outcome


def _stand(state: State, seat: int) -> tuple[State, Outcome]:
    if reason := must_drop(state, seat):
        name = state.names[seat]
        why = _(_WHY_NOT_STAND[reason], name=player(name))
        raise MoveError(why, _("drop the bead"), expected=f"{name}'s drop")
    stood = state._replace(fumbled=state.fumbled - {seat}, standing=state.standing | {seat})
    return stood, Stood(seat)


def _end_turn(terms: Terms, seat: int, state: State, outcome: Outcome) -> Ruling:
    left = state.left
    all_stood = len(left) > 1 and state.standing.issuperset(left)
    if all_stood:
        nearest = max(left, key=left.__getitem__)
        winner = nearest if left[nearest] else None
    elif len(left) <= 1 and not any(_owed_drop(state, survivor) for survivor in left):
        winner = next(iter(left), None)
    else:
        after = state.order.index(seat) + 1
        round_the_table = state.order[after:] + state.order[:after]
        to_play = next(s for s in round_the_table if state.steps[s] not in (None, state.target))
        return state._replace(to_play=to_play), (outcome,)
    state, outcomes = _settle(terms, state, winner, by_standing=all_stood)
    return state, (outcome, *outcomes)


def _settle(terms: Terms, state: State, winner: int | None, *, by_standing: bool) -> Ruling:
    herds = list(state.herds)
    payers: tuple[int, ...] = ()
    if winner is not None:
        payers = tuple(seat for seat in state.playing if seat != winner and herds[seat])
        for payer in payers:
            herds[payer] -= 1
            herds[winner] += 1
    state = _between_rounds(state)._replace(herds=tuple(herds), rounds_ended=state.rounds_ended + 1)
    state, outcomes = _play_on(terms, state)
    return state, (RoundEnded(winner, payers, by_standing), *outcomes)


def _between_rounds(state: State) -> State:
    return State(
        Phase.TARGET, state.names, state.herds, order=state.order, rounds_ended=state.rounds_ended
    )


def _play_on(terms: Terms, state: State) -> Ruling:
    time_is_up = terms.rounds is not None and state.rounds_ended >= terms.rounds
    is_won = BEASTS in state.herds or (time_is_up and _leader(state) is not None)
    return _decide_game(terms, state) if is_won else (state, ())


def _leader(state: State) -> int | None:
    most = max(state.herds)
    return state.herds.index(most) if state.herds.count(most) == 1 else None


def _decide_game(terms: Terms, state: State) -> Ruling:
    winner, state = _leader(state), _between_rounds(state)
    if terms.endgame and winner is not None:
        decided = state._replace(phase=Phase.TOSS, to_play=winner)
    else:
        decided = state._replace(phase=Phase.OVER, winner=winner)
    return decided, (GameDecided(winner, max(state.herds)),)


def _toss(terms: Terms, state: State, toss: Toss) -> Ruling:
    tosser, seats = state.to_play, len(state.herds)
    assert tosser is not None
    if toss != Toss.LOST:
        over = state._replace(phase=Phase.OVER, to_play=None, winner=tosser)
        return over, (Tossed(tosser, toss, state.herds),)
    herds = [0] * seats
    for dealt in range(BEASTS):
        herds[(tosser + 1 + dealt % (seats - 1)) % seats] += 1
    state = _between_rounds(state)._replace(herds=tuple(herds), rounds_ended=0)
    state, outcomes = _play_on(terms, state)
    return state, (Tossed(tosser, toss, state.herds), *outcomes)


def _join(state: State, name: str) -> Ruling:
    herds, seat = list(state.herds), len(state.names)
    share = BEASTS // (seat + 1)
    for _beast in range(share):
        herds[herds.index(max(herds))] -= 1
    given = tuple(had - has for had, has in zip(state.herds, herds, strict=True))
    order = (*state.order, seat) if state.order else ()
    state = state._replace(names=(*state.names, name), herds=(*herds, share), order=order)
    return state, (Joined(name, given),)


def _leave(state: State, name: str) -> Ruling:
    gone = state.names.index(name)
    kept = state.herds[:gone] + state.herds[gone + 1 :]
    herds = list(kept)
    for _beast in range(state.herds[gone]):
        herds[herds.index(min(herds))] += 1
    dealt = tuple(has - had for had, has in zip(kept, herds, strict=True))
    departed = Departed(name, dealt, round_void=state.phase != Phase.TARGET)
    state = _between_rounds(state)._replace(
        names=state.names[:gone] + state.names[gone + 1 :],
        herds=tuple(herds),
        order=tuple(seat - (seat > gone) for seat in state.order if seat != gone),
    )
    if len(herds) == 1:
        return state._replace(phase=Phase.OVER, winner=0), (departed, GameDecided(0, BEASTS))
    return state, (departed,)
