"""Every screen in every language, at every size: nothing is cut, and axe-core finds no fault.

One page tours the screens, and is resized on each. Set SCREENSHOTS to a folder to see them.
"""

import json
import os
import re
from importlib.resources import files
from pathlib import Path

import pytest

from pi_app.dialogue.table_setup import Controls, Presets
from pi_app.language.catalogue import ENGLISH, codes, language
from pi_app.runtime.modes import Opening
from tests.pi_app.runtime.test_amendments import write_games
from tests.pi_app.web.browsing import catch_up, expect, link, open_tab
from tests.pi_app.web.served import Served, with_voices
from tests.pi_app.web.test_demo_page import MINUTES
from tests.support.recordings import recording

pytestmark = pytest.mark.long

AXE = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")
FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")
# axe-core judges no contrast over a gradient or a video, so it gets the gradient's lightest colour.
VIOLATIONS = r"""async () => {
  const { style } = document.body;
  style.background = getComputedStyle(document.body).backgroundImage.match(/rgb\(.*?\)/)[0];
  document.getElementById("awake").style.display = "none";
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  style.background = "";
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}"""
# Only a ResizeObserver would notice that the text has grown, and the oldest browsers have none.
SETTLED = """async () => {
  await new Promise(requestAnimationFrame);
  dispatchEvent(new Event("resize"));
  await new Promise(requestAnimationFrame);
}"""
TRANSLATE = "async (text) => (await import('/static/language.js'))._(text)"
# Width, height, and the size of the browser's text.
SIZES = {
    "phone": (360, 640, 16),
    "phone-200": (360, 640, 32),
    "landscape": (640, 360, 16),
    "landscape-200": (640, 360, 32),
    "laptop": (1280, 720, 16),
    "laptop-200": (1280, 720, 32),
}
# What must be seen whole with no scrolling.
KEYS = ".pad .keys button, .pad summary, .pad h2, .moves:not(:last-child) .undo"
IN_VIEW = dict.fromkeys(SIZES, KEYS) | {
    "phone": f"{KEYS}, #title, #prompt, .moves button, .answers button, .victory + * .seat",
}
NAMES = ("Alexandria Montgomery", "Maximilian", "Wilhelmina", "שרה", "Cy")
COLOURS = ("red", "blue", "green", "yellow", "white")


class Tour:
    def __init__(self, page, code, table=None):
        self.page, self.code, self.table, self.faults = page, code, table, {}
        self._browser = page.context.new_cdp_session(page)
        self._phone = table and table.phone()

    def look(self, screen, landmark, sizes=SIZES, in_view=None):
        """Wait for something on a screen, and note that screen's faults at every size."""
        self._catch_up()
        expect(self.page.locator(landmark).first).to_be_visible()
        for size in sizes:
            self.resize(size)
            found = self.page.evaluate(FAULTS, in_view or IN_VIEW[size])
            if size == "phone" or (self.code == ENGLISH and size in ("phone-200", "laptop")):
                found += self.page.evaluate(VIOLATIONS)
            for fault in found:
                self.faults.setdefault(fault, []).append(f"{screen} {size}")
            if folder := os.environ.get("SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, self.code, f"{screen}.{size}.png"))
        self.resize("phone")

    def resize(self, size):
        width, height, text = SIZES[size]
        self._browser.send("Page.setFontSizes", {"fontSizes": {"standard": text, "fixed": text}})
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate(SETTLED)

    def _catch_up(self):
        if self._phone:
            catch_up(self.page, self._phone)

    def click(self, selector):
        self._catch_up()
        control = self.page.locator(selector).first
        expect(control).to_be_enabled()
        control.click()

    def press(self, label):
        """Press a button by its label in English."""
        label = self.page.evaluate(TRANSLATE, label)
        self.click(f"role=button[name={json.dumps(label, ensure_ascii=False)}s]")

    def dialog(self, screen, opener, landmark="button"):
        self.click(opener)
        self.look(screen, f"dialog[open] {landmark}")
        self.page.keyboard.press("Escape")

    def tab(self, name):
        self._catch_up()
        open_tab(self.page, name)

    def begin(self, game, players, **options):
        colours = [""] * players if game == "ficlets" else COLOURS
        seats = [{"name": NAMES[seat], "colour": colours[seat]} for seat in range(players)]
        self.act("begin", game=game, seats=seats, options=options)

    def act(self, do, **rest):
        self._phone.act(do, **rest).raise_for_status()

    def play(self, *lines):
        for line in lines:
            self.act("play", line=line)

    def drop(self, *drops):
        self.play(*(f"{name} {drop}" for name, drop in zip(NAMES, drops, strict=False)))

    def assert_no_fault(self):
        if self.faults:
            lines = (f"{fault} {where}" for fault, where in self.faults.items())
            pytest.fail("\n".join(lines), pytrace=False)


def tour_roulette(tour):
    tour.begin("2", 5, rounds="8")
    tour.click(".pad summary")
    tour.look("target", ".pad .keys")
    tour.click("details.seldom summary")
    tour.look("seating", "details.seldom button")
    tour.dialog("joining", "details.seldom button", "input")
    tour.play("target 12")
    tour.drop(1, 2, 3, 4, 5)
    tour.drop(9, 1, 2, 3)
    tour.table.drop(4, 5, 6)
    tour.look("turn", ".chances")
    tour.dialog("fix", "[data-key=fix]", ".keys")
    tour.click("[data-key=fix]")
    tour.press("Earlier drops")
    tour.look("earlier-drops", "dialog .stack > p")
    tour.click("dialog .stack > button")
    tour.look("mend", "dialog .keys")
    tour.press("A drop was missed")
    tour.look("missed-drop", "dialog .keys")
    tour.page.keyboard.press("Escape")
    tour.dialog("undo", ".moves .undo")
    tour.dialog("menu", ".row.seldom button:last-child", ".menu")
    tour.table.call(3, 4, sure=False)
    tour.look("doubt", ".doubt")
    tour.click(".doubt button")
    expect(tour.page.locator(".doubt")).to_be_hidden()
    tour.play("tired")
    tour.look("tie", ".victory")


def tour_the_endgame(tour):
    tour.begin("2", 2)
    tour.play("target 7")
    tour.drop(1, 2)
    tour.drop(7, 5)
    tour.play("tired")
    expect(tour.page.locator(".keys")).to_be_hidden()
    tour.look("endgame", ".answers button + button")
    tour.click(".answers button")
    tour.look("toss", ".answers button + button")
    tour.click(".answers button")
    tour.look("win", ".victory")


def tour_the_tabs(tour):
    page = tour.page
    tour.tab("new-game")
    tour.look("new-game", "#forms form")
    tour.tab("history")
    page.locator(".past summary").nth(1).click()
    tour.look("history", ".commentary li")
    tour.dialog("rename", ".counts button", "input")
    tour.dialog("restore", "#last-backup ~ .row button")
    tour.tab("rules")
    tour.look("rules", "article")
    page.locator("#rules-tab .row button").last.click()
    expect(page.locator("#rules-tab .row button").last).to_have_attribute("aria-pressed", "true")
    tour.look("card", "article")
    tour.tab("table")


def tour_set_up(tour):
    page, sounds = tour.page, tour.table.folder.sounds
    sounds.mkdir(exist_ok=True)
    for name in ("spill Maximilian.wav", "New Recording 3.wav"):
        (sounds / name).write_bytes(recording())
    tour.tab("set-up")
    expect(page.locator("#footage h2")).to_be_visible()
    expect(page.locator("#sounds li")).to_have_count(2)
    page.evaluate("document.querySelectorAll('#set-up-tab details').forEach((d) => d.open = true)")
    tour.look("set-up", "#phones button")
    tour.dialog("invitation", "#phones .card > button", ".invitation")
    tour.dialog("phone-name", "#phones li button", "input")
    tour.dialog("unpair", "#phones li button + button")
    tour.dialog("wled", "button:has-text('WLED')", "input")
    tour.dialog("home-assistant", "button:has-text('Home Assistant')", "input")
    tour.tab("table")


def tour_ficlets(tour):
    tour.begin("ficlets", 4, dice="disk")
    tour.look("ficlets", ".ficlets table")
    tour.tab("new-game")
    tour.look("new-ficlets", "#forms form")
    tour.tab("table")
    tour.act("begin", game="ficlets", seats=[{"name": n, "colour": ""} for n in ("", "Cy", "", "")])
    tour.play("trader rolls 1", "trader rolls 6")
    tour.look("offer", ".offering")


def tour_the_wizard(tour):
    tour.act("calibrate")
    tour.look("wizard-choice", ".answers")
    tour.click(".answers button")
    tour.look("wizard", "#progress .progress")


def tour_the_tv(tour):
    tour.begin("1", 5, rounds="8")
    tour.page.goto(f"{tour.table.url}?tv")
    tour.look("tv", ".seat", sizes=("laptop", "landscape"))


@pytest.mark.parametrize("code", codes())
@pytest.mark.parametrize(
    "legs",
    [
        (tour_roulette, tour_the_endgame, tour_the_tv),
        (tour_the_tabs, tour_set_up, tour_ficlets, tour_the_wizard),
    ],
    ids=("play", "tabs"),
)
def test_every_screen(tmp_path, browse, code, legs):
    write_games(tmp_path)
    setup = Presets(players=NAMES[:4], game="1", games=("ficlets",), seed=1)
    with Served(tmp_path, setup, language=code) as table:
        tour = Tour(browse(link(table), script=with_voices() + AXE), code, table)
        expect(tour.page.locator("#prompt")).to_be_visible()
        for leg in legs:
            leg(tour)
    tour.assert_no_fault()


@pytest.mark.parametrize("code", codes())
def test_the_first_screens(tmp_path, browse, code):
    with Served(tmp_path, Presets(), hardware=False, language=code) as table:
        page = browse(table.url, script=with_voices() + AXE)
        stranger = Tour(page, code)
        stranger.look("pairing", "#code")
        stranger.assert_no_fault()
        page.locator("#code").fill(table.pairings.invite())
        page.keyboard.press("Enter")
        tour = Tour(page, code, table)
        tour.look("first-question", ".answers")
        tour.begin("1", 2)
        tour.play("target 9")
        tour.drop(1, 2)
        tour.drop(7, 3)
        tour.look("no-camera", ".moves .primary")
    tour.assert_no_fault()


def test_the_offer_of_each_language(tmp_path, browse):
    first_boot = {"opening": Opening.LANGUAGE, "controls": Controls.SCREEN}
    with Served(tmp_path, Presets(), hardware=False, **first_boot) as table:
        tour = Tour(browse(link(table), script=AXE), ENGLISH)
        for code in codes():
            tour.look(f"language-{code}", f".answers button:text-is('{language(code).name}')")
            tour.click(".answers button + button")
    tour.assert_no_fault()


def test_the_demo(demo, browse):
    """It is slow to start, so one demo is put into each language in turn."""
    page = browse(re.search(r"http://\S+/", demo.stderr.readline())[0], script=AXE)
    tour = Tour(page, ENGLISH)

    def look_in_every_language(screen, landmark):
        for tour.code in codes():
            page.locator("#language").select_option(tour.code)
            expect(page.locator("html")).to_have_attribute("lang", tour.code)
            tour.look(screen, landmark, in_view="#title")

    look_in_every_language("demo-wizard", "#wishes button")
    tour.press("Skip to the game")
    expect(page.locator(".chances")).to_be_visible(timeout=MINUTES)
    look_in_every_language("demo-game", ".seat")
    tour.assert_no_fault()


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("#prompt { white-space: nowrap; width: 5rem; overflow: hidden }", "cut at the side"),
        ("#prompt { height: 0.5rem; overflow: hidden }", "cut off"),
        ("#prompt { width: 1rem }", "split"),
        ("#prompt { margin-top: 50rem }", "out of view"),
        ("nav { height: 100vh }", "out of reach"),
        ("#prompt { color: #654 }", "color-contrast"),
    ],
)
def test_the_tour_finds_a_fault_that_is_put_there(table, browse, style, fault):
    tour = Tour(browse(link(table), script=AXE), ENGLISH)
    expect(tour.page.locator("#prompt")).to_be_visible()
    tour.page.evaluate(
        "(rule) => [...document.styleSheets].pop().insertRule(rule)",
        style.replace(";", " !important;").replace(" }", " !important }"),
    )
    tour.look("spoilt", "nav", sizes=["phone"])
    assert any(found.startswith(fault) for found in tour.faults)
