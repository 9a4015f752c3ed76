"""Restarts, second phones, lost Wi-Fi and History, in Chromium."""

import re
import socket
import zipfile
from contextlib import ExitStack

import pytest

from firmware import computer
from pi_app.dialogue.table_setup import Presets
from pi_app.games import registry
from pi_app.messages.inputs import PhonesChanged
from pi_app.messages.requests import BeginGame, OfferGame, PlayLine
from pi_app.messages.views import View
from pi_app.settings import Settings
from pi_app.web import duplicate_taps
from tests.pi_app.arbiter.table import A, Table
from tests.pi_app.arbiter.test_with_phones import FICLETS
from tests.pi_app.runtime.test_amendments import GAMES, write_games
from tests.pi_app.web.browsing import expect, key, link, open_tab, tap
from tests.pi_app.web.served import PATIENCE_S, Served, eventually

pytestmark = pytest.mark.long

HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def restarted(tmp_path):
    """A table with no buttons or camera, which offers back a game with Ben to drop."""
    write_games(tmp_path, [*GAMES[1:], GAMES[0]])
    with Served(tmp_path, Presets(), hardware=False) as table:
        yield table


def post(table, *requests):
    for request in requests:
        table.post(PlayLine(request) if isinstance(request, str) else request)


def agree(page, label):
    page.get_by_role("dialog").get_by_role("button", name=label, exact=True).click()


def test_after_a_restart_the_keypad_carries_on(restarted, browse):
    key(browse(link(restarted)), "Ben's drop", "4")
    eventually(lambda: restarted.events == ["Ben 4"])


def test_begin_asks_first_and_history_takes_the_game_up_again(restarted, browse):
    page = browse(link(restarted))
    open_tab(page, "new-game")
    tap(page, "Begin")
    agree(page, "Begin anew")
    expect(page.get_by_role("group", name="Target spool")).to_be_visible()
    open_tab(page, "history")
    page.get_by_text("Unfinished", exact=True).click()
    tap(page, "Carry on with it")
    key(page, "Ben's drop", "4")
    eventually(lambda: restarted.events == ["Ben 4"])


def test_two_phones_enter_one_drop(restarted, browse, monkeypatch):
    monkeypatch.setattr(duplicate_taps, "DUPLICATE_S", PATIENCE_S)
    one, other = browse(link(restarted)), browse(link(restarted))
    key(one, "Ben's drop", "1")
    key(other, "Ada's drop", "1")
    expect(other.get_by_role("dialog")).to_contain_text("Another phone has just moved the game")
    assert restarted.events == ["Ben 1"]
    agree(other, "Count it too")
    eventually(lambda: restarted.events == ["Ben 1", "Ada 1"])


def test_the_toss_waits_for_a_phone(restarted, browse):
    page = browse(link(restarted))
    eventually(lambda: restarted.loop.of(PhonesChanged))
    post(restarted, BeginGame("players: Ada, Ben\ngame: 2"), *GAMES[1].split("|")[1:])
    page.wait_for_timeout(12_000)
    assert restarted.loop.of(View)[-1].game.state["phase"] == "toss"


def test_a_fix_that_loses_later_entries_is_asked_about(restarted, browse):
    post(restarted, "Ben 4", "Ada stand", "Ben stand", "target 9")
    page = browse(link(restarted))
    tap(page, "Fix Ben's four")
    key(page, "Every answer", "5")
    expect(page.locator("#prompt")).to_contain_text("loses")
    assert restarted.events[-1] == "target 9"


def test_new_game_has_the_same_people_and_choices(restarted, browse):
    post(restarted, BeginGame("players: Una\ngame: 2"))
    page = browse(link(restarted))
    open_tab(page, "new-game")
    expect(page.get_by_label("Player 1's name")).to_have_value("Una")
    expect(page.get_by_label("Player 2's name")).to_be_hidden()
    expect(page.get_by_label("Game Two")).to_be_checked()
    post(restarted, OfferGame("ficlets", offered=True), BeginGame(FICLETS))
    expect(page.locator("#title")).to_contain_text("Ficlets")
    page.reload()
    expect(page.get_by_role("textbox", name="Slave Hunter")).to_have_value("Ben")
    page.get_by_role("button", name="Roulette").click()
    expect(page.get_by_label("Player 1's name")).to_have_value("Ada")
    expect(page.get_by_label("Player 2's name")).to_have_value("Ben")


def test_ficlets_is_not_played_again_once_it_is_switched_off(tmp_path, browse):
    host = Table(game="ficlets", players=1, seed=1).tell(BeginGame(FICLETS))
    while not host.over:
        host.tap(A)
    with Served(tmp_path, Presets(games=("ficlets",)), hardware=False) as table:
        match = registry.read(host.sheet)
        moves = map(match.move, range(len(match)))
        post(table, BeginGame(match.heading), *(move.line for move in moves if not move.forced))
        page = browse(link(table))
        expect(page.get_by_role("button", name="Play again")).to_be_visible()
        open_tab(page, "set-up")
        tap(page, "Offer Ficlets")
        open_tab(page, "table")
        tap(page, "Another game")
        expect(page.locator("#title")).to_contain_text("Roulette")


def test_set_up_shows_the_tables_truth(table, browse):
    page = browse(table.url)
    for code, complaint in (("12", re.compile("is wrong")), (table.pairings.invite(), "")):
        page.get_by_label("Code").fill(code)
        tap(page, "Pair")
        expect(page.locator("#toast")).to_have_text(complaint, timeout=4000)
    open_tab(page, "set-up")
    unpair = page.get_by_role("button", name="Unpair")
    expect(unpair).to_have_count(1)
    table.phone()
    expect(unpair).to_have_count(2)
    page.context.set_offline(True)
    page.get_by_label("Volume").fill("0.2")
    expect(page.get_by_role("alert")).to_contain_text("out of reach")
    expect(page.get_by_label("Volume")).to_have_value(str(Settings().sound.volume))


def test_hidden_tabs_let_go_and_silent_connections_are_in_nobodys_way(restarted, browse):
    first = page = browse(link(restarted))
    for _ in range(5):
        expect(page.get_by_role("group", name="Ben's drop")).to_be_visible()
        page.evaluate(HIDE, True)
        (page := page.context.new_page()).goto(restarted.url)
    with ExitStack() as stack:
        for _ in range(200):
            address = ("127.0.0.1", restarted.page.address.port)
            stack.enter_context(socket.create_connection(address))
        page.wait_for_timeout(500)
        key(page, "Ben's drop", "4")
        expect(page.get_by_role("group", name="Ada's drop")).to_be_visible(timeout=4000)
    first.evaluate(HIDE, False)
    expect(first.get_by_role("group", name="Ada's drop")).to_be_visible()


def test_history_is_live_and_can_be_amended(restarted, browse):
    page = browse(link(restarted), size=(360, 640))
    open_tab(page, "history")
    games = page.locator(".past summary")
    expect(games).to_have_count(4)
    expect(games.last).to_contain_text("Ada 7 beasts")
    games.first.click()
    post(restarted, "Ben 7", "Ada 5", "tired")
    expect(games.first).to_contain_text("Ben won")
    expect(page.locator(".commentary").first).to_contain_text("Ben wins")

    tap(page, "Ben")
    page.get_by_label("spell it as it sounds").fill("Benn")
    with page.expect_response("**/api/act"):
        agree(page, "Say it this way")
    page.reload()
    tap(page, "Ben")
    expect(page.get_by_label("spell it as it sounds")).to_have_value("Benn")
    agree(page, "Leave it")

    tap(page, "Adda")
    page.get_by_label("New name").fill("ada")
    agree(page, "Rename")
    agree(page, "Merge them")
    expect(page.get_by_role("rowheader")).to_have_text(["Ada", "Ben", "Cy"])
    games.first.click()  # the reload has closed it
    tap(page, "Strike out")
    agree(page, "Strike it out")
    expect(page.get_by_role("heading", name="Struck out")).to_be_visible()
    with page.expect_download() as download:
        tap(page, "Download the players as CSV", "link")
    assert '"Ben",2,1,' in download.value.path().read_text("utf-8")
    with page.expect_download() as download:
        tap(page, "Download a backup", "link")
    assert "journal.txt" in zipfile.ZipFile(download.value.path()).namelist()
    tap(page, "Undo the merge")
    expect(page.get_by_role("rowheader", name="Adda")).to_be_visible()
    tap(page, "Put it back")
    expect(page.get_by_role("heading", name="Struck out")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_page_tells_the_time_and_tells_red_from_rot(tmp_path, browse, monkeypatch):
    monkeypatch.setattr(computer, "is_clock_set", lambda: False)
    write_games(tmp_path, ["players: Red, Rot|target 7|Red 1|Rot 2"])
    with Served(tmp_path, Presets(), hardware=False, language="de") as table:
        page = browse(link(table), script="Date.now = () => Date.UTC(2099, 5, 15);")
        open_tab(page, "history")
        expect(page.get_by_role("rowheader")).to_have_text(["Red", "Rot"])
        expect(page.locator(".past summary")).to_contain_text("2099")
