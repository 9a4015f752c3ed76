"""format-1/ is a data folder as the first release stored it. Every later one must open it whole.

Never write it anew: a new format gets a folder of its own.
"""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from calibration.layout import Layout
from calibration.pictures import read_picture
from calibration.profile import Profile
from calibration.profile_file import load_layout
from firmware.camera import Optics
from pi_app.journal.journal import Journal
from pi_app.messages.records import Played
from pi_app.runtime.history import History
from pi_app.settings import Settings, load_settings
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.storage.data_folder import DataFolder
from pi_app.vision.reader import BoardReader
from pi_app.web.pairing import Pairings
from tests.support.saved_games import read_games

STORED = Path(__file__).with_name("format-1")
UNFINISHED = """\
# timedisk scoresheet, format 1
players: Ada, Zoë
game: 1
numbering: clockwise
order: once
broke: plays-on
target 3
Ada 1
Zoë 2
Ada 4
undo
Ada 2
Zoë spill
"""


@pytest.fixture
def folder(tmp_path):
    return DataFolder(shutil.copytree(STORED, tmp_path / "table"))


def test_its_games_come_out_as_they_did(folder):
    past = History.read(folder.journal)
    assert [(summary.over, summary.winner) for _, summary in past.games] == [
        (True, "Blue"),
        (False, None),
    ]
    rounds_won = {name: counts["rounds won"] for name, counts in past.players.items()}
    assert rounds_won == {"Red": 4, "Blue": 1, "Ada": 0, "Zoë": 0}
    assert past.fairness.drops == 26


def test_its_unfinished_game_is_carried_on(folder):
    with closing(Journal(folder.journal)) as journal:
        assert journal.game().scoresheet == UNFINISHED
        assert journal.write(0, [Played("Ada 1")]) == []
    assert read_games(folder.journal)[1].scoresheet == UNFINISHED + "Ada 1\n"


def test_each_setting_keeps_its_value(folder):
    assert load_settings(folder.settings) == Settings(
        pins={
            "halls": (27, 26, 25, 24, 23, 22, 17, 16, 13, 12, 6, 5),
            "button_a": 2,
            "button_b": 3,
        },
        ring={"pixels": 16, "brightness": 0.5},
        sound={
            "volume": 0.4,
            "device": "plughw:CARD=Headphones",
            "voice": "espeak-ng",
            "piper_voice": "en_GB-alba-medium",
        },
        camera={"source": "webcam:1", "height": 480, "fps": 40, "mains_hz": 60},
        house_rules={"order": "each-round", "broke": "plays-on"},
        games={"ficlets": True},
        doubts={"keep": False, "megabytes": 50},
        web={"listen": "loopback", "port": 8100},
    )


def test_its_phone_stays_paired(folder):
    pairings = Pairings(folder.pairing)
    assert pairings.knows("kept-by-the-phone")
    assert [(phone.name, phone.paired[:10]) for phone in pairings.phones()] == [
        ("Zoë's phone", "2027-01-15")
    ]


def test_its_wiring_and_a_calibration_stopped_halfway_are_kept(folder):
    assert load_layout(folder.profile) == Layout(
        numbering="clockwise",
        hall_spools=(7, 3, 12, 1, 9, None, 11, 2, 8, 4, 10, 6),
        ring_twelve=7.5,
        ring_clockwise=False,
    )
    progress = CalibrationStore.of(folder, None).unfinished()
    assert progress.next_step == "bead-3"
    assert (progress.layout.picture_size, progress.layout.marbles) == ((1024, 576), ("red", "blue"))
    assert progress.layout.optics == Optics(10_000, 2.5, (1.8, 1.5), 1.7)


def test_a_learned_board_is_still_read_by_its_profile():
    look = BoardReader(Profile.load(STORED / "demo.json")).look(read_picture(STORED / "demo.jpg"))
    assert (look.pocket_call.candidates[0], look.pocket_call.sure) == (8, True)
    assert look.seated_marbles.colours == {5: "green", 11: "red"}
