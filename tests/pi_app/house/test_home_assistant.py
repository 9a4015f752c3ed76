"""Home Assistant's own code, as the judge of the discovery message and the manual's automation."""

import json
import re
import shutil
import subprocess
import threading
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from platformdirs import user_cache_path

from pi_app.dialogue.table_setup import Presets
from pi_app.messages.inputs import Device, DeviceFailed
from pi_app.messages.outcomes import VolumeChanged
from tests.pi_app.house.peers import HOST, PASSWORD, USER, Table
from tests.pi_app.web.served import ADA_AND_BEN, eventually

pytestmark = pytest.mark.long

RELEASE, PYTHON = "2026.12.4", "3.14"
PACKAGES = (f"homeassistant=={RELEASE}", "paho-mqtt==2.1.0", "aiohasupervisor==0.11.0")
CACHE = user_cache_path("timedisk-home-assistant")
MANUAL = Path(__file__).parents[3] / "docs/house.md"
LAMP = {"name": "Living room", "command_topic": "lamp/switch", "rgb_command_topic": "lamp/rgb"}


@pytest.fixture
def python():
    """Home Assistant needs a newer Python than the table does. It is installed once."""
    python, installed = CACHE / "bin/python", CACHE / f"has-{RELEASE}"
    if not installed.exists():
        if shutil.which("micromamba"):
            make = ["micromamba", "create", "-qy", "-c", "conda-forge", f"python={PYTHON}", "pip"]
            make += ["-p", CACHE]
        elif shutil.which(f"python{PYTHON}"):
            make = [f"python{PYTHON}", "-m", "venv", CACHE]
        else:
            pytest.skip(f"Home Assistant needs python{PYTHON} or micromamba on the PATH")
        shutil.rmtree(CACHE, ignore_errors=True)
        subprocess.run(make, check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PACKAGES], check=True)
        installed.touch()
    return python


class House:
    def __init__(self, python, folder, port):
        automation = yaml.safe_load(re.search("```yaml\n(.*?)```", MANUAL.read_text(), re.S)[1])
        settings = {"mqtt": [{"light": LAMP}], "automation": [automation]}
        folder.mkdir()
        (folder / "configuration.yaml").write_text(yaml.safe_dump(settings))
        broker = {"broker": HOST, "port": port, "username": USER, "password": PASSWORD}
        script = Path(__file__).with_name("run_home_assistant.py")
        self._process = subprocess.Popen(
            [python, "-I", script, folder, json.dumps(broker)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.news = []
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        print(*self.news, sep="\n")

    def _read(self):
        for line in self._process.stdout:
            self.news.append(json.loads(line))

    def changes(self, entity):
        return [change for change in self.news if change.get("entity") == entity]

    def state(self, entity):
        assert self._process.poll() is None
        return next((change["state"] for change in reversed(self.changes(entity))), None)

    def call(self, *service):
        print(json.dumps(service), file=self._process.stdin, flush=True)


def test_home_assistant_follows_a_game(python, tmp_path, mosquitto):
    ada, ben = names = ("{{ 7*7 }}", "Zoë/+")
    watcher = mosquitto.start().watch()
    with House(python, tmp_path / "house", mosquitto.port) as house:
        with Table(tmp_path / "table", mosquitto, replace(ADA_AND_BEN, players=names)) as table:
            table.until(lambda: watcher.on("homeassistant/status"))
            table.until(lambda: house.state("number.timedisk_volume") == "70")
            table.play(f"{ada} 1", f"{ben} 2", f"{ada} 7", f"{ben} spill", f"{ada} stand")
            table.until(lambda: house.state("sensor.timedisk_turn") == ben)
            assert house.state("sensor.timedisk_round") == "1"
            assert not watcher.on("lamp/rgb")

            table.play(f"{ben} 5", "tired")
            assert table.until(lambda: watcher.on("lamp/rgb")) == ["255,0,0"]
            events = [change["attributes"] for change in house.changes("event.timedisk_game")]
            keys = ("event_type", "player", "call")
            assert [tuple(map(each.get, keys)) for each in events if "player" in each][2:] == [
                *(("drop", ada, 7), ("drop", ben, "spill"), ("stand", ada, None)),
                *(("drop", ben, 5), ("round_won", ada, None), ("game_won", ada, None)),
            ]
            assert house.state("sensor.timedisk_turn") == "unknown"
            herds = house.changes("sensor.timedisk_herds")[-1]
            assert herds["state"] == f"{ada} 7, {ben} 5"
            assert herds["attributes"]["herds"] == {ada: 7, ben: 5}

            house.call("number", "set_value", {"entity_id": "number.timedisk_volume", "value": 40})
            table.until(lambda: house.state("number.timedisk_volume") == "40")
            assert table.loop.of(VolumeChanged) == [VolumeChanged(0.4)]
            assert house.state("binary_sensor.timedisk_halls_fault") == "off"
            table.clock.post(DeviceFailed(Device.HALLS, "stuck"))
            table.until(lambda: house.state("binary_sensor.timedisk_halls_fault") == "on")
        eventually(lambda: house.state("event.timedisk_game") == "unavailable")

        with Table(tmp_path / "table", mosquitto, Presets()) as table:  # no game is on
            table.until(lambda: house.state("number.timedisk_volume") == "70")
            assert house.state("sensor.timedisk_herds") == "unknown"
        assert watcher.on("lamp/rgb") == ["255,0,0"]
        assert [each for each in house.news if "warning" in each] == []
