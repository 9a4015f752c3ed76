"""Debian root folders in the part of Raspberry Pi OS Lite, each built once and then kept."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from tests.boot.computer import MAKER, Chroot

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
CACHE = user_cache_path("timedisk-boot")

STOCK_CONFIG = "dtparam=audio=on\ncamera_auto_detect=1\n\n[cm5]\ndtoverlay=dwc2,dr_mode=host\n"

NEXT_VERSION = "99.0.0"

LITE = "ca-certificates dbus network-manager python3 python3-venv sudo systemd-sysv udev"
NEEDED = "alsa-utils dnsmasq-base espeak-ng polkitd python3-numpy python3-spidev"
"""What the package depends on, fetched ahead, since a booted machine has no network."""
MACHINE = (
    "curl dosfstools e2fsprogs exfatprogs iproute2 iptables iw linux-image-amd64 python3-evdev "
    "qemu-guest-agent udhcpc v4l-utils wireless-regdb wpasupplicant"
)
COMPILER = "linux-headers-amd64 linux-source-6.1 make v4l2loopback-dkms xz-utils"


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def cached(name: str, recipe: object, build: Callable[[Path], None]) -> Path:
    """Return what `build` makes, which is made again only when the recipe has changed."""
    path = CACHE / f"{name}.{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    if not path.exists():
        for outdated in CACHE.glob(f"{name}.*"):
            shutil.rmtree(outdated)
        draft = CACHE / f"{name}.draft"
        draft.mkdir(parents=True)
        build(draft)
        draft.rename(path)
    return path


def debian(root: Path, release: str, packages: str) -> None:
    mirror = os.environ.get("DEBIAN_MIRROR", "http://deb.debian.org/debian")
    run(
        "mmdebstrap", "--variant=apt", f"--include={packages}",
        "--dpkgopt=path-exclude=/usr/share/man/*", release, root, mirror,
    )  # fmt: skip


def lite(release: str) -> Path:
    packages = f"{LITE} {NEEDED}"
    return cached(release, packages, lambda root: debian(root, release, packages))


def modules() -> Path:
    sources = HERE / "guest/modules"

    def build(folder: Path) -> None:
        root = folder / "root"
        debian(root, "bookworm", COMPILER)
        shutil.copytree(sources, root / "modules")
        run("chroot", root, "sh", "/modules/build.sh")
        for module in root.glob("modules/*.ko"):
            shutil.copy(module, folder)
        shutil.rmtree(root)

    return cached("modules", [file.read_text() for file in sorted(sources.iterdir())], build)


def machine() -> Path:
    """Bookworm with a kernel, since lgpio has a wheel for its Python and none for Trixie's."""
    packages = f"{LITE} {NEEDED} {MACHINE}"

    def build(root: Path) -> None:
        debian(root, "bookworm", packages)
        run(
            sys.executable, "-m", "pip", "install", "--python-version=3.11", "--only-binary=:all:",
            "--target", root / "usr/lib/python3/dist-packages", "lgpio==0.2.2.0",
        )  # fmt: skip

    return cached("machine", packages, build)


def flash(base: Path, root: Path) -> Chroot:
    """Copy a root folder, and give it what Pi OS has and Debian lacks."""
    run("cp", "--archive", base, root)
    write(root / "boot/firmware/config.txt", STOCK_CONFIG)
    write(root / "etc/hostname", "table\n")
    write(root / "etc/hosts", "127.0.0.1 localhost table\n")
    write(root / f"etc/sudoers.d/{MAKER}", f"{MAKER} ALL=(ALL) NOPASSWD:SETENV: ALL\n")
    card = Chroot(root)
    card.says("groupadd --system gpio && groupadd --system spi", user="root")
    card.says(f"useradd --create-home --groups audio,video {MAKER}", user="root")
    return card


def flash_for_qemu(root: Path, deb: Path) -> Chroot:
    """Add the kernel's virtual devices, have them pass for a Pi 4's, and install the package."""
    card = flash(machine(), root)
    shutil.copytree(HERE / "guest/root", root, dirs_exist_ok=True)
    (kernel,) = (root / "usr/lib/modules").iterdir()
    shutil.copytree(modules(), kernel / "extra")
    write(root / "etc/fstab", "/dev/vda / ext4 defaults,noatime 0 1\n")
    write(root / "etc/device-tree/model", "Raspberry Pi 4 Model B Rev 1.4\0")
    (root / "etc/device-tree/system").mkdir()
    (root / "etc/device-tree/system/linux,revision").write_bytes(bytes.fromhex("00c03114"))
    card.says(f"depmod {kernel.name} && systemctl enable pi-header", user="root")
    card.says(f"sudo apt-get install --yes {bring(deb, root)}")
    return card


def bring(deb: Path, root: Path) -> str:
    """Copy a package to the card, and return its path there."""
    shutil.copy(deb, root / "srv")
    return f"/srv/{deb.name}"


def image_of(root: Path) -> Path:
    image = root.with_name("card.img")
    whole = "lazy_itable_init=0,lazy_journal_init=0"  # or the kernel would write them meanwhile
    run("mke2fs", "-t", "ext4", "-E", whole, "-d", root, image, "3G")
    shutil.rmtree(root)
    return image


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def package(out: Path, release: str, *options: str, project: Path = PROJECT) -> Path:
    """Build a package as `make deb` does, but for this machine's processor."""
    command = [sys.executable, "-m", "firmware.system.build_deb", "--architecture=amd64"]
    chosen = ["--release", release, "--package=timedisk", "--out", out, *options]
    return Path(run("env", "--chdir", project, *command, *chosen).strip())


def copy_project(folder: Path) -> None:
    for name in ("calibration", "firmware", "pi_app"):
        shutil.copytree(PROJECT / name, folder / name)


def next_release(folder: Path) -> Path:
    """Copy the project, and give the copy a higher version."""
    copy_project(folder)
    with (folder / "pi_app/__init__.py").open("a") as file:
        file.write(f'__version__ = "{NEXT_VERSION}"\n')
    return folder
