"""The arbiter in other languages."""

import random
import re
from dataclasses import asdict

import pytest

from pi_app.arbiter import fixed_sentences
from pi_app.arbiter.words import standings
from pi_app.dialogue.table_setup import Fittings, TableSetup
from pi_app.language.catalogue import codes, language
from pi_app.language.text import _, wording_in
from pi_app.messages.cues import Say
from pi_app.messages.inputs import Notice
from pi_app.messages.outcomes import LanguageChanged, Refused
from pi_app.messages.records import Record
from pi_app.messages.requests import BeginGame, Choose, SetLanguage
from pi_app.messages.views import View
from tests.pi_app.arbiter.table import MARBLES, A, B, Table
from tests.pi_app.arbiter.test_random_evenings import play_an_evening
from tests.pi_app.arbiter.test_with_phones import FICLETS
from tests.pi_app.arbiter.test_wording import MOST_WORDS_A_DROP, assert_made_ahead, short_game

each_language = pytest.mark.parametrize("code", codes()[1:])
SHOWN = ("title", "label", "text", "prompt", "note", "holding", "last_event", "group", "confirm")
SHOWN += ("spoken", "undo", "menu", "choices")


def shown_words(value, key=""):
    if isinstance(value, dict):
        return [word for key, each in value.items() for word in shown_words(each, key)]
    if isinstance(value, tuple | list):
        return [word for each in value for word in shown_words(each, key)]
    return [value] if key in SHOWN else []


def spoken(host):
    return " ".join(say.spoken or say.text for say in host.sent(Say))


@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(6, 100), marks=pytest.mark.long)])
def test_nothing_is_said_or_shown_but_from_the_catalogue(fifth, seeds):
    for seed in seeds:
        host = play_an_evening(seed, deeds=200, language=fifth)
        views = [asdict(view) | {"forms": ()} for view in host.sent(View)]
        texts = {*host.said, *shown_words(views), *shown_words(asdict(host.arbiter.view.forms[0]))}
        assert [text for text in texts if re.search("[A-Za-z]", re.sub("Una|Vic", "", text))] == []


@each_language
def test_no_two_buttons_of_a_screen_have_one_label(code):
    for view in play_an_evening(1, deeds=200, language=code).sent(View):
        assert len({*view.question.choices}) == len(view.question.choices)
        assert len({*view.menu}) == len(view.menu)


@each_language
def test_the_records_are_the_same_in_every_language(code):
    def evening(code):
        chance, host = random.Random(4), Table(language=code)
        host.put("red", 1).put("blue", 2).tap(A, B, A).tap(A)
        while not host.over:
            host.tap(A) if host.state["phase"] == "target" else host.drop(chance.randint(1, 12))
            if host.arbiter.view.awaits_buttons and not host.over:
                host.tap(A)
        return host.sent(Record), host.state

    records, state = evening(code)
    assert (records, state) == evening("en")
    assert list(state["herds"]) == ["Red", "Blue"]


@pytest.mark.parametrize(
    ("code", "call"), [("de", "Rot, drei."), ("es", "Rojo, tres."), ("fr", "Rouge, trois.")]
)
def test_a_game_begun_in_one_language_resumes_in_another(code, call):
    begun = Table.in_a_round(language="de" if code != "de" else "fr")
    host = Table(last_sheet=begun.sheet, language=code).tap(A)
    assert host.drop(3).heard(call)
    assert host.lines[-1] == "Red 3"


@each_language
def test_brief_stays_brief_and_is_made_ahead(code):
    ahead = set(fixed_sentences(TableSetup(fittings=Fittings(marbles=MARBLES)), code))
    for seed in range(4):
        host, words_a_drop = short_game(seed, language=code, games_played=9)
        assert words_a_drop <= MOST_WORDS_A_DROP
        assert_made_ahead(host, ahead)


def test_the_menu_names_each_language_in_that_language():
    host = Table.in_a_round().hold(A).choose("Language.")
    assert host.lately == "English. Tap B to change it, A to keep it."
    hint = _("[Tap B to change it, A to keep it.]")
    for code in codes()[1:]:
        assert host.tap(B).lately == f"{language(code).name}. {wording_in(code).render(hint)}"
        assert host.sent(LanguageChanged)[-1] == LanguageChanged(code)
    assert host.tap(A).drop(3).heard(f"{language(code).find('Red', 'player')}, ")


def test_an_open_question_is_asked_again_in_the_new_language():
    host = Table.in_a_round().call(3, 4, sure=False)
    assert "Drei" in host.tell(SetLanguage("de")).lately
    assert host.arbiter.view.prompt == host.lately
    assert host.tap(A).lines[-1] == "Red 3"


def test_an_unknown_language_is_refused():
    host = Table.in_a_round().tell(SetLanguage("xx"))
    assert host.sent(Refused) == [
        Refused(f"there is no such language: choose one of {', '.join(codes())}")
    ]
    assert host.drop(3).heard("Red, three.")


@pytest.mark.parametrize("label", ["The score", wording_in("de").render(_("The score"))])
def test_a_label_is_taken_as_it_is_shown_or_in_english(label):
    assert Table.in_a_round(language="de").tell(Choose(label)).heard("Rot hat sechs")


def test_ficlets_says_that_it_is_english_and_then_is():
    host = Table(language="de", games=("ficlets",))
    before = len(host.sent(Say))
    host.tell(BeginGame(FICLETS)).hold(A)
    notice, *rest = host.sent(Say)[before:]
    assert (notice.language, "Englisch" in notice.text) == ("de", True)
    assert {say.language for say in rest} == {"en"}
    assert host.heard("Menu.")
    assert host.tell(BeginGame("players: Ada, Ben")).heard("Ada und Ben.")


@pytest.mark.parametrize(("code", "call"), [("en", "Blue, three."), ("de", "Blau, drei.")])
def test_a_name_that_cannot_be_said_is_its_marbles_colour_in_speech_only(code, call):
    host = Table(language=code).tell(BeginGame("players: 李明, 王芳\n# marbles: blue, red"))
    host.play("target 9", "李明 1", "王芳 2").drop(3).play("王芳 leaves")
    assert call in spoken(host)
    assert re.search("[李王]|Player|Spieler", spoken(host)) is None
    assert call.replace(call[:4], "李明") in " ".join(host.said)
    assert "李明 3" in host.lines


def test_the_stand_ins_are_made_ahead():
    host = Table().tell(BeginGame("players: 李明, 王芳\n# marbles: blue, green"))
    assert {"Blue, three.", "Green, three."} <= set(host.arbiter.sentences_of_the_game())


def test_a_stand_in_is_kept_when_another_player_leaves():
    host = Table(players=("李明", "王芳", "张伟")).play("李明 leaves")
    assert "Red leaves. Blue gets two. Green gets two." in spoken(host)
    resumed = Table(last_sheet=host.sheet)
    assert "There is an unfinished game, of Player 3, Blue and Green." in spoken(resumed)


def test_no_two_players_are_spoken_of_by_one_name():
    host = Table(headings=("players: 王芳, Ben\n# marbles: blue, red",))
    host.tell(Notice(standings({"李明": 3, "张伟": 2, "王芳": 1, "Blue": 1})))
    assert (
        "Player 1 has won three games. Player 2 has won two games. "
        "Player 4 and Blue have each won one game."
    ) in spoken(host)


def test_ficlets_numbers_the_players_whose_names_cannot_be_said():
    host = Table(game="ficlets", players=("李明", "王芳")).tap(A)
    assert "Player 1 plays the Owner. Player 2 plays the Trader." in spoken(host)
