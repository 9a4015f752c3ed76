import pytest

from firmware.errors import TimediskError
from pi_app.cli import voice as command

OLD_SETTINGS = "version = 2\n\n[sound]\nvolume = 0.4  # the baby sleeps\n"


@pytest.fixture
def fetched(monkeypatch):
    models = []
    monkeypatch.setattr(command, "find_spec", lambda name: True)
    monkeypatch.setattr("firmware.voice.download.download", models.append)
    return models


def test_a_code_sets_the_language_and_fetches_that_voice_alone(tmp_path, fetched):
    (tmp_path / "settings.toml").write_text(OLD_SETTINGS)
    command.voice("de-AT", tmp_path)
    saved = (tmp_path / "settings.toml").read_text()
    assert saved.index('language = "de"') < saved.index("[sound]\nvolume = 0.4  # the baby sleeps")
    assert fetched == [tmp_path / "voices/de_DE-thorsten-medium.onnx"]


def test_with_no_code_the_settings_choose_and_stay_as_they_are(tmp_path, fetched):
    (tmp_path / "settings.toml").write_text('language = "FR"')
    command.voice(None, tmp_path)
    assert [model.stem for model in fetched] == ["fr_FR-siwis-medium"]
    assert (tmp_path / "settings.toml").read_text() == 'language = "FR"'


def test_without_piper_the_language_is_set_and_nothing_is_fetched(tmp_path, fetched, monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    command.voice("es", tmp_path)
    assert 'language = "es"' in (tmp_path / "settings.toml").read_text()
    assert fetched == []


def test_an_unknown_code_changes_nothing(tmp_path, fetched):
    with pytest.raises(TimediskError, match="de, es, fr"):
        command.voice("sv", tmp_path)
    assert [*tmp_path.iterdir(), *fetched] == []
