"""Build the Debian packages. It needs only Python, pip and dpkg-deb, on a PC or on a Pi."""

import argparse
import hashlib
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from string import Template

from firmware.system.releases import HERE, MACHINES, PROJECT, RELEASES, Release

VERSION: str = runpy.run_path(str(PROJECT / "pi_app/__init__.py"))["__version__"]
SOURCES = ("calibration", "firmware", "pi_app")
FILES = {
    "timedisk": "usr/bin",
    "boot-config": "usr/share/timedisk",
    "config.txt": "usr/share/timedisk",
    "timedisk-hotspot.nmconnection": "usr/share/timedisk",
    "50-timedisk.rules": "usr/share/polkit-1/rules.d",
    "90-timedisk-stick.rules": "usr/lib/udev/rules.d",
    "timedisk.service": "usr/lib/systemd/system",
}
"""The folder that each of the system's files goes to."""
COMMAND = """\
#!/opt/timedisk/venv/bin/python -s
from pi_app.cli.app import main

if __name__ == "__main__":
    main()
"""


def build(package: str, release: Release, architecture: str, out: Path) -> Path:
    version = f"{VERSION}+{release.name}"
    deb = out / f"{package}_{version}_{architecture}.deb"
    out.mkdir(parents=True, exist_ok=True)
    # Not in /tmp, which Trixie keeps in memory.
    with tempfile.TemporaryDirectory(dir=out) as folder:
        root = Path(folder, package)
        PACKAGES[package](root, release, architecture)
        _describe(root, release, VERSION=version, ARCHITECTURE=architecture)
        _set_modes(root)
        # gzip, since xz would take a Pi minutes and most of a Zero's memory.
        command = ["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", str(root)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        Path(f"{root}.deb").replace(deb)
    return deb


def _program(root: Path, release: Release, architecture: str) -> None:
    """Lay out an environment that also sees apt's packages, and the files that start it."""
    venv = root / "opt/timedisk/venv"
    libraries = venv / f"lib/python3.{release.python}/site-packages"
    _unpack_wheels(root.name, libraries, release, architecture)
    for source in SOURCES:
        # A Mac's tar adds files named ._*
        unwanted = shutil.ignore_patterns(".*", "__pycache__", HERE.name)
        shutil.copytree(PROJECT / source, libraries / source, ignore=unwanted)
    _write(libraries / "timedisk-voice.pth", "/opt/timedisk/voice\n")
    _write(venv / "pyvenv.cfg", "home = /usr/bin\ninclude-system-site-packages = true\n")
    _write(venv / "bin/timedisk", COMMAND)

    # Each build has a folder of its own, and dpkg moves links last. So a power cut in an upgrade
    # leaves the whole of the old program or the whole of the new one.
    digest = hashlib.sha256("".join(_checksums(venv)).encode()).hexdigest()
    (venv / "bin/python").symlink_to("/usr/bin/python3")
    venv.symlink_to(venv.rename(venv.with_name(f"{VERSION}-{digest[:8]}")).name)

    for name, folder in FILES.items():
        _write(root / folder / name, (HERE / name).read_text("utf-8"))


def _voice(root: Path, release: Release, architecture: str) -> None:
    _unpack_wheels(root.name, root / "opt/timedisk/voice", release, architecture)


PACKAGES = {"timedisk": _program, "timedisk-voice": _voice}


def _unpack_wheels(package: str, folder: Path, release: Release, architecture: str) -> None:
    release.pip(
        architecture, "install", "--require-hashes", "--requirement", release.wheels(package),
        "--target", folder, "--no-compile", "--no-warn-conflicts", "--root-user-action=ignore",
    )  # fmt: skip
    shutil.rmtree(folder / "bin", ignore_errors=True)  # its scripts name this machine's Python
    # These hold the scripts' hashes, so they would vary too.
    for record in folder.glob("*.dist-info/RECORD"):
        record.unlink()


def _describe(root: Path, release: Release, **fields: str) -> None:
    package, debian = root.name, HERE / "debian"
    _write(root / "usr/share/doc" / package / "copyright", (debian / "copyright").read_text())
    overrides = (debian / "lintian-overrides").read_text()
    _write(root / "usr/share/lintian/overrides" / package, overrides)
    size = sum(file.stat().st_size for file in _files(root)) // 1024
    _write(root / "DEBIAN/md5sums", "".join(_checksums(root)))
    for script in (debian / package).glob("p*"):
        shutil.copy(script, root / "DEBIAN")
    control = Template((debian / package / "control").read_text()).substitute(
        fields,
        SIZE=size,
        PYTHON=f"python3 (>= 3.{release.python}), python3 (<< 3.{release.python + 1})",
        NUMPY=f"python3-numpy (>= 1:{release.numpy})",
        LIBC=f"libc6 (>= 2.{release.glibc})",
        RELEASE=release.name.title(),
    )
    _write(root / "DEBIAN/control", control)


def _set_modes(root: Path) -> None:
    """Give every file its mode, whatever the umask was and wherever the source has been."""
    for path in (root, *root.rglob("*")):
        if path.is_symlink():
            continue
        if path.is_dir():
            path.chmod(0o755)
        else:
            with path.open("rb") as file:
                path.chmod(0o755 if file.read(2) == b"#!" else 0o644)


def _checksums(root: Path) -> Iterator[str]:
    for file in _files(root):
        yield f"{hashlib.md5(file.read_bytes()).hexdigest()}  {file.relative_to(root)}\n"


def _files(root: Path) -> list[Path]:
    return sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", nargs="+", choices=RELEASES, default=RELEASES)
    parser.add_argument("--package", nargs="+", choices=PACKAGES, default=PACKAGES)
    parser.add_argument("--architecture", choices=MACHINES, default="arm64")
    parser.add_argument("--out", type=Path, default=PROJECT / "dist")
    chosen = parser.parse_args()
    if not shutil.which("dpkg-deb"):
        sys.exit("timedisk: dpkg-deb is missing. Install dpkg, or build the package on the Pi.")
    try:
        for release in chosen.release:
            for package in chosen.package:
                print(build(package, RELEASES[release], chosen.architecture, chosen.out))
    except subprocess.CalledProcessError:
        sys.exit("timedisk: no package was built. Mend what the lines above complain of.")


if __name__ == "__main__":
    main()
