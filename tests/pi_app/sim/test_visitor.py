"""The demo's visitor, with the whole program on simulated time."""

import pytest

from firmware.errors import TimediskError
from pi_app.cli.simulated_table import simulated_devices
from pi_app.dialogue.table_setup import Presets
from pi_app.games import registry
from pi_app.messages.cues import Say
from pi_app.messages.inputs import Button
from pi_app.messages.observations import DropCalled
from pi_app.messages.records import Played
from pi_app.messages.requests import Answer, BeginGame, PlayLine, Tap
from pi_app.messages.views import SeatChoice, View
from pi_app.runtime.program import Program
from pi_app.settings import Settings
from pi_app.sim.board import Board
from pi_app.sim.players import Players
from pi_app.sim.simulation import Simulation
from pi_app.sim.table import Table
from pi_app.sim.visitor import Visitor
from pi_app.storage.data_folder import DataFolder
from tests.calibration.boards import profile_of
from tests.support.fakes import Listener


class Onlooker(Listener):
    def __init__(self, visitor):
        super().__init__()
        self._visitor = visitor

    def step(self, now, message):
        self._visitor.look(message)
        return super().step(now, message)


def test_a_visitor_names_the_players_plays_a_turn_and_hands_the_table_back(tmp_path):
    folder, table = DataFolder(tmp_path), Table(Board(fps=15))
    profile_of(Board()).save(folder.profile)
    auto_players = Players(table, drops=[4])
    visitor = Visitor(table, auto_players, auto_players.marbles)
    loop = Onlooker(visitor)
    devices = simulated_devices(Simulation(table, [visitor]))
    settings = Settings(doubts={"keep": False})
    with Program(
        folder, devices, settings=settings, presets=Presets(), listeners=[loop]
    ) as program:
        clock = program.simulate()

        def tap(action):
            clock.post(Tap(0, loop.of(View)[-1], action))

        def events():
            return [played.line for played in loop.of(Played)]

        with pytest.raises(TimediskError, match="cannot be done just now"):
            visitor.request_change("drop")
        seats = [SeatChoice("Player Bob", "green"), SeatChoice("Ada, Jr", "orange")]
        tap(BeginGame(registry.DEFAULT.heading(seats, {})))
        for line in ("target 12", "Player Bob 1", "Ada, Jr 2", "Player Bob 3", "Ada, Jr spill"):
            tap(PlayLine(line))
        assert clock.run_until(lambda: table.marbles == {"green": 3}, within=20)
        clock.advance(15)
        assert len(events()) == 5, "the regulars sit back"

        said = len(loop.of(Say))
        visitor.request_change("misplace")
        clock.advance(16)
        assert "Player Bob to spool three" in loop.of(Say)[said].text
        assert table.marbles["green"] == 3

        visitor.request_change("stand")
        assert clock.run_until(lambda: events()[-1] == "Player Bob stand", within=10)
        visitor.request_change("autoplay")
        visitor.request_change("wait")
        clock.advance(20)
        assert events()[-1] == "Player Bob stand", "they wait while a call is being fixed"
        visitor.request_change("go-on")
        assert clock.run_until(lambda: table.bead_rests_at > table.now, within=30)
        visitor.request_change("drop")
        assert clock.run_until(lambda: table.marbles == {"green": 3, "red": 4}, within=30)
        clock.advance(10)
        assert events()[-1] == "Ada, Jr 4"
        assert len(loop.of(DropCalled)) == 1, "Drop adds nothing to a drop that is under way"

        tap(Answer(Button.A))  # Ada plays with the red marble
        clock.advance(5)
        for _ in range(2):
            visitor.request_change("drop")
            clock.advance(0.3)
        clock.advance(20)
        assert len(loop.of(DropCalled)) == 2, "a double tap drops once"
