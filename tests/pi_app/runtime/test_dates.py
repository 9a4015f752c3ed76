"""A Pi that has been offline for three weeks learns the time, and dates that boot's games anew."""

import time
from datetime import date, datetime

import pytest

from firmware import computer
from pi_app.journal import snapshot
from pi_app.messages.requests import BeginGame, PlayLine, TellTime
from pi_app.runtime.history import History
from tests.pi_app.runtime.test_amendments import ask, past, switched_on

WEEKS = 21 * 24 * 3600


@pytest.fixture
def pi(monkeypatch):
    pi = {"boot": "first", "uptime": 100, "is_set": False}
    monkeypatch.setattr(computer, "uptime", lambda: (pi["boot"], pi["uptime"]))
    monkeypatch.setattr(computer, "is_clock_set", lambda: pi["is_set"])
    return pi


def play(table):
    assert not ask(table, BeginGame("players: Ada, Ben"), PlayLine("target 7"), PlayLine("Ada 1"))


def hours_from_now(table):
    begun = (datetime.fromisoformat(game["begun"]) for game in past(table).listed())
    return [round((each.timestamp() - time.time()) / 3600) for each in begun]


def test_a_phone_dates_the_games_of_this_boot_and_no_other(pi, tmp_path):
    with switched_on(tmp_path) as table:
        play(table)
    pi["boot"] = "second"
    with switched_on(tmp_path) as table:
        play(table)
    pi["uptime"] += 3600
    with switched_on(tmp_path) as table:
        ask(table, TellTime(time.time() + WEEKS))
    pi["uptime"] += 3600
    with switched_on(tmp_path) as table:
        play(table)
        assert hours_from_now(table) == [0, 21 * 24 - 1, 21 * 24 + 1]
    journal = table.folder.journal
    assert len(History.read(journal, date.fromtimestamp(time.time() + WEEKS - 4000)).games) == 2
    assert snapshot.now(journal).timestamp() == pytest.approx(time.time() + WEEKS + 3600, abs=60)


@pytest.mark.parametrize(("is_set", "error"), [(True, WEEKS), (False, -WEEKS)])
def test_a_phone_is_not_believed_against_a_time_server_or_into_the_past(
    pi, tmp_path, is_set, error
):
    with switched_on(tmp_path) as table:
        play(table)
        pi["is_set"] = is_set
        ask(table, TellTime(time.time() + error))
        assert hours_from_now(table) == [0]


def test_a_time_server_that_is_reached_after_the_game_dates_it_too(pi, tmp_path):
    with switched_on(tmp_path) as table:
        play(table)
        ask(table, TellTime(time.time() + WEEKS))
        pi |= {"is_set": True, "uptime": 100 + 7200}
        table.wait(61)
        assert hours_from_now(table) == [-2]
