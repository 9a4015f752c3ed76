import math

import pytest

from pi_app.dialogue.table_setup import Presets
from pi_app.messages.observations import DropCalled
from pi_app.runtime.learned import load_seats
from tests.support.harness import FakeHarness

VERSION_1 = '{"version":1,"sides":{"Ada":0.0,"Ben":3.0}}'
"""As the first release to keep seats wrote it. Later ones must read it."""


def drop_from(table, side, drop):
    table.see(DropCalled((drop,), sure=True, side=side, sleeve=(side, 4.25)))
    table.wait(6)


def test_a_stand_is_noticed_straight_after_a_restart_and_no_sleeve_is_stored(tmp_path):
    with FakeHarness(tmp_path) as table:
        for side, drop in ((0.0, 1), (3.0, 2), (0.0, 10), (3.0, 2)):
            drop_from(table, side, drop)
    assert (tmp_path / "seats.json").read_text() == VERSION_1
    with FakeHarness(tmp_path, presets=Presets()) as table:
        table.press("A")
        drop_from(table, math.pi, 4)
        assert table.program.state()["steps"] == {"Ada": 10, "Ben": 6}


def test_version_one_is_read(tmp_path):
    (tmp_path / "seats.json").write_text(VERSION_1)
    assert load_seats(tmp_path / "seats.json") == {"Ada": 0.0, "Ben": 3.0}


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"sides":{"Ada":NaN}}', VERSION_1.replace(":1,", ":2,")]
)
def test_a_damaged_or_newer_file_gives_no_seats(tmp_path, text):
    (tmp_path / "seats.json").write_text(text)
    assert load_seats(tmp_path / "seats.json") == {}
