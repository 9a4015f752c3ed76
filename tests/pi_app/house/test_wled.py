import time
from contextlib import closing

import pytest

from calibration.layout import Layout
from firmware import wled
from firmware.errors import TimediskError
from firmware.wled import Wled
from pi_app.cli.play_options import CameraChoice
from pi_app.cli.real_table import real_table
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned
from pi_app.messages.records import Played
from pi_app.messages.requests import PlayLine
from pi_app.runtime.devices import Devices
from pi_app.settings import Settings, load_settings
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.doctor.test_doctor import examine
from tests.pi_app.house.peers import HOST, dead_peer, port_of, stalled_peer
from tests.pi_app.web.served import ADA_AND_BEN, eventually
from tests.support import fakes
from tests.support.harness import Harness


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(wled, "ASK_EVERY_S", 0.01)


def table_with(ring, path):
    loop, devices = fakes.Listener(), Devices(ring=ring, buttons=fakes.FakeSwitches(2))
    table = Harness(
        DataFolder(path),
        devices,
        settings=Settings(ring={"wled": getattr(ring, "address", "")}),
        layout=Layout(marbles=("red", "blue")),
        presets=ADA_AND_BEN,
        listeners=[loop],
    )
    table.loop = loop
    table.wait(1)
    return table


def connected(strip):
    ring = Wled(strip.address)
    ring.check()
    return ring


def test_the_bytes_are_ddp(strip):
    with closing(connected(strip)) as ring:
        for _ in range(16):
            ring.show([(1, 2, 3)] + [(255, 0, 128)] * 149)
    packets = strip.packets()
    assert packets[0] == bytes.fromhex("41 01 0b 01 00000000 01c2 010203" + "ff0080" * 149)
    assert [packet[1] for packet in packets] == [*range(1, 16), 1]


def test_it_shows_what_the_wired_ring_would(strip, tmp_path):
    wired, shown, sent = fakes.FakeRing(), [], []
    wired.show = lambda pixels: shown.append(bytes(part for pixel in pixels for part in pixel))
    for ring, name in ((wired, "wired"), (connected(strip), "wled")):
        with table_with(ring, tmp_path / name) as table:
            for line in ("Ada 1", "Ben 2", "Ada 4", "Ben 5"):
                table.clock.post(PlayLine(line))
                table.wait(3)
                sent += [packet[10:] for packet in strip.packets()]
            assert table.loop.of(Played)[-1].line == "Ben 5"
    dark = {bytes(72)}
    assert len(set(shown)) > 20
    assert set(sent) - dark == set(shown) - dark


def test_a_still_frame_is_repeated_until_the_table_is_idle(strip, tmp_path, monkeypatch):
    monkeypatch.setattr("pi_app.announce.wled_lights.IDLE_S", 20)
    with table_with(connected(strip), tmp_path) as table:
        table.clock.post(PlayLine("Ada 1"))
        for _ in range(9):
            table.wait(2)  # WLED gives up after 2.5 s
            assert strip.packets()
        for _ in range(90):
            table.wait(10)
        strip.packets()
        time.sleep(0.05)
        asked = strip.asked
        table.wait(30)
        time.sleep(0.05)
        assert (strip.packets(), strip.asked) == ([], asked)
        table.clock.post(PlayLine("Ben 2"))
        table.wait(1)
        assert strip.packets()


def test_a_strip_that_has_gone_is_reported_and_still_sent_to(strip, tmp_path):
    with table_with(connected(strip), tmp_path) as table:
        info, strip.info = strip.info, b""
        (fault,) = eventually(lambda: table.wait(0.2) or table.loop.of(DeviceFailed))
        assert fault.device is Device.RING
        assert f"WLED at {strip.address} does not answer" in fault.reason
        strip.packets()
        table.wait(1)
        assert len(strip.packets()) >= 2
        strip.info = info
        eventually(lambda: table.wait(0.2) or table.loop.of(DeviceReturned))


def test_any_computer_has_the_strip_for_its_ring(strip, tmp_path):
    settings = Settings(ring={"wled": strip.address}, sound={"device": "none"})
    devices = real_table(DataFolder(tmp_path), settings, CameraChoice(), None)
    assert isinstance(devices.ring, Wled)
    assert Device.RING in devices.configured - devices.unproven


def test_the_doctor(strip, tmp_path, monkeypatch):
    def check(address, **ring):
        return examine("wled", tmp_path, ring={"wled": address, **ring})

    assert check("") == "note: No WLED strip is set up."
    assert check(strip.address).endswith("The ring uses 24 of its 30 pixels.")
    assert "has 30 pixels, but the ring is to have 31" in check(strip.address, pixels=31)
    for strip.info in (b"<html>", b"[]", b'{"leds": {"count": null}}'):
        assert check(strip.address).startswith("FAILED: What answers at")
    monkeypatch.setattr(wled, "ANSWER_S", 0.05)
    with dead_peer() as dead, stalled_peer() as stalled:
        assert "(Connection refused)" in check(f"{HOST}:{port_of(dead)}")
        assert "(timed out)" in check(f"{HOST}:{port_of(stalled)}")


@pytest.mark.parametrize(
    ("typed", "address"),
    [("WLED.local", "wled.local"), ("http://10.0.0.9/", "10.0.0.9"), (" a:4048 ", "a:4048")],
)
def test_an_address_as_people_type_it(typed, address):
    assert Settings(ring={"wled": typed}).ring.wled == address


@pytest.mark.parametrize("typed", ["a:0", "a:70000", "a..b", "a b", "a/json", "x" * 64])
def test_what_is_no_address(typed, tmp_path):
    (path := tmp_path / "settings.toml").write_text(f'ring.wled = "{typed}"')
    with pytest.raises(TimediskError, match="should be an address such as"):
        load_settings(path)
