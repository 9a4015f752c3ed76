"""The shared harness in real time, with its page on a free port of loopback."""

import json
import socket
import threading
import time
from contextlib import contextmanager

import httpx

from pi_app.dialogue.table_setup import Controls, Presets
from pi_app.messages.observations import DropCalled
from pi_app.messages.records import Played
from pi_app.runtime.modes import Opening
from pi_app.settings import Settings, WebSettings
from pi_app.web.page import Page
from pi_app.web.pairing import Pairings
from tests.support.harness import FakeHarness

PATIENCE_S = 30.0
"""Only a failing test waits this long."""
ADA_AND_BEN = Presets(players=("Ada", "Ben"), game="1", target=9)
SENSORS = ("table", "camera", "halls", "buttons")


def eventually(condition):
    give_up_at = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < give_up_at, "it never happened"
        time.sleep(0.01)
    return found


class Served(FakeHarness):
    """The program runs in a thread. It has no ring, unless a `strip` is given to drive as one."""

    def __init__(
        self,
        path,
        presets=ADA_AND_BEN,
        *,
        opening=Opening.GAME,
        controls=Controls.BUTTONS,
        hardware=True,
        strip=None,
        port=0,
        listen="loopback",
        **settings,
    ):
        web = WebSettings.model_construct(listen=listen, port=port)
        settings = Settings(doubts={"keep": False}, web=web, **settings)
        super().__init__(
            path,
            presets=presets,
            settings=settings,
            opening=opening,
            controls=controls,
            ring=strip,
            without=(() if hardware else SENSORS) + (() if strip else ("ring",)),
            **{"layout": None} if opening is Opening.LANGUAGE else {},
        )
        self.pairings = Pairings(self.folder.pairing)
        self.page = Page(self.folder, settings, self.devices.configured)
        self.url = self.page.address and f"http://127.0.0.1:{self.page.address.port}/"
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._phones = []

    def _start_clock(self, slowdown):
        """Start no simulated clock, since phones and browsers keep real time."""

    def __enter__(self):
        self._thread.start()
        eventually(lambda: self.speaker.heard)
        return self

    def __exit__(self, *_):
        self.stop()
        for phone in self._phones:
            phone.close()

    def stop(self):
        self.program.stop()
        self._thread.join(PATIENCE_S)

    def _run(self):
        with self.program:
            self.program.run(page=self.page)

    @property
    def restores(self):
        return self.program.ending.restores

    @property
    def events(self):
        return [played.line for played in self.loop.of(Played)]

    def post(self, message):
        self.page._bridge.post(message)

    def call(self, *candidates, sure=True):
        self.see(DropCalled(candidates, sure=sure))

    def drop(self, *candidates):
        before = len(self.events)
        self.call(*candidates)
        eventually(lambda: len(self.events) > before)

    def draw_the_order(self):
        eventually(lambda: self.events)
        super().draw_the_order()

    def stranger(self):
        self._phones.append(Phone(self.url))
        return self._phones[-1]

    def phone(self):
        phone = self.stranger()
        phone.post("/api/pair", json={"code": self.pairings.invite()}).raise_for_status()
        return phone


def open_events(url, token, *, stalled=False):
    """A viewer's bare socket. One that is to stall has little room for what it will not read."""
    address = httpx.URL(url)
    viewer = socket.socket()
    if stalled:
        viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    viewer.connect((address.host, address.port))
    asked = f"GET /api/events HTTP/1.1\r\nHost: localhost\r\nCookie: timedisk={token}\r\n\r\n"
    viewer.sendall(asked.encode())
    return viewer


class Phone(httpx.Client):
    def __init__(self, url):
        # There is no TLS here, and loading the certificates is most of a client's cost.
        super().__init__(base_url=url, timeout=PATIENCE_S, trust_env=False, verify=False)

    @property
    def token(self):
        (token,) = self.cookies.values()
        return token

    @contextmanager
    def watching(self):
        with self.stream("GET", "/api/events") as stream:
            stream.raise_for_status()
            yield (json.loads(line[6:]) for line in stream.iter_lines() if line[:7] == "data: {")

    def look(self, until=lambda table: True):
        give_up_at = time.monotonic() + PATIENCE_S
        with self.stream("GET", "/api/events") as stream:
            for line in stream.raise_for_status().iter_lines():
                if line[:7] == "data: {" and until(table := json.loads(line[6:])):
                    return table
                assert time.monotonic() < give_up_at, "the page never showed it"
        raise AssertionError("the table hung up")

    def act(self, do, view=None, **rest):
        return self.post("/api/act", json={"do": do, "view": view or self.look()["view"], **rest})


def with_voices(*, local=True):
    """A script that gives a browser one voice, and notes in `spoken` all that it is to say."""
    return f"""
        window.spoken = [];
        window.SpeechSynthesisUtterance = class extends EventTarget {{
          constructor(text) {{ super(); this.text = text; }}
        }};
        speechSynthesis.getVoices = () => [{{ lang: "en-US", localService: {json.dumps(local)} }}];
        speechSynthesis.speak = (words) => spoken.push(words.text);
    """
