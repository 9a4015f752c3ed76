"""Builds the announcements for the table, including which marbles and beasts to move."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pi_app.games.roulette import narration, words
from pi_app.games.roulette.model import (
    BEASTS,
    Dropped,
    GameDecided,
    Joined,
    Moved,
    Outcome,
    Phase,
    RoundEnded,
    RoundOpened,
    State,
    Stood,
    Toss,
    Tossed,
    TurnLost,
    WentOut,
)
from pi_app.games.roulette.quips import Quips
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.language.text import joined
from pi_app.messages.cues import Chime


def opening(sheet: Scoresheet) -> str:
    terms, state = sheet.terms, sheet.now
    if not sheet.entries:
        return joined(words.opening(terms), words.TIME_HAS_NO_HANDS if terms.solo else "")
    herds = words.herds(state.names, state.herds)
    if state.phase == Phase.ORDER:
        return joined(herds, _target(sheet), words.MARBLES_TO_START)
    if state.phase == Phase.TURN:
        marbles = words.marbles_to(
            terms, state, {seat: state.steps[seat] for seat in state.playing}
        )
        return joined(herds, _target(sheet), marbles)
    return herds


def latest(sheet: Scoresheet, quips: Quips | None, *, brief: bool) -> str:
    """Tell the latest event. With no `quips` there is no remark, and every wording is plain."""
    entry = sheet.entries[-1]
    pick, remark = (quips.pick, quips.remark(sheet)) if quips else (narration.plainest, "")
    if brief:
        return joined(narration.in_brief(sheet.terms, entry.after, entry.outcomes, pick), remark)
    story = narration.in_full(entry.after.names, entry.outcomes, pick)
    match entry.outcomes[-1]:
        case RoundOpened():
            drawing = words.LOWEST_FIRST if entry.after.phase == Phase.ORDER else ""
            return joined(story, words.MARBLES_TO_START, drawing)
        case RoundEnded() | GameDecided() if BEASTS not in entry.after.herds:
            return joined(story, words.herds(entry.after.names, entry.after.herds), remark)
    return story


def amendment(
    sheet: Scoresheet,
    news: Sequence[int],
    told: State,
    to_move: Mapping[int, int | None],
    *,
    brief: bool,
) -> str:
    """Describe the events at these indexes, and what must move since the `told` state."""
    terms, state = sheet.terms, sheet.now
    entries = [sheet.entries[index] for index in news]
    outcomes = [outcome for entry in entries for outcome in entry.outcomes]
    target_told = any(isinstance(outcome, RoundOpened) for outcome in outcomes)
    back_in_a_round = state.target and state.target != told.target and not target_told
    return joined(
        *(
            narration.in_brief(terms, entry.after, entry.outcomes, payments=False)
            if brief and isinstance(entry.event, Dropped | Stood)
            else narration.in_full(entry.after.names, entry.outcomes, payments=False)
            for entry in entries
        ),
        *(words.seated_again(name) for name in state.names if name not in told.names),
        *(words.unseated(name) for name in told.names if name not in state.names),
        *(words.gives(*transfer) for transfer in _transfers(told, state)),
        _target(sheet) if back_in_a_round else "",
        words.marbles_to(terms, state, to_move),
    )


def score(sheet: Scoresheet) -> str:
    terms, state = sheet.terms, sheet.now
    target = _target(sheet) if state.target else ""
    herds = words.herds(state.names, state.herds)
    return joined(words.which_round(terms, state), herds, target, words.progress(state))


def _target(sheet: Scoresheet) -> str:
    return words.target_is(sheet.terms.spool_at(sheet.now.target), sheet.now.target)


def marbles_moved(told: State, state: State) -> dict[int, int | None]:
    """Return the new place of each marble whose place differs from the `told` state."""
    now = {seat: state.steps[seat] if state.steps else 0 for seat in state.playing}
    if not told.target or told.names != state.names:  # Between rounds, marbles may be anywhere.
        return now if state.steps else {}
    return {s: at for s, at in now.items() if at != (told.steps[s] if told.steps else 0)}


def chime(outcomes: Sequence[Outcome]) -> Chime | None:
    for outcome in reversed(outcomes):
        match outcome:
            case Tossed(_, Toss.LOST) | WentOut() | TurnLost():
                return Chime.BAD
            case GameDecided(int()) | Tossed(_, Toss.WON):
                return Chime.FANFARE
            case RoundEnded(int()) | Moved(to_go=0) | Joined():
                return Chime.GOOD
    return None


def _transfers(told: State, state: State) -> Iterator[tuple[str, str, int]]:
    """Yield who hands how many beasts to whom, to turn one set of herds into the other."""
    spare = Counter(dict(zip(told.names, told.herds, strict=True)))
    spare.subtract(dict(zip(state.names, state.herds, strict=True)))
    for giver in spare:
        for taker in spare:
            if (beasts := min(spare[giver], -spare[taker])) > 0:
                spare[giver] -= beasts
                spare[taker] += beasts
                yield giver, taker, beasts
