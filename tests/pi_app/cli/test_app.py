import os
import subprocess
import sys
from pathlib import Path

import pytest

from pi_app import __version__
from pi_app.cli.app import app, main

COMMANDS = [command.name or command.callback.__name__ for command in app.registered_commands]


@pytest.fixture
def timedisk(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["timedisk", *words])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_the_version_is_the_newest_in_the_changelog(timedisk):
    changes = (Path(__file__).parents[3] / "CHANGELOG.md").read_text("utf-8")
    assert changes.partition("\n## ")[2].split()[0] == __version__
    assert timedisk("--version") == (0, f"timedisk {__version__}\n", "")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(timedisk, command):
    status, out, _ = timedisk(command, "--help")
    assert status == 0
    assert out.startswith(f"Usage: timedisk {command}")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["spin"], 2, "No such command"),
        (["score"], 2, "CLIP"),
        (["demo", "--players", "x"], 2, "--players"),
        (["look", "a.jpg", "--profile", "/nowhere"], 1, "/nowhere"),
        (["arbitrate", "/nowhere"], 1, "/nowhere"),
        (["calibrate", "--kit", "/nowhere", "--out", "."], 1, ". is a folder"),
        (["history", "--data-dir", __file__], 1, "is a file"),
        (["demo", "--fast", "--data-dir", __file__], 1, "is a file"),
    ],
)
def test_an_error_is_one_line_with_its_status(timedisk, words, status, cause):
    got, _, errors = timedisk(*words)
    assert got == status
    [line] = errors.splitlines()
    assert cause in line


def test_the_command_loads_no_heavy_library_until_one_is_needed():
    script = "import sys, pi_app.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    heavy = {"cv2", "numpy", "gpiozero", "starlette", "pydantic", "filelock", "asyncio"}
    assert not heavy & set(loaded.split())


def arbitrate(sheet, stdout, **environment):
    command = [sys.executable, "-c", "from pi_app.cli.app import main; main()", "arbitrate", "-"]
    return subprocess.run(
        command,
        input=sheet.encode(),
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | environment,
    )


def test_a_letter_that_the_terminal_lacks_is_a_question_mark():
    run = arbitrate("players: Zoë, 李", subprocess.PIPE, PYTHONIOENCODING="cp1252")
    assert (run.returncode, run.stderr) == (0, b"")
    assert "Zoë and ?." in run.stdout.decode("cp1252")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full to write to")
def test_output_to_a_full_disk_is_one_line_of_error():
    with Path("/dev/full").open("wb") as full:
        run = arbitrate("players: Una, Vic", full)
    [line] = run.stderr.decode().splitlines()
    assert run.returncode == 1
    assert line.startswith("timedisk: The output was cut short")
