"""Takes the manual's picture of the phone page, from a game that is entered by keypad."""

import io
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from pi_app.dialogue.table_setup import Controls, Presets
from tests.pi_app.web.conftest import QUIET
from tests.pi_app.web.served import Served

LAPTOP, PHONE = (1280, 720), (360, 720)
GAP = 16
MARBLES = {"Ada": "red", "Ben": "blue", "Cy": "green", "Granny": "yellow"}
ORDER = ("target 11", "Ada 1", "Ben 2", "Cy 3", "Granny 4")
FIRST_TURNS = ("Ada 7", "Ben 5", "Cy 3", "Granny 9")
LAST_TURNS = ("Ada 12", "Cy 12", "tired")


def take_screenshots(table, page):
    phone = table.phone()

    def play(*lines):
        for line in lines:
            phone.act("play", line=line).raise_for_status()

    def screenshot(size):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.wait_for_timeout(3000)  # until the ring has finished showing the last move
        return Image.open(io.BytesIO(page.screenshot()))

    seats = [{"name": name, "colour": colour} for name, colour in MARBLES.items()]
    page.goto(table.page.address.link(table.pairings.invite()))
    phone.act("begin", game="1", seats=seats).raise_for_status()
    play(*ORDER, *FIRST_TURNS)
    pictures = [screenshot(LAPTOP), screenshot(PHONE)]
    play(*LAST_TURNS)
    return [*pictures, screenshot(PHONE)]


def side_by_side(pictures):
    width = sum(picture.width + GAP for picture in pictures) + GAP
    sheet, left = Image.new("RGB", (width, pictures[0].height + 2 * GAP)), GAP
    for picture in pictures:
        sheet.paste(picture, (left, GAP))
        left += picture.width + GAP
    return sheet


if __name__ == "__main__":
    with (
        TemporaryDirectory() as scratch,
        Served(Path(scratch), Presets(seed=1), controls=Controls.SCREEN, hardware=False) as served,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        shots = take_screenshots(served, browser.new_page(reduced_motion="reduce"))
        side_by_side(shots).save(sys.argv[1], quality=85)
