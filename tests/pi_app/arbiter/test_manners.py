import pytest

from pi_app.messages.cues import Chime, Layer, Manner, Say
from pi_app.messages.inputs import Device, DeviceFailed
from pi_app.messages.outcomes import MannerChanged, Refused, SpeedChanged
from pi_app.messages.requests import BeginGame, SetManner, SetSpeed
from tests.pi_app.arbiter.table import A, B, Table, without


def in_chimes(**setup):
    return Table.in_a_round(manner=Manner.CHIMES, **setup)


def test_the_menu_changes_the_manner_and_the_speed():
    host = Table.in_a_round().hold(A).choose("How much I say.")
    assert host.heard("In brief. Tap B to change it")
    assert host.tap(B, B, B).lately == "In brief, with no remarks. Chimes for calls. In full."
    assert host.sent(MannerChanged) == list(
        map(MannerChanged, (Manner.PLAIN, Manner.CHIMES, Manner.FULL))
    )
    assert host.tap(A).hold(A).choose("How fast I speak.").heard("Speed three.")
    assert host.tap(A).sent(SpeedChanged) == [SpeedChanged(1.2)]


@pytest.mark.parametrize("speed", [0, 1.6, float("nan")])
def test_a_speed_that_nobody_could_follow_is_refused(speed):
    host = Table().tell(SetSpeed(speed))
    assert "give 0.7 to 1.5" in host.sent(Refused)[0].why
    assert not host.sent(SpeedChanged)


class TestChimes:
    def test_each_call_is_a_chime_and_a_flash_with_no_words(self):
        host = in_chimes(players=3)
        for drop, chime in ((2, Chime.CALL), (5, Chime.BAD), (7, Chime.GOOD)):
            flashed = host.ring[Layer.EVENT]
            assert not host.drop(drop).lately
            assert host.sent(Say)[-1].chime == chime
            assert host.ring[Layer.EVENT] != flashed

    def test_a_stand_needs_no_spoken_prompt(self):
        assert in_chimes().drop(3, 2).tap(A).lines[-1] == "Red stand"

    def test_questions_faults_and_refusals_are_spoken(self):
        assert in_chimes().call(3, 4, sure=False).heard("Was that a three?")
        assert in_chimes().tell(DeviceFailed(Device.JOURNAL, "full")).heard("not being saved")
        assert in_chimes().tap(A).heard("Red may not stand.")

    def test_so_is_whatever_is_asked_for(self):
        host = in_chimes().drop(3)
        assert host.hold(A).choose("Say it again.").heard("Red, three.")
        assert host.hold(A).choose("The score.").heard("Red has six.")
        assert host.hold(B).tap(A).heard("Taken back.")

    def test_a_table_that_has_lost_the_thread_is_reminded(self):
        assert in_chimes().drop(3).put("red", 3).wait(35).heard("Blue")

    def test_with_no_ring_the_calls_are_spoken(self):
        assert in_chimes(devices=without(Device.RING)).drop(3).heard("Red, three.")
        assert in_chimes().tell(DeviceFailed(Device.RING, "loose")).drop(3).heard("Red, three.")

    def test_it_begins_with_the_next_call(self):
        assert not Table.in_a_round().tell(SetManner(Manner.CHIMES)).drop(3).lately

    def test_ficlets_is_told_in_words_all_the_same_and_with_no_chime(self):
        heading = BeginGame("game: ficlets\nowner: Ada")
        brief, chimes = (
            Table(games=("ficlets",), seed=1, manner=manner).tell(heading).drop(2, 3)
            for manner in (Manner.BRIEF, Manner.CHIMES)
        )
        assert chimes.lines
        assert chimes.said == brief.said
        assert not any(say.chime for say in chimes.sent(Say)[1:])
