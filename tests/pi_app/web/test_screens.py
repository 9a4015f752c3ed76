"""The page as a screen in its own right: on a small phone, on a TV, and on an old browser."""

import pytest

from pi_app.dialogue.table_setup import Presets
from tests.pi_app.web.browsing import expect, key, link, open_tab, tap
from tests.pi_app.web.served import Served, eventually
from tests.pi_app.web.test_browser import MARKUP

pytestmark = pytest.mark.long

SMALL_PHONE, TV = (360, 640), (1280, 720)
SIX = ("Alexandria Montgomery-Smith", "Alexandria Montgomery-Jones", "W" * 40, MARKUP, "Cy", "Di")
NO_DIALOGS = "for (const name of ['showModal', 'close']) delete HTMLDialogElement.prototype[name];"
IS_UNCOVERED = """(node) => {
  const { left, right, bottom } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint((left + right) / 2, bottom - 4));
}"""
A_WAKE_LOCK = """
window.locks = 0;
navigator.wakeLock = { request: async () => (locks++, { release: async () => locks-- }) };
"""


def assert_on_the_first_screen(page, *things):
    floor = page.get_by_role("navigation").bounding_box()["y"]
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, SMALL_PHONE[0]]
    for thing in things:
        expect(thing).to_be_visible()
        box = thing.bounding_box()
        assert box["y"] + box["height"] <= floor, thing
        assert thing.evaluate(IS_UNCOVERED), thing


def play(table, *lines):
    eventually(lambda: table.events)
    phone = table.phone()
    for line in lines:
        phone.act("play", line=line).raise_for_status()


def test_a_turn_of_six_long_names_fits_a_small_phone_and_a_win_shows(tmp_path, browse):
    with Served(tmp_path, Presets(players=SIX, game="1", target=12), hardware=False) as table:
        order = (f"{name} {drop}" for drop, name in enumerate(SIX, 1))
        turns = (f"{name} {drop}" for drop, name in zip((9, 1, 2, 3, 4, 6), SIX, strict=True))
        play(table, *order, *turns)
        page = browse(link(table), size=SMALL_PHONE)
        seats = page.get_by_role("list", name="Players")
        keypad = page.get_by_role("group", name=f"{SIX[0]}'s drop")
        undo = page.get_by_role("button", name="Undo")
        assert_on_the_first_screen(page, page.locator("#prompt"), seats, keypad, undo)
        expect(page.locator("#prompt")).to_have_text("Alex…Smith, three to go. Drop or stand.")
        expect(seats).to_contain_text("Alex…Jones")

        play(table, *(f"{name} stand" for name in SIX), "tired")
        win = page.get_by_role("heading", name="Alex…Smith wins!")
        expect(win).to_be_visible()
        assert_on_the_first_screen(page, win, page.get_by_role("button", name="Rematch"), undo)
        tap(page, "Rematch")
        expect(page.get_by_role("group", name="Target spool")).to_be_visible()


@pytest.mark.parametrize(("dice", "keys"), [("table", "roll"), ("disk", "drop")])
def test_a_turn_of_ficlets_fits_a_small_phone(tmp_path, browse, dice, keys):
    with Served(tmp_path, Presets(games=("ficlets",), seed=1), hardware=False) as table:
        page = browse(link(table), size=SMALL_PHONE)
        seats = [{"name": name, "colour": ""} for name in SIX[:4]]
        table.phone().act("begin", game="ficlets", seats=seats, options={"dice": dice})
        key(page, f"The Owner's {keys}", "5" if dice == "table" else "Spill")
        expect(page.locator("#news")).to_contain_text("again")
        keypad = page.get_by_role("group", name=f"The Owner's {keys}")
        undo = page.get_by_role("button", name="Undo")
        assert_on_the_first_screen(page, page.get_by_role("table"), keypad, undo)


def test_a_game_is_set_up_by_labelled_choices_and_the_menu_is_there(tmp_path, browse):
    with Served(tmp_path, Presets(), hardware=False) as table:
        page = browse(link(table), script=NO_DIALOGS)
        for question, answer in (
            ("How many play?", "3"),
            ("How long?", "Eight rounds"),
            ("Which game?", "Game One"),
            ("Shall I explain the game?", "No"),
            ("Round one of eight. Choose a target.", "Choose for us"),
        ):
            expect(page.locator("#prompt")).to_have_text(question)
            tap(page, answer)
        expect(page.locator("#prompt")).to_have_text("Player 1, drop for the order.")
        tap(page, "Menu")
        tap(page, "The standings")
        expect(page.locator("#news")).to_have_text("Nobody has won a game yet.")
        expect(page.locator("#dialog")).to_be_hidden()
        tap(page, "Menu")
        tap(page, "Take a break")
        tap(page, "Go on")
        expect(page.locator("#prompt")).to_have_text("Player 1, drop for the order.")


def test_a_tv_shows_the_board_and_nothing_to_press(table, browse):
    table.draw_the_order()
    page = browse(link(table), size=TV)
    open_tab(page, "set-up")
    tap(page, "Show only the scoreboard", "link")
    table.drop(7)
    expect(page.get_by_role("img", name="Ada is on spool 7")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)
    expect(page.get_by_role("navigation")).to_be_hidden()


def test_the_screen_stays_on_until_the_game_is_over(table, browse):
    table.draw_the_order()
    plain, secure = browse(link(table)), browse(link(table), script=A_WAKE_LOCK)
    plain.locator("#prompt").click()
    eventually(lambda: plain.locator("video").evaluate("video => video.currentTime") > 0)
    expect(plain.locator("video")).to_have_js_property("paused", False)
    secure.locator("#prompt").click()
    eventually(lambda: secure.evaluate("locks") == 1)
    play(table, "tired")
    expect(plain.locator("video")).to_have_js_property("paused", True)
    eventually(lambda: secure.evaluate("locks") == 0)


def test_the_wizard_shows_one_picture_and_its_progress_and_can_be_stopped(table, browse):
    page = browse(link(table), size=SMALL_PHONE)
    table.phone().act("calibrate").raise_for_status()
    tap(page, "The whole board")
    picture = page.get_by_alt_text("as vision sees it")
    expect(picture).to_have_js_property("naturalWidth", 64)
    expect(page.get_by_role("region", name="The wizard")).to_contain_text("Step 1 of")
    assert_on_the_first_screen(page, picture, page.get_by_role("progressbar"))
    expect(page.get_by_role("button", name="Go on as it is")).to_be_visible()  # for the blur
    for label in ("Menu", "Stop learning", "Yes"):
        tap(page, label)
    expect(page.get_by_role("region", name="The wizard")).to_be_hidden()


def test_a_browser_that_is_too_old_is_told_so(table, browse):
    assert browse(table.url).get_by_text("too old").is_hidden()
    page = browse(table.url, script="delete Promise.allSettled;")
    expect(page.get_by_text("too old")).to_be_visible()
