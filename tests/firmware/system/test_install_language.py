import sys

import pytest

from pi_app.language import catalogue
from tests.firmware.system.scratch_pi import PROJECT

DUTCH = 'msgctxt "Piper voice"\nmsgid "en_US-ljspeech-medium"\nmsgstr "nl_NL-test-medium"\n'
OLD_SETTINGS = "version = 2\n\n[sound]\nvolume = 0.4  # the baby sleeps\n"


def add_languages(pi):
    """Dutch names a voice. The others do not."""
    locale = pi.project / "pi_app/language/locale"
    for code, entries in {"nl": DUTCH, "pt": "", "pt_BR": ""}.items():
        pi.write(locale / code / "LC_MESSAGES/timedisk.po", entries)
    (locale / "sv").mkdir(exist_ok=True)  # no catalogue, so no language
    return locale


def install(pi, *options, **world):
    """Install, with the real program reading and writing the settings."""
    real = {"REAL_PYTHON": sys.executable, "PYTHONPATH": str(PROJECT)}
    return pi.install(*options, CATALOGUES=str(add_languages(pi)), **real, **world)


def fetched(pi):
    return [call.split()[-1] for call in pi.calls("runuser") if "voice.download" in call]


def test_a_fresh_pi_gets_the_chosen_voice_alone_as_the_dry_run_said(fresh):
    before = fresh.files()
    plan = install(fresh, "--language", "nl", "--dry-run")
    assert (plan.returncode, plan.stderr) == (0, "")
    assert "Would download the voice\nWould set the language to nl\n" in plan.stdout
    assert fresh.files() == before

    run = install(fresh, "--language", "nl")

    assert (run.returncode, run.stderr) == (0, "")
    assert '\nlanguage = "nl"\n' in (fresh.data / "settings.toml").read_text()
    assert [voice.name for voice in (fresh.data / "voices").iterdir()] == ["nl_NL-test-medium.onnx"]


def test_a_playing_table_changes_language_once_and_keeps_its_comments(installed):
    add_languages(installed)
    installed.install()  # new catalogues mean a rebuild, which would restart the service anyway
    installed.write(installed.data / "settings.toml", OLD_SETTINGS)

    run = install(installed, "--language=pt", "--no-reboot", SERVICE="active")

    saved = (installed.data / "settings.toml").read_text()
    assert (run.returncode, run.stderr) == (0, "")
    assert saved.index('language = "pt"') < saved.index("[sound]\nvolume = 0.4  # the baby sleeps")
    assert fetched(installed) == []
    assert installed.calls("systemctl")[1:] == [
        "systemctl stop timedisk",
        "systemctl start timedisk",
    ]
    assert install(installed, "--language=pt").stdout == "Nothing to change.\n"


def test_without_the_option_the_settings_choose_the_voice(fresh):
    fresh.write(fresh.data / "settings.toml", 'language = "NL"')
    assert install(fresh).returncode == 0
    assert fetched(fresh) == ["nl_NL-test-medium"]
    assert (fresh.data / "settings.toml").read_text() == 'language = "NL"'


@pytest.mark.parametrize(
    ("options", "voices"), [([], []), (["--language=nl"], ["nl_NL-test-medium"])]
)
def test_a_mistake_in_the_settings_is_named_and_the_upgrade_goes_on(installed, options, voices):
    installed.write(installed.data / "settings.toml", "[sound]\nvolume = 11\n")

    run = install(installed, *options)

    assert run.returncode == 0
    assert "sound.volume has 11" in run.stderr.splitlines()[0]
    assert (installed.data / "settings.toml").read_text() == "[sound]\nvolume = 11\n"
    assert fetched(installed) == voices
    assert installed.calls()[-1] == "systemctl reboot"


@pytest.mark.parametrize("typed", ["EN", " nl-BE ", "nl_NL.UTF-8", "pt-br"])
def test_a_code_is_read_as_the_program_reads_it(fresh, monkeypatch, typed):
    monkeypatch.setattr(catalogue, "LOCALE", add_languages(fresh))
    plan = fresh.install("--dry-run", "--language", typed).stdout
    assert f"Would set the language to {catalogue.code_of(typed)}\n" in plan


@pytest.mark.parametrize(
    "options",
    ["--language", "--language=", "--language --dry-run", "--language sv", "--language *"],
)
def test_an_unknown_or_missing_code_installs_nothing(fresh, options):
    add_languages(fresh)
    run = fresh.install(*options.split())
    assert run.returncode == 2
    assert run.stderr.endswith(": choose one of en, nl, pt, pt_BR.\n")
    assert fresh.calls() == []
