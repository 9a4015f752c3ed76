"""A Pi cannot sense what is on its pins, so a new table finds out what it has."""

import re
from contextlib import ExitStack

import pytest

from calibration.layout import Layout
from pi_app.dialogue.table_setup import Controls
from pi_app.language.catalogue import codes
from pi_app.language.text import wording_in
from pi_app.messages.inputs import Device, DeviceFailed, PhonesChanged
from pi_app.messages.requests import Answer, Calibrate, Choose
from pi_app.messages.views import View
from pi_app.runtime import program
from pi_app.runtime.devices import Devices
from pi_app.runtime.learned import WIRED, known_parts, unproven_parts
from pi_app.runtime.modes import Opening
from pi_app.settings import load_settings
from pi_app.sim.owner import Owner
from pi_app.storage.data_folder import DataFolder
from pi_app.wizard import words
from pi_app.wizard.first_contact import INVITATIONS
from tests.support import fakes
from tests.support.harness import RING_TWELVE, WIRING, A, FakeHarness, Harness, TableHarness

ADDRESS = "My address and code."
OF_PARTS = re.compile(r"(?i)not working|\b(tap|buttons?|ring|lights?|switch(es)?|magnet)\b")


@pytest.fixture(autouse=True)
def page(monkeypatch):
    """Simulated time has no page, so the table says this whenever it would invite a phone."""
    monkeypatch.setattr(program, "NO_PHONE", ADDRESS)


def as_unproven(folder):
    unproven = unproven_parts(folder)
    controls = Controls.PHONE if Device.BUTTONS in unproven else Controls.BUTTONS
    return {"unproven": unproven, "controls": controls}


class BarePi(Harness):
    said = FakeHarness.said

    def __init__(self, path, opening=Opening.WIZARD):
        self.pins, self.usb = fakes.FakeSwitches(2), fakes.FakeSwitches(2)
        self.loop = fakes.Listener()
        folder = DataFolder(path)
        devices = Devices(
            table=fakes.StillTable(),
            buttons=self.pins,
            keys=self.usb,
            speaker=fakes.FakeSpeaker(),
            voice=fakes.QuickVoice(),
        )
        super().__init__(
            folder, devices, listeners=[self.loop], opening=opening, **as_unproven(folder)
        )
        self.wait(5)

    def press_a(self, switches):
        for level in (True, False):
            switches.levels[0] = level
            self.wait(0.3)
        self.wait(2)

    def choose(self, *labels):
        for label in labels:
            assert label in self.loop.of(View)[-1].question.choices
            self.clock.post(Choose(label))
            self.wait(20)

    def set_up_by_phone(self):
        self.clock.post(PhonesChanged(connected=True))
        self.wait(5)
        self.choose("Yes", "No")
        assert words.FINISHED in self.said


def test_the_first_boot_invites_a_phone_in_each_language_and_then_falls_silent(tmp_path):
    with BarePi(tmp_path, Opening.LANGUAGE) as table:
        assert ADDRESS in table.said
        table.wait(1200)
        assert table.said.count(ADDRESS) == INVITATIONS
        assert all(wording_in(code).render(words.HOW_TO_BEGIN) in table.said for code in codes())
        table.clock.post(PhonesChanged(connected=True))
        table.wait(20)
        table.choose("Another language", "Deutsch")
        assert load_settings(table.folder.settings).language == "de"
        assert table.said.count(ADDRESS) == INVITATIONS


@pytest.mark.parametrize(("bank", "remembered"), [("pins", True), ("usb", False)])
def test_a_press_shows_that_there_are_buttons(tmp_path, bank, remembered):
    with BarePi(tmp_path) as table:
        table.press_a(getattr(table, bank))
        table.wait(60)
        assert table.said.count(ADDRESS) == 1
        assert words.ARE_NUMBERED in table.said
        assert words.FINISHED not in table.said, "the questions answered themselves"
    with BarePi(tmp_path) as table:
        assert (ADDRESS not in table.said) is remembered


@pytest.mark.parametrize("phone_comes", [False, True])
def test_on_later_evenings_the_address_is_said_only_if_no_phone_comes(tmp_path, phone_comes):
    with BarePi(tmp_path) as table:
        table.set_up_by_phone()
    with BarePi(tmp_path) as table:
        assert ADDRESS not in table.said
        if phone_comes:
            table.clock.post(PhonesChanged(connected=True))
        table.wait(1200)
        assert table.said.count(ADDRESS) == (0 if phone_comes else 2)
        assert not OF_PARTS.search(table.said)


def test_buttons_that_were_found_in_the_wizard_are_spoken_of_in_the_game(tmp_path):
    with BarePi(tmp_path) as table:
        for _ in range(3):
            table.press_a(table.usb)
            table.wait(5)
        assert re.search("[Tt]ap", table.said.partition(words.FINISHED)[2])


def test_a_part_is_complained_of_only_once_it_has_been_there(tmp_path):
    broken = DeviceFailed(Device.BUTTONS, "GPIO 3 is busy.")
    with BarePi(tmp_path) as table:
        table.clock.post(broken)
        table.press_a(table.pins)
        assert table.loop.of(DeviceFailed) == []
        table.clock.post(broken)
        table.wait(5)
        assert "The buttons are not working." in table.said


@pytest.mark.parametrize(
    ("layout", "known"),
    [(None, set()), (Layout(), WIRED), (Layout(hall_spools=(None,) * 12), WIRED - {Device.HALLS})],
    ids=["new", "upgraded", "upgraded, with no halls"],
)
def test_a_table_from_before_the_parts_were_noted_keeps_its_parts(tmp_path, layout, known):
    assert known_parts(tmp_path / "parts.json", layout) == known
    assert known_parts(tmp_path / "parts.json", Layout()) == known


def test_the_first_version_of_the_file_is_read_and_a_damaged_one_is_no_error(tmp_path):
    (file := tmp_path / "parts.json").write_text('{"version":1,"found":["buttons","halls"]}')
    assert known_parts(file, None) == {Device.BUTTONS, Device.HALLS}
    file.write_text("{")
    assert known_parts(file, Layout(ring_twelve=7)) == {Device.RING}


@pytest.fixture
def new_table(tmp_path):
    with ExitStack() as power:
        folder = DataFolder(tmp_path)
        options = {**as_unproven(folder), "opening": Opening.WIZARD}
        yield power.enter_context(TableHarness(folder, make_owner=Owner, **options))


@pytest.mark.long
def test_a_camera_a_speaker_and_a_phone_are_enough_and_a_ring_may_follow(new_table):
    new_table.table.world.dead_halls = set(WIRING)
    new_table.table.press = lambda button: new_table.clock.post(Answer(button))
    new_table.simulation.ring.unplugged = True
    new_table.runs_until(words.HOW_TO_BEGIN)
    heard = len(new_table.heard)
    new_table.clock.post(PhonesChanged(connected=True))
    new_table.finishes()
    new_table.runs_until("Who plays?")
    new_table.join("red", "blue")
    assert list(filter(OF_PARTS.search, new_table.heard[heard:])) == []
    assert known_parts(new_table.folder.parts, None) == set()

    new_table.owner_steps_aside()
    new_table.clock.post(Calibrate())
    for answer in (*["Something else"] * 4, "The ring of lights", "Yes"):
        new_table.pause()
        new_table.clock.post(Choose(answer))
    new_table.pause()
    assert known_parts(new_table.folder.parts, None) == {Device.RING}


@pytest.mark.long
def test_a_soldered_table_finds_all_its_parts(new_table):
    new_table.runs_until(ADDRESS)
    new_table.tap(A)
    new_table.finishes()
    assert (new_table.layout.hall_spools, new_table.layout.ring_twelve) == (WIRING, RING_TWELVE)
    assert known_parts(new_table.folder.parts, None) == WIRED
