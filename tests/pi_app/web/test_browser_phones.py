"""What a phone or a TV keeps, and what it is told, as people move between the tabs."""

from pi_app.dialogue.table_setup import Presets
from pi_app.web.pairing import id_of
from tests.pi_app.runtime.test_amendments import write_games
from tests.pi_app.web.browsing import expect, key, link, open_tab, tap
from tests.pi_app.web.served import Served, with_voices

SMALL = (360, 640)
SARAH, DAVID = "שרה", "דוד"
# Where each of some words is drawn in an element, from the left.
LEFT_EDGES = """(node, words) => words.map((word) => {
  const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (!texts.nextNode().data.includes(word));
  const [range, at] = [new Range(), texts.currentNode.data.indexOf(word)];
  range.setStart(texts.currentNode, at);
  range.setEnd(texts.currentNode, at + word.length);
  return range.getBoundingClientRect().left;
})"""


def set_language(table, code):
    table.phone().post("/api/act", json={"do": "language", "language": code}).raise_for_status()


def test_new_game_keeps_what_was_typed_until_the_game_begins(tmp_path, browse):
    with Served(tmp_path, Presets(), hardware=False) as table:
        page = browse(link(table))
        open_tab(page, "new-game")
        page.get_by_role("radio", name="5").check()
        page.get_by_label("Player 1's name").fill("Zoë")
        page.get_by_label("Player 5's name").fill("Wyn")
        page.get_by_label("Player 5's marble").select_option("orange")
        page.get_by_label("To the last beast").check()
        open_tab(page, "rules")
        open_tab(page, "new-game")
        expect(page.get_by_label("Player 5's name")).to_have_value("Wyn")
        expect(page.get_by_label("You sit out")).to_be_visible()

        set_language(table, "de")
        expect(page.locator("html")).to_have_attribute("lang", "de")
        page.locator("#forms .primary").click()
        game = table.phone().look(lambda shown: len(shown["game"]["seats"]) == 5)["game"]
        seats = [(seat["name"], seat["colour"]) for seat in game["seats"]]
        assert (seats[0], seats[4]) == (("Zoë", "red"), ("Wyn", "orange"))

        page.wait_for_url("**/#table")
        others = [{"name": "Ada", "colour": "red"}, {"name": "Ben", "colour": "blue"}]
        table.phone().act("begin", game="1", seats=others).raise_for_status()
        expect(page.locator(".seat")).to_have_count(2)
        open_tab(page, "new-game")
        expect(page.get_by_role("textbox").first).to_have_value("Ada")


def test_history_keeps_a_hebrew_name_in_its_place_and_has_one_kind_of_number(tmp_path, browse):
    write_games(tmp_path, [f"players: {SARAH}, {DAVID}|target 7|{SARAH} 1|tired"])
    with Served(tmp_path, Presets(), hardware=False) as table:
        page = browse(link(table), size=(1280, 720))
        open_tab(page, "history")
        expect(page.locator(".past small")).to_contain_text("No. 1 · Roulette · ")
        page.locator(".past summary").click()
        for selector, words in ((".scores > *", [SARAH, "6"]), (".commentary li", [SARAH, DAVID])):
            first, second = page.locator(selector).first.evaluate(LEFT_EDGES, words)
            assert first < second, selector


def test_a_tv_is_still_a_tv_once_it_has_paired_and_has_no_speech_button(table, browse):
    page = browse(link(table).replace("#", "?tv#"), size=(1280, 720), script=with_voices())
    expect(page.locator(".seat")).to_have_count(2)
    assert page.url == f"{table.url}?tv"
    expect(page.get_by_role("button")).to_have_count(0)


def test_ficlets_on_a_german_table(tmp_path, browse):
    with Served(tmp_path, Presets(games=("ficlets",), seed=1), hardware=False) as table:
        set_language(table, "de")
        page = browse(link(table), size=SMALL)
        open_tab(page, "new-game")
        tap(page, "Ficlets")
        page.get_by_label("Plantagenbesitzer (Plantation Owner)").fill("Ada")
        expect(page.get_by_text("Plantagenbesitzer (Plantation Owner)")).to_be_visible()
        page.get_by_label("Die Scheibe").check()
        page.locator("#forms .primary").click()
        key(page, "The Owner's drop", "11")
        expect(page.get_by_role("button", name="Fix the Owner's eleven")).to_be_visible()
        card = page.get_by_role("note", name="The Owner's")
        expect(card).to_be_in_viewport(ratio=1)
        assert card.inner_text().split(": ")[1][:20] in page.locator("#news").inner_text()
        tap(page, "Undo")
        expect(page.get_by_role("dialog").get_by_role("button")).to_have_text(
            ["No", "Take it back"]
        )


def test_two_tables_on_one_computer_keep_their_pairings(table, tmp_path_factory):
    phone = table.phone()
    with Served(tmp_path_factory.mktemp("other"), hardware=False) as other:
        assert phone.get(f"{other.url}api/phones").status_code == 401
        phone.post(f"{other.url}api/pair", json={"code": other.pairings.invite()})
        for url in (table.url, other.url):
            assert [each["you"] for each in phone.get(f"{url}api/phones").json()] == [True]


def test_a_phone_is_renamed_on_every_screen_and_a_dead_code_is_taken_down(table, browse):
    page, phone = browse(link(table)), table.stranger()
    phone.post("/api/pair", json={"code": table.pairings.invite(), "name": "Android"})
    open_tab(page, "set-up")
    page.get_by_role("listitem").filter(has_text="Android").get_by_text("Rename").click()
    page.get_by_role("textbox", name="Name").fill("Ada's")
    page.keyboard.press("Enter")
    expect(page.locator(".phones")).to_contain_text("Ada's")

    tap(page, "Pair another phone")
    expect(page.locator(".invitation b")).to_be_visible()
    table.pairings.revoke(id_of(phone.token))
    expect(page.get_by_role("dialog")).to_contain_text("That code no longer works.")
    expect(page.locator(".invitation")).to_have_count(0)
    tap(page, "Show a new code")
    code = page.locator(".invitation b").inner_text()
    assert phone.post("/api/pair", json={"code": code}).status_code == 204


def test_the_menu_asks_a_latecomer_for_a_name_and_a_restart_does_not_forget_it(tmp_path, browse):
    with Served(tmp_path, hardware=False) as table:
        page = browse(link(table))
        key(page, "Ada's drop", "1")
        key(page, "Ben's drop", "2")
        expect(page.locator("#news")).to_contain_text("The order is Ada, then Ben.")
        tap(page, "Menu")
        tap(page, "Join at the next round")
        page.get_by_role("textbox", name="Name").fill("Wyn")
        page.get_by_role("radio", name="Join with purple").check()
        tap(page, "Join")
        expect(page.locator("#news")).to_have_text("Wyn joins at the next round.")
    with Served(tmp_path, Presets(), hardware=False) as table:
        page = browse(link(table))
        key(page, "Ada's drop", "7")
        key(page, "Ben's drop", "5")
        game = table.phone().look(lambda shown: len(shown["game"]["seats"]) == 3)["game"]
        assert (game["seats"][2]["name"], game["seats"][2]["colour"]) == ("Wyn", "purple")


def test_history_is_promised_only_for_a_game_that_it_lists(table, browse):
    page, phone = browse(link(table)), table.phone()
    open_tab(page, "new-game")
    for promise in ("", " History keeps it."):
        expect(page.locator("#controls")).to_contain_text("Ben's drop" if promise else "Ada's drop")
        tap(page, "Begin")
        expect(page.locator("#dialog-title")).to_have_text(
            f"Leave the game in hand unfinished?{promise}"
        )
        assert len(phone.get("/api/history").json()["games"]) == bool(promise)
        tap(page, "No")
        table.drop(1)
