"""The Pi's own Python and packages, run by qemu-user, must call and speak as this machine does.

It needs root and the network. qemu shows what ARM computes, and nothing of a Pi's speed.
"""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from firmware.sound.recording import sound_from
from firmware.system.build_deb import PACKAGES, build
from firmware.system.releases import RELEASES
from firmware.voice.download import DEFAULT_VOICE, download
from firmware.voice.piper_voice import Piper
from pi_app.sim.board import Board
from tests.support.footage.recordings import write_board
from tests.support.recordings import FORMATS, pitch, recording

pytestmark = pytest.mark.long

QEMU = "qemu-aarch64-static"
# onnxruntime reads this to choose its code. It describes a Pi 4's core, as qemu is told to be.
CPUINFO = """\
processor\t: 0
Features\t: fp asimd evtstrm crc32 cpuid
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x0
CPU part\t: 0xd08
CPU revision\t: 3
"""


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def unpack_debian(root: Path) -> None:
    mirror = os.environ.get("DEBIAN_MIRROR", "http://deb.debian.org/debian")
    options = ["--arch=arm64", "--variant=extract", "--include=base-files,python3-numpy"]
    run("mmdebstrap", *options, "trixie", root, mirror)
    (root / "proc").mkdir(exist_ok=True)
    (root / "proc/cpuinfo").write_text(CPUINFO)


def unpack_our_packages(root: Path) -> None:
    for package in PACKAGES:
        run("dpkg-deb", "--extract", build(package, RELEASES["trixie"], "arm64", root), root)


@pytest.fixture
def arm_python(tmp_path):
    """Gives a script that stands for the Python of Pi OS Trixie, with timedisk installed."""
    for tool in ("mmdebstrap", QEMU):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    if os.geteuid() != 0:
        pytest.skip("mmdebstrap needs root")
    root, script = tmp_path / "card", tmp_path / "python"
    unpack_debian(root)
    unpack_our_packages(root)
    libraries = [
        root / "opt/timedisk/venv/lib/python3.13/site-packages",
        root / "opt/timedisk/voice",
    ]
    blas = [root / "usr/lib/aarch64-linux-gnu" / name for name in ("blas", "lapack")]
    command = [
        "env", f"PYTHONPATH={':'.join(map(str, libraries))}", "PYTHONSAFEPATH=1",
        QEMU, "-E", f"LD_LIBRARY_PATH={':'.join(map(str, blas))}",
        "-cpu", "cortex-a72", "-L", str(root), str(root / "usr/bin/python3.13"),
    ]  # fmt: skip
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    script.chmod(0o755)
    yield script
    shutil.rmtree(root)


def calls(python: str | Path, board: Path, profile: Path) -> list[tuple[str, object]]:
    timedisk = [python, "-c", "from pi_app.cli.app import main; main()"]
    run(*timedisk, "calibrate", "--kit", board / "kit", "--out", profile)
    clips = sorted((board / "drops").iterdir())
    lines = run(*timedisk, "score", "--json", "--profile", profile, *clips).splitlines()
    return [(Path(line["file"]).name, line["call"]) for line in map(json.loads, lines)]


def spoken(model: Path) -> np.ndarray:
    with contextlib.closing(Piper(model)) as piper:
        return np.frombuffer(piper.synthesise("Red, seven.").samples, np.int16)


def test_arm_makes_the_same_calls_and_sounds(arm_python, tmp_path, monkeypatch, request):
    pytest.importorskip("piper")
    assert run(arm_python, "-c", "import platform; print(platform.machine())") == "aarch64\n"

    board = tmp_path / "board"
    write_board(Board(size=(640, 480)), board, drops=4, stills=0)
    truth = json.loads((board / "truth.json").read_text())["drops"]
    expected = [(name, clip["call"]) for name, clip in truth.items() if clip["call"]]
    assert expected
    assert calls(sys.executable, board, tmp_path / "here.json") == expected
    assert calls(arm_python, board, tmp_path / "arm.json") == expected

    model = request.config.cache.mkdir("voices") / f"{DEFAULT_VOICE}.onnx"
    download(model)
    here = spoken(model)
    monkeypatch.setattr(sys, "executable", str(arm_python))
    monkeypatch.setattr("firmware.voice.piper_voice.TIMEOUT_S", 900)  # qemu is slower than a Pi
    assert {pitch(sound_from(recording(form))) for form in FORMATS} == {440}
    on_arm = spoken(model)
    assert len(on_arm) == len(here)
    assert np.corrcoef(on_arm, here)[0, 1] > 0.99
