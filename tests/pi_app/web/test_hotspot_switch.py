"""The Pi's own network, from the buttons to a script that stands in for nmcli."""

import pytest

from firmware import hotspot
from firmware.hotspot import Hotspot
from pi_app.announce.terminal import JsonLines, Terminal
from pi_app.arbiter import words as menu_words
from pi_app.messages.inputs import Device, DeviceFailed, Notice
from pi_app.messages.requests import Choose
from pi_app.settings import Settings
from pi_app.web import words
from pi_app.web.hotspot_switch import HotspotSwitch
from tests.firmware.stand_ins import put_on_path
from tests.pi_app.arbiter.table import Table
from tests.pi_app.web.served import ADA_AND_BEN
from tests.support.harness import FakeHarness

# The file `active` names the connection. With a file `refuse`, it changes and nmcli still fails.
NMCLI = """
cd "${0%/*}"; shift 2; echo "$*" >>calls
case "$*" in
  "--get-values NAME connection show --active") read -r name <active; echo "$name"; echo lo ;;
  "connection up id timedisk-hotspot") echo timedisk-hotspot >active
    if [ -e refuse ]; then echo Error: Timeout expired >&2; exit 3; fi ;;
  "connection down id timedisk-hotspot") echo home >active ;;
  *) exit 2 ;;
esac
"""
PASSWORD = "one two three, four five six, seven eight nine, zero one two"


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """The whole PATH, so that no real nmcli can be found."""
    folder = tmp_path / "tools"
    folder.mkdir()
    put_on_path(monkeypatch, folder, "nmcli", NMCLI)
    monkeypatch.setenv("PATH", str(folder))
    (folder / "active").write_text("home\n")
    (folder / "calls").touch()
    return folder


@pytest.fixture
def table(tools, tmp_path):
    switch = HotspotSwitch(Hotspot("123456789012"))
    with FakeHarness(tmp_path, presets=ADA_AND_BEN, hotspot=True, listeners=[switch]) as harness:
        yield harness


def network(tools):
    return (tools / "active").read_text().strip()


def choose(table, label):
    table.clock.post(Choose("Wi-Fi network"))
    table.clock.post(Choose(label))
    table.wait(8)


def test_the_buttons_raise_it_and_a_phone_goes_back(table, tools):
    table.press("A", seconds=1.5)
    for item in (menu_words.MENU_PHONES, menu_words.MENU_NETWORK):
        for _ in range(8):
            if not table.said.endswith(item):
                table.press("B")
        table.press("A")
    assert (tools / "calls").read_text() == ""
    table.press("A")
    assert table.said.count(PASSWORD) == 2
    assert network(tools) == "home", "a phone has no time to get the password"
    table.wait(5)
    assert network(tools) == "timedisk-hotspot"
    assert words.NETWORK_UP in table.said

    choose(table, "The usual one")
    assert network(tools) == "home"
    assert words.NETWORK_DOWN in table.said


@pytest.mark.parametrize("language", ["en", "de"])
def test_neither_the_password_nor_a_code_is_logged(tools, tmp_path, capsys, language):
    listeners = [HotspotSwitch(Hotspot("888888888888")), Terminal(), JsonLines()]
    settings = Settings(language=language)
    with FakeHarness(
        tmp_path, presets=ADA_AND_BEN, hotspot=True, listeners=listeners, settings=settings
    ) as table:
        choose(table, "The table's own")
        table.clock.post(Notice(words.code("888888")))
        table.wait(60)
    eights = {"en": "eight eight eight", "de": "acht acht acht"}[language]
    log = capsys.readouterr().out
    assert (table.said.count(eights), log.count(eights), log.count("***")) == (12, 0, 8)


def test_choosing_it_again_repeats_the_password_and_drops_no_phone(table, tools):
    for _ in range(2):
        choose(table, "The table's own")
    assert table.said.count(PASSWORD) == 4
    assert (tools / "calls").read_text().count("connection up") == 1


@pytest.mark.parametrize("buttons_work", [True, False])
def test_silence_changes_nothing(table, tools, buttons_work):
    if not buttons_work:  # which has other questions answer themselves
        table.clock.post(DeviceFailed(Device.BUTTONS, "unplugged"))
    table.clock.post(Choose("Wi-Fi network"))
    table.wait(40)
    assert menu_words.WHICH_NETWORK in table.said
    assert (tools / "calls").read_text() == ""


def test_a_network_that_half_starts_is_taken_down_again(table, tools, caplog):
    (tools / "refuse").touch()
    choose(table, "The table's own")
    assert network(tools) == "home"
    assert words.NOT_UP in table.said
    assert "Timeout expired" in caplog.text


def test_with_no_nmcli_it_says_so_and_play_goes_on(table, tools):
    (tools / "nmcli").unlink()
    choose(table, "The usual one")
    assert words.NOT_DOWN in table.said
    table.draw_the_order()
    assert "The order is" in table.said


def test_it_is_offered_only_where_the_installer_has_made_it(monkeypatch, tmp_path):
    monkeypatch.setattr(hotspot, "PASSWORD_FILE", tmp_path / "password")
    assert Hotspot.installed() is None
    (tmp_path / "password").write_text("123456789012\n")
    assert Hotspot.installed().password == "123456789012"
    assert "Wi-Fi network" not in Table.in_a_round().arbiter.view.menu
