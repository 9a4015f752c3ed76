"""Where the page listens. All traffic stays on loopback.

Linux gives 127.0.0.2 only to a socket that listens on every address, so it stands for the network.
"""

import socket
import sys
import time

import pytest
from ifaddr import IP, Adapter

from pi_app.web import address, server, sockets
from tests.pi_app.web.served import Phone, Served, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="127.0.0.2 is Linux's")


@pytest.fixture
def table(tmp_path):
    with Served(tmp_path, listen="network") as served:
        served.stranger().get("/").raise_for_status()
        yield served


def is_on_the_network(table):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.2", table.page.address.port)) == 0


def stays_off_the_network(table):
    time.sleep(3 * server.POLL_S)
    return not is_on_the_network(table)


def test_it_is_on_the_network_only_while_a_code_is_open_or_a_phone_is_paired(table):
    assert stays_off_the_network(table)
    code = table.pairings.invite()
    eventually(lambda: is_on_the_network(table))
    with Phone(f"http://127.0.0.2:{table.page.address.port}/") as phone:
        phone.post("/api/pair", json={"code": code}).raise_for_status()
        (table.folder.pairing / "code.json").unlink()
        assert not stays_off_the_network(table)
        assert phone.delete("/api/phones/all").status_code == 204
    eventually(lambda: not is_on_the_network(table))
    table.pairings.invite()
    eventually(lambda: is_on_the_network(table))


def test_a_code_that_nobody_uses_leaves_the_network_when_it_ends(table, monkeypatch):
    table.pairings.invite()
    eventually(lambda: is_on_the_network(table))
    monkeypatch.setattr("pi_app.web.pairing.CODE_S", 0)
    eventually(lambda: not is_on_the_network(table))


def test_a_laptops_own_browser_does_not_open_the_network(table):
    browser, code = table.stranger(), table.page.local_link().partition("#code=")[2]
    browser.post("/api/pair", json={"code": code}).raise_for_status()
    assert [phone["you"] for phone in browser.get("/api/phones").json()] == [True]
    assert stays_off_the_network(table)
    browser.delete("/api/phones/all").raise_for_status()
    assert browser.post("/api/pair", json={"code": code}).status_code == 403


def test_loopback_in_the_settings_holds_though_a_phone_is_paired(tmp_path):
    with Served(tmp_path, listen="loopback") as table:
        table.phone()
        assert stays_off_the_network(table)


def test_a_second_table_cannot_share_the_port(table):
    table.pairings.invite()
    eventually(lambda: is_on_the_network(table))
    with pytest.raises(OSError, match="in use"):
        sockets.listen_on_loopback(table.page.address.port)


def test_it_answers_over_ipv6(table):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("IPv6 is switched off")
    with Phone(f"http://[::1]:{table.page.address.port}/") as phone:
        phone.post("/api/pair", json={"code": table.pairings.invite()}).raise_for_status()
        assert phone.look()["game"]["seats"]


@pytest.mark.parametrize(
    ("client", "nearby"),
    [("2001:db8:0:1::9", True), ("fe80::9%3", True), ("fd12::9", True), ("2001:db8:0:2::9", False)],
)
def test_an_ipv6_client_must_be_on_the_tables_own_network(monkeypatch, client, nearby):
    own = [IP("192.0.2.1", 24, "wlan0"), IP(("2001:db8:0:1::5", 0, 0), 128, "wlan0")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [Adapter("wlan0", "wlan0", own)])
    assert address.is_nearby(client) == nearby
