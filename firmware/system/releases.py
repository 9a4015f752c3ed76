"""The systems that a package is built for, and the lists of wheels that it carries."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
MACHINES = {"arm64": "aarch64", "amd64": "x86_64"}
"""The processor in a wheel's name, by Debian's name for it."""


@dataclass(frozen=True)
class Release:
    name: str
    python: int
    glibc: int
    """The minor version, as `python` is: 36 means glibc 2.36."""
    numpy: str

    def wheels(self, package: str) -> Path:
        return HERE / "wheels" / f"{package}.{self.name}.txt"

    def pip(self, architecture: str, *arguments: str | Path) -> None:
        """Run pip for this system, which need not be the one that it runs on."""
        tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, self.glibc + 1))]
        platforms = (f"--platform={tag}_{MACHINES[architecture]}" for tag in tags)
        command = [
            sys.executable, "-m", "pip", *arguments, *platforms,
            f"--python-version=3.{self.python}", "--only-binary=:all:", "--no-deps", "--quiet",
            "--disable-pip-version-check",
        ]  # fmt: skip
        subprocess.run(command, check=True)


RELEASES = {
    "bookworm": Release("bookworm", python=11, glibc=36, numpy="1.24.2"),
    "trixie": Release("trixie", python=13, glibc=41, numpy="2.2.4"),
}
