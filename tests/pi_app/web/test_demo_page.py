"""A newcomer's first minutes: the real command, in real time, played from Chromium."""

import json
import re

import pytest

from tests.pi_app.web.browsing import expect, open_tab
from tests.pi_app.web.test_screens import assert_on_the_first_screen

pytestmark = pytest.mark.long

MINUTES = 180_000


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click(timeout=MINUTES)


def test_a_visitor_watches_and_plays(demo, browse, tmp_path):
    def events():
        lines = map(json.loads, (tmp_path / "out").read_text().splitlines())
        return [line["event"] for line in lines if "event" in line]

    url = re.search(r"http://127\.0\.0\.1:\d+/", demo.stderr.readline())[0]
    page = browse(url, size=(360, 640))
    log, prompt = page.get_by_role("log"), page.locator("#prompt")
    picture, effect = page.get_by_alt_text("as vision sees it"), page.locator("#effect")
    expect(picture).to_have_js_property("naturalWidth", 640)
    expect(page.get_by_role("region", name="The wizard")).to_contain_text(re.compile(r"\d of 12"))
    skip = page.get_by_role("button", name="Skip to the game")
    assert_on_the_first_screen(page, page.get_by_text("a simulated table"), picture, skip)
    tap(page, "Skip to the game")
    expect(page.get_by_role("heading", name="The next drop")).to_be_visible(timeout=MINUTES)

    assert_on_the_first_screen(page, page.get_by_role("button", name="Drop", exact=True))

    # Once the visitor has taken over, the regulars sit back.
    tap(page, "Undo")
    expect(effect).to_contain_text("players wait")
    tap(page, "Take it back")
    expect(prompt).to_contain_text("drop for the order")
    tap(page, "Bump the camera")
    expect(effect).to_contain_text("knocked")
    expect(page.get_by_role("button", name="What vision sees", pressed=True)).to_be_visible()
    page.wait_for_timeout(5000)
    assert events()[-1] == "undo"
    tap(page, "Drop")
    expect(prompt).to_contain_text("Red, twelve to go")
    assert events()[-2:] == ["undo", "Green 6"]  # as the seed has it

    tap(page, "Misplace a marble")
    expect(page.locator("#news")).to_contain_text(re.compile(r"\w+ to the start, beside twelve"))
    tap(page, "Let it play itself")
    expect(log).to_contain_text(re.compile("wins the round|is a tie"), timeout=MINUTES)
    demo.terminate()
    assert demo.wait(30) == 0
    assert "Traceback" not in demo.stderr.read()


def test_the_wizard_can_be_skipped_again(demo, browse):
    page = browse(re.search(r"http://127\.0\.0\.1:\d+/", demo.stderr.readline())[0])
    game = page.get_by_role("heading", name="The next drop")
    tap(page, "Skip to the game")
    expect(game).to_be_visible(timeout=MINUTES)
    open_tab(page, "set-up")
    tap(page, "Calibrate")
    tap(page, "Run it")
    open_tab(page, "table")
    tap(page, "Skip to the game")
    expect(game).to_be_visible(timeout=MINUTES)
    assert demo.poll() is None
