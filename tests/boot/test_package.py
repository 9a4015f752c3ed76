"""The package on Debian 12 and 13, from its installation to its removal."""

import hashlib
import os
import shlex
import shutil
import ssl
import subprocess

import pytest

from firmware.system.releases import RELEASES
from pi_app import __version__
from pi_app.journal import log
from tests.boot import cards
from tests.boot.computer import DATA, Chroot, wait_until
from tests.boot.container import Container
from tests.support.recordings import recording

pytestmark = pytest.mark.long

BEFORE_PACKAGES = "506d985"
"""The last commit whose install.sh did all the work by itself."""
INSTALL = "sudo --preserve-env bash timedisk/firmware/system/install.sh"
PLAY_A_GAME = f"timedisk demo --fast --rounds 1 --data-dir {DATA}"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture
def root(release, tmp_path):
    yield cards.flash(cards.lite(release), tmp_path / "card").root
    shutil.rmtree(tmp_path)


def test_from_apt_install_through_an_upgrade_and_back_to_a_purge(root, release, tmp_path):
    this = cards.bring(cards.package(tmp_path, release), root)
    newer = cards.package(tmp_path, release, project=cards.next_release(tmp_path / "next"))
    pi = Container(root)
    with pi.powered():
        install(pi, this)
        share_the_table_with_the_maker(pi)
        decode_a_sound_in_the_service(pi, root)
        outlive_a_crash_and_a_hang(pi)
        shut_down_as_the_menu_does(pi)
    with pi.powered():
        pi.wait_for_service()
        refuse_an_upgrade_with_no_room_for_a_backup(pi, cards.bring(newer, root))
        upgrade_and_go_back(pi, cards.bring(newer, root), this)
        purge(pi)


def install(pi, deb):
    assert "takes a reboot" in pi.says(f"sudo apt-get install --yes {deb}")
    pi.wait_for_service()
    assert pi.says("timedisk --version") == f"timedisk {__version__}"
    assert pi.says(f"stat --format %U /proc/{pi.service('MainPID')}") == "timedisk"
    groups = {"audio", "gpio", "input", "render", "spi", "video"}
    assert set(pi.says("groups timedisk").split()) >= groups
    assert pi.says("systemd-analyze verify timedisk.service", user="root") == ""
    assert pi.says("sudo dpkg --verify timedisk") == ""
    numpy = pi.says("/opt/timedisk/venv/bin/python -c 'import cv2, numpy; print(numpy.__file__)'")
    assert numpy.startswith("/usr/lib/python3/dist-packages/")

    secrets = "/etc/timedisk/hotspot-password /etc/NetworkManager/system-connections/timedisk-*"
    assert pi.says(f"stat -c '%a %G' {secrets}", user="root") == "640 timedisk\n600 root"
    password = pi.says("cat /etc/timedisk/hotspot-password")
    pi.says("sudo rm /etc/timedisk/hotspot-password && sudo dpkg-reconfigure timedisk")
    another = pi.says("cat /etc/timedisk/hotspot-password")
    assert (another != password, another.isdecimal(), len(another)) == (True, True, 12)
    assert f"\npsk={another}\n" in pi.says(f"cat {secrets}", user="root")


def share_the_table_with_the_maker(pi):
    playing = pi.service("MainPID")
    pi.says("timedisk history")
    pi.says(f"test -w {DATA}/settings.toml")
    assert pi.service("MainPID") == playing

    _, said = pi.run("timedisk doctor --wait 0")
    assert "the service is paused" in said
    assert "Traceback" not in said
    wait_for_another_process(pi, playing)

    assert pi.run("systemctl --no-ask-password stop systemd-journald")[0] != 0


def decode_a_sound_in_the_service(pi, root):
    (root / "srv/Fiver.m4a").write_bytes(recording("m4a"))
    pi.says(f"cp /srv/Fiver.m4a {DATA}/sounds")
    wait_until(lambda: pi.run(f"ls {DATA}/phrases/sounds/*.wav")[0] == 0)
    assert "libavcodec" not in pi.says(f"cat /proc/{pi.service('MainPID')}/maps", user="root")


def outlive_a_crash_and_a_hang(pi):
    assert pi.service("StartLimitIntervalUSec") == "0"
    for signal in ("KILL", "STOP"):
        playing = pi.service("MainPID")
        pi.says(f"kill -{signal} {playing}", user="root")
        wait_for_another_process(pi, playing)
    assert "Watchdog timeout" in pi.log()

    pi.says("systemctl stop timedisk")
    assert pi.service("Result") == "success"
    pi.says(PLAY_A_GAME)


def shut_down_as_the_menu_does(pi):
    pi.run("setpriv --no-new-privs systemctl --no-ask-password poweroff", user="timedisk")
    assert pi.halted() == 0


def refuse_an_upgrade_with_no_room_for_a_backup(pi, newer):
    pi.says("sudo mkdir -p /var/backups/timedisk")
    pi.says("sudo mount -t tmpfs -o nr_inodes=1 full /var/backups/timedisk")
    status, said = pi.run(f"sudo apt-get install --yes {newer}")
    pi.says("sudo umount /var/backups/timedisk")
    assert (status, "no backup could be made" in said) == (100, True), said
    assert pi.says("timedisk --version") == f"timedisk {__version__}"
    pi.wait_for_service()


def upgrade_and_go_back(pi, newer, older):
    game, settings = pi.says("timedisk export"), pi.says(f"cat {DATA}/settings.toml")
    password = pi.says("cat /etc/timedisk/hotspot-password")
    said = pi.says(f"sudo apt-get install --yes {newer}")
    assert "warning" not in said
    assert pi.says("timedisk --version") == f"timedisk {cards.NEXT_VERSION}"
    assert pi.says("timedisk export") == game
    assert pi.says("cat /etc/timedisk/hotspot-password") == password
    assert pi.says("ls /opt/timedisk | wc -l") == "2"  # one program, and the link to it
    pi.wait_for_service()

    # The newer release writes its files in formats that the older one cannot read.
    pi.says(f"systemctl stop timedisk && echo 'version = 99' >{DATA}/settings.toml")
    note = log.encode(log.NOTES, [(99, log.StoredEvent("", "format", "99"))])
    pi.says(f"echo {shlex.quote(note.decode().strip())} >>{DATA}/journal/0.txt")
    pi.says(f"sudo apt-get install --yes --allow-downgrades {older}")
    assert pi.run("timedisk export")[0] == 1
    pi.says(f"timedisk restore $(ls /var/backups/timedisk/*-of-{__version__}+*.zip | tail -1)")
    assert pi.says("timedisk --version") == f"timedisk {__version__}"
    assert (pi.says("timedisk export"), pi.says(f"cat {DATA}/settings.toml")) == (game, settings)
    pi.wait_for_service()


def purge(pi):
    assert "warning" not in pi.says("sudo apt-get purge --yes timedisk")
    assert pi.service("LoadState") == "not-found"
    assert pi.run("id timedisk || getent group timedisk || command -v timedisk")[0] != 0
    left = pi.says("find /etc /opt /usr -name '*timedisk*'", user="root")
    assert left == ""
    assert (pi.root / "boot/firmware/config.txt").read_text() == cards.STOCK_CONFIG
    pi.says(f"test -s {DATA}/journal/0.txt -a -w {DATA}/settings.toml")


def wait_for_another_process(pi, than):
    wait_until(lambda: pi.service("MainPID") not in (than, "0"))
    pi.wait_for_service()


def test_install_sh_takes_over_a_table_that_its_older_self_installed(root):
    card, copy = Chroot(root, network=True), root / "home/ada/timedisk"
    online = reach_the_mirrors(root)
    publish_pi_packages(card)
    copy.mkdir()
    older = subprocess.run(
        ["git", "archive", BEFORE_PACKAGES], cwd=cards.PROJECT, capture_output=True
    )
    if older.returncode:
        pytest.skip("this copy of the project has no history")
    subprocess.run(["tar", "-x"], cwd=copy, input=older.stdout, check=True)
    card.says(f"{online} {INSTALL} --plain-voice --language de")
    card.says(PLAY_A_GAME)
    kept = f"timedisk export && cat {DATA}/settings.toml {DATA}/demo.json /etc/timedisk/*"
    before = card.says(kept)

    shutil.rmtree(copy)
    cards.copy_project(copy)
    assert "Would run" in card.says(f"{INSTALL} --dry-run")
    assert card.run("dpkg --status timedisk")[0] == 1
    card.says(f"{online} {INSTALL} --plain-voice")

    assert card.says("timedisk --version") == f"timedisk {__version__}"
    assert card.says(kept) == before
    assert card.says("ls /opt/timedisk | wc -l") == "2"
    card.says("test -s /var/backups/timedisk/*-of-script.zip")
    assert (root / "boot/firmware/config.txt").read_text().count("timedisk begins") == 1
    pi = Container(root)
    with pi.powered():
        pi.wait_for_service()
        assert pi.service("FragmentPath").endswith("/lib/systemd/system/timedisk.service")

    said = card.says(f"{online} {INSTALL} --language en")
    assert "It speaks." in said, said
    assert 'language = "en"' in card.says(f"cat {DATA}/settings.toml")
    card.says(f"{INSTALL} --uninstall")
    assert card.says("find /etc /opt /usr -name '*timedisk*'", user="root") == ""


def reach_the_mirrors(root):
    """Give the card this machine's way to its package mirrors. Return the variables for that."""
    (root / "etc/resolv.conf").unlink(missing_ok=True)
    for file in ("/etc/resolv.conf", "/etc/hosts"):
        shutil.copy(file, root / "etc")
    if trusted := ssl.get_default_verify_paths().cafile:
        shutil.copy(trusted, root / CERTIFICATES[1:])
    passed_on = ("http_proxy", "https_proxy", "no_proxy", "PIP_INDEX_URL", "PIP_DEFAULT_TIMEOUT")
    variables = {name: os.environ[name] for name in passed_on if name in os.environ}
    variables["PIP_CERT"] = CERTIFICATES
    return shlex.join(["env", *(f"{name}={value}" for name, value in variables.items())])


def publish_pi_packages(card):
    """Offer empty packages in place of the three that only Raspberry Pi's archive has."""
    index = ""
    for module in ("picamera2", "lgpio", "rpi-lgpio"):
        name = f"python3-{module}"
        control = f"Package: {name}\nVersion: 1\nArchitecture: all\nMaintainer: timedisk\n"
        control += "Description: stand-in\n"
        cards.write(card.root / f"srv/{name}/DEBIAN/control", control)
        cards.write(card.root / f"srv/{name}/usr/lib/python3/dist-packages/{module}.py", "")
        card.says(f"dpkg-deb --build /srv/{name}", user="root")
        deb = (card.root / f"srv/{name}.deb").read_bytes()
        digest = hashlib.sha256(deb).hexdigest()
        index += f"{control}Filename: ./{name}.deb\nSize: {len(deb)}\nSHA256: {digest}\n\n"
    cards.write(card.root / "srv/Packages", index)
    cards.write(card.root / "etc/apt/sources.list.d/pi.list", "deb [trusted=yes] file:/srv ./\n")


@pytest.mark.parametrize("package", ["timedisk", "timedisk-voice"])
def test_lintian_finds_no_error_in_a_pis_package(release, package, tmp_path):
    deb = cards.package(tmp_path, release, "--architecture=arm64", f"--package={package}")
    cards.run("lintian", "--allow-root", "--fail-on", "error", deb)
    deb.unlink()
