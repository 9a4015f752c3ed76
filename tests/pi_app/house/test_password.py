"""Where the broker's password can go, and that it does not."""

import stat
import zipfile

import pytest

from firmware.errors import TimediskError
from pi_app.backup.restoring import restore
from pi_app.backup.saving import save
from pi_app.doctor import checks
from pi_app.doctor.context import CheckContext
from pi_app.settings import (
    change_setting,
    change_settings,
    last_good,
    load_settings,
    settings_in_force,
)
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.house.peers import PASSWORD

SECTION = '[mqtt]\nhost = "broker.invalid"\nusername = "grandma"\n'
TYPED = SECTION + 'password = "hunter2"\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "table").mkdir()
    folder = DataFolder(tmp_path / "table")
    folder.settings.write_text(TYPED)
    return folder


def password_in(folder):
    return load_settings(folder.settings).mqtt.password.get_secret_value()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_any_password_is_saved_letter_for_letter(folder, encoding):
    folder.settings.write_text(f"# Zoë\n{TYPED}", encoding)
    change_setting(folder.settings, "mqtt.password", PASSWORD)
    change_setting(folder.settings, "sound.volume", 0.1)
    assert password_in(folder) == PASSWORD


@pytest.mark.parametrize(
    "text",
    [
        SECTION + "password = 20262027",
        SECTION + 'password = ["hunter2"]',
        SECTION + 'pasword = "hunter2"',
        SECTION + 'password = "hunter2',
        SECTION + f'password = "{"hunter2" * 80}"',
        TYPED + "tls = 'certainly'",
        TYPED + "ssl = true",
        TYPED + "tls = true,",
        TYPED.replace("[mqtt]", "[[mqtt]]"),
        TYPED.replace("broker.invalid", "mqtt://me:hunter2@broker.invalid"),
        'mqtt = "me:hunter2@broker.invalid"',
    ],
)
def test_a_mistake_turns_the_broker_off_and_quotes_nothing(folder, text):
    folder.settings.write_text(text)
    settings, faults = settings_in_force(folder.settings)
    with pytest.raises(TimediskError) as refusal:
        load_settings(folder.settings)
    assert faults
    assert not settings.mqtt.host
    said = f"{faults} {refusal.value} {settings}".replace(str(folder.path), "")
    assert "hunter2" not in said
    assert "20262027" not in said


def test_a_report_has_no_password_and_no_username(folder):
    report = checks.report(CheckContext(load_settings(folder.settings), folder, 0, print), [])
    assert "broker.invalid" in report
    assert "hunter2" not in report
    assert "grandma" not in report


@pytest.mark.parametrize(("folders", "others"), [(0o755, 0o077), (0o2770, 0o007)])
def test_other_users_cannot_read_it(folder, folders, others):
    def readable():
        files = (folder.settings, last_good(folder.settings))
        return [file for file in files if stat.S_IMODE(file.stat().st_mode) & others]

    folder.path.chmod(folders)
    folder.settings.chmod(0o644)
    settings_in_force(folder.settings)
    assert not readable()
    change_setting(folder.settings, "sound.volume", 0.1)
    assert not readable()


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        TYPED + "[",
        SECTION + "Pasword = hunter2",
        '[web]\npassword = "hunter2"',
        SECTION + '# password = "hunter2"',
        SECTION + 'password = "new"  # it was hunter2',
        TYPED + "# The old password: hunter2\n",
    ],
)
def test_a_backup_lacks_it(folder, tmp_path, text):
    settings_in_force(folder.settings)
    folder.settings.write_text(f"language = 'de'\n{text}")
    with zipfile.ZipFile(save(folder, tmp_path / "backup.zip").path) as backup:
        assert b'ord = ""' in backup.read("settings.toml")
        assert not any(b"hunter2" in backup.read(name) for name in backup.namelist())


@pytest.mark.parametrize(
    ("since", "kept"), [({"sound.volume": 0.1}, "hunter2"), ({"mqtt.host": "other.invalid"}, "")]
)
def test_a_restore_keeps_it_only_for_the_same_broker(folder, tmp_path, since, kept):
    backup = save(folder, tmp_path / "backup.zip").path
    change_settings(folder.settings, since)
    restore(folder, backup)
    assert load_settings(folder.settings).mqtt.host == "broker.invalid"
    assert password_in(folder) == kept
