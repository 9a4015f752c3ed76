"""format-3/ holds the settings, which gained a language.

Never write it anew: a new format gets a folder of its own.
"""

import shutil
from pathlib import Path

import pytest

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
