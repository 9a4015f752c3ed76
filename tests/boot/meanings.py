"""Finds the tags of what a booted machine says, since its log has only the words."""

from functools import cache
from itertools import permutations

from pi_app.arbiter import words as arbiter_words
from pi_app.games.roulette import narration, questions, words
from pi_app.games.roulette.fixed_texts import fixed_texts
from pi_app.games.roulette.model import Moved, OrderDrawn, RoundEnded
from pi_app.language.template import sentences
from pi_app.language.text import wording_in
from pi_app.messages.calibration_tasks import Fault, Mistake
from pi_app.sim.board import MARBLES, NUMBERS
from pi_app.sim.simulation import Heard
from pi_app.wizard import words as wizard_words

NAMES = ("Red", "Blue")


def understood(line):
    """Yield each sentence of a line, with the meaning of the tagged text that it begins."""
    spoken = sentences(line)
    for place, sentence in enumerate(spoken):
        beginnings = (tuple(spoken[place:end]) for end in range(len(spoken), place, -1))
        meaning = next(filter(None, map(_meanings().get, beginnings)), None)
        yield Heard(sentence, meaning.tag, meaning.values) if meaning else Heard(sentence)


@cache
def _meanings():
    render = wording_in("en").render_with_meanings
    return {tuple(sentences(each.words)): each for text in _texts() for each in render(text)[1]}


def _texts():
    yield from (*fixed_texts(NAMES), *arbiter_words.fixed_texts(), *wizard_words.fixed_texts())
    yield from (*map(wizard_words.marble_on, NUMBERS), *map(wizard_words.is_it, MARBLES))
    yield from (wizard_words.mistake(Mistake(Fault.ALIKE, colour)) for colour in MARBLES)
    faults = [fault for fault in Fault if fault is not Fault.ALIKE]
    yield from (wizard_words.mistake(Mistake(fault, n)) for fault in faults for n in NUMBERS)
    yield from map(arbiter_words.does_it_count, (None, *NUMBERS))
    yield from (*map(arbiter_words.whose_drop, NAMES), arbiter_words.would_lose(1))
    yield from (words.offer_plays_on([name]) for name in NAMES)
    for names in permutations(NAMES):
        yield from (arbiter_words.unfinished_game(names), questions.same_players(names))
        swaps = [Moved(0, start, start + n, 0, displaced=1) for start in (0, 1) for n in NUMBERS]
        for choice in range(3):
            outcomes = [OrderDrawn((0, 1)), RoundEnded(0), *swaps]
            yield narration.in_full(names, outcomes, lambda ways, at=choice: ways[at % len(ways)])
