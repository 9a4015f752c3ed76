"""A table with nothing soldered, to which things are plugged in while it runs."""

import json
import re

import pytest

from pi_app import __version__
from tests.boot import cards
from tests.boot.computer import DATA, wait_until
from tests.boot.machine import Machine

pytestmark = pytest.mark.long

ON_THE_PHONE = "ip netns exec phone"
CURL = f"{ON_THE_PHONE} curl --silent --fail --max-time 60 --cookie /tmp/jar --cookie-jar /tmp/jar"


class Pi(Machine):
    def plug_in_keyboard(self):
        self.says("systemd-run keyboard && sleep 4", user="root")

    def press(self, key, *, until, seconds=0.1):
        pause = "sleep 1.5" if key == "ENTER" else "true"  # or else it is a double tap
        return self.does(f"{pause} && echo {key} {seconds} >/run/keys", until=until)

    def does(self, line, *, until):
        """Run a line as root, and return the log from then until it matches a pattern."""
        log = "journalctl --identifier timedisk --output cat"
        since = f"{log} | tail -n +$((lines + 1))"
        said = self.says(
            f"lines=$({log} | wc -l) && {line} && for tick in $(seq 80); do "
            f"{since} | grep -qP '{until}' && break; sleep 0.5; done && {since}",
            user="root",
        )
        print(said)
        assert re.search(until, said)
        return said

    def choose(self, item):
        """Go through a list that is being read out, as far as an item."""
        assert any(item in self.press("PAGEUP", until=r"\w") for _ in range(20))


@pytest.fixture(scope="module")
def pi(folder, deb):
    card = cards.flash_for_qemu(folder / "card", deb)
    stick = folder / "stick.img"
    card.says("mkfs.vfat -C /srv/stick.img 32768", user="root")
    (card.root / "srv/stick.img").rename(stick)
    card.says("timedisk demo --fast --rounds 1 --data-dir demo")
    card.says("timedisk backup game.zip --data-dir demo")
    pi = Pi(cards.image_of(card.root), stick=stick)
    with pi.powered():
        pi.wait_for_service()
        yield pi


def test_a_webcam_may_come_late_and_be_unplugged(pi):
    wait_until(lambda: "timedisk: camera:" in pi.log())
    pi.does("modprobe vivid", until="camera: working again")
    assert "Width/Height      : 640/480" in pi.says("v4l2-ctl --get-fmt-video")
    wait_until(lambda: "exposure cannot be locked" in pi.log())  # vivid has no such control

    driver = "/sys/bus/platform/drivers/vivid"
    pi.does(f"echo vivid.0 >{driver}/unbind", until=r"timedisk: camera: (?!working)")
    pi.does(f"echo vivid.0 >{driver}/bind", until="camera: working again")
    # As a loose plug does, this comes back as soon as the program has let go.
    pi.does("(v4l2-ctl --set-ctrl disconnect=1; true)", until="camera: working again")
    assert pi.service("NRestarts") == "0"


def test_a_keyboard_may_be_plugged_in_at_any_time(pi):
    pi.says(f"sed -i 's/^source = .*/source = \"none\"/' {DATA}/settings.toml")
    pi.does("timedisk voice en", until="Hello")
    pi.plug_in_keyboard()
    pi.press("SPACE", until="Do you see a ring")
    pi.says("echo unplug >/run/keys", user="root")
    pi.plug_in_keyboard()
    pi.press("ENTER", seconds=2, until="Stop learning")
    pi.press("ENTER", until="How many play")


def test_a_phone_joins_the_pis_own_network_and_opens_the_page(pi):
    pi.says("modprobe mac80211_hwsim && ip netns add phone && udevadm settle", user="root")
    pi.says("iw phy phy1 set netns name phone && iw reg set DE", user="root")
    pi.press("ENTER", seconds=2, until="Menu")
    pi.choose("Phones and Wi-Fi")
    pi.press("ENTER", until="Phone address")
    pi.choose("Wi-Fi network")
    pi.press("ENTER", until="My own")
    pi.press("ENTER", until="My own network is on")

    password = pi.says("cat /etc/timedisk/hotspot-password")
    pi.says(f"phone {password}", user="root")
    assert "channel 6 " in pi.says(f"{ON_THE_PHONE} iw dev wlan1 info", user="root")
    page = f"http://{pi.says('cat /run/router')}:8012"
    code = json.loads(pi.says("timedisk pair --json"))["code"]
    assert f"timedisk {__version__}" in pi.says(f"{CURL} {page}", user="root")
    assert pi.run(f"{CURL} {page}/api/history", user="root")[0] == 22
    pairing = json.dumps({"code": code, "name": "Ada"})
    pi.says(f"{CURL} --json '{pairing}' {page}/api/pair && {CURL} {page}/api/history", user="root")
    assert password not in pi.log()


def test_the_service_backs_up_to_a_usb_stick(pi):
    pi.says("mkdir /media/timedisk/sda/timedisk")
    pi.says("timedisk restore game.zip")  # a table with no game has nothing to back up
    pi.says("sleep 20")
    wait_until(lambda: pi.says("sleep 3 && find /media/timedisk/sda -name 'timedisk-*.zip'"), 300)
