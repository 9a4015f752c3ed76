from pathlib import Path

import pytest

from firmware import computer

CARD = "/dev/mmcblk0p2 {} ext4 rw,noatime 0 0"
BOOKWORM = [
    CARD.format("/media/root-ro"),
    "tmpfs-root /media/root-rw tmpfs rw,relatime 0 0",
    "overlayroot / overlay rw,lowerdir=/media/root-ro,upperdir=/media/root-rw/overlay 0 0",
]
HIDDEN_LAYERS = [
    "overlay / overlay rw,lowerdir=/lower,upperdir=/upper/data,workdir=/upper/work 0 0"
]


@pytest.mark.parametrize(
    ("mounts", "cmdline", "forgets"),
    [
        ([CARD.format("/")], "rootwait", False),
        (BOOKWORM, "overlayroot=tmpfs rootwait", True),
        ([*BOOKWORM, CARD.format(r"/srv/my\040games")], "overlayroot=tmpfs", False),
        (HIDDEN_LAYERS, "boot=overlay rootwait", True),
        (HIDDEN_LAYERS, "quiet", False),  # a container
        ([], "", False),
    ],
)
def test_an_overlay_in_memory_is_told_from_a_disk(tmp_path, monkeypatch, mounts, cmdline, forgets):
    monkeypatch.setattr(computer, "PROC", tmp_path)
    (tmp_path / "mounts").write_text("\n".join(mounts))
    (tmp_path / "cmdline").write_text(cmdline)
    assert computer.forgets_at_power_off(Path("/srv/my games/journal")) is forgets


def test_the_uptime_comes_with_the_boots_id(tmp_path, monkeypatch):
    monkeypatch.setattr(computer, "PROC", tmp_path)
    assert computer.uptime() is None
    (tmp_path / "sys/kernel/random").mkdir(parents=True)
    (tmp_path / "sys/kernel/random/boot_id").write_text("ab-12\n")
    (tmp_path / "uptime").write_text("350.72 1200.10\n")
    assert computer.uptime() == ("ab-12", 351)
