import configparser
import re
import shutil
import subprocess

import pytest

from firmware import hotspot
from firmware.system.releases import HERE as SYSTEM
from pi_app.storage.data_folder import SERVICE_FOLDER

UNIT = (SYSTEM / "timedisk.service").read_text()


def complaints(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    run = subprocess.run([tool, *arguments], capture_output=True, text=True, check=False)
    return run.returncode, run.stdout + run.stderr


def test_shellcheck_finds_nothing():
    scripts = [SYSTEM / name for name in ("boot-config", "install.sh", "timedisk")]
    assert complaints("shellcheck", *scripts, *SYSTEM.glob("debian/*/p*")) == (0, "")


def test_systemd_understands_every_line_of_the_unit(tmp_path):
    unit = tmp_path / "timedisk.service"
    unit.write_text(UNIT.replace("/opt/timedisk/venv/bin/timedisk", "/bin/true"))
    code, said = complaints("systemd-analyze", "verify", unit)
    assert (code, [line for line in said.splitlines() if "timedisk" in line]) == (0, [])


def test_the_service_may_switch_networks_but_not_read_or_change_them():
    granted = re.findall(r'NetworkManager\.([\w.-]+)"', (SYSTEM / "50-timedisk.rules").read_text())
    assert granted == ["network-control", "wifi.share.protected"]


def test_the_pis_own_network_is_the_one_that_the_menu_starts_and_never_starts_unasked():
    profile = configparser.ConfigParser()
    profile.read(SYSTEM / "timedisk-hotspot.nmconnection")
    assert profile["connection"]["id"] == hotspot.PROFILE
    assert profile["connection"]["autoconnect"] == "false"


def test_the_service_works_where_commands_look_for_its_data():
    assert f"\nWorkingDirectory={SERVICE_FOLDER}\n" in UNIT
    assert f"\nStateDirectory={SERVICE_FOLDER.name}\n" in UNIT


@pytest.mark.parametrize(
    "setting", ["PrivateDevices", "DevicePolicy", "DeviceAllow", "ProtectClock", "ProcSubset"]
)
def test_no_hardening_hides_the_hardware(setting):
    assert f"\n{setting}=" not in UNIT
