"""What can be tried of the installation without root. tests/boot has the rest."""

import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from firmware.system import build_deb, lock_wheels
from firmware.system.releases import HERE, PROJECT, RELEASES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scripts are for Linux")

OUR_LINES = (HERE / "config.txt").read_text()
STOCK = "dtparam=audio=on\n\n[cm5]\ndtoverlay=dwc2,dr_mode=host\n"


def bash(script, *arguments):
    command = ["bash", HERE / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config.txt"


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
def test_config_txt_keeps_every_line_that_is_not_ours(config, saved, expected):
    config.write_bytes(saved.encode())
    assert bash("boot-config", "add", config).returncode == 0
    assert config.read_bytes().decode() == expected


def test_config_txt_is_copied_before_each_change_and_can_be_put_back(config):
    config.write_text(STOCK)
    assert "reboot" in bash("boot-config", "add", config).stdout
    assert bash("boot-config", "add", config).stdout == ""
    bash("boot-config", "remove", config)
    assert {file.name: file.read_text() for file in config.parent.iterdir()} == {
        "config.txt": STOCK,
        "config.txt.before-timedisk.1": STOCK,
        "config.txt.before-timedisk.2": STOCK + OUR_LINES,
    }


@pytest.mark.parametrize("action", ["add", "remove"])
def test_with_a_marker_lost_config_txt_is_left_alone(config, action):
    config.write_text("# timedisk begins\nmine=1\n")
    assert "Delete timedisk's lines" in bash("boot-config", action, config).stderr
    assert config.read_text() == "# timedisk begins\nmine=1\n"


def test_an_overlay_that_takes_our_pins_is_named(config):
    config.write_text("dtoverlay=googlevoicehat-soundcard\n#dtoverlay=w1-gpio\n")
    (warning,) = bash("boot-config", "add", config).stderr.splitlines()
    assert "googlevoicehat-soundcard" in warning


@pytest.mark.parametrize(
    "options", ["--dryrun", "--language", "--language=", "--language --dry-run", "--language *"]
)
def test_a_mistyped_option_or_language_installs_nothing(options):
    run = bash("install.sh", "--dry-run", *options.split())
    assert (run.returncode, run.stdout) == (2, "")


@pytest.mark.parametrize("typed", ["EN", " de-AT ", "fr_FR.UTF-8"])
def test_a_language_may_be_typed_as_the_program_reads_it(typed):
    assert "no language" not in bash("install.sh", "--dry-run", "--language", typed).stderr


@pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)
def test_the_lists_of_wheels_meet_every_requirement(release):
    for package, wanted in lock_wheels.requirements().items():
        lines = release.wheels(package).read_text().splitlines()[1:]
        assert all(" --hash=sha256:" in line and "://" not in line for line in lines)
        pins = dict(line.split()[0].split("==") for line in lines)
        assert not {"numpy", "picamera2", "rpi-gpio", "lgpio", "spidev"} & pins.keys()
        pins["numpy"] = release.numpy
        for requirement in map(Requirement, wanted):
            pin = pins.get(canonicalize_name(requirement.name))
            assert pin, f"{requirement} is not listed. Run `make wheels`."
            assert pin in requirement.specifier


def test_the_package_has_all_the_source_and_every_file_of_the_system():
    build = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    assert list(build_deb.SOURCES) == build["targets"]["wheel"]["packages"]
    files = {file.name for file in HERE.glob("[!.]*") if file.is_file() and file.suffix != ".py"}
    assert files - {"install.sh"} == build_deb.FILES.keys()
