"""Every catalogue is whole and sound. `-k de` checks one."""

import re
from itertools import chain

import pytest

from pi_app.arbiter import words as arbiter_words
from pi_app.games.roulette.fixed_texts import fixed_texts
from pi_app.language.catalogue import LOCALE, codes, fault_in, forms, language, read_catalogue
from pi_app.language.template import is_sentence, sentences
from pi_app.language.text import wording_in
from pi_app.messages.calibration_tasks import Fault, Mistake
from pi_app.wizard import words as wizard_words
from tests.support.phrasebook import in_english
from tests.support.pseudo_language import extracted

each_language = pytest.mark.parametrize("code", codes()[1:])
BUTTON = re.compile(r"(?<![\w'\u2019])[AB](?![\w'\u2019])")


def messages(code):
    return [m for m in read_catalogue(LOCALE / code / "LC_MESSAGES/timedisk.po") if m.id]


def keys(catalogue):
    return {(message.context, forms(message.id)) for message in catalogue if message.id}


def spoken(code):
    """Each form of a translation from the Python source, with its English."""
    return [
        (forms(message.id)[-1], form)
        for message in messages(code)
        if any(file.endswith(".py") for file, _ in message.locations)
        for form in forms(message.string)
    ]


@pytest.fixture(scope="module")
def source():
    return keys(extracted())


def test_there_are_four_languages():
    names = {code: language(code).name for code in ("en", "de", "es", "fr")}
    assert names == {"en": "English", "de": "Deutsch", "es": "Español", "fr": "Français"}


def test_the_template_has_all_that_the_source_says(source):
    assert keys(read_catalogue(LOCALE / "timedisk.pot")) ^ source == set(), "run `make catalogues`"


@each_language
def test_nothing_is_missing_and_no_placeholder_is_lost(code, source):
    assert keys(messages(code)) ^ source == set(), "run `make catalogues`"
    assert {m.id: fault for m in messages(code) if (fault := fault_in(m))} == {}


@each_language
def test_it_names_a_voice_of_its_own(code):
    assert re.fullmatch(rf"{code}\w*-\w+-\w+", language(code).piper_voice)


@each_language
def test_talk_of_the_buttons_is_marked_and_names_the_same_ones(code):
    def buttons(text):
        return "[" in text, text.count("[") - text.count("]"), set(BUTTON.findall(text))

    pairs = [pair for pair in spoken(code) if "[" in pair[0] or "[" in pair[1]]
    assert [pair for pair in pairs if buttons(pair[0]) != buttons(pair[1])] == []
    assert [text for _, text in pairs if BUTTON.search(re.sub(r"\[.*?\]", "", text))] == []


@each_language
def test_each_spoken_sentence_is_one_sentence(code):
    def count(text):
        return len(sentences(re.sub(r"[\[\]]", "", text)))

    assert [pair for pair in spoken(code) if count(pair[0]) != count(pair[1])] == []


@each_language
def test_whoever_knows_the_language_can_tell_each_sentence_from_the_others(code):
    mistakes = (wizard_words.mistake(Mistake(f, "red" if f is Fault.ALIKE else 3)) for f in Fault)
    texts = chain(
        fixed_texts(["Red", "Player 2"]),
        arbiter_words.fixed_texts(),
        wizard_words.fixed_texts(),
        mistakes,
    )
    heard = {
        english: translated
        for text in filter(is_sentence, texts)
        for english, translated in zip(
            sentences(text), sentences(wording_in(code).render(text)), strict=True
        )
    }
    understood = {english: in_english(sentence, code) for english, sentence in heard.items()}
    assert {heard[e]: (e, taken) for e, taken in understood.items() if taken != e} == {}
