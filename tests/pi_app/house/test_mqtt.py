import json
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace

from firmware import broker
from pi_app.dialogue.table_setup import Presets
from pi_app.games import registry
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned
from pi_app.messages.observations import Advice, Advised
from pi_app.messages.outcomes import SettingSaved, SettingsFault, VolumeChanged
from pi_app.messages.records import Played
from pi_app.messages.requests import BeginGame, CorrectCall
from pi_app.messages.views import SeatChoice, View
from pi_app.settings import load_settings
from tests.pi_app.doctor.test_doctor import examine
from tests.pi_app.house.peers import CONFIG, HOST, TOPIC, Table, port_of, stalled_peer
from tests.pi_app.web.served import ADA_AND_BEN, eventually


def told(watcher, table):
    """Every event so far, in short. A change of state after them shows that all have come."""
    table.clock.post(VolumeChanged((volume := watcher.state["volume"] + 1) / 100))
    table.until(lambda: watcher.state["volume"] == volume)
    keys = ("event_type", "player", "call")
    return [" ".join(str(event[key]) for key in keys if key in event) for event in watcher.events]


def test_a_game_is_told_as_it_goes(tmp_path, mosquitto):
    watcher = mosquitto.start().watch()
    with Table(tmp_path, mosquitto) as table:
        table.play("Ada 1", "Ben 2", "Ada 7", "Ben spill", "Ada stand")
        assert told(watcher, table) == [
            *("drop Ada 1", "drop Ben 2", "drop Ada 7", "drop Ben spill", "stand Ada")
        ]
        assert watcher.state.items() >= {"turn": "Ben", "round": 1}.items()
        table.play("Ben 5", "tired")
        assert told(watcher, table)[5:] == ["drop Ben 5", "round_won Ada", "game_won Ada"]
        assert watcher.events[-1] == {
            "event_type": "game_won", "player": "Ada", "colour": "red", "rgb": [255, 0, 0]
        }  # fmt: skip
        assert watcher.state.items() >= {"turn": None, "herds": {"Ada": 7, "Ben": 5}}.items()
        assert watcher.status == "online"
    eventually(lambda: watcher.status == "offline")
    late = mosquitto.watch()
    eventually(lambda: len(late.heard) == 3)
    assert {each.topic for each in late.heard} == {CONFIG, f"{TOPIC}/state", f"{TOPIC}/status"}


def test_a_correction_tells_only_what_is_new(tmp_path, mosquitto):
    watcher = mosquitto.start().watch()
    with Table(tmp_path, mosquitto) as table:
        table.play("Ada 1", "Ben 2", "Ada 7", "Ben 4")
        table.clock.post(CorrectCall(5))
        table.play("undo")
        assert told(watcher, table)[4:] == [
            *("correction", "drop Ben 5", "round_won Ada", "correction")
        ]


def test_a_game_that_is_offered_back_wins_nothing_anew(tmp_path, mosquitto):
    mosquitto.start()
    with Table(tmp_path, mosquitto) as table:
        watcher = mosquitto.watch()
        table.play("Ada 1", "Ben 2", "Ada 7", "Ben 5")
        assert told(watcher, table)[-1] == "round_won Ada"
    watcher = mosquitto.watch()
    with Table(tmp_path, mosquitto, Presets()) as table:
        table.press("A")
        table.until(lambda: watcher.state["volume"] == 70 and watcher.state["round"] == 2)
        assert told(watcher, table) == []


def test_names_stay_out_of_topics_and_templates(tmp_path, mosquitto):
    names = ("{{ 7*7 }}", 'a/+/"Zoë"')
    watcher = mosquitto.start().watch()
    with Table(tmp_path, mosquitto, replace(ADA_AND_BEN, players=names)) as table:
        table.play(f"{names[0]} 1")
        assert told(watcher, table) == [f"drop {names[0]} 1"]
        assert (watcher.state["turn"], *watcher.state["herds"]) == (names[1], *names)
        view = table.loop.of(View)[-1]  # no scoresheet takes a name with a #, but the topics would
        seats = tuple(replace(seat, name="#/+") for seat in view.game.seats)
        table.clock.post(replace(view, game=replace(view.game, seats=seats)))
        table.until(lambda: any('"turn": "#/+"' in each for each in watcher.on(f"{TOPIC}/state")))
    topics = {CONFIG, *(f"{TOPIC}/{name}" for name in ("state", "status", "event"))}
    assert {message.topic for message in watcher.heard} == topics
    assert len(set(watcher.on(CONFIG))) == 1
    assert "7*7" not in watcher.on(CONFIG)[0]


def test_ficlets_sends_only_whose_turn_it_is(tmp_path, mosquitto):
    watcher, seats = mosquitto.start().watch(), [SeatChoice(name, "") for name in "ABCD"]
    with Table(tmp_path, mosquitto, Presets(games=("ficlets",))) as table:
        table.clock.post(BeginGame(registry.FICLETS.heading(seats, {"dice": "table"})))
        for _ in range(8):
            table.play(table.loop.of(View)[-1].game.offers[0].line)
        table.play("undo")
        assert len(table.loop.of(Played)) >= 9
        assert told(watcher, table) == []
    states = [json.loads(state) for state in watcher.on(f"{TOPIC}/state")]
    assert len({state["turn"] for state in states}) > 2
    assert all((state["round"], state["herds"]) == (None, {}) for state in states)


def test_each_fault_has_a_sensor(tmp_path, mosquitto):
    def faults():
        return {device for device, failed in watcher.state["faults"].items() if failed}

    watcher = mosquitto.start().watch()
    with Table(tmp_path, mosquitto) as table:
        table.clock.post(DeviceFailed(Device.HALLS, "stuck"))
        table.clock.post(Advised(Advice.MOVED_TOO_FAR))
        table.until(lambda: faults() == {"halls", "camera"})
        table.clock.post(DeviceReturned(Device.HALLS))
        table.clock.post(Advised(Advice.SEEING_AGAIN))
        table.until(lambda: not faults())
    assert json.loads(watcher.on(CONFIG)[-1])["components"].keys() > {f"{d}_fault" for d in Device}


def test_the_volume_is_all_that_the_broker_can_change(tmp_path, mosquitto):
    watcher = mosquitto.start().watch()
    watcher.say(f"{TOPIC}/volume/set", "5", retain=True)
    with Table(tmp_path, mosquitto) as table:
        table.until(lambda: watcher.on(CONFIG))
        played = table.loop.of(Played)
        for payload in ("nan", "101", "-1", "", "Ada 7", "undo", b"\xff", '{"do": "undo"}'):
            for topic in ("volume/set", "event", "set"):
                watcher.say(f"{TOPIC}/{topic}", payload)
        watcher.say("homeassistant/status", "online")
        table.until(lambda: len(watcher.on(CONFIG)) == 2)
        watcher.say(f"{TOPIC}/volume/set", "40.0")
        table.until(lambda: watcher.state["volume"] == 40)
        assert table.loop.of(VolumeChanged) == [VolumeChanged(0.4)]
        assert table.loop.of(Played) == played
    assert load_settings(table.folder.settings).sound.volume == 0.4


def test_a_broker_that_is_late_and_then_restarts(tmp_path, mosquitto, monkeypatch):
    monkeypatch.setattr(broker, "FRESH_S", 0)
    with Table(tmp_path, mosquitto) as table:
        for line, turn in (("Ada 1", "Ben"), ("Ben 2", "Ada")):
            table.until(lambda: table.loop.of(SettingsFault))
            table.play(line)
            watcher = mosquitto.start().watch()
            table.until(lambda: table.loop.of(SettingSaved))
            assert told(watcher, table) == []  # they are stale
            assert (watcher.status, watcher.state["turn"]) == ("online", turn)
            assert watcher.on(CONFIG)
            table.loop.messages.clear()
            mosquitto.kill()


def test_a_fresh_event_waits_for_the_broker(monkeypatch, mosquitto):
    monkeypatch.setattr(broker, "FRESH_S", 60)
    watcher = mosquitto.start().watch()
    with closing(broker.Broker(**mosquitto.settings, tls=False)) as connection:
        connection.publish(f"{TOPIC}/event", "{}")
        connection.open(f"{TOPIC}/status", {})
        assert eventually(lambda: watcher.events) == [{}]


def test_a_wrong_password_is_named_once_and_never_shown(tmp_path, mosquitto):
    mosquitto.start()
    with Table(tmp_path, mosquitto, password="hunter2") as table:
        table.until(lambda: table.loop.of(SettingsFault))
        for _ in range(3):
            assert any("not authorised" in line for line in mosquitto.process.stderr)
            table.play("Ada 1", "undo")
        (fault,) = table.loop.of(SettingsFault)
        assert "Check the username and the password" in fault.reason
        assert "hunter2" not in repr(table.loop.messages)


def test_the_last_will_tells_of_a_pulled_plug(mosquitto):
    watcher = mosquitto.start().watch()
    script = f"""if True:
        from firmware.broker import Broker
        Broker(**{mosquitto.settings!a}, tls=False).open("{TOPIC}/status", {{}})
        input()"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as table:
        assert watcher.status == "online"
        table.kill()
    eventually(lambda: watcher.status == "offline")
    assert mosquitto.watch().status == "offline"


def test_a_broker_that_freezes_stops_neither_play_nor_the_end(tmp_path, mosquitto, monkeypatch):
    monkeypatch.setattr(broker, "OFFLINE_TIMEOUT_S", 0.05)
    watcher = mosquitto.start().watch()
    with Table(tmp_path, mosquitto) as table:
        assert watcher.status == "online"
        mosquitto.process.send_signal(signal.SIGSTOP)
        table.play("Ada 1", "Ben 2", "Ada 7", "Ben 5")
        assert table.program.state()["round_winners"] == ["Ada"]


def test_the_doctor(tmp_path, mosquitto, monkeypatch):
    def check(**mqtt):
        return examine("mqtt", tmp_path, mqtt=mosquitto.settings | mqtt)

    assert check(host="") == "note: No MQTT broker is set up."
    assert "cannot be reached (Connection refused)" in check()
    watcher = mosquitto.start().watch()
    assert check().startswith("ok: ")
    assert "has refused the table" in check(password="wrong")
    assert "whether it wants TLS" in check(tls=True)
    assert watcher.heard == []
    with stalled_peer() as peer:

        def answer_as_a_web_server():
            with peer.accept()[0] as connection:
                connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n" + b"<p>" * 50)
                connection.shutdown(socket.SHUT_WR)

        threading.Thread(target=answer_as_a_web_server).start()
        assert "has hung up" in check(port=port_of(peer))
        monkeypatch.setattr(broker, "CHECK_S", 0.05)
        assert "does not answer" in check(port=port_of(peer))


def test_tls_takes_only_a_certificate_that_is_trusted(tmp_path, mosquitto, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=broker"
    names = ["-addext", f"subjectAltName=IP:{HOST}", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    mosquitto.start(f"keyfile {key}", f"certfile {certificate}")
    mqtt = mosquitto.settings | {"tls": True}
    assert "certificate that is not trusted" in examine("mqtt", tmp_path, mqtt=mqtt)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert examine("mqtt", tmp_path, mqtt=mqtt).startswith("ok: ")


def test_a_table_loads_nothing_that_is_not_set_up(tmp_path):
    script = f"""if True:
        import pathlib, sys, pi_app.doctor.checks, pi_app.real_devices
        from tests.pi_app.web.served import Served
        with Served(pathlib.Path({str(tmp_path)!r})):
            print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pi_app.announce.lights" in loaded
    assert not [name for name in loaded if re.search("paho|broker|wled|home_assistant", name)]
