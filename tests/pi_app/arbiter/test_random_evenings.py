"""Whatever happens at the table, in whatever order."""

import random
import re

import pytest

from pi_app.dialogue.phrasing import DROPS
from pi_app.games import registry
from pi_app.games.roulette.words import HOW_TO_PLAY
from pi_app.messages.cues import Layer
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned
from pi_app.messages.observations import Advice, Advised, DropBegun, DropVoid, HandsMoved
from pi_app.messages.outcomes import Refused
from pi_app.messages.records import Record
from pi_app.messages.requests import BeginGame, Choose, CorrectCall, MendDrop, PlayLine
from tests.pi_app.arbiter.table import MARBLES, A, B, Table, without


def random_table(chance, **setup):
    return Table(
        devices=without(*(device for device in Device if chance.random() < 0.1)),
        players=chance.choice([None, None, 1, 2, 3, 6]),
        game=chance.choice([None, "2"]),
        numbering=chance.choice([None, "clockwise", "counterclockwise"]),
        house_rules={"order": chance.choice(["once", "each-round"])},
        games_played=chance.choice([0, 5]),
        unattended=chance.random() < 0.1,
        **setup,
    )


def do_something(host, chance):
    listen = chance.random() < 0.7
    drop, device = chance.choice(DROPS), chance.choice(list(Device))
    candidates = chance.sample(DROPS, chance.randrange(4))
    news = [DropBegun(), DropVoid(), HandsMoved(True), HandsMoved(False), HandsMoved(False)]
    news += [DeviceFailed(device, "unplugged"), *[DeviceReturned(device)] * 6]
    news += [Advised(chance.choice(list(Advice))), *[Advised(Advice.SEEING_AGAIN)] * 2]
    lines = ["undo", "tired", "toss lost", f"target {drop}", f"{host.state.get('to_play')} {drop}"]
    phone = [CorrectCall(drop), *map(PlayLine, lines), BeginGame("players: Una, Vic\ngame: 2")]
    deeds = [
        (15, lambda: host.call(drop, *candidates, listen=listen)),
        (15, lambda: host.drop_from(chance.choice([0, 120, 240]), chance.choice([1, 2, drop]))),
        (4, lambda: host.call(*candidates, sure=False, listen=listen)),
        (2, lambda: host.call(*candidates, sure=listen, revises=True)),
        (25, lambda: host.tap(A, listen=listen)),
        (14, lambda: host.tap(B, listen=listen)),
        (4, lambda: host.hold(chance.choice([A, B]))),
        (8, lambda: host.put(chance.choice([*MARBLES, None]), chance.randrange(13) or None)),
        (5, lambda: host.wait(chance.choice([1, 4, 12, 40, 1000]))),
        (6, lambda: host.tell(chance.choice(news), listen)),
        (5, lambda: choose_on_a_screen(host, chance)),
        (2, lambda: mend_on_a_screen(host, chance, drop)),
        (3, lambda: host.tell(chance.choices(phone, [4, 4, 1, 4, 4, 4, 1])[0], listen)),
    ]
    weights, doings = zip(*deeds, strict=True)
    chance.choices(doings, weights)[0]()


def choose_on_a_screen(host, chance):
    view, refusals = host.arbiter.view, len(host.sent(Refused))
    host.tell(Choose(chance.choice(view.question.choices or view.menu)))
    assert len(host.sent(Refused)) == refusals


def mend_on_a_screen(host, chance, drop):
    if recent := host.arbiter.view.recent:
        index, refusals = chance.choice(recent).index, len(host.sent(Refused))
        host.tell(MendDrop(index, chance.choice([drop, drop, None]), chance.random() < 0.5))
        assert len(host.sent(Refused)) == refusals


def assert_fit_for_a_screen(view):
    text = view.question.text
    assert text in HOW_TO_PLAY or not re.search(r"\bB\b|\bA\b(?! [a-z])|(?i:tap|hold) A", text)
    if view.prompt:
        assert text, view.prompt
        assert view.question.choices or view.game.offers, view.prompt


def play_an_evening(seed, deeds, **setup):
    chance = random.Random(seed)
    host = random_table(chance, **setup)
    records = 0
    for _ in range(deeds):
        do_something(host, chance)
        assert_fit_for_a_screen(host.arbiter.view)
        if host.arbiter.view.prompt:
            assert host.ring[Layer.QUESTION] or host.ring[Layer.TURN], host.arbiter.view.prompt
        if records != host.arbiter.view.revision:
            records = host.arbiter.view.revision
            assert host.arbiter.view.game.state == host.state
    assert records == len(host.sent(Record))
    journalled = [registry.read("\n".join(lines)).state() for lines in host.games]
    if host.arbiter.view.game.last_event:
        assert host.state == journalled[-1]
    return host


def assert_not_stuck(host):
    """Somebody who knows only to back out, drop, and tap the buttons gets the game moving."""
    for device in Device:
        host.tell(DeviceReturned(device))
    host.tell(Advised(Advice.SEEING_AGAIN))
    revision = host.arbiter.view.revision
    for attempt in range(12):
        if host.arbiter.view.revision > revision:
            return
        host.hold(B).tap(A).tap(B).tap(A).drop(attempt + 1).tap(A).tap(A).tap(A)
    raise AssertionError(f"stuck at {host.said[-12:]}")


@pytest.mark.parametrize(
    "seeds", [range(20), pytest.param(range(20, 500), marks=pytest.mark.long)], ids=["few", "many"]
)
def test_it_never_crashes_never_records_an_illegal_sheet_and_is_never_stuck(seeds):
    for seed in seeds:
        assert_not_stuck(play_an_evening(seed, deeds=250))


def test_left_alone_in_any_state_it_speaks_a_few_times_and_then_sleeps():
    for seed in range(40):
        host = play_an_evening(seed, deeds=30).tell(DeviceReturned(Device.BUTTONS))
        before = len(host.said)
        host.wait(24 * 3600)
        assert len(host.said) - before <= 16, host.said[before:]
        assert host.arbiter.deadline() is None
