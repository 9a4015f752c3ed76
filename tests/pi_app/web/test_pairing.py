import json
import os
import time

import pytest
from ifaddr import IP, Adapter
from typer.testing import CliRunner

from firmware.errors import TimediskError
from pi_app.cli.app import app
from pi_app.web import address, words
from pi_app.web.pairing import Pairings, TooManyGuessesError, WrongCodeError, id_of
from tests.pi_app.journal.test_journal import full_disk


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def pairings(tmp_path, clock):
    return Pairings(tmp_path, clock)


def test_a_pairing_survives_a_restart_and_its_token_is_not_on_the_disk(pairings, tmp_path):
    token = pairings.pair(pairings.invite(), "iPhone")
    assert Pairings(tmp_path).knows(token)
    assert not any(token in path.name + path.read_text() for path in tmp_path.iterdir())
    assert not any(map(pairings.knows, ("", token[:-1], "../code")))


def test_the_code_may_be_typed_as_it_is_printed(pairings):
    code = pairings.invite()
    assert pairings.knows(pairings.pair(f" {code[:3]} {code[3:]} ", ""))


@pytest.mark.parametrize("later", [601, -1])
def test_a_code_ends_after_ten_minutes_or_when_the_clock_is_set_back(pairings, clock, later):
    code = pairings.invite()
    clock.now += later
    with pytest.raises(WrongCodeError):
        pairings.pair(code, "")


def test_nothing_pairs_until_a_code_is_asked_for(pairings):
    with pytest.raises(WrongCodeError):
        pairings.pair("", "")


def test_after_five_wrong_guesses_even_the_right_code_waits_a_minute(pairings, clock):
    code = pairings.invite()
    for _ in range(5):
        with pytest.raises(WrongCodeError):
            pairings.pair("1", "")
    clock.now += 59
    with pytest.raises(TooManyGuessesError):
        pairings.pair(code, "")
    clock.now += 1
    assert pairings.pair(code, "")


def test_a_revoked_phone_cannot_come_back_with_the_code_that_it_knew(pairings):
    code = pairings.invite()
    lost, kept = pairings.pair(code, "lost"), pairings.pair(code, "kept")
    pairings.revoke(id_of(lost))
    assert (pairings.knows(lost), pairings.knows(kept)) == (False, True)
    with pytest.raises(WrongCodeError):
        pairings.pair(code, "")


def test_a_damaged_code_file_is_replaced(pairings, tmp_path):
    (tmp_path / "code.json").write_bytes(b"\0\0")
    assert pairings.pair(pairings.invite(), "")


def test_a_phone_pairs_on_a_full_disk_and_can_be_revoked(tmp_path):
    with full_disk():
        table, command = Pairings(tmp_path, serving=True), Pairings(tmp_path)
        code = command.invite()
        assert (table.is_open(), table.invite(), tmp_path.stat().st_mode & 0o77) == (True, code, 0)
        token = table.pair(code, "Zoë's")
        assert Pairings(tmp_path).knows(token)
        assert [phone.id for phone in command.phones()] == table.ids()
        assert Pairings(tmp_path, lambda: time.time() + 601).invite() != code
        command.revoke("all")
        assert (table.knows(token), table.is_open()) == (False, False)


def test_a_phone_pairs_with_a_table_whose_disk_takes_nothing(tmp_path):
    (tmp_path / "file").touch()
    table = Pairings(tmp_path / "file" / "pairing", serving=True)
    token = table.pair(table.invite(), "Zoë's")
    assert (table.knows(token), [phone.name for phone in table.phones()]) == (True, ["Zoë's"])
    table.revoke("all")
    assert (table.knows(token), table.is_open()) == (False, False)


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TimediskError, match="cannot be written"):
        Pairings(tmp_path / "file" / "pairing").invite()


def test_pair_prints_a_code_that_works_and_lists_and_revokes_phones(tmp_path):
    def pair(*words):
        return CliRunner().invoke(app, ["pair", "--data-dir", str(tmp_path), *words])

    pairings = Pairings(tmp_path / "pairing")
    code = json.loads(pair("--json").stdout)["code"]
    token = pairings.pair(code, "Ada's \x1b[31mphone")
    printed = pair().stdout
    assert f"{code[:3]} {code[3:]}" in printed
    assert ":8012/" in printed
    assert "\N{FULL BLOCK}" in printed
    assert id_of(token) in printed
    assert "\x1b[31m" not in printed

    assert "No phone has the id" in str(pair("--revoke", "nonsense").exception)
    assert json.loads(pair("--revoke", "all", "--json").stdout) == {"phones": []}
    assert not pairings.knows(token)

    (tmp_path / "settings.toml").write_text('[web]\nlisten = "off"\n')
    assert "The phone page is off" in str(pair().exception)


@pytest.mark.parametrize(
    ("header", "on_the_network", "on_loopback"),
    [
        ("127.0.0.1:8012", True, True),
        ("localhost:8012", True, True),
        ("[::1]:8012", True, True),
        ("192.168.1.20:8012", True, False),
        ("Oak.local.:8012", True, False),
        ("oak", True, False),
        ("oak.example", False, False),
        ("oak.local.example:8012", False, False),
        ("127.0.0.1.example", False, False),
        ("localhost@example", False, False),
        ("", False, False),
    ],
)
def test_only_the_machines_own_names_are_answered(monkeypatch, header, on_the_network, on_loopback):
    monkeypatch.setattr(address.socket, "gethostname", lambda: "oak")
    assert address.Address(8012, loopback=False).accepts_host(header) == on_the_network
    assert address.Address(8012, loopback=True).accepts_host(header) == on_loopback


def test_the_address_is_said_digit_by_digit():
    assert "One zero, dot, zero, dot, zero, dot, four two, colon, eight zero one two." in (
        words.where("10.0.0.42", 8012)
    )


@pytest.mark.parametrize(
    ("interfaces", "host"),
    [
        ({"lo": "127.0.0.1", "eth0": "192.0.2.1", "wlan0": "192.0.2.2"}, "192.0.2.2"),
        ({"docker0": "192.0.2.3", "wlan0": ("fe80::1", 0, 3), "end0": "192.0.2.1"}, "192.0.2.1"),
        ({"lo": "127.0.0.1"}, "table.local"),
    ],
)
def test_the_address_is_the_wireless_one_or_the_wired_one_or_the_name(
    monkeypatch, interfaces, host
):
    adapters = [Adapter(name, name, [IP(ip, 24, name)]) for name, ip in interfaces.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    monkeypatch.setattr("socket.gethostname", lambda: "Table")
    assert address.Address(8012, loopback=False).host == host


@pytest.mark.parametrize(("folder_mode", "shut_out"), [(0o755, 0o077), (0o2770, 0o007)])
def test_only_the_tables_own_users_can_read_the_code(tmp_path, folder_mode, shut_out):
    tmp_path.chmod(folder_mode)
    umask = os.umask(0)
    try:
        Pairings(tmp_path).invite()
    finally:
        os.umask(umask)
    assert (tmp_path / "code.json").stat().st_mode & 0o777 == 0o666 & ~shut_out


def test_phones_of_one_kind_get_names_of_their_own_and_can_be_given_others(pairings, tmp_path):
    first, second, _ = (id_of(pairings.pair(pairings.invite(), "Android")) for _ in range(3))
    assert [phone.name for phone in pairings.phones()] == ["Android", "Android 2", "Android 3"]
    pairings.revoke(first)
    pairings.rename(second, " Ada's\n")
    assert [phone.name for phone in Pairings(tmp_path).phones()] == ["Ada's", "Android 3"]
    with pytest.raises(TimediskError, match="No phone has the id"):
        pairings.rename(first, "Ben's")
