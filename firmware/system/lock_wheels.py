"""Choose the newest wheels that suit each release, and list them with their hashes."""

import hashlib
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from firmware.system.releases import MACHINES, PROJECT, RELEASES, Release


def requirements() -> dict[str, list[str]]:
    """Return what each package must carry."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    return {
        "timedisk": project["dependencies"],
        "timedisk-voice": project["optional-dependencies"]["voice"],
    }


def resolve(wanted: list[str], release: Release) -> list[str]:
    """Return exact versions. pip cannot choose them: it judges markers by the machine it is on."""
    command = [
        sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--no-annotate",
        "--no-header", "--only-binary=:all:", "--no-emit-package=numpy",
        f"--python-version=3.{release.python}",
        f"--python-platform=aarch64-manylinux_2_{min(release.glibc, 40)}",  # the last that uv knows
    ]  # fmt: skip
    # numpy comes from apt, since picamera2 dies beside any other.
    listed = "\n".join([*wanted, f"numpy=={release.numpy}"])
    return subprocess.check_output(command, input=listed, text=True).split()


def with_hashes(pins: list[str], release: Release) -> str:
    hashes: dict[str, set[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for architecture in MACHINES:
            release.pip(architecture, "download", "--dest", folder, *pins)
        for wheel in Path(folder).iterdir():
            name = re.sub("[_.]+", "-", wheel.name.partition("-")[0]).lower()
            hashes.setdefault(name, set()).add(hashlib.sha256(wheel.read_bytes()).hexdigest())
    return "".join(
        " --hash=sha256:".join([pin, *sorted(hashes[pin.partition("==")[0]])]) + "\n"
        for pin in pins
    )


def main() -> None:
    for release in RELEASES.values():
        for package, wanted in requirements().items():
            listed = with_hashes(resolve(wanted, release), release)
            release.wheels(package).write_text(f"# Written by `make wheels`.\n{listed}")


if __name__ == "__main__":
    main()
