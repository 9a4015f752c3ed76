"""The page in Chromium, found by roles and names as a screen reader would find it."""

import re

import pytest

from pi_app.dialogue.table_setup import Presets
from pi_app.games import registry
from pi_app.messages.observations import Advice, Advised
from tests.pi_app.web.browsing import expect, key, link, open_tab, tap
from tests.pi_app.web.served import Served, eventually, with_voices

MARKUP = "<img src=x onerror=alert(1)>"
A_VOICE = with_voices()
# Every piece of text against the first opaque colour behind it, as WCAG reckons it.
LEAST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((v) => v / 255)
    .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (node) => getComputedStyle(node).backgroundColor.startsWith("rgba")
    ? behind(node.parentElement) : getComputedStyle(node).backgroundColor;
  return Math.min(...[...document.querySelectorAll("body :not(svg *, :disabled)")]
    .filter((node) => node.checkVisibility())
    .filter((node) => [...node.childNodes].some((c) => c.nodeType === 3 && c.data.trim()))
    .map((node) => [light(getComputedStyle(node).color), light(behind(node))])
    .map((pair) => Math.max(...pair) / Math.min(...pair)));
}"""


def test_a_whole_game_from_the_page_alone(tmp_path, browse):
    with Served(tmp_path, Presets(), hardware=False) as table:
        page = browse(table.url)
        page.get_by_label("Code").fill("12")
        tap(page, "Pair")
        expect(page.get_by_role("alert")).to_contain_text("That code is wrong")
        page.get_by_label("Code").fill(table.pairings.invite())
        page.keyboard.press("Enter")

        tap(page, "Name the players", "link")
        page.get_by_label("Player 1's name").fill(MARKUP)
        page.get_by_label("Player 2's marble").select_option("green")
        expect(page.get_by_label("A short game")).to_be_checked()
        page.get_by_label("Game Two").check()
        tap(page, "Begin")
        key(page, "Target spool", "9")
        key(page, f"{MARKUP}'s drop", "1")
        key(page, "Green's drop", "2")
        key(page, f"{MARKUP}'s drop", "7")
        key(page, "Green's drop", "Spill")
        expect(page.get_by_role("button", name="Fix Green's spill")).to_be_visible()
        tap(page, "Undo")
        tap(page, "Take it back")
        key(page, "Green's drop", "3")
        page.get_by_title(f"{MARKUP} stands").click()
        tap(page, "Green stands")
        expect(page.get_by_role("img", name="7 beasts")).to_be_visible()
        tap(page, "We are tired")
        page.get_by_role("dialog").get_by_role("button", name="We are tired").click()
        tap(page, "Risk it")
        tap(page, "Won the toss")
        expect(page.get_by_role("log")).to_contain_text(f"{MARKUP} wins the round")

        open_tab(page, "history")
        page.get_by_text(f"{MARKUP} won").click()
        expect(page.locator(".commentary")).to_contain_text("Green stands")
        expect(
            page.get_by_role("img", name="How often each number came. 1: 1, 2: 1")
        ).to_be_visible()
        with page.expect_download() as download:
            tap(page, "Download the scoresheet", "link")
        state = registry.read(download.value.path().read_text("utf-8")).state()
        assert (state["winner"], state["herds"]) == (MARKUP, {MARKUP: 7, "Green": 5})
        assert page.locator("img[src=x]").count() == 0


@pytest.mark.long
def test_people_come_and_go_and_their_marbles_keep_their_names(table, browse):
    page = browse(link(table))
    open_tab(page, "new-game")
    expect(page.get_by_label("To the last beast")).to_be_checked()
    expect(page.get_by_label("You sit out")).to_be_visible()
    page.get_by_label("A short game").check()
    expect(page.get_by_label("You sit out")).to_be_hidden()
    tap(page, "Begin")
    tap(page, "Begin anew")
    expect(page.locator("#title")).to_contain_text("round 1 of 8")

    page.get_by_text("Joining and leaving").click()
    tap(page, "Join with green")
    page.get_by_role("dialog").get_by_label("Name").fill(MARKUP)
    tap(page, "Join")
    expect(page.get_by_role("button", name="Join with green")).to_be_hidden()  # or a tap is stale
    assert page.evaluate("scrollY") == 0
    page.get_by_text("Joining and leaving").click()
    tap(page, "Ben leaves")
    page.get_by_role("dialog").get_by_role("button", name="Ben leaves").click()
    eventually(lambda: table.events[-2:] == [f"{MARKUP} joins", "Ben leaves"])
    page.wait_for_function("() => scrollY === 0 && !document.querySelector('.seldom[open]')")
    page.get_by_text("Joining and leaving").click()
    expect(page.get_by_role("button", name="Join with blue")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0

    open_tab(page, "new-game")
    page.get_by_label("Player 2's marble").select_option("blue")
    expect(page.get_by_label("Player 2's name")).to_have_value("Ben")

    open_tab(page, "set-up")
    page.get_by_label("Manner").select_option("full")
    eventually(lambda: table.phone().look()["manner"] == "full")


def test_a_wrong_call_is_fixed_in_two_taps_and_a_doubt_in_one(table, browse):
    table.draw_the_order()
    table.drop(7, 8, 6)
    page = browse(link(table))
    tap(page, "Fix Ada's seven")
    expect(page.get_by_alt_text("from which the call was made")).to_have_js_property(
        "naturalWidth", 64
    )
    key(page, "Likeliest", "8")
    expect(page.get_by_role("img", name="Ada is on spool 8")).to_be_visible()
    assert "code" not in page.url

    table.call(3, 4, sure=False)
    key(page, "Likeliest", "4")
    eventually(lambda: table.events[-4:] == ["Ada 7", "undo", "Ada 8", "Ben 4"])

    table.post(Advised(Advice.LENS_COVERED))
    expect(page.locator("#blind")).to_contain_text("covering the camera")
    expect(page.get_by_role("heading", name="Ada's drop")).to_be_visible()

    tap(page, "Fix Ben's four")
    table.drop("spill")
    key(page, "Every answer", "2")
    expect(page.get_by_role("alert")).to_contain_text("The table has moved on")
    assert table.events[-1] == "Ada spill"


@pytest.mark.long
def test_a_phone_catches_up_after_a_restart_and_can_speak(tmp_path, browse):
    with Served(tmp_path) as table:
        table.draw_the_order()
        page = browse(link(table), script=A_VOICE)
        tap(page, "Speech")
        table.drop(7)
        eventually(lambda: any("Ada, seven" in text for text in page.evaluate("spoken")))
    expect(page.get_by_role("status")).to_contain_text("out of reach")
    with Served(tmp_path, Presets(), port=table.page.address.port) as table:
        expect(page.locator("#prompt")).to_contain_text("unfinished game")
        expect(page.get_by_role("status")).to_be_hidden()
        tap(page, "Carry on")
        expect(page.locator("#prompt")).to_contain_text("Ben, nine to go")


def test_the_keyboard_keeps_its_place_and_every_tab_can_be_read(table, browse):
    table.draw_the_order()
    page = browse(link(table), size=(320, 640))
    page.get_by_text("Ada's drop, by hand").press("Enter")
    page.keyboard.press("Tab")
    for name in ("Ada", "Ben"):
        one = page.get_by_role("group", name=f"{name}'s drop").get_by_role("button").first
        expect(one).to_be_focused()
        expect(one).to_be_enabled()
        page.keyboard.press("Enter")
    eventually(lambda: table.events[-2:] == ["Ada 1", "Ben 1"])

    landmarks = {
        "Table": "The next drop",
        "New game": "Game and house rules",
        "History": "Is the disk fair?",
        "Rules": "In short",
        "Set-up": "Phones",
    }
    for tab, heading in landmarks.items():
        tap(page, tab, "link")
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
        assert page.evaluate(LEAST_CONTRAST) >= 4.5, tab
        assert page.evaluate("document.documentElement.scrollWidth") == 320, tab
        nameless = re.findall(
            r"- (?:button|img|link|textbox|slider)$", page.locator("body").aria_snapshot(), re.M
        )
        assert not nameless, tab


def test_setting_up(table, browse):
    page = browse(link(table), size=(1280, 720))
    open_tab(page, "set-up")
    expect(page.get_by_alt_text("what vision makes of it")).to_have_js_property("naturalWidth", 64)
    table.halls.levels[2] = True
    expect(page.get_by_label("3: magnet")).to_be_visible()
    table.camera.fault = "Its cable is out."
    expect(page.get_by_text("✕ Its cable is out.")).to_be_visible()

    tap(page, "Calibrate")
    tap(page, "Run it")
    expect(page.get_by_role("heading", name="Learning the board")).to_be_visible()
    expect(page.get_by_text("Marble sensors")).to_be_visible()

    tap(page, "Pair another phone")
    code = table.pairings.invite()
    expect(page.get_by_role("dialog")).to_contain_text(f"{code[:3]} {code[3:]}")
    page.keyboard.press("Escape")
    tap(page, "Unpair")
    tap(page, "Unpair it")
    expect(page.get_by_role("heading", name="Pair this phone")).to_be_visible()


def test_a_voice_that_sends_its_words_away_is_never_used(table, browse):
    page = browse(link(table), script=with_voices(local=False))
    tap(page, "Speech")
    page.get_by_text("so the words are only shown").wait_for()
    table.draw_the_order()
    page.locator("#captions").get_by_text("The order is").wait_for()
    assert page.evaluate("spoken") == []


def test_a_setting_that_was_not_saved_says_so_until_it_is(table, browse, monkeypatch):
    monkeypatch.setattr("pi_app.runtime.settings_saver.RETRY_S", 0.1)
    table.folder.settings.mkdir()
    page = browse(link(table))
    open_tab(page, "set-up")
    page.locator("#manner").select_option("full")
    warning = page.locator("#devices").get_by_text("I cannot save the settings")
    warning.wait_for()
    table.folder.settings.rmdir()
    warning.wait_for(state="detached")
    assert 'manner = "full"' in table.folder.settings.read_text()
