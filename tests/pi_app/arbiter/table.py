"""A table for tests: an arbiter, a speaker that takes its time, a ring and a journal."""

import math
from collections import deque
from dataclasses import fields

from pi_app.arbiter import Arbiter
from pi_app.dialogue.table_setup import Fittings, Presets, SpeechSetup, TableSetup
from pi_app.games import registry
from pi_app.messages.cues import Hush, Light, Say
from pi_app.messages.inputs import (
    Button,
    ButtonDown,
    Device,
    Pressed,
    RecentGame,
    RecentGames,
    SpeechBegan,
    SpeechEnded,
    Tick,
)
from pi_app.messages.observations import DropBegun, DropCalled, MarblesSettled
from pi_app.messages.records import GameBegun, GameWithdrawn, HeadingChanged, Played
from pi_app.messages.requests import PlayLine
from tests.support.menu import way_to

MARBLES = ("red", "blue", "green", "yellow", "purple", "white")
SECONDS_PER_CHARACTER = 0.06
A, B = Button.A, Button.B


def without(*devices):
    return frozenset(Device) - set(devices)


def arbiter_for(*, last_sheet=None, headings=(), **options):
    """Each option goes to the part of the setup that has a field of its name."""

    def part(kind):
        return kind(**{f.name: options.pop(f.name) for f in fields(kind) if f.name in options})

    fittings, presets, speech = part(Fittings), part(Presets), part(SpeechSetup)
    past = RecentGames(RecentGame(last_sheet), headings={heading: {} for heading in headings})
    return Arbiter(TableSetup(fittings=fittings, presets=presets, past=past, **options), speech)


class Table:
    """Unless told `listen=False`, players hear the arbiter out after all that they do."""

    def __init__(self, **setup):
        setup = {"numbering": "counterclockwise", "marbles": MARBLES, "games_played": 1, **setup}
        self.arbiter = arbiter_for(**setup)
        self.now = 1000.0
        self.said = []
        self.outputs = []
        self.ring = {}
        self.spools = {}
        self.games = [setup["last_sheet"].split("\n")] if setup.get("last_sheet") else []
        self._heading_length = sum(":" in line or "#" in line for g in self.games for line in g)
        self._queue = deque()
        self._ends_at = None
        self._mark = 0
        self._take(self.arbiter.start(self.now))
        self.listen()

    @classmethod
    def in_a_round(cls, target=7, players=2, **setup):
        """Red, then Blue, then Green and so on are about to take their first turns."""
        host = cls(players=players, target=target, **setup)
        for place in range(1, max(players, 2) + 1):
            host.send(PlayLine(f"{host.state['to_play']} {place}"))
        return host.listen()

    # What the players can tell

    @property
    def state(self):
        return self.arbiter.state()

    @property
    def over(self):
        return self.state.get("phase") == "over"

    @property
    def sheet(self):
        return "\n".join(self.games[-1])

    @property
    def lines(self):
        """The events that count, by the journal."""
        match = registry.read(self.sheet)
        return [match.move(index).line for index in range(len(match))]

    @property
    def lately(self):
        """What has been said since the players last did anything."""
        return " ".join(self.said[self._mark :])

    def heard(self, words):
        return words in self.lately

    def sent(self, kind):
        return [output for output in self.outputs if isinstance(output, kind)]

    # What they can do

    def drop(self, *drops, listen=True):
        self._mark = len(self.said)
        for drop in drops:
            self._call(DropCalled((drop,), sure=True), listen)
        return self

    def call(self, *candidates, sure=True, revises=False, listen=True):
        self._mark = len(self.said)
        return self._call(DropCalled(candidates, sure=sure, revises=revises), listen)

    def drop_from(self, degrees, *candidates, sleeve=None, sure=True):
        """A drop by an arm that came from this side of the table."""
        self._mark = len(self.said)
        called = DropCalled(candidates, sure=sure, side=math.radians(degrees), sleeve=sleeve)
        return self._call(called, listen=True)

    def tap(self, *presses, listen=True):
        self._mark = len(self.said)
        for button in presses:
            self._press(button, 0.1, listen)
        return self

    def hold(self, button):
        self._mark = len(self.said)
        return self._press(button, 1.5, listen=True)

    def count(self, number):
        for _ in range(number):
            self.tap(B, listen=False).pass_time(0.2)
        return self.tap(A)

    def choose(self, words):
        """Tap B until this is offered, then A. A menu that has just opened is searched."""
        for item in way_to(words) if self.said[-1].startswith("Menu.") else [words]:
            self._step_to(item).tap(A)
        return self

    def _step_to(self, words):
        for _ in range(20):
            if words in self.said[-1]:
                return self
            self.tap(B)
        raise AssertionError(f"{words!r} was never offered: {self.said[-20:]}")

    def put(self, colour, spool, listen=True):
        """Move a marble to a spool, or off the spools with None."""
        spools = {at: other for at, other in self.spools.items() if other != colour}
        return self.arrange(spools if spool is None else {**spools, spool: colour}, listen)

    def arrange(self, spools, listen=True):
        self.spools = spools
        return self.tell(MarblesSettled(spools), listen)

    def play(self, *lines):
        """As from a phone."""
        for line in lines:
            self.tell(PlayLine(line))
        return self

    def tell(self, message, listen=True):
        self._mark = len(self.said)
        self.send(message)
        return self.listen() if listen else self

    def wait(self, seconds):
        self._mark = len(self.said)
        return self.pass_time(seconds)

    def listen(self):
        while self._queue:
            self.pass_time(self._ends_at - self.now)
        return self.pass_time(0.4)

    # The machinery

    def send(self, message):
        self._take(self.arbiter.step(self.now, message))

    def pass_time(self, seconds):
        end = self.now + seconds
        while True:
            times = [t for t in (self._ends_at, self.arbiter.deadline()) if t is not None]
            if not times or min(times) > end + 1e-9:
                break
            self.now = max(self.now, min(times))
            if min(times) == self._ends_at:
                self._ends_at = None
                self.send(SpeechEnded(self._queue.popleft().say_id))
            else:
                self.send(Tick())
                deadline = self.arbiter.deadline()
                assert deadline is None or deadline > self.now, "the deadline did not move on"
        self.now = max(self.now, end)
        return self

    def _call(self, called, listen):
        if not called.revises:
            self.send(DropBegun())
        self.send(called)
        return self.listen() if listen else self

    def _press(self, button, seconds, listen):
        down_at = self.now
        self.send(ButtonDown(button))
        self.pass_time(seconds)
        self.send(Pressed(button, held=seconds > 1, down_at=down_at))
        return self.listen().pass_time(0.3) if listen else self

    def _take(self, outputs):
        self.outputs += outputs
        hushed = []
        for output in outputs:
            match output:
                case GameBegun(heading):
                    self.games.append(heading.split("\n"))
                    self._heading_length = len(self.games[-1])
                case HeadingChanged(heading):
                    self.games[-1][: self._heading_length] = heading.split("\n")
                    self._heading_length = heading.count("\n") + 1
                case GameWithdrawn():
                    self.games.pop()
                    self._heading_length = sum(
                        ":" in line or "#" in line for line in self.games[-1]
                    )
                case Played(line):
                    self.games[-1].append(line)
                case Say():
                    self._queue.append(output)
                case Hush():
                    hushed += self._queue
                    self._queue.clear()
                    self._ends_at = None
                case Light(layer, marks):
                    self.ring[layer] = marks
        if self._queue and self._ends_at is None:
            say = self._queue[0]
            self._ends_at = self.now + SECONDS_PER_CHARACTER * len(say.text)
            self.said.append(say.text)
            self.send(SpeechBegan(say.say_id))
        for say in hushed:
            self.send(SpeechEnded(say.say_id))
