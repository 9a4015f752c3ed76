"""The `timedisk` on an installed Pi's PATH, with stand-ins for the program and for systemctl."""

import os
import signal
import subprocess
import sys

import pytest

from firmware.system.releases import HERE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the command is for Linux")

STOP = "systemctl --no-ask-password stop timedisk"
START = "systemctl --no-ask-password --no-block start timedisk"
STAND_IN = """\
#!/bin/bash
call="${0##*/} $*"
echo "$call" >>"${0%/*}/calls"
[[ -z ${FAIL:-} || $call != *"$FAIL"* ]] || exit 1
case $call in
  "systemctl is-active "*) echo "${SERVICE:-inactive}" ;;
  "timedisk play --wait") echo playing && read -r _ && echo "timedisk is done" >>"${0%/*}/calls" ;;
esac
"""


class Pi:
    def __init__(self, folder):
        self._folder = folder
        for name in ("systemctl", "timedisk"):
            (folder / name).write_text(STAND_IN)
            (folder / name).chmod(0o755)
        script = (HERE / "timedisk").read_text().replace("/opt/timedisk/venv/bin", str(folder))
        self.command = ["bash", "-c", script, "timedisk"]

    def environment(self, **world):
        return {"PATH": f"{self._folder}:{os.environ['PATH']}", **world}

    def timedisk(self, *words, **world):
        command, environment = [*self.command, *words], self.environment(**world)
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    def calls(self):
        return (self._folder / "calls").read_text().splitlines()


@pytest.fixture
def installed(tmp_path):
    return Pi(tmp_path)


@pytest.mark.parametrize("state", ["active", "activating"])
def test_doctor_borrows_the_devices_from_the_service(installed, state):
    assert installed.timedisk("doctor", SERVICE=state).returncode == 0
    assert installed.calls()[1:] == [STOP, "timedisk doctor", START]


def test_the_service_comes_back_after_a_command_that_fails(installed):
    assert installed.timedisk("calibrate", SERVICE="active", FAIL="calibrate").returncode == 1
    assert installed.calls()[-1] == START


def test_the_service_comes_back_when_the_line_drops_but_not_before_the_pins_are_free(installed):
    with subprocess.Popen(
        [*installed.command, "play", "--wait"],
        env=installed.environment(SERVICE="active"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as command:
        assert command.stdout.readline() == b"playing\n"
        command.send_signal(signal.SIGHUP)
        command.communicate(b"\n")
    assert installed.calls()[-2:] == ["timedisk is done", START]


@pytest.mark.parametrize("words", [["history"], ["export", "3"], ["play", "--help"], []])
def test_looking_things_up_never_interrupts_a_game(installed, words):
    installed.timedisk(*words, SERVICE="active")
    assert installed.calls() == ["timedisk " + " ".join(words)]


def test_a_service_that_was_stopped_stays_stopped(installed):
    installed.timedisk("doctor")
    assert START not in installed.calls()


def test_a_user_who_may_not_borrow_is_told_how_to_be_allowed(installed):
    run = installed.timedisk("doctor", SERVICE="active", FAIL="stop")
    assert run.returncode == 1
    assert "sudo adduser" in run.stderr
    assert "timedisk doctor" not in installed.calls()
