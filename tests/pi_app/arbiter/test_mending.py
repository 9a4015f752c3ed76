"""A forgotten or wrong drop is mended with no camera, by the buttons or from a screen."""

import pytest

from pi_app.messages.inputs import Device
from pi_app.messages.outcomes import Refused
from pi_app.messages.requests import MendDrop
from tests.pi_app.arbiter.table import B, Table, without


@pytest.fixture
def host():
    table = Table.in_a_round(target=12, players=3, devices=without(Device.CAMERA))
    return table.count(1).count(2).count(3)


def turns(host):
    return host.lines[4:]


def index_of(host, spoken):
    return next(drop.index for drop in host.arbiter.view.recent if drop.spoken == spoken)


def test_the_buttons_put_in_a_forgotten_drop(host):
    host.hold(B).choose("Did I miss a drop").count(4)
    assert turns(host) == ["Red 1", "Blue 2", "Green 4", "Red 3"]


def test_the_buttons_mend_an_earlier_drop(host):
    host.hold(B).choose("earlier call").choose("another number").count(6)
    assert turns(host) == ["Red 1", "Blue 6", "Green 3"]


def test_each_correction_is_offered_once(host):
    asked = [host.hold(B).said[-1]]
    while not host.tap(B).heard("It stays as it was."):
        asked.append(host.lately)
        assert len(asked) == len(set(asked)), asked
    assert len(asked) > 3
    assert turns(host) == ["Red 1", "Blue 2", "Green 3"]


@pytest.mark.parametrize(
    ("drop", "before", "mended"),
    [
        (6, False, ["Red 1", "Blue 6", "Green 3"]),
        (6, True, ["Red 1", "Blue 6", "Green 2", "Red 3"]),
        (None, False, ["Red 1", "Blue 3"]),
    ],
)
def test_a_screen_changes_a_drop_puts_one_in_or_strikes_it_out(host, drop, before, mended):
    assert turns(host.tell(MendDrop(index_of(host, "Blue's two"), drop, before))) == mended


@pytest.mark.parametrize("index", [-1, 0, 99])
def test_what_is_no_recent_drop_is_refused(host, index):
    before = host.lines
    assert "choose one from the list" in host.tell(MendDrop(index, 6)).sent(Refused)[0].why
    assert host.lines == before


def test_the_list_is_in_the_tables_language():
    host = Table(players=2, target=7, language="de").drop(3)
    assert "Rot" in host.arbiter.view.recent[0].spoken
