"""The words that can be known before anybody plays, for a voice to make ahead of time."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from pi_app.games.names import numbered_player
from pi_app.games.roulette import narration, questions, quips, rules, words
from pi_app.games.roulette.model import (
    BEASTS,
    FULL_TABLE,
    SHORT_GAME_ROUNDS,
    SPOOLS,
    TIME,
    GameDecided,
    Moved,
    Outcome,
    PlayStopped,
    RoundEnded,
    Stood,
    Terms,
    Toss,
    Tossed,
    TurnLost,
    WentOut,
)

_NUMBERS = range(1, SPOOLS + 1)


def fixed_texts(names: Sequence[str]) -> Iterator[str]:
    """Yield the texts, calls first, since players wait for those. One may come more than once."""
    names = (*(names or map(numbered_player, range(1, FULL_TABLE + 1))), TIME)
    terms = Terms(tuple(names))
    for seat, name in enumerate(names):
        yield narration.in_full(names, _turns(seat))
        yield words.next_up(name)
        for to_go in _NUMBERS:
            yield words.turn(name, to_go)
            yield from (words.needs(name, to_go, or_stands=stands) for stands in (False, True))
        yield from (words.back_to(terms, name, steps) for steps in range(SPOOLS))
        yield from narration.wordings(name)
    for name, text in vars(words).items():
        if name.isupper() and isinstance(text, str):
            yield text
    for spool in _NUMBERS:
        yield words.target_taken(spool)
        for steps in (spool, SPOOLS - spool or SPOOLS):
            yield from (words.propose_target(spool, steps, brief=brief) for brief in (False, True))
            yield words.target_is(spool, steps)
    short = Terms(terms.players, rounds=SHORT_GAME_ROUNDS)
    for ended in range(SHORT_GAME_ROUNDS):
        yield words.which_round(short, rules.opening(short)._replace(rounds_ended=ended))
    yield from quips.REMARKS
    for seat, name in enumerate(names):
        yield from (words.joins(name), words.drop_for_order(name), words.had_stood(name))
        yield from (words.starts(name), words.joins_next_round(name))
        yield from (words.is_leaving(name), words.leaves(name))
        yield from (questions.confirm_stand(name, ends_round=ends) for ends in (True, False))
        yield narration.in_full(names, _endings(seat), payments=False)
        yield words.herds([name] * (BEASTS + 1), range(BEASTS + 1))
        yield from (words.may_not_stand(name, reason) for reason in rules.MustDrop)
        yield from (words.marble_to(terms, name, steps) for steps in (None, 0, *_NUMBERS))
    yield from (words.gives(giver, taker, 1) for giver, taker in permutations(names, 2))
    yield from words.HOW_TO_PLAY


def _turns(seat: int) -> Iterator[Outcome]:
    for number in _NUMBERS:
        yield Moved(seat, 1, 1 + number, to_go=number - 1, displaced=seat)
        yield WentOut(seat, number)
    yield Moved(seat, 0, 1, to_go=1, displaced=seat)
    yield from (TurnLost(seat, "spill"), TurnLost(seat, "sloppy"), Stood(seat))


def _endings(seat: int) -> Iterator[Outcome]:
    yield from (RoundEnded(seat, by_standing=True), RoundEnded(None), PlayStopped(round_void=True))
    yield from (GameDecided(seat, BEASTS), GameDecided(seat, 0), GameDecided(None, 0))
    yield from (Tossed(seat, toss, ()) for toss in (Toss.WON, Toss.DECLINED))
