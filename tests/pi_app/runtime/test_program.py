import json
from contextlib import closing

import pytest

from firmware.errors import TimediskError
from pi_app.arbiter.words import MENU_SHUT_DOWN
from pi_app.dialogue import words
from pi_app.dialogue.table_setup import Presets
from pi_app.journal.journal import Journal
from pi_app.messages.cues import Say
from pi_app.messages.inputs import Button, Device, DeviceFailed, SpeechEnded
from pi_app.messages.observations import DropCalled, MarblesSeen, MarblesSettled
from pi_app.messages.records import GameBegun, Played
from pi_app.messages.requests import Answer, SetVolume, ShutDown
from pi_app.runtime.devices import Devices
from pi_app.runtime.modes import NOT_CALIBRATED, Opening
from pi_app.runtime.program import Program
from pi_app.settings import Settings, load_settings
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.journal.past import write_past
from tests.pi_app.journal.test_journal import contents, full_disk, make_newer
from tests.support.fakes import FakeCamera, FakeSwitches, Listener
from tests.support.harness import FakeHarness
from tests.support.saved_games import read_games


@pytest.fixture
def evening(tmp_path):
    with FakeHarness(tmp_path) as evening:
        evening.draw_the_order()
        yield evening


def saved_lines(evening):
    return read_games(evening.folder.journal)[-1].scoresheet.splitlines()


def test_a_drop_is_seen_written_spoken_and_lit(evening):
    before = evening.ring.pixels
    evening.drop(7)
    assert saved_lines(evening)[-1] == "Ada 7"
    assert "Ada, seven." in evening.speaker.heard
    assert evening.ring.pixels != before
    assert evening.program.state()["steps"] == {"Ada": 7, "Ben": 0}


@pytest.mark.parametrize(
    ("device", "fault"),
    [
        (Device.SPEAKER, "The sound card has gone."),
        (Device.RING, "SPI is off."),
        (Device.HALLS, "GPIO 5 is busy."),
        (Device.BUTTONS, "GPIO 3 is busy."),
    ],
)
def test_a_device_that_fails_in_mid_game_is_missed_once_and_taken_back(evening, device, fault):
    getattr(evening, device).fault = fault
    evening.drop(7)
    evening.wait(20)
    evening.drop(3)
    assert evening.loop.of(DeviceFailed) == [DeviceFailed(device, fault)]
    assert evening.said.count(words.FAILED[device]) == 1
    assert saved_lines(evening)[-2:] == ["Ada 7", "Ben 3"]

    getattr(evening, device).fault = None
    evening.wait(20)
    assert evening.speaker.heard.count(words.RETURNED[device]) == 1
    before = evening.ring.pixels
    evening.press("A")
    evening.halls.levels[6] = True
    evening.wait(1)
    assert "Ada stands." in evening.speaker.heard
    assert evening.ring.pixels != before
    assert evening.loop.of(MarblesSettled)[-1].colours == {7: None}


def test_with_the_camera_unplugged_drops_are_counted_out_until_it_returns(evening):
    evening.camera.fault = "Unplugged."
    evening.wait(10)
    for button in "BBBA":
        evening.press(button)
    evening.camera.fault = None
    evening.wait(10)
    evening.drop(4)
    assert saved_lines(evening)[-2:] == ["Ada 3", "Ben 4"]
    assert evening.said.count(words.FAILED[Device.CAMERA]) == 1
    assert evening.said.count(words.RETURNED[Device.CAMERA]) == 1


def test_a_hall_that_sticks_is_named_once_and_is_no_marble(evening):
    evening.see(MarblesSeen({}))
    evening.halls.levels[8] = True
    evening.wait(30)
    evening.drop(7)
    assert evening.said.count(words.FAILED[Device.HALLS]) == 1
    assert "spool 9" in evening.loop.of(DeviceFailed)[0].reason
    assert not any(settled.colours for settled in evening.loop.of(MarblesSettled))
    evening.halls.levels[8] = False
    evening.wait(5)
    assert words.RETURNED[Device.HALLS] in evening.said


def test_play_goes_on_from_memory_while_the_disk_is_full(evening):
    with full_disk():
        evening.drop(7)
        evening.drop(3)
    assert "Ben, three." in evening.said
    assert (evening.folder.journal / "1.txt").read_text().endswith('"Ben 2"]\n')
    evening.wait(15)
    assert (evening.folder.journal / "1.txt").read_text().endswith('"Ben 3"]\n')
    assert saved_lines(evening)[-2:] == ["Ada 7", "Ben 3"]
    assert evening.said.count(words.FAILED[Device.JOURNAL]) == 1
    assert evening.said.count(words.RETURNED[Device.JOURNAL]) == 1


def test_shutting_down_with_a_game_that_cannot_be_saved_says_so(evening):
    with full_disk():
        evening.drop(7)
        evening.clock.post(ShutDown())
        evening.wait(15)
    assert "The game could not be saved, and will be lost." in evening.said


def test_an_unfinished_game_is_offered_back_and_carried_on(tmp_path):
    with FakeHarness(tmp_path) as first:
        first.draw_the_order()
        first.drop(7)
    with FakeHarness(tmp_path, presets=Presets()) as second:
        assert "unfinished game, of Ada and Ben" in second.said
        second.press("A")
        second.drop(3)
    assert len(read_games(second.folder.journal)) == 1
    assert saved_lines(second)[-2:] == ["Ada 7", "Ben 3"]


def test_a_damaged_journal_is_said_to_be_set_aside(tmp_path):
    DataFolder(tmp_path).journal.with_suffix(".sqlite").write_bytes(b"rubbish" * 100)
    with FakeHarness(tmp_path) as evening:
        assert evening.said.count(words.JOURNAL_SET_ASIDE) == 1


def test_a_newer_journal_is_refused_unless_the_table_must_play(tmp_path):
    write_past(journal := DataFolder(tmp_path).journal, 1)
    make_newer(journal)
    before = contents(journal)
    with pytest.raises(TimediskError, match="newer"):
        FakeHarness(tmp_path)
    with FakeHarness(tmp_path, must_play=True) as evening:
        evening.draw_the_order()
        evening.wait(30)
    assert evening.said.count(words.FAILED[Device.JOURNAL]) == 1
    assert contents(journal) == before


def test_a_second_program_is_refused(evening, tmp_path):
    with pytest.raises(TimediskError, match="Another timedisk"):
        FakeHarness(tmp_path)


def test_closing_lets_go_of_every_device(tmp_path):
    with FakeHarness(tmp_path) as evening:
        pass
    devices = (evening.camera, evening.halls, evening.buttons, evening.ring, evening.speaker)
    assert all(device.closed for device in devices)


def test_the_menu_asks_for_a_shut_down(evening):
    evening.press("A", seconds=2)
    for _ in range(20):
        if evening.said.endswith(MENU_SHUT_DOWN):
            break
        evening.press("B")
    evening.press("A")
    assert not evening.program.ending.shut_down
    evening.press("A")
    assert evening.program.ending.shut_down


def test_a_shut_down_ends_the_run_once_all_has_been_said(tmp_path):
    class Impatient(Listener):
        def step(self, now, message):
            super().step(now, message)
            return [ShutDown()] if len(self.messages) == 1 else []

    loop = Impatient()
    with Program(DataFolder(tmp_path), Devices(), listeners=[loop]) as program:
        program.run(fast=True)
    assert len(loop.of(SpeechEnded)) == len(loop.of(Say)) > 0


def test_the_volume_is_kept_for_the_next_evening(evening):
    evening.clock.post(SetVolume(0.25))
    assert load_settings(evening.folder.settings).sound.volume == 0.25


@pytest.mark.parametrize("profile", [None, "{ cut off"])
def test_a_table_with_no_good_profile_says_so_and_plays_blind(tmp_path, profile):
    folder, loop = DataFolder(tmp_path), Listener()
    if profile:
        folder.profile.write_text(profile)
    with Program(folder, Devices(camera=FakeCamera().open), listeners=[loop]) as program:
        program.simulate().advance(30)
    assert [say.text for say in loop.of(Say)].count(NOT_CALIBRATED) == 1
    assert loop.of(DeviceFailed) == []


@pytest.mark.parametrize("keep", [True, False])
def test_the_footage_of_a_doubt_is_kept_with_the_players_answer(tmp_path, keep):
    DataFolder(tmp_path).profile.write_text("a profile")
    with FakeHarness(tmp_path, settings=Settings(doubts={"keep": keep})) as evening:
        evening.draw_the_order()
        evening.drop(7, 8)
        evening.press("B")
        evening.press("A")
    assert saved_lines(evening)[-1] == "Ada 8"
    truths = [json.loads(path.read_text()) for path in tmp_path.glob("doubts/*/truth.json")]
    assert [truth["drops"]["01.mp4"]["call"] for truth in truths] == ([8] if keep else [])


def test_a_table_that_senses_no_marbles_never_speaks_of_one(tmp_path):
    halls, loop = FakeSwitches(12), Listener()
    halls.fault = "This computer has no GPIO pins."
    devices = Devices(halls=halls)
    with Program(DataFolder(tmp_path), devices, listeners=[loop], opening=Opening.WIZARD) as table:
        clock = table.simulate()
        for _ in ("the spools have numbers", "they run clockwise"):
            clock.advance(10)
            clock.post(Answer(Button.A))
        clock.advance(10)
    said = " ".join(say.text for say in loop.of(Say))
    assert "I have learned it. How many play?" in said
    assert "marble" not in said


def test_the_side_of_a_drop_tells_who_stood(tmp_path):
    with FakeHarness(tmp_path) as table:
        table.draw_the_order()
        for number, side in ((9, 0.1), (2, 3.0), (4, -3.1)):
            table.see(DropCalled((number,), sure=True, side=side))
            table.wait(10)
        assert table.loop.of(Played)[-2:] == [Played("Ada stand"), Played("Ben 4")]


def test_a_name_stays_with_its_marble_after_the_plug_is_pulled(tmp_path):
    with closing(Journal(DataFolder(tmp_path).journal)) as journal:
        journal.write(0, [GameBegun("players: Ada, Blue\n# marbles: red, blue")])
        journal.write(0, [GameBegun("players: Una, Vic"), Played("tired")])
    with FakeHarness(tmp_path, presets=Presets(players=2)) as table:
        assert list(table.program.state()["herds"]) == ["Ada", "Blue"]
