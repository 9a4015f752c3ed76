import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pi_app.web import duplicate_taps
from tests.pi_app.web.served import PATIENCE_S, Served

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
PHONE = (390, 844)
# What the page might reach for, and Chrome 76 or Safari 13 lacks.
TOO_NEW = {
    "Array.prototype": "at findLast findLastIndex toReversed toSorted toSpliced with",
    "String.prototype": "at replaceAll",
    "Object": "hasOwn groupBy",
    "Promise": "any withResolvers",
    "Element.prototype": "replaceChildren animate getAnimations",
    "HTMLFormElement.prototype": "requestSubmit",
    "AbortSignal": "timeout",
    "Navigator.prototype": "wakeLock",
    "window": "structuredClone ResizeObserver BroadcastChannel",
}
AN_OLDER_BROWSER = "".join(
    f"delete {owner}.{name};" for owner, names in TOO_NEW.items() for name in names.split()
)
# This keeps the id of the last view that the page has drawn in `drawnView`.
VIEW_SPY = """{
  const { set } = Object.getOwnPropertyDescriptor(EventSource.prototype, "onmessage");
  Object.defineProperty(EventSource.prototype, "onmessage", {
    set(draw) {
      set.call(this, (event) => {
        draw(event);
        window.drawnView = JSON.parse(event.data).view;
      });
    },
  });
}"""


@pytest.fixture
def table(tmp_path):
    with Served(tmp_path) as served:
        yield served


@pytest.fixture
def demo(tmp_path):
    (tmp_path / "settings.toml").write_text('[sound]\ndevice = "none"\n')
    command = [Path(sys.executable).with_name("timedisk"), "demo", "--json", "--data-dir", tmp_path]
    with (tmp_path / "out").open("w") as out:
        process = subprocess.Popen(command, stdout=out, stderr=subprocess.PIPE, text=True)
    with process:
        yield process
        process.kill()


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    playwright.expect.set_options(timeout=PATIENCE_S * 1000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium):
    """Opens a page, with no more to call on than the oldest browsers that it supports have.

    The test fails if a script does, or if anything is asked of another host.
    """
    contexts, faults = [], []

    def open_page(url, size=PHONE, script=""):
        origin = "/".join(url.split("/")[:3]) + "/"
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(chromium.new_context(viewport=viewport, reduced_motion="reduce"))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        own = (origin, "blob:", "data:")
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.add_init_script(AN_OLDER_BROWSER + VIEW_SPY + script)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(autouse=True)
def _no_echoes(monkeypatch):
    """A test's phones take turns faster than people do. Tests of duplicates set their own time."""
    monkeypatch.setattr(duplicate_taps, "DUPLICATE_S", 0)
