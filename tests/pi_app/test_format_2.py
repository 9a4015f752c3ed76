"""format-2/ holds the files whose format has changed since the first release, as next stored.

Never write it anew: a new format gets a folder of its own.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from calibration.profile_file import load_layout
from pi_app.games import registry
from pi_app.journal.journal import Journal
from pi_app.runtime.history import History
from pi_app.settings import load_settings
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.journal.past import read_events

FIRST, SECOND = (Path(__file__).with_name(f"format-{n}") / "settings.toml" for n in (1, 2))


def test_each_setting_keeps_its_value():
    old, new = load_settings(FIRST), load_settings(SECOND)
    assert (old.sound.manner, old.sound.speed) == ("brief", 1.0)
    sound = old.sound.model_copy(update={"manner": "chimes", "speed": 1.2})
    assert new == old.model_copy(update={"sound": sound})


def test_a_profile_with_a_checksum_opens_whole():
    old, new = (load_layout(folder.with_name("profile.json")) for folder in (FIRST, SECOND))
    assert new == old


def test_an_unfinished_calibration_opens_whole():
    progress = CalibrationStore.of(DataFolder(SECOND.parent), None).unfinished()
    assert (progress.spool_steps, progress.next_step) == (("spool-1", "spool-12"), "trial")
    assert progress.model_dump(mode="json") == json.loads(
        (SECOND.with_name("kit.unfinished") / "notes.json").read_text()
    )


def test_a_scoresheet_with_the_house_rules_opens_whole():
    text = SECOND.with_name("scoresheet.txt").read_text(encoding="utf-8")
    sheet = registry.read(text)
    assert text.startswith(f"{sheet.heading}\nZoë joins")
    assert sheet.state()["herds"] == {"Ada": 2, "Ben": 2, "Di": 2, "Zoë": 6}
    assert sheet.summary().winner == "Zoë"
    assert sheet.summary().players == ("Ada", "Ben", "Cy", "Di", "Zoë")
    assert sheet.marbles == ("red", "blue", None, "purple")


@pytest.mark.parametrize("converted", [False, True])
def test_a_journal_with_amendments_opens_whole(tmp_path, converted):
    shutil.copy(SECOND.with_name("journal.sqlite"), tmp_path)
    path = DataFolder(tmp_path).journal
    stored = read_events(path)
    with closing(Journal(path)) as journal:
        assert journal.game().scoresheet.endswith("Ada 3\nBen 4\n")
        assert not converted or journal.write(0) == []
    past = History.read(path)
    assert [game.saved.number for game in past.games] == [2, 3, 1]
    assert [game.saved.number for game in past.struck] == [5]
    assert past.games_won == {"Zoë": 2, "Ben": 0, "Cy": 0}
    assert (read_events(path), path.exists()) == (stored, converted)
