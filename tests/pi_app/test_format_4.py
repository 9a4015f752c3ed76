"""format-4/ holds the settings, whose mains frequency may be "both".

Never write it anew: a new format gets a folder of its own.
"""

from pathlib import Path

from pi_app.settings import Settings, load_settings

THIRD, FOURTH = (Path(__file__).with_name(f"format-{n}") / "settings.toml" for n in (3, 4))


def test_each_setting_keeps_its_value():
    old, new = load_settings(THIRD), load_settings(FOURTH)
    assert old.camera.mains_hz == 60
    camera = old.camera.model_copy(update={"mains_hz": "both"})
    assert new == old.model_copy(update={"camera": camera})


def test_nobody_need_know_their_mains_frequency():
    assert Settings().camera.mains_hz == "both"
