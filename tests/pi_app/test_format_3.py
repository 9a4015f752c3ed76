"""format-3/ holds the settings, which gained a language, and the journal as lines of text.

Never write it anew: a new format gets a folder of its own.
"""

import shutil
from datetime import datetime
from pathlib import Path

import pytest

from pi_app.journal.store import Store
from pi_app.runtime.history import History
from pi_app.settings import change_setting, load_settings

FIRST, SECOND, THIRD = (
    Path(__file__).with_name(f"format-{n}") / "settings.toml" for n in (1, 2, 3)
)


def test_each_setting_keeps_its_value():
    old, new = load_settings(SECOND), load_settings(THIRD)
    assert (old.language, old.language_code) == ("ask", "en")
    assert new == old.model_copy(update={"language": "de"})


@pytest.mark.parametrize("old", [FIRST, SECOND])
def test_older_settings_take_the_newer_ones_and_keep_their_version_line(tmp_path, old):
    path = Path(shutil.copy(old, tmp_path))
    load_settings(path)
    assert path.read_text() == old.read_text()
    change_setting(path, "sound.manner", "chimes")
    change_setting(path, "sound.speed", 1.2)
    change_setting(path, "language", "de")
    saved, third = (set(each.read_text().splitlines()) for each in (path, THIRD))
    assert saved ^ third == {f"version = {old.parent.name[-1]}", "version = 3"}
    assert load_settings(path) == load_settings(THIRD)


def test_a_journal_of_lines_opens_whole():
    store = Store(THIRD.with_name("journal"))
    past = History.read(store)
    assert store.warnings() == []
    assert [(saved.number, summary.players) for saved, summary in past.games] == [
        (2, ("Ada", "Zoë")),
        (3, ("Ada", "Cy")),
        (1, ("Ada", "Zoë")),
        (6, ("Ben", "Zoë")),
    ]
    assert [saved.number for saved, _ in past.struck] == [5]
    assert (past.players["Zoë"]["drops"], past.merged) == (4, [("Adda", "Adda", "Ada")])
    assert datetime.fromisoformat(past.games[-1].saved.begun_at).timestamp() == 1_800_000_000
