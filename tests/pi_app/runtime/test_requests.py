"""One handler decides each request, and the rest of the program hears only the outcome."""

from typing import get_args

import pytest

from pi_app.messages import requests
from pi_app.messages.cues import Manner
from pi_app.messages.inputs import Button, SpeechInput
from pi_app.messages.outcomes import Refused, TapGranted
from pi_app.messages.records import Played
from pi_app.messages.requests import Calibrate, OfferGame, Request, SetVolume, Tap
from pi_app.messages.views import View
from pi_app.settings import load_settings
from pi_app.wizard.words import BUSY
from tests.support.harness import FakeHarness

EVERY_REQUEST = (
    requests.PlayLine("Ada 1"),
    requests.CorrectCall(3),
    requests.MendDrop(3, 4),
    requests.BeginGame("players: Una, Vic"),
    requests.TakeBack(),
    requests.Answer(Button.A),
    requests.Choose("The standings"),
    OfferGame("ficlets", offered=True),
    SetVolume(0.2),
    requests.SetBrightness(0.9),
    requests.SetManner(Manner.FULL),
    requests.SetSpeed(1.2),
    requests.SetLanguage("de"),
    requests.SayStandings(),
    requests.ShutDown(),
    Calibrate(),
    requests.SayPhoneAddress(),
    requests.ResumeGame(1),
    requests.StrikeGame(1, struck=True),
    requests.RenamePlayer("Ada", "Una"),
    requests.SpellName("Ada", "Ayda"),
    requests.UndoMerge("Ada"),
    requests.TellTime(0),
    requests.RestoreBackup(),
    requests.Restart(),
)


@pytest.fixture
def table(tmp_path):
    with FakeHarness(tmp_path) as table:
        yield table


def tap(table, request):
    """Return all that is put out for a tap with ticket 7, before the speaker reports back."""
    before = len(table.loop.messages)
    table.clock.post(Tap(7, table.loop.of(View)[-1], request))
    return [m for m in table.loop.messages[before:] if not isinstance(m, SpeechInput)]


def stop_the_wizard(table):
    table.press("B", seconds=2)
    table.wait(10)


def volume_in_the_menu(table):
    table.press("A", seconds=2)
    for button in "BAA":
        table.press(button)
    return table.loop.of(View)[-1].prompt.partition(".")[0]


def test_the_examples_cover_every_request():
    assert {type(request) for request in EVERY_REQUEST} == set(get_args(Request))


@pytest.mark.parametrize("in_the_wizard", [False, True])
@pytest.mark.parametrize("asked", EVERY_REQUEST, ids=lambda request: type(request).__name__)
def test_a_tap_has_one_verdict_and_no_listener_hears_the_request(table, asked, in_the_wizard):
    if isinstance(asked, requests.HistoryRequest):
        table.draw_the_order()
    if in_the_wizard:
        table.clock.post(Calibrate())
    *facts, verdict = tap(table, asked)
    table.program.ending.restores = False  # no backup has been unpacked for it
    assert table.loop.of(Request | Tap) == []
    assert table.loop.of(Refused | TapGranted) == [verdict]
    if isinstance(verdict, Refused):
        assert (facts, verdict.ticket, table.folder.settings.exists()) == ([], 7, False)
    else:
        assert facts
        assert verdict.tap.ticket == 7


def test_an_offer_that_the_wizard_refuses_is_neither_saved_nor_remembered(table):
    table.clock.post(Calibrate())
    assert tap(table, OfferGame("ficlets", offered=True)) == [Refused(BUSY, ticket=7)]
    stop_the_wizard(table)
    assert not load_settings(table.folder.settings).games.ficlets
    assert [form.offered for form in table.loop.of(View)[-1].forms] == [None, False]


def test_the_menu_goes_on_from_the_volume_that_a_phone_set(table):
    table.clock.post(SetVolume(0.2))
    assert volume_in_the_menu(table) == "Volume one"
    table.press("A")
    assert table.speaker.volume == load_settings(table.folder.settings).sound.volume == 0.4


def test_the_volume_outlasts_the_wizard(table):
    table.clock.post(Calibrate())
    table.clock.post(SetVolume(0.2))
    stop_the_wizard(table)
    assert volume_in_the_menu(table) == "Volume one"


def test_manner_and_speed_take_effect_and_are_kept_for_the_next_evening(tmp_path):
    with FakeHarness(tmp_path) as table:
        tap(table, requests.SetManner(Manner.CHIMES))
        tap(table, requests.SetSpeed(1.2))
        assert table.voice.speed == 1.2
    with FakeHarness(tmp_path, settings=load_settings(table.folder.settings)) as table:
        table.wait(10)
        table.press("A")
        table.wait(10)
        said = table.said.split()
        table.drop(3)
        assert (table.voice.speed, table.said.split()) == (1.2, said)
        assert table.loop.of(Played)[-1] == Played("Ada 3")


def test_the_standings_are_of_all_the_journals_games(table):
    tap(table, requests.SayStandings())
    assert "Nobody has won a game yet." in table.said
    for winner, loser in (("Ada", "Ben"), ("Ben", "Cy"), ("Cy", "Ada"), ("Ada", "Di")):
        tap(table, requests.BeginGame(f"players: {winner}, {loser}"))
        for line in ("target 7", f"{winner} 1", f"{loser} 2", f"{winner} 7", f"{loser} 5", "tired"):
            tap(table, requests.PlayLine(line))
    tap(table, requests.SayStandings())
    assert "Ada has won two games. Ben and Cy have each won one game." in table.said
