"""Entering drops in Chromium: by two fingers on one spot, over bad Wi-Fi, and by keyboard."""

import pytest

from pi_app.dialogue.table_setup import Presets
from pi_app.web import duplicate_taps
from tests.pi_app.web.browsing import expect, key, link, open_tab, tap
from tests.pi_app.web.served import PATIENCE_S, Served, eventually
from tests.pi_app.web.test_screens import SMALL_PHONE, play

pytestmark = pytest.mark.long


@pytest.fixture
def keypad_table(tmp_path):
    """A table with no camera, at which Ada is the first to drop for spool 9."""
    setup = Presets(players=("Ada", "Ben"), game="1", target=9)
    with Served(tmp_path, setup, hardware=False) as table:
        play(table, "Ada 1", "Ben 2")
        yield table


def places_of_the_keys(page, heading):
    keys = page.get_by_role("group", name=heading).get_by_role("button")
    expect(keys.first).to_be_enabled()
    return {each.inner_text(): each.bounding_box() for each in keys.all()[:12]}


def touch(page, box):
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize(
    ("size", "text"),
    [
        (SMALL_PHONE, "100%"),
        (SMALL_PHONE, "200%"),
        ((390, 844), "100%"),
        ((640, 360), "100%"),
        ((1280, 720), "100%"),
    ],
)
def test_two_phones_tap_one_spot_as_a_round_ends_and_begins(
    keypad_table, browse, monkeypatch, size, text
):
    table, pages = keypad_table, [browse(link(keypad_table), size=size) for _ in range(2)]
    for page in pages:
        page.evaluate("(size) => (document.documentElement.style.fontSize = size)", text)
        page.evaluate("dispatchEvent(new Event('resize'))")
    one, other = pages
    play(table, "Ada 9")
    places = places_of_the_keys(one, "Ben's drop")
    for number, next_heading in (("12", "Target spool"), ("3", "Ada's drop")):
        before = len(table.events)
        touch(one, places[number])
        assert [places_of_the_keys(page, next_heading) for page in pages] == [places, places]
        with monkeypatch.context() as patch:
            patch.setattr(duplicate_taps, "DUPLICATE_S", PATIENCE_S)
            touch(other, places[number])
            expect(other.get_by_role("dialog")).to_contain_text(f"{next_heading}: {number}")
        tap(other, "No")
        assert len(table.events) == before + 1
    assert table.events[-2:] == ["Ben 12", "target 3"]


@pytest.mark.parametrize("arrives", [True, False])
def test_a_lost_reply_is_looked_into_before_another_tap_is_taken(keypad_table, browse, arrives):
    table, page = keypad_table, browse(link(keypad_table))

    def lose(route):
        if arrives:
            route.fetch()
        route.abort()

    expect(page.get_by_role("group", name="Ada's drop")).to_be_visible()
    page.route("**/api/act", lose)
    key(page, "Ada's drop", "7")
    expect(page.get_by_role("alert")).to_have_text("Finding out whether that tap counted…")
    key(page, "Ben's drop" if arrives else "Ada's drop", "5")
    page.unroute_all(behavior="wait")
    expect(page.get_by_role("alert")).to_have_text("That tap counted.")
    key(page, "Ben's drop", "4")
    eventually(lambda: table.events[-3:] == ["Ben 2", "Ada 7", "Ben 4"])


def test_digits_enter_drops_and_the_focus_follows_the_game(keypad_table, browse):
    table, page = keypad_table, browse(link(keypad_table), size=(1280, 720))

    def enter(heading, typed, event):
        expect(page.get_by_role("group", name=heading)).to_be_visible()
        before = len(table.events)
        page.keyboard.type(typed)
        eventually(lambda: table.events[before:][-1:] == [event])

    enter("Ada's drop", "1", "Ada 1")  # once no second digit has come
    enter("Ben's drop", "1\n", "Ben 1")
    expect(page.get_by_role("group", name="Ada's drop")).to_be_visible()
    page.keyboard.type("15")
    expect(page.get_by_role("alert")).to_have_text("There is no key for 15.")
    enter("Ada's drop", "7", "Ada 7")
    page.locator("[data-key=fix]", has_text="seven").click()
    enter("Every answer", "8", "Ada 8")
    expect(page.get_by_role("button", name="Fix Ada's eight")).to_be_visible()
    enter("Ben's drop", "12", "Ben 12")
    expect(page.get_by_role("button", name="Spool 9 again")).to_be_focused()
    enter("Target spool", "10", "target 10")
    expect(page.get_by_role("button", name="1", exact=True)).to_be_focused()
    play(table, "tired")
    expect(page.get_by_role("button", name="Rematch")).to_be_focused()

    open_tab(page, "new-game")
    name = page.get_by_label("Player 1's name")
    name.fill("")
    name.press_sequentially("R2")
    expect(name).to_have_value("R2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Choose for us")).to_be_focused()
