"""Runs the demo: its people, its table, the program and the page."""

import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pi_app.announce.terminal import JsonLines, Terminal
from pi_app.cli.simulated_table import audible, learn_board, simulated_devices
from pi_app.dialogue.table_setup import Presets
from pi_app.games import registry
from pi_app.messages.cues import Manner
from pi_app.runtime.modes import Opening
from pi_app.runtime.program import Program
from pi_app.settings import load_settings
from pi_app.sim.board import Board
from pi_app.sim.ficlets_players import FicletsPlayers
from pi_app.sim.owner import Owner
from pi_app.sim.players import Players
from pi_app.sim.simulation import Simulation
from pi_app.sim.table import Table
from pi_app.sim.visitor import Visitor
from pi_app.storage.data_folder import DataFolder
from pi_app.web.address import Address

FAST_FPS = 15.0
"""The lowest frame rate that vision supports, which leaves the fewest frames to render."""


@dataclass(kw_only=True)
class Demo:
    players: int
    game: str
    seed: int
    rounds: int
    fast: bool
    json: bool
    language: str | None = None
    _port: int | None = None
    _wizard_skipped: bool = False

    def run(self, data_dir: Path | None, profile_name: str) -> dict[str, object]:
        """Run the demo, and return the game's final state."""
        with TemporaryDirectory(prefix="timedisk-demo-") as scratch:
            folder = DataFolder.find(data_dir or Path(scratch))
            state = self._run_program(folder, folder.path / profile_name, Opening.WIZARD)
            profile, learned = None, DataFolder(Path(scratch, "learned"))
            while self._wizard_skipped:
                profile = profile or learn_board(self._board(), learned)
                state = self._run_program(folder, profile, Opening.GAME)
        return state

    def _run_program(
        self, folder: DataFolder, profile: Path, opening: Opening
    ) -> dict[str, object]:
        saved = load_settings(folder.settings)
        settings = saved.with_language(self.language)
        settings = settings.changed({f"games.{name}": False for name in saved.games.on})
        port = self._port or saved.web.port
        settings = settings.changed({"doubts.keep": False, "web.port": port})
        if settings.sound.manner is Manner.CHIMES:  # the simulated players go by ear
            settings = settings.changed({"sound.manner": Manner.BRIEF})
        table = Table(self._board(), seed=self.seed)
        people, presets = self._make_players(table)
        visitor = Visitor(table, people, people.marbles if isinstance(people, Players) else None)
        speaker, voice = (None, None) if self.fast else audible(settings, folder)
        owner = Owner(table, guests=people if self.fast else visitor)
        devices = simulated_devices(Simulation(table, [owner], speaker=speaker, voice=voice))
        with Program(
            folder,
            devices,
            settings=settings,
            presets=presets,
            profile=profile,
            opening=opening,
            listeners=[JsonLines() if self.json else Terminal()],
        ) as program:
            if self.fast or settings.web.listen == "off":
                program.run(fast=self.fast, until=lambda: people.done)
            else:
                from pi_app.web.page import Page

                page = Page(folder, settings, devices.configured, profile=profile, visitor=visitor)
                self._print_address(page.address)
                program.run(
                    page=page, until=lambda: visitor.skips or (people.done and not page.watched)
                )
        self._wizard_skipped = visitor.skips
        if visitor.skips and load_settings(folder.settings).language != saved.language:
            self.language = None  # the visitor has chosen another
        return program.state()

    def _board(self) -> Board:
        return Board(fps=FAST_FPS) if self.fast else Board()

    def _make_players(self, table: Table) -> tuple[Players | FicletsPlayers, Presets]:
        count, rounds, seed = self.players, self.rounds, self.seed
        if registry.named(self.game) is registry.FICLETS:
            presets = Presets(game=self.game, games=registry.FICLETS.names, seed=seed)
            return FicletsPlayers(table, count=count, rounds=rounds, seed=seed), presets
        players = Players(table, count=count, game=int(self.game), rounds=rounds, seed=seed)
        return players, Presets(seed=seed, remembers_players=False)  # they go by their colours

    def _print_address(self, address: Address | None) -> None:
        if address:
            self._port = address.port  # so that a browser finds the page again after a skip
            invitation = f"Watch, hear and play it at {address.url}\n"
            print(invitation, file=sys.stderr if self.json else None, flush=True)
