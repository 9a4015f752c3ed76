import pickle

import pytest
from babel.messages import Catalog, Message

from firmware.errors import TimediskError
from pi_app.arbiter import words as arbiter_words
from pi_app.dialogue.phrasing import players
from pi_app.games.roulette import words
from pi_app.language import catalogue
from pi_app.language.catalogue import code_of, codes, fault_in, language
from pi_app.language.names import names_to_say
from pi_app.language.text import _, joined, without_buttons, wording_in
from tests.support import pseudo_language


def test_a_text_is_its_english():
    text = joined(words.turn("Ada", 1), words.DROP_OR_STAND)
    assert text == pickle.loads(pickle.dumps(text)) == "Ada, one to go. Drop, or tap A to stand."
    assert without_buttons(text) == "Ada, one to go. Drop."


@pytest.mark.parametrize("name", ["{count}", "[Tap A]", "%s", "ada", "Drop"])
@pytest.mark.parametrize("code", ["en", "de", "es", "fr"])
def test_a_name_stays_as_it_was_typed(name, code):
    assert name in wording_in(code).render(without_buttons(words.offer_plays_on([name])))


def test_an_error_can_still_be_translated():
    assert wording_in("de").render(str(TimediskError(_("Yes")))) == "Ja"


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("en", "Red, Ana and Inés"),
        ("de", "Rot, Ana und Inés"),
        ("es", "Rojo, Ana e Inés"),
        ("fr", "Rouge, Ana et Inés"),
    ],
)
def test_lists(code, listed):
    assert wording_in(code).render(players(["Red", "Ana", "Inés"])) == listed


def test_spanish_keeps_its_y_before_any_other_sound():
    assert wording_in("es").render(players(["Inés", "Iago"])) == "Inés y Iago"


@pytest.mark.parametrize(
    ("code", "forms"),
    [
        ("en", ["0 beasts", "1 beast", "2 beasts"]),
        ("de", ["0 Tiere", "1 Tier", "2 Tiere"]),
        ("es", ["0 animalitos", "1 animalito", "2 animalitos"]),
        ("fr", ["0 animal", "1 animal", "2 animaux"]),
    ],
)
def test_plurals(code, forms):
    assert [" ".join(wording_in(code).render(words.holding(n)).split()) for n in range(3)] == forms


@pytest.mark.parametrize(
    ("code", "a_beast", "a_step"),
    [
        ("de", "ein Tier", "ein Schritt"),
        ("es", "un animalito", "un paso"),
        ("fr", "un animal", "un pas"),
    ],
)
def test_one_agrees_with_its_noun(code, a_beast, a_step):
    assert a_beast in wording_in(code).render(words.gives("Ada", "Ben", 1))
    assert a_step in wording_in(code).render(words.propose_target(11, 1, brief=True))


@pytest.mark.parametrize(
    ("english", "translated", "fault"),
    [
        ("{name} joins.", "{name} kommt.", None),
        ("{name} joins.", "", "it is not translated"),
        ("{name} joins.", "Jemand kommt.", "it has lost or gained {name}"),
        ("Yes", "{ja}", "it has lost or gained {ja}"),
        (("a step", "{count} steps"), ("ein Schritt", "{count} Schritte"), None),
        (("a step", "{count} steps"), ("{count} Schritt", "{count} Schritte"), None),
        (("a step", "{count} steps"), ("ein Schritt", "Schritte"), "it has lost {count}"),
        (("a step", "{count} steps"), ("ein Schritt", ""), "it is not translated"),
    ],
)
def test_faults_in_a_translation(english, translated, fault):
    assert fault_in(Message(english, translated)) == fault


def test_what_is_missing_fuzzy_or_faulty_is_said_in_english(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "LOCALE", tmp_path)
    dutch = Catalog(locale="nl", fuzzy=False)
    dutch.add("Corrected.", "Verbeterd.")
    dutch.add("Never mind.", "Laat maar.", flags=["fuzzy"])
    dutch.add("{name} joins.", "{naam} doet mee.")
    pseudo_language.write(dutch, tmp_path)
    text = joined(arbiter_words.CORRECTED, arbiter_words.NEVER_MIND, words.joins("Ada"), words.DROP)
    assert wording_in("nl").render(text) == "Verbeterd. Never mind. Ada joins. Drop."
    assert (language("nl").name, language("nl").piper_voice) == ("nl", None)


@pytest.mark.parametrize("typed", ["de", " DE ", "de-AT", "de_DE.UTF-8"])
def test_a_code_may_be_typed_as_people_know_it(typed):
    assert code_of(typed) == "de"


@pytest.mark.parametrize("typed", ["", "xx", "../de", "Deutsch"])
def test_an_unknown_code_is_refused_with_the_known_ones(typed):
    with pytest.raises(TimediskError, match=f"choose one of {', '.join(codes())}"):
        code_of(typed)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Zoë", "Zoë"),
        ("Łukasz", "Łukasz"),
        ("R2", "R2"),
        *((name, "Tom") for name in ("Tom 🦊", "Tom ❤️", "★Tom★", "Tom :-)", "Tom™", "Tom 👩🏽‍🚀!")),
        ("Mary-Ann O'Neil", "Mary-Ann O'Neil"),
        ("J.R._Tom", "J R Tom"),
        ("Zoe\u0308", "Zoë"),
        ("Nguyễn", "Nguyen"),
        ("\uff21\uff44\uff41", "Ada"),
        *((name, "Green") for name in ("李明", "Иван", "محمد", "さくら", "Ada 李", "🦊", "???")),
    ],
)
def test_a_name_is_said_if_it_can_be(name, said):
    assert names_to_say({name: "green"}, language("en")) == {name: said}


@pytest.mark.parametrize(
    "pair",
    [
        *("Jon/John", "Sara/Sarah", "Ann/Anne", "Erik/Eric", "Stephen/Steven", "Marc/Mark"),
        *("Katherine/Cathryn", "Philip/Filip", "Maier/Meyer", "Elena/Helena", "Michel/Michelle"),
        *(
            "Lucy/Lucie",
            "Chris/Kris",
            "Yasmin/Iasmine",
            "Tom/Tom ❤️",
            "Inés/Inez",
            "Mary Ann/Maryann",
        ),
    ],
)
def test_names_that_sound_alike_are_given_their_colours(pair):
    said = names_to_say(dict(zip(pair.split("/"), ("blue", "red"), strict=True)), language("en"))
    assert [aloud.split()[-1] for aloud in said.values()] == ["Blue", "Red"]


def test_with_no_marble_a_like_name_is_still_better_than_a_number():
    said = names_to_say({"Jon": "blue", "John": ""}, language("en"))
    assert said == {"Jon": "Jon Blue", "John": "John"}


def test_names_that_a_listener_can_tell_apart_are_left_alone():
    names = ["Tim", "Tom", "Ann", "Anna", "Jon", "Jan", "Jo", "Mario", "Maria", "Red", "Ed"]
    names += ["Paul", "Paula", "Lea", "Leo", "Ben", "Ken", "Player 1", "Player 11", "R2", "R22"]
    assert list(names_to_say(dict.fromkeys(names, "red"), language("en")).values()) == names


@pytest.mark.parametrize(("code", "said"), [("de", "Jon Blau"), ("fr", "Jon Bleu")])
def test_the_added_colour_is_in_the_tables_language(code, said):
    assert names_to_say({"Jon": "blue", "John": "red"}, language(code))["Jon"] == said


def test_it_is_the_spelling_for_speech_that_is_said_and_compared():
    colours, spellings = {"Siobhán": "red", "李": "blue", "Lee": "green"}, {"Siobhán": "Shivawn"}
    said = names_to_say(colours, language("en"), spellings | {"李": "Lee"})
    assert said == {"Siobhán": "Shivawn", "李": "Lee Blue", "Lee": "Lee Green"}


def test_a_language_can_say_its_own_script(fifth):
    assert names_to_say({"Иван": "green"}, language(fifth)) == {"Иван": "Иван"}


@pytest.mark.parametrize("other", ["Red", "rot"])
def test_a_colour_that_is_another_players_name_is_not_used(other):
    assert names_to_say({other: "blue", "李": "red"}, language("de"))["李"] == "Player 2"
