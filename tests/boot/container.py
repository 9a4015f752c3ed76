"""A card booted in systemd-nspawn, with no network and no devices, at this machine's speed."""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tests.boot.computer import Computer, on_the_host, wait_until


class Container(Computer):
    def __init__(self, root: Path) -> None:
        self.root = root
        self._nspawn: subprocess.Popen[bytes]

    @contextlib.contextmanager
    def powered(self) -> Iterator[None]:
        command = [
            "systemd-nspawn", "--boot", "--quiet", "--directory", self.root, "--console=passive",
            "--register=no", "--keep-unit", "--link-journal=no", "--private-network",
        ]  # fmt: skip
        environment = {**os.environ, "SYSTEMD_NSPAWN_UNIFIED_HIERARCHY": "1"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as self._nspawn:
            try:
                wait_until(lambda: self._init() and self.run("true")[0] == 0)
                yield
            finally:
                self._nspawn.terminate()

    def halted(self) -> int:
        return self._nspawn.wait(timeout=120)

    def _execute(self, command):
        init = self._init()
        assert init, "the container is not running"
        enter = ["nsenter", "--all", "--target", init]
        unit = ["systemd-run", "--quiet", "--wait", "--pipe", "--collect", "--setenv=LANG=C.UTF-8"]
        # systemd would put its own variables in.
        return on_the_host([*enter, *unit, *(word.replace("$", "$$") for word in command)])

    def _init(self) -> str | None:
        """The container's first process, known by its root so that no command can stray."""
        pgrep = ["pgrep", "--parent", str(self._nspawn.pid)]
        for child in subprocess.run(pgrep, capture_output=True, text=True).stdout.split():
            with contextlib.suppress(FileNotFoundError):  # a helper of nspawn's that has ended
                if Path(f"/proc/{child}/root").samefile(self.root):
                    return child
        return None
