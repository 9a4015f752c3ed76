"""Typing at a computer that a test has made, and at nothing else."""

import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path

MAKER = "ada"
DATA = "/var/lib/timedisk"
ENVIRONMENT = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin", "LANG": "C.UTF-8"}


def wait_until(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.5)
    return found


class Computer(ABC):
    @abstractmethod
    def _execute(self, command: list[str]) -> tuple[int, str]: ...

    def run(self, line: str, *, user: str = MAKER) -> tuple[int, str]:
        """Return the exit status, and all that was printed."""
        shell = ["sh", "-c", f"exec 2>&1; cd ~{user} && {line}"]
        return self._execute(["runuser", "--user", user, "--", *shell])

    def says(self, line: str, *, user: str = MAKER) -> str:
        status, output = self.run(line, user=user)
        assert status == 0, f"{line}\n{output}"
        return output.strip()

    def service(self, quality: str) -> str:
        return self.says(f"systemctl show timedisk --value --property {quality}", user="root")

    def wait_for_service(self) -> None:
        wait_until(lambda: self.service("SubState") == "running")

    def log(self) -> str:
        return self.says("journalctl --boot --output cat --unit timedisk", user="root")


class Chroot(Computer):
    """A card that is not booted. Its programs run at this machine's speed."""

    def __init__(self, root: Path, *, network: bool = False) -> None:
        self.root = root
        self._network = network

    def _execute(self, command):
        alone = ["--pid", "--mount", "--fork", *([] if self._network else ["--net"])]
        enter = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && chroot "$0" "$@"'
        return on_the_host(["unshare", *alone, "sh", "-c", enter, self.root, *command])


def on_the_host(command: list) -> tuple[int, str]:
    done = subprocess.run(
        command, env=ENVIRONMENT, input="", capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout + done.stderr
