"""The Pi's own Wi-Fi network: a NetworkManager profile that the package writes.

The profile never connects by itself, so a reboot always leads back to the usual network.
"""

import subprocess
from pathlib import Path
from typing import Self

from firmware.errors import DeviceError

PROFILE = "timedisk-hotspot"
PASSWORD_FILE = Path("/etc/timedisk/hotspot-password")
"""A copy of the password. Reading the profile's would need the right to change every network."""
WAIT_S = 30


class Hotspot:
    """The Pi's hotspot. Each method may block for half a minute, or raise `DeviceError`."""

    def __init__(self, password: str) -> None:
        self.password = password

    @classmethod
    def installed(cls) -> Self | None:
        """Return the hotspot, or None if none is installed or its password cannot be read."""
        try:
            return cls(PASSWORD_FILE.read_text(encoding="ascii", errors="replace").strip())
        except OSError:
            return None

    def is_up(self) -> bool:
        active = _nmcli("--get-values", "NAME", "connection", "show", "--active")
        return PROFILE in active.splitlines()

    def start(self) -> None:
        """Leave the usual network for this one, unless it is up already."""
        if self.is_up():
            return
        try:
            _nmcli("connection", "up", "id", PROFILE)
        except DeviceError:
            self.stop()  # NetworkManager goes on trying after nmcli has given up
            raise

    def stop(self) -> None:
        """Take it down. NetworkManager then joins a network that it knows, if one is near."""
        if self.is_up():
            _nmcli("connection", "down", "id", PROFILE)


def _nmcli(*arguments: str) -> str:
    command = ["nmcli", "--wait", str(WAIT_S), *arguments]
    try:
        run = subprocess.run(
            command, capture_output=True, errors="replace", timeout=WAIT_S + 5, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DeviceError(f"nmcli failed ({error}). Check that NetworkManager runs.") from error
    if run.returncode:
        cause = run.stderr.strip().partition("\n")[0]
        raise DeviceError(
            f"NetworkManager refused ({cause}). Set the Wi-Fi country in raspi-config, "
            "run `sudo dpkg-reconfigure timedisk`, and reboot."
        )
    return run.stdout
