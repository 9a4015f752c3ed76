"""The real threads and the real camera process, in real time."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading

import pytest

from firmware.errors import TimediskError
from firmware.ring import ONE
from pi_app.dialogue import words
from pi_app.messages.inputs import Device
from pi_app.runtime.service import power_off
from tests.support.fakes import is_running, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd's socket is Linux's")


class Service:
    def __init__(self, folder, root):
        self.folder, self.lines, self.notices = folder, [], []
        (folder / "mood").write_text("well")
        (folder / "parts.json").write_text('{"found": ["buttons", "halls", "ring"]}')
        name = f"timedisk-test-{os.getpid()}-{folder.name}"
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(f"\0{name}")
        self.process = subprocess.Popen(
            [
                *(sys.executable, "-m", "tests.pi_app.runtime.serviced", "play", "--json"),
                *("--data-dir", folder, "--players", "Ada,Ben", "--game", "1", "--target", "9"),
            ],
            env={**os.environ, "NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "2000000"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            cwd=root,
        )
        for listen in (self._read_lines, self._read_notices):
            threading.Thread(target=listen, daemon=True).start()

    @property
    def pids(self):
        return (self.folder / "pids").read_text().split()

    def close(self):
        self.process.kill()
        self.process.wait()
        self._socket.shutdown(socket.SHUT_RDWR)

    def printed(self, key):
        return [line[key] for line in self.lines if key in line]

    def _read_lines(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self.lines.append(json.loads(line))

    def _read_notices(self):
        with self._socket:
            while notice := self._socket.recv(99):
                self.notices.append(notice.decode())


@pytest.fixture
def start(tmp_path, pytestconfig, request):
    def start():
        service = Service(tmp_path, pytestconfig.rootpath)
        request.addfinalizer(service.close)
        wait_for(lambda: "Ada 7" in service.printed("event"))
        return service

    return start


@pytest.mark.long
def test_through_a_hung_camera_and_a_sigterm(start, tmp_path):
    service = start()
    (tmp_path / "mood").write_text("hang in read")
    wait_for((tmp_path / "hung").exists)
    (tmp_path / "mood").write_text("hang in close")
    pings = service.notices.count("WATCHDOG=1")
    wait_for(lambda: "Ben 7" in service.printed("event"))
    assert service.notices.count("WATCHDOG=1") > pings + 1
    assert [is_running(pid) for pid in service.pids] == [False, True]

    service.process.send_signal(signal.SIGTERM)
    assert service.process.wait(60) == 0
    wait_for(lambda: service.printed("phase") and service.notices[-1] == "STOPPING=1")
    wait_for(lambda: not is_running(service.pids[1]))
    assert service.notices[0] == "READY=1"
    assert service.printed("fault") == ["camera"]
    for sentence in (words.FAILED[Device.CAMERA], words.RETURNED[Device.CAMERA]):
        assert service.printed("say").count(sentence) == 1
    lit = [ONE in bytes.fromhex(write) for write in (tmp_path / "spi").read_text().split()]
    assert lit[-2:] == [True, False]
    assert (tmp_path / "pins").read_text() == "14 used, 0 held"


def test_a_killed_service_leaves_no_hung_child_holding_the_camera(start, tmp_path):
    service = start()
    (tmp_path / "mood").write_text("hang in read")
    wait_for((tmp_path / "hung").exists)
    service.process.kill()
    wait_for(lambda: not is_running(service.pids[0]))
    assert len(service.pids) == 1


def test_a_mistake_in_the_settings_is_said_and_the_service_plays_on(start, tmp_path):
    (tmp_path / "settings.toml").write_text("[sound]\nvolum = 1\n[house_rules]\nbroke = 'plays-on'")
    service = start()
    named = "The setting sound.volum has a mistake, so I have left it out."
    assert service.printed("say").count(named) == 1
    assert "broke: plays-on" in service.printed("heading")[0]


def test_powering_off_asks_systemctl_and_reports_a_refusal(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    systemctl = tmp_path / "systemctl"
    systemctl.write_text(f'#!/bin/sh\necho "$@" > "{tmp_path}/asked"\nexit 1\n')
    systemctl.chmod(0o755)
    with pytest.raises(TimediskError, match="Cannot shut the Pi down"):
        power_off()
    assert (tmp_path / "asked").read_text() == "poweroff\n"
