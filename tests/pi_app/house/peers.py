"""What the table talks to in a house, on free ports of loopback."""

import json
import os
import shutil
import socket
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from pi_app.announce.home_assistant import table_name
from pi_app.messages.requests import PlayLine
from pi_app.settings import Settings
from tests.pi_app.web.served import ADA_AND_BEN, eventually
from tests.support.harness import FakeHarness

HOST = "127.0.0.1"
USER, PASSWORD = "table", ' s3cret "#\\ \u2013 \u201cß\U0001f3b2 '
TOPIC = f"timedisk/{table_name()}"
CONFIG = f"homeassistant/device/timedisk_{table_name()}/config"


def dead_peer():
    """A port that is ours, and refuses every connection."""
    peer = socket.socket()
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    peer.bind((HOST, 0))
    return peer


def stalled_peer():
    """A port that takes connections, and never reads or answers."""
    return socket.create_server((HOST, 0))


def port_of(peer):
    return peer.getsockname()[1]


class Strip:
    """Stands in for WLED: it keeps DDP's packets, and answers /json/info."""

    def __init__(self):
        self.info = b'{"ver": "0.15.0", "leds": {"count": 30, "rgbw": false}}'
        self.asked = 0
        strip = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                strip.asked += 1
                if strip.info and self.path == "/json/info":
                    self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n" + strip.info)

        self._http = HTTPServer((HOST, 0), Handler)
        self._udp = socket.socket(type=socket.SOCK_DGRAM)
        self._udp.bind(self._http.server_address)
        self._udp.setblocking(False)
        self.address = f"{HOST}:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def packets(self):
        """Those that have come since the last call."""
        packets = []
        with suppress(BlockingIOError):
            while True:
                packets.append(self._udp.recv(2000))
        return packets

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        self._udp.close()


class Mosquitto:
    """A real broker, which wants a password. Its port is held for it while it is not running."""

    def __init__(self, folder):
        self._program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self._program:
            pytest.skip("mosquitto is not installed")
        self._held = dead_peer()
        self.port = port_of(self._held)
        self.settings = {"host": HOST, "port": self.port, "username": USER, "password": PASSWORD}
        self.process, self._watchers = None, []
        self._config, users = folder / "mosquitto.conf", folder / "mosquitto-users"
        subprocess.run(["mosquitto_passwd", "-c", "-b", users, USER, PASSWORD], check=True)
        self._lines = ["user root", f"password_file {users}", f"listener {self.port} {HOST}"]

    def start(self, *more_lines):
        self._config.write_text("".join(f"{line}\n" for line in (*self._lines, *more_lines)))
        self.process = subprocess.Popen(
            [self._program, "-c", self._config], stderr=subprocess.PIPE, text=True
        )
        assert any("running" in line for line in self.process.stderr)
        return self

    def watch(self):
        self._watchers.append(Watcher(self.port))
        return self._watchers[-1]

    def kill(self):
        while self._watchers:
            self._watchers.pop().client.disconnect()
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def close(self):
        self.kill()
        self._held.close()


class Watcher:
    """Another client, which hears every topic."""

    def __init__(self, port):
        self.heard, subscribed = [], []
        self.client = client = Client(CallbackAPIVersion.VERSION2)
        client.on_message = lambda _client, _data, message: self.heard.append(message)
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.username_pw_set(USER, PASSWORD)
        client.connect(HOST, port)
        client.subscribe("#")
        client.loop_start()
        eventually(lambda: subscribed)

    def on(self, topic):
        return [message.payload.decode() for message in self.heard if message.topic == topic]

    def say(self, topic, payload, **how):
        self.client.publish(topic, payload, qos=1, **how).wait_for_publish()

    @property
    def events(self):
        return [json.loads(event) for event in self.on(f"{TOPIC}/event")]

    @property
    def state(self):
        return json.loads(eventually(lambda: self.on(f"{TOPIC}/state"))[-1])

    @property
    def status(self):
        return eventually(lambda: self.on(f"{TOPIC}/status"))[-1]


class Table(FakeHarness):
    """The whole program, joined to a `Mosquitto`."""

    def __init__(self, path, mosquitto, presets=ADA_AND_BEN, **mqtt):
        settings = Settings(mqtt=mosquitto.settings | mqtt, doubts={"keep": False})
        super().__init__(path, presets=presets, settings=settings)

    def play(self, *lines):
        for line in lines:
            self.clock.post(PlayLine(line))
            self.wait(0.1)

    def until(self, condition):
        return eventually(lambda: self.wait(0.05) or condition())
