"""The page in a language that no code knows of."""

import re

import pytest

from pi_app.dialogue.table_setup import Presets
from pi_app.language import catalogue
from pi_app.language.catalogue import Language, codes, language
from pi_app.language.documents import MARKDOWN, read_markdown, translate_markdown
from pi_app.messages.cues import Say
from pi_app.messages.inputs import SpeechBegan
from pi_app.messages.observations import Advice, Advised
from pi_app.settings import Settings
from pi_app.web.archive import RULES
from pi_app.web.index import STATIC
from pi_app.web.page_state import PageState
from tests.pi_app.runtime.test_amendments import write_games
from tests.pi_app.web.browsing import catch_up, expect, link, open_tab
from tests.pi_app.web.served import Served, eventually, with_voices
from tests.support import pseudo_language
from tests.support.pseudo_language import CODE, ROOT, pseudo

NARROW = (320, 640)
RED_AND_BLUE = Presets(players=("Red", "Blue"), game="1", target=9)
A_VOICE = with_voices() + "speechSynthesis.speak = ({ lang, text }) => spoken.push([lang, text]);"
# All that can be seen or is read out, except commands and what is marked as English.
WORDS = """() => [...document.querySelectorAll("body *")]
  .filter((node) => (node.closest("select") || node).checkVisibility())
  .filter((node) => !node.closest("code, [lang=en]"))
  .flatMap((node) => [
    ...[...node.childNodes].filter((child) => child.nodeType === 3).map((child) => child.data),
    ...["aria-label", "alt", "placeholder", "title"].map((name) => node.getAttribute(name)),
    node.matches("input:not([type])") ? node.value : "",
  ]).join(" ")"""
TOO_WIDE = """() => [...document.querySelectorAll("html, nav, dialog, button, .card")]
  .filter((node) => node.scrollWidth > node.clientWidth + 1)
  .map((node) => node.outerHTML.slice(0, 99))"""
NOT_TRANSLATED = re.compile(r"timedisk|Ficlets|Ada|Adda|Ben|Cy|Linux|http://\S+|\b[ABC]\b")


@pytest.fixture(scope="module")
def messages():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogue, "LOCALE", pseudo_language.locale())
        yield pseudo_language.extracted()


def tap(page, english):
    page.get_by_role("button", name=pseudo(english), exact=True).last.click()


def check(page, landmark):
    """Wait for some words, then fail on any that are English or do not fit."""
    expect(page.get_by_text(pseudo(landmark)).locator("visible=true").first).to_be_visible()
    assert re.findall("[A-Za-z]+", NOT_TRANSLATED.sub("", page.evaluate(WORDS))) == []
    assert page.evaluate(TOO_WIDE) == []


def test_the_cards_in_the_docs_are_as_the_catalogues_have_them():
    card = ROOT / "docs" / "card.md"
    for code in set(codes()) - {CODE}:
        path = card.with_suffix(f".{code}.md")
        written = read_markdown(path if path.exists() else card)
        assert written == translate_markdown(card, language(code)), "run make catalogues"


def test_babel_finds_every_message_in_the_scripts(messages):
    marked = re.compile(r'\b(?:_\(|ngettext\(|pgettext\("[^"]*", )"([^"]*)"')
    found = {catalogue.forms(message.id)[0] for message in messages}
    for script in STATIC.rglob("*.js"):
        assert set(marked.findall(script.read_text("utf-8"))) <= found, script.name


@pytest.mark.parametrize("name", ["card", "roulette"])
def test_a_translated_document_keeps_its_shape(messages, name):
    def tags(text):
        return re.findall(r"<\w+>", MARKDOWN.render(text))

    path = RULES / f"{name}.md"
    assert tags(translate_markdown(path, language(CODE))) == tags(read_markdown(path))


def test_a_passage_with_no_translation_stays_as_it_is(tmp_path):
    class Few:
        def pgettext(self, _, message):
            return {"Two lines.": "Zwei.", "a | b": "x | y", "item": "Punkt"}.get(message, message)

    text = "# Left\n\n> Two\n> [lines](x.md).\n\n- item\n- an item\n\n| a \\| b | c |\n| - | - |\n"
    (tmp_path / "page.md").write_text(text)
    assert translate_markdown(tmp_path / "page.md", Language("de", Few())) == (
        "# Left\n\n> Zwei.\n\n- Punkt\n- an item\n\n| x \\| y | c |\n| - | - |\n"
    )


def test_a_caption_has_its_own_language_and_words_for_a_voice():
    page = PageState((), Settings())
    page.take(0.0, Say(1, "李, A.", language="de", spoken="Rot, A.", on_screen="李."))
    page.take(0.0, SpeechBegan(1))
    shown = page.snapshot(0.0)
    assert shown["news"] == "李."
    assert shown["captions"] == [
        {"id": 1, "text": "李, A.", "language": "de", "spoken": "Rot, A.", "hushed": False}
    ]


def test_the_words_change_with_the_language_and_the_records_do_not(messages, tmp_path):
    write_games(tmp_path)
    with Served(tmp_path) as table:
        phone = table.phone()

        def records():
            paths = ("games.csv", "players.csv", "2/scoresheet")
            players = phone.get("/api/history").json()["players"]
            return players, [phone.get(f"/api/history/{path}").text for path in paths]

        before = records()
        unknown = phone.post("/api/act", json={"do": "language", "language": "xx"})
        assert unknown.status_code == 400
        assert unknown.json()["error"] == f"there is no language 'xx': choose one of en, {CODE}"
        phone.post("/api/act", json={"do": "language", "language": CODE}).raise_for_status()
        phone.look(lambda shown: shown["language"] == CODE)
        assert records() == before

        stale = phone.act("undo", view="old").json()["error"]
        assert stale == pseudo("the table has moved on: look again")
        twins = phone.act("begin", game="1", seats=[{"name": "", "colour": "red"}] * 2)
        assert not re.search("[a-z]", twins.json()["error"])
        assert "is wrong" in phone.post("/api/act", json={}).json()["error"]
        ficlets = phone.get("/api/rules/ficlets").text
        assert pseudo("This page is only in English.") in ficlets
        assert '<div lang="en">' in ficlets


def test_no_tab_has_an_english_word_or_is_too_wide(messages, tmp_path, browse):
    write_games(tmp_path)
    with Served(tmp_path, RED_AND_BLUE, language=CODE) as table:
        page = browse(table.url, size=NARROW)
        page.get_by_role("textbox").fill("12")
        tap(page, "Pair")
        check(page, "That code is wrong")
        page.get_by_role("textbox").fill(table.pairings.invite())
        tap(page, "Pair")
        table.draw_the_order()
        table.drop(7, 8)
        table.post(Advised(Advice.LENS_COVERED))
        check(page, "The next drop")
        page.locator("[data-key=fix]").click()
        check(page, "Likeliest")
        tap(page, "Leave it")
        names = [pseudo(name) for name in ("Table", "New game", "History", "Rules", "Set-up")]
        expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(names)
        for tab, landmark in {
            "new-game": "Game and house rules",
            "set-up": "Pair another phone",
            "rules": "In short",
        }.items():
            open_tab(page, tab)
            check(page, landmark)
        tap(page, "The players' card")
        check(page, "keep this in the box")
        open_tab(page, "history")
        page.locator(".past summary").first.click()
        expect(page.locator(".commentary li").first).to_be_visible()
        check(page, "Is the disk fair?")


@pytest.mark.long
def test_no_dialog_win_or_wizard_has_an_english_word(messages, tmp_path, browse):
    with Served(tmp_path, RED_AND_BLUE, language=CODE) as table:
        table.draw_the_order()
        page = browse(link(table), size=NARROW)
        table.call(3, 4, sure=False)
        check(page, "Likeliest")
        tap(page, "9")
        table.drop(5)
        for opener, landmark, closer in (("Undo", "Take it back", "No"), ("Menu", "Menu", "Close")):
            tap(page, opener)
            check(page, landmark)
            tap(page, closer)
        page.get_by_text(pseudo("Joining and leaving")).click()
        page.locator("details.seldom button").first.click()
        check(page, "Not now")
        tap(page, "Not now")
        table.phone().act("play", line="tired").raise_for_status()
        check(page, "wins!")
        expect(page.locator(".victory p")).to_have_text(pseudo("with 7 beasts°°"))

        open_tab(page, "set-up")
        for opener, closer in (("Pair another phone", "Close"), ("Unpair", "No")):
            tap(page, opener)
            check(page, closer)
            tap(page, closer)
        tap(page, "Calibrate")
        tap(page, "Run it")
        open_tab(page, "table")
        tap(page, "The whole board")
        check(page, "Step 1 of")


@pytest.mark.long
def test_the_tables_own_names_are_shown_translated_and_sent_as_they_are(messages, tmp_path, browse):
    write_games(
        tmp_path, [f"players: {name}, Cy|target 7|{name} 1|tired" for name in ("Red", "Ada")]
    )
    setup = Presets(players=("Red", "Player 2"), game="1", target=9)
    with Served(tmp_path, setup, language=CODE) as table:
        page = browse(link(table))
        open_tab(page, "new-game")
        first, second = page.get_by_role("textbox").all()
        expect(first).to_have_attribute("placeholder", pseudo("Red"))
        expect(second).to_have_value(pseudo("Player 2"))
        tap(page, "Begin")
        tap(page, "Begin anew")
        expect(page.get_by_role("button", name=pseudo("Choose for us"))).to_be_visible()
        page.get_by_text(pseudo("Joining and leaving")).click()
        page.locator("details.seldom button").first.click()
        expect(page.get_by_role("textbox")).to_have_attribute("placeholder", pseudo("Green"))
        tap(page, "Join")
        phone = table.phone()
        herds = phone.look(lambda shown: len(shown["game"]["seats"]) == 3)["game"]["state"]["herds"]
        assert list(herds) == ["Red", "Player 2", "Green"]

        catch_up(page, phone)
        open_tab(page, "history")
        page.get_by_role("button", name="Ada").click()
        page.get_by_label(pseudo("New name")).fill(pseudo("Red"))
        tap(page, "Rename")
        tap(page, "Merge them")
        expect(page.get_by_role("button", name="Ada")).to_be_hidden()
        assert [each["name"] for each in phone.get("/api/history").json()["players"]] == [
            "Red",
            "Cy",
        ]
        check(page, "Past games")


@pytest.mark.long
def test_every_open_page_follows_the_chooser_and_goes_on_speaking(messages, table, browse):
    table.draw_the_order()
    chooser, other = browse(link(table)), browse(link(table), script=A_VOICE)
    other.get_by_role("button", name="Speech").click()
    open_tab(other, "rules")
    chooser.get_by_label("Language").select_option(label=pseudo("English"))
    check(other, "In short")
    for page in (chooser, other):
        expect(page.locator("html")).to_have_attribute("lang", "ru-UA")
    table.drop(7)
    eventually(lambda: [1 for lang, text in other.evaluate("spoken") if lang == "ru-UA"])

    tap(other, "The players' card")
    check(other, "keep this in the box")
    other.emulate_media(media="print")
    assert other.locator("body").inner_text() == other.get_by_role("article").inner_text()

    chooser.get_by_label(pseudo("Language")).select_option(label="English")
    expect(chooser.get_by_role("heading", name="The next drop")).to_be_visible()
