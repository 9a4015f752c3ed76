import configparser
import os
import re

import pytest

from firmware import hotspot
from tests.firmware.system.scratch_pi import STOCK_CONFIG, SYSTEM

OUR_LINES = (SYSTEM / "config.txt").read_text()


def constraints(pi):
    return (pi.root / "opt/timedisk/venv/constraints.txt").read_text().split()


def test_one_command_takes_a_fresh_pi_to_the_reboot(fresh):
    run = fresh.install()

    assert (run.returncode, run.stderr) == (0, "")
    (apt,) = fresh.calls("--no-install-recommends")
    assert {"python3-picamera2", "python3-rpi-lgpio", "python3-spidev"} <= set(apt.split())
    assert fresh.calls("venv --clear --system-site-packages")
    (pip,) = fresh.calls("pip install")
    assert pip.endswith(f"{fresh.project}[voice]")
    assert constraints(fresh) == ["numpy==1.24.2", "opencv-python-headless<4.12"]
    assert (fresh.data / "settings.toml").exists()
    assert fresh.calls("voice.download")
    assert "timedisk" in (fresh.root / "groups/spi").read_text()
    assert "ada" in (fresh.root / "groups/timedisk").read_text()
    assert os.access(fresh.root / "usr/local/bin/timedisk", os.X_OK)
    assert fresh.config.read_text() == STOCK_CONFIG + OUR_LINES
    assert fresh.config.with_name("config.txt.before-timedisk.1").read_text() == STOCK_CONFIG
    assert fresh.calls("systemctl enable timedisk")
    assert fresh.calls()[-1] == "systemctl reboot"


def test_a_second_run_changes_nothing_and_does_not_reboot(installed):
    before = installed.files()
    assert installed.install().stdout == "Nothing to change.\n"
    assert installed.files() == before
    assert installed.calls("systemctl") == installed.calls("apt-get") == []


def test_a_dry_run_names_the_steps_of_the_real_one_and_takes_none(fresh):
    before = fresh.files()
    planned = [line[6:] for line in fresh.install("--dry-run").stdout.splitlines()[:-1]]
    assert fresh.files() == before
    assert fresh.calls("systemctl") == []

    done = [line[4:] for line in fresh.install().stdout.splitlines() if line.startswith("==>")]
    assert [step[0].upper() + step[1:] for step in planned] == done


def test_an_upgrade_replaces_the_program_and_touches_no_data(installed):
    for name in ("journal.sqlite", "profile.json", "settings.toml"):
        (installed.data / name).write_text("the family's own")
    data, old = installed.files("var/lib"), (installed.root / "opt/timedisk/venv").resolve()
    installed.release_anew()

    assert installed.install("--no-reboot", SERVICE="active").returncode == 0

    assert installed.files("var/lib") == data
    assert not old.exists()
    assert (installed.root / "opt/timedisk/venv/bin/timedisk").exists()
    assert installed.calls("systemctl")[1:] == [
        "systemctl stop timedisk",
        "systemctl start timedisk",
    ]


@pytest.mark.parametrize("failing", ["pip install", "import cv2"])
def test_a_failed_upgrade_leaves_the_old_program_playing(installed, failing):
    old = (installed.root / "opt/timedisk/venv").resolve()
    installed.release_anew()

    run = installed.install(FAIL=failing, SERVICE="active")

    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith("timedisk: could not build the program")
    assert (installed.root / "opt/timedisk/venv").resolve(strict=True) == old
    assert installed.calls("systemctl") == []


def test_an_install_that_lost_the_network_is_finished_by_the_next_run(fresh):
    assert fresh.install(FAIL="pip install").returncode == 1
    assert fresh.config.read_text() == STOCK_CONFIG
    assert fresh.install().returncode == 0
    assert fresh.calls()[-1] == "systemctl reboot"


def test_moving_to_trixie_rebuilds_on_its_numpy(installed):
    installed.install(PYTHON_VERSION="3.13.5", NUMPY="2.2.4")
    assert constraints(installed) == ["numpy==2.2.4"]


def test_uninstalling_keeps_only_the_games_and_the_backups(installed):
    (installed.data / "journal.sqlite").write_text("every game")

    assert installed.install("--uninstall").returncode == 0

    left = {path.name for path in installed.files() if "timedisk" in path.name}
    assert left == {"timedisk", "config.txt.before-timedisk.1", "config.txt.before-timedisk.2"}
    assert not (installed.root / "opt/timedisk").exists()
    assert not (installed.root / "usr/local/bin/timedisk").exists()
    assert installed.config.read_text() == STOCK_CONFIG
    assert (installed.data / "journal.sqlite").read_text() == "every game"
    assert installed.install("--uninstall").stdout == "Nothing to change.\n"


def test_an_edited_unit_is_backed_up_before_it_is_replaced(installed):
    installed.write("etc/systemd/system/timedisk.service", "my own")
    installed.install()
    backup = installed.root / "var/backups/timedisk/timedisk.service.before-timedisk.1"
    assert backup.read_text() == "my own"
    assert installed.calls("systemctl") == ["systemctl daemon-reload", "systemctl reboot"]


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("arm_boost=1", "arm_boost=1\n" + OUR_LINES),
        ("", OUR_LINES),
        (
            "a=1\r\n# timedisk begins\r\nold=1\r\n# timedisk ends\r\nb=2\r\n",
            f"a=1\r\n{OUR_LINES}b=2\r\n",
        ),
        (OUR_LINES.replace("\n", "\r\n"), OUR_LINES.replace("\n", "\r\n")),
    ],
    ids=["no last newline", "empty", "an older block", "saved again on Windows"],
)
def test_config_txt_keeps_every_line_that_is_not_ours(installed, saved, expected):
    installed.write(installed.config, saved)
    assert installed.install().returncode == 0
    assert installed.config.read_bytes().decode() == expected


def test_an_overlay_that_takes_our_pins_is_named(installed):
    installed.write(installed.config, "dtoverlay=googlevoicehat-soundcard\n#dtoverlay=w1-gpio\n")
    (warning,) = installed.install().stderr.splitlines()
    assert "googlevoicehat-soundcard" in warning


def test_a_zero_2_w_gets_no_piper(fresh):
    fresh.write("proc/meminfo", "MemTotal:  427000 kB\n")
    assert fresh.install().returncode == 0
    assert fresh.calls("[voice]") == fresh.calls("voice.download") == []


def test_piper_can_be_left_out(installed):
    installed.install("--plain-voice")
    (pip,) = installed.calls("pip install")
    assert pip.endswith(str(installed.project))


def test_a_cut_off_voice_is_fetched_again_and_no_network_is_only_a_warning(installed):
    (voice,) = (installed.data / "voices").iterdir()
    voice.write_text("wh")
    run = installed.install(FAIL="voice.download")
    assert run.returncode == 0
    assert "espeak-ng will speak" in run.stderr
    assert installed.calls("reboot") == []

    installed.install()
    assert voice.read_text() == "whole\n"


def test_piper_is_never_loaded_with_its_telemetry_on(fresh):
    for loading in ("voice.download", "PiperVoice.load"):
        fresh.install()
        assert fresh.calls(loading)
        assert fresh.calls("has reported") == []


def test_the_pis_own_network_gets_a_secret_of_its_own_and_is_not_started(fresh):
    secret = fresh.root / hotspot.PASSWORD_FILE.relative_to("/")
    file = fresh.root / "etc/NetworkManager/system-connections/timedisk-hotspot.nmconnection"
    passwords = set()
    for _ in range(2):  # deleting the password is how to get another
        secret.unlink(missing_ok=True)
        run = fresh.install()
        passwords.add(password := secret.read_text().strip())
        profile = configparser.ConfigParser()
        profile.read(file)
        assert re.fullmatch(r"\d{12}", password)
        assert profile["wifi-security"]["psk"] == password
        assert password not in run.stdout + "".join(fresh.calls())
        assert fresh.calls("nmcli") == []
    assert len(passwords) == 2
    assert profile["connection"]["id"] == hotspot.PROFILE
    assert profile["connection"]["autoconnect"] == "false"
    assert [path.stat().st_mode & 0o777 for path in (file, secret)] == [0o600, 0o640]
    assert secret.parent.stat().st_mode & 0o777 == 0o755


def test_a_picamera2_that_would_hang_for_ever_is_upgraded(installed):
    installed.install(PICAMERA2="0.3.17-1")
    (apt,) = installed.calls("--no-install-recommends")
    assert apt.endswith("recommends python3-picamera2")


def test_the_original_rpi_gpio_is_not_pushed_out(fresh):
    fresh.write("packages/python3-rpi.gpio", "")
    assert "python3-rpi-lgpio" not in fresh.install("--dry-run").stdout


@pytest.mark.parametrize(
    ("path", "text", "world", "cure"),
    [
        ("tmp/nothing", "", {"USER_ID": "1000"}, "sudo"),
        ("tmp/nothing", "", {"ARCHITECTURE": "armhf"}, "64-bit"),
        ("boot/firmware/cmdline.txt", "overlayroot=tmpfs rootwait", {}, "raspi-config"),
        ("boot/firmware/config.txt", "# timedisk begins\nmine=1\n", {}, "Delete timedisk's lines"),
    ],
)
def test_a_pi_that_will_not_do_is_refused_untouched(fresh, path, text, world, cure):
    fresh.write(path, text)
    before = fresh.files()
    run = fresh.install(**world)
    (line,) = run.stderr.splitlines()
    assert run.returncode == 1
    assert cure in line
    assert fresh.files() == before


def test_a_pc_is_sent_to_the_demo(fresh):
    fresh.config.unlink()
    run = fresh.install()
    assert run.returncode == 1
    assert "make demo" in run.stderr


def test_a_mistyped_option_installs_nothing(fresh):
    assert fresh.install("--dryrun").returncode == 2
    assert fresh.calls() == []
