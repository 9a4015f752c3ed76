"""Setting up a strip and a broker from the page."""

import json
import socket
import subprocess
from contextlib import closing

import pytest

from pi_app.runtime.program import RESTARTING
from pi_app.settings import change_settings, load_settings
from pi_app.storage.data_folder import DataFolder
from pi_app.web.pairing import Pairings
from tests.pi_app.house.peers import HOST, PASSWORD, USER, Mosquitto, dead_peer, port_of
from tests.pi_app.web.served import Served, eventually

JSON = {"content-type": "application/json"}


@pytest.fixture
def table(tmp_path):
    with Served(tmp_path, hardware=False) as served:
        yield served


def store(table, mqtt):
    change_settings(table.folder.settings, {f"mqtt.{key}": value for key, value in mqtt.items()})


def test_a_strip_is_saved_only_if_it_will_do(table, strip):
    def put(wled, pixels=24):
        return phone.put("/api/house/wled", json={"wled": wled, "pixels": pixels})

    phone = table.phone()
    assert table.stranger().get("/api/house").status_code == 401
    assert table.stranger().put("/api/house/wled", json={}).status_code == 401
    with dead_peer() as dead:
        assert "does not answer" in put(f"{HOST}:{port_of(dead)}").json()["error"]
    assert "should be an address" in put("my strip").json()["error"]
    assert "has 30 pixels" in put(strip.address, 31).json()["error"]
    assert put(strip.address, 5).status_code == 409
    assert phone.get("/api/house").json()["wled"] == {"wled": "", "pixels": 24}
    assert put(f"http://{strip.address}/", 30).status_code == 204
    ring = load_settings(table.folder.settings).ring
    assert (ring.wled, ring.pixels) == (strip.address, 30)
    eventually(lambda: RESTARTING in str(table.loop.messages))


def test_the_page_never_has_the_password_and_need_not_send_it_again(table, mosquitto):
    phone = table.phone()
    store(table, mosquitto.start().settings)
    shown = {"host": HOST, "port": mosquitto.port, "username": USER, "tls": False}
    assert phone.get("/api/house").json()["mqtt"] == shown | {"has_password": True}
    for wrong in ("hunter2", "hunter2" * 80, ["hunter2"], "hunter2\ud800"):
        body = json.dumps(shown | {"password": wrong})
        answer = phone.put("/api/house/mqtt", content=body, headers=JSON)
        assert answer.status_code in (400, 409)
        assert "hunter2" not in answer.text
    assert phone.put("/api/house/mqtt", json=shown).status_code == 204
    assert load_settings(table.folder.settings).mqtt.password.get_secret_value() == PASSWORD


def test_a_new_broker_is_not_sent_the_old_ones_password(table, mosquitto, tmp_path_factory):
    store(table, mosquitto.settings)
    with closing(Mosquitto(tmp_path_factory.mktemp("other"))) as other:  # which would take it
        typed = other.start().settings | {"password": ""}
        assert "has refused" in table.phone().put("/api/house/mqtt", json=typed).json()["error"]
    assert load_settings(table.folder.settings).mqtt.port == mosquitto.port


def test_turning_the_broker_off_forgets_its_password(table, mosquitto):
    store(table, mosquitto.settings | {"password": "hunter2"})
    assert table.phone().put("/api/house/mqtt", json={"host": " "}).status_code == 204
    assert not any(b"hunter2" in file.read_bytes() for file in table.folder.path.glob("*.toml"))


@pytest.mark.long
def test_a_phone_joins_a_running_table_to_the_house(tmp_path, browse, strip, mosquitto):
    from tests.pi_app.web.browsing import expect, open_tab, tap
    from tests.pi_app.web.test_browser_backups import PLAY, SMALL_PHONE

    def fill(button, **fields):
        tap(page, button)
        for label, text in fields.items():
            page.get_by_label(label).fill(str(text))
        tap(page, "Try and save")

    def saved():
        expect(page.get_by_text("The table is starting again")).to_be_visible()
        next(line for line in play.stdout if b"The phone page is at" in line)
        tap(page, "Close")

    with socket.create_server((HOST, 0)) as free:
        port = port_of(free)
    folder, watcher = DataFolder(tmp_path), mosquitto.start().watch()
    folder.settings.write_text(
        f'language = "en"\nsound.device = "none"\n[web]\nlisten = "loopback"\nport = {port}'
    )
    command = [*PLAY, "--players", "Ada,Ben", "--game", "1", "--data-dir", folder.path]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as play:
        try:
            play.stdout.readline()
            link = f"http://{HOST}:{port}/#code={Pairings(folder.pairing).invite()}"
            page = browse(link, size=SMALL_PHONE)
            open_tab(page, "set-up")
            fill("Set up WLED", Address=strip.address)
            saved()
            eventually(strip.packets)
            broker = {"Address": HOST, "Port": mosquitto.port, "Username": USER}
            fill("Set up Home Assistant", **broker, Password="wrong")
            expect(page.get_by_text("Check the username and the password")).to_be_in_viewport()
            page.get_by_label("Password").fill(PASSWORD)
            tap(page, "Try and save")
            saved()
            assert watcher.status == "online"
            tap(page, "Set up Home Assistant")
            expect(page.get_by_text("A password is stored")).to_be_visible()
            expect(page.get_by_label("Password")).to_be_empty()
        finally:
            play.terminate()
            play.communicate()
    assert play.returncode == 0
    eventually(lambda: watcher.status == "offline")
