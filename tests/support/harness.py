"""The whole program on simulated time.

`Harness` runs it on any devices. `TableHarness` gives it the simulated table, where people and
program meet only in pixels and pins. `FakeHarness` gives it fakes that a test works directly.
"""

import atexit
import functools
from collections import deque
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from calibration.layout import Layout
from calibration.profile_file import load_layout
from pi_app.announce.lights import FRAME_S
from pi_app.cli.simulated_table import learn_board, simulated_devices
from pi_app.dialogue.table_setup import Presets
from pi_app.messages.cues import Say
from pi_app.messages.inputs import Button
from pi_app.messages.observations import DropBegun, DropCalled
from pi_app.messages.records import Played
from pi_app.runtime.devices import Devices
from pi_app.runtime.modes import Opening
from pi_app.runtime.program import Program
from pi_app.settings import Settings
from pi_app.sim.board import MARBLES, Board
from pi_app.sim.owner import Owner
from pi_app.sim.players import Players
from pi_app.sim.simulation import Simulation
from pi_app.sim.table import Table
from pi_app.storage.data_folder import DataFolder
from tests.support import fakes
from tests.support.menu import way_to
from tests.support.phrasebook import in_english

A, B = Button.A, Button.B
BOARD = Board(fps=15.0)
WIRING = (7, 3, 12, 1, 9, 5, 11, 2, 8, 4, 10, 6)
"""The spool that each hall channel was soldered to."""
RING_TWELVE = 7
CAMERA_ONLY = ("halls", "ring")
"""The devices that such a table is without."""
LULL_S = 0.8
PAUSE_S = 0.3
GLANCE_S = 2.6
"""Long enough for a light to run right round the ring."""


def scratch_folder():
    scratch = TemporaryDirectory()
    atexit.register(scratch.cleanup)
    return DataFolder(Path(scratch.name))


@functools.cache
def profile_of(board):
    return learn_board(board, scratch_folder())


FITTINGS = ("unproven", "controls", "hotspot")
"""The options of a harness that describe its `Devices`."""


class Harness:
    """Starts the program, and closes it on leaving a `with`. The options are `Program`'s."""

    def __init__(self, folder, devices, *, without=(), slowdown=0, **options):
        self.folder = folder
        fitted = {name: options.pop(name) for name in FITTINGS if name in options}
        self.devices = replace(devices, **fitted | dict.fromkeys(without))
        self.program = Program(folder, self.devices, **options)
        self._start_clock(slowdown)

    def _start_clock(self, slowdown):
        self.clock = self.program.simulate(slowdown=slowdown)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.program.__exit__(*error)

    @property
    def layout(self):
        return load_layout(self.folder.profile)

    def wait(self, seconds):
        self.clock.advance(seconds)


class TableHarness(Harness):
    def __init__(self, folder, *, board=BOARD, seed=0, make_owner=None, listeners=(), **options):
        """The board is already calibrated, unless there is an owner to teach it."""
        self.table = Table(board, seed=seed)
        self.owner = make_owner(self.table) if make_owner else None
        self.simulation = Simulation(self.table, [self, self.owner] if self.owner else [self])
        self.heard = []
        """Every sentence since power on, in English."""
        self._lately_heard = deque(maxlen=20)
        self.calls, self.sheet = [], []
        """What vision called and what was written down: for checking, never for deciding."""
        self._seed, self._answered = seed, 0
        if self.owner:
            self.table.world.hall_spools = WIRING
            self.simulation.ring.twelve, self.simulation.ring.clockwise = RING_TWELVE, False
        super().__init__(
            folder,
            simulated_devices(self.simulation),
            settings=Settings(doubts={"keep": False}),
            profile=None if self.owner else profile_of(board),
            listeners=[self, *listeners],
            **options,
        )

    @classmethod
    def with_owner(
        cls,
        folder,
        *,
        board=BOARD,
        owner=Owner,
        without=(),
        opening=Opening.WIZARD,
        slowdown=0,
        listeners=(),
        **owner_options,
    ):
        """Starts at the wizard, with the halls and the ring wired in an order it must learn."""
        return cls(
            folder,
            board=board,
            make_owner=functools.partial(owner, **owner_options),
            without=without,
            opening=opening,
            slowdown=slowdown,
            listeners=listeners,
        )

    # As one of the simulation's people, and as one of the program's listeners

    def hear(self, heard):
        if not heard.sentence.startswith("["):
            self.heard.append(in_english(heard.sentence, self.simulation.voice.language))
            self._lately_heard.append(heard)

    def act(self, simulation):
        pass

    def step(self, now, message):
        if isinstance(message, DropCalled):
            self.calls.append(message.candidates[0] if message.sure else "unsure")
        elif isinstance(message, Played):
            self.sheet.append(message.line)
        return ()

    def deadline(self):
        return None

    # Left to the simulated players

    def seat(self, kind=Players, **options):
        players = kind(self.table, seed=self._seed, **options)
        self.simulation.people.append(players)
        return players

    def play_out(self, players):
        assert self.clock.run_until(lambda: players.done, within=3600), self.heard[-12:]
        return self.program.state()

    # Scripted

    @property
    def said(self):
        return " ".join(self.heard)

    @property
    def news(self):
        """What has been said since the last thing that was waited for."""
        return " ".join(self.heard[self._answered :])

    def pause(self, seconds=PAUSE_S, within=30):
        """Wait until the hands are free and nothing has been said for this long."""
        self.clock.advance(self.table.free_at - self.table.now + seconds)
        assert self.clock.run_until(lambda: self.simulation.silence > seconds, within=within)

    def lull(self):
        """Wait until the hands are free and the arbiter is silent. Gives the news."""
        self.pause(LULL_S, within=120)
        news, self._answered = self.news, len(self.heard)
        return news

    def hears(self, *phrases, within=25):
        """Wait for these words, and then for silence."""
        said = self.clock.run_until(lambda: all(p in self.news for p in phrases), within=within)
        assert said, f"waited for {phrases}, but heard {self.news!r}"
        return self.lull()

    def runs_until(self, words, within=200):
        """Wait for these words, but not for silence. Gives the time."""
        assert self.clock.run_until(lambda: words in self.news, within=within), (words, self.news)
        self._answered = len(self.heard)
        return self.clock.now

    def tap_when_quiet(self, button):
        self.pause()
        self.tap(button)

    def tap(self, button, times=1):
        for _ in range(times):
            self.table.press(button)

    def hold(self, button):
        self.table.press(button, hold=True)

    def answers(self, question, button):
        self.hears(question)
        self.tap(button)

    def move(self, colour, spool, **how):
        self.table.sit(MARBLES.index(colour))
        self.table.move_marble(colour, spool, **how)

    def drop(self, colour, to, **how):
        self.table.sit(MARBLES.index(colour))
        return self.table.drop(to, **how)

    def begin(self, *, target=12, game=1):
        """Red and Blue set up a game. It ends with Red about to be asked for the first turn."""
        self.hears("Who plays?")
        for spool, colour in enumerate(("red", "blue"), start=1):
            self.move(colour, spool)
            self.hears("joins.", "Next marble")
        self.tap(A)
        self.answers("How long?", B)
        self.answers("Which game?", A if game == 1 else B)
        self.answers("Shall I explain the game?", B)
        self.hears("Choose a target.")
        self.move("red", target)
        self.answers("as the target?", A)
        self.hears("All marbles beside twelve.", "Red, drop for the order.")
        self.move("red", None)
        self.move("blue", None)
        self.drop("red", 2)
        self.hears("Blue, drop for the order.")
        self.drop("blue", 9)
        self.clock.run_until(lambda: "The order is" in self.news, within=15)
        del self.sheet[:], self.calls[:]

    def turn(self, colour, number, spool):
        """Drop when asked to, hear it called, and move."""
        name = colour.capitalize()
        self.hears(f"{name}, ", "Drop")
        self.drop(colour, number)
        assert self.clock.run_until(lambda: f"{name}, " in self.news, within=15)
        self.move(colour, spool)

    def sees(self, colour, places, within=30):
        """Watch the ring, a few seconds at a time, until just these places show this colour."""
        self.clock.advance(self.table.free_at - self.table.now)
        for _ in range(round(within / GLANCE_S)):
            seen = set()
            for _ in range(round(GLANCE_S / FRAME_S)):
                self.clock.advance(FRAME_S)
                seen |= {at for at, shown in self.simulation.ring.lit().items() if shown == colour}
            if seen == set(places):
                return
        raise AssertionError(f"waited for {colour} at {set(places)}, but saw it at {seen}")

    # With the wizard

    def finishes(self, within=260):
        return self.runs_until("That is all.", within)

    def join(self, *colours):
        """Set each marble on a spool, and hear it welcomed by name."""
        for seat, colour in enumerate(colours):
            self.pause()
            self.table.sit(seat)
            self.table.move_marble(colour, 2 * seat + 2)
            self.runs_until(f"{colour.capitalize()} joins.", within=10)

    def owner_steps_aside(self):
        self.simulation.people.remove(self.owner)

    def owner_returns(self):
        """In time to hear the last thing that was said."""
        self.pause()
        for heard in list(self._lately_heard)[self._answered - 1 - len(self.heard) :]:
            self.owner.hear(heard)
        self.simulation.people.append(self.owner)

    def choose_from_menu(self, item):
        self.pause()
        self.table.press(A, hold=True)
        self.runs_until("Menu.")
        for step in way_to(item):
            self.pause()
            while not self.heard[-1].startswith(step):
                self.tap_when_quiet(B)
                self.pause()
            self.tap_when_quiet(A)

    def move_camera(self, **change):
        world = self.table.world
        world.board = replace(world.board, **change)


class FakeHarness(Harness):
    def __init__(self, path, *, presets=None, listeners=(), ring=None, **options):
        options.setdefault("layout", Layout(marbles=("red", "blue")))
        self.camera, self.watcher = fakes.FakeCamera(), fakes.PromptedWatcher()
        self.halls, self.buttons = fakes.FakeSwitches(12), fakes.FakeSwitches(2)
        self.ring, self.speaker = ring or fakes.FakeRing(), fakes.FakeSpeaker()
        self.voice, self.loop = fakes.QuickVoice(), fakes.Listener()
        super().__init__(
            DataFolder(path),
            Devices(
                table=fakes.StillTable(),
                camera=self.camera.open,
                fps=15,
                halls=self.halls,
                buttons=self.buttons,
                ring=self.ring,
                speaker=self.speaker,
                voice=self.voice,
            ),
            presets=presets or Presets(players=("Ada", "Ben"), game="1", target=12),
            listeners=[self.loop, *listeners],
            make_watcher=lambda camera: self.watcher,
            **options,
        )

    def __enter__(self):
        self.wait(5)
        return self

    @property
    def said(self):
        return " ".join(say.text for say in self.loop.of(Say))

    def see(self, *observations):
        self.watcher.to_see.extend(observations)

    def drop(self, *candidates):
        self.see(DropBegun())
        self.wait(0.5)
        self.see(DropCalled(candidates, sure=len(candidates) == 1))
        self.wait(3)

    def press(self, button, seconds=0.2):
        self.buttons.levels["AB".index(button)] = True
        self.wait(seconds)
        self.buttons.levels["AB".index(button)] = False
        self.wait(2)

    def draw_the_order(self):
        self.drop(1)
        self.drop(2)


@functools.cache
def first_calibration(board, *without):
    """A careful owner's run, from an empty data folder until six marbles have joined a game."""
    with TableHarness.with_owner(scratch_folder(), board=board, without=without) as harness:
        harness.simulation.ring_glows = board != BOARD
        harness.took = harness.finishes()
        harness.runs_until("Who plays?")
        harness.join(*MARBLES)
    return harness


def boards(*seeds):
    """The demo's, and in the long run these too."""
    others = [
        pytest.param(Board.from_seed(n), id=f"seed {n}", marks=pytest.mark.long) for n in seeds
    ]
    return [pytest.param(BOARD, id="demo"), *others]
