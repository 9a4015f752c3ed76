import os
import platform
import shutil

import pytest

from tests.boot import cards

TOOLS = ("dpkg-deb", "e2fsck", "lintian", "mmdebstrap", "qemu-system-x86_64", "systemd-nspawn")


@pytest.fixture(scope="session", autouse=True)
def _a_machine_that_can_boot_cards():
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        pytest.skip(f"not installed: {', '.join(missing)}")
    if os.geteuid() != 0 or platform.machine() != "x86_64":
        pytest.skip("cards are built as root, on an x86-64 PC")


@pytest.fixture(scope="session")
def deb(tmp_path_factory):
    return cards.package(tmp_path_factory.mktemp("deb"), "bookworm")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder for cards, which are too large to leave behind."""
    folder = tmp_path_factory.mktemp("cards")
    yield folder
    if not os.environ.get("KEEP_CARDS"):
        shutil.rmtree(folder)
