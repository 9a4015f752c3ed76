"""From the first boot through the wizard to a scored round and a power cut, on a real kernel."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import pytest

from firmware.voice.espeak import Espeak
from pi_app.dialogue import phrasing
from pi_app.language.tags import Tag
from pi_app.messages.inputs import Button
from pi_app.sim.board import Board
from pi_app.sim.owner import Owner
from pi_app.sim.players import Players
from pi_app.sim.table import Table
from tests.boot import cards
from tests.boot.after_a_cut import start_and_export
from tests.boot.computer import DATA
from tests.boot.machine import Machine
from tests.boot.room import RATE, Room
from tests.boot.write_log import Replay

pytestmark = pytest.mark.long

LEARNED, ROUND_WON = r"That is all\.", r"(wins|takes) the round|Round (\w+ )?to "
DROPS = {phrasing.drop_name(drop): drop for drop in phrasing.DROPS} | {"fiver": 5}
CALL = rf"^(Red|Blue), (?:a )?({'|'.join(DROPS)})[.!]"
CUTS = 25


class OwnerWithNoRing(Owner):
    """SPI has no virtual device."""

    def _responses(self):
        return super()._responses() | {Tag.IS_RING_LIT: self._then(self._no)}

    def hear(self, heard):
        super().hear(heard)
        if heard.sentence.startswith("Begin on your phone"):
            self._table.press(Button.A)
        elif heard.sentence.startswith("For English"):
            self._then(self._yes)()


@dataclass
class Evening:
    machine: Machine
    room: Room
    players: Players
    replay: Replay
    heard_at: list[int]
    """The size of the log of writes as each line was heard."""
    log: str

    def when(self, pattern: str) -> list[int]:
        lines = zip(self.room.heard, self.heard_at, strict=True)
        return [at for line, at in lines if re.search(pattern, line)]


@pytest.fixture(scope="module")
def evening(folder: Path, deb):
    card = cards.flash_for_qemu(folder / "card", deb)
    card.says("systemctl enable room", user="root")
    machine, writes = Machine(cards.image_of(card.root)), folder / "writes.log"
    cards.run("cp", "--sparse=always", machine.image, folder / "before.img")

    table = Table(Board(fps=15, noise=2))
    players = Players(table, rounds=2, targets=[6, 12], drops=[9, 3, 4, 5, 2])
    heard_at = []

    def has_heard(pattern):
        heard_at.extend([writes.stat().st_size] * (len(room.heard) - len(heard_at)))
        return any(re.search(pattern, line) for line in room.heard[-5:])

    with machine.powered(write_log=writes):
        room = Room(machine, table, [OwnerWithNoRing(table, guests=players)])
        room.go_on(lambda: has_heard(LEARNED), 600)
        room.go_on(lambda: has_heard(ROUND_WON), 400)
    replay = Replay(folder / "before.img", writes)
    return Evening(machine, room, players, replay, heard_at, "\n".join(room.heard))


def test_every_drop_that_the_webcam_showed_was_called(evening):
    called = [DROPS[found[2]] for line in evening.room.heard if (found := re.match(CALL, line))]
    assert called == [truth.call for truth in evening.players.drops]


def test_no_device_failed_and_the_program_never_restarted(evening):
    assert re.findall(r"^(?:timedisk: (?!ring).*|Traceback)", evening.log, re.MULTILINE) == []
    assert len(evening.when("Let us learn the board")) == 1


def test_the_sound_card_played_the_words(evening):
    recording = np.frombuffer(evening.room.recording, np.int16).astype(np.float32)[::2]

    def likeness(sentence):
        """How like the sentence the best stretch of the recording is. 1 is the same sound."""
        words = np.frombuffer(Espeak("en").synthesise(sentence).samples, np.int16).astype(float)
        size = 1 << len(recording).bit_length()
        match = np.fft.irfft(np.fft.rfft(recording, size) * np.fft.rfft(words, size).conj())
        stretch = recording[match.argmax() :][: len(words)]
        return match.max() / np.linalg.norm(stretch) / np.linalg.norm(words)

    assert len(recording) > RATE
    said, unsaid = likeness("That is all."), likeness("The cat sat on the mat.")
    print(f"likeness: {said:.2f} for what was said, {unsaid:.2f} for what was not")
    assert said > 0.8 > 0.4 > unsaid


def test_after_the_plug_is_pulled_the_game_comes_back(evening):
    machine, table = evening.machine, evening.room.table
    with machine.powered():
        room = Room(machine, table, [evening.players])
        room.go_on_until_heard("There is an unfinished game, of Red and Blue", 120)
        room.go_on_until_heard(CALL, 180)
        history = machine.says("timedisk history --json")
        assert history.count('"kind": "game"') == 1
        print(machine.says("timedisk export"), machine.says(f"cat {DATA}/parts.json"))


def test_a_cut_in_the_wizard_leaves_a_whole_profile_or_none(evening):
    (learned,), dice = evening.when(LEARNED), Random("wizard")
    for moment in evening.replay.moments(evening.heard_at[0], learned, CUTS, dice):
        with evening.replay.cut(moment, dice) as card:
            assert start_and_export(card) == []
            if (card.root / DATA[1:] / "profile.json").exists():
                card.says("timedisk doctor settings profile", user="timedisk")


def test_a_cut_in_play_loses_nothing_that_was_announced(evening):
    (learned,), calls, dice = evening.when(LEARNED), evening.when(CALL), Random("play")
    truth = [truth.call for truth in evening.players.drops]
    for moment in evening.replay.moments(learned, evening.heard_at[-1], CUTS, dice):
        with evening.replay.cut(moment, dice) as card:
            sheet = "\n".join(start_and_export(card))
            drops = [int(number) for number in re.findall(r"^(?:Red|Blue) (\d+)", sheet, re.M)]
            assert drops == truth[: len(drops)]
            assert len(drops) >= sum(at <= moment for at in calls)
            card.says("timedisk doctor settings profile", user="timedisk")
