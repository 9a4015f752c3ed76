import threading
from contextlib import closing

import pytest

from pi_app.journal.journal import Journal
from pi_app.messages.cues import Layer, Light, Say
from pi_app.messages.inbox import stopwatch
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned, HallsFelt, SpeechEnded
from pi_app.messages.outcomes import STALE, Refused, TapGranted
from pi_app.messages.records import GameBegun, Played
from pi_app.messages.requests import Calibrate, PlayLine, TakeBack, Tap
from pi_app.messages.views import GameView, View
from pi_app.runtime.core import Core, TakeCharge
from pi_app.runtime.live import Worker, run_live
from pi_app.runtime.simulated import SimulatedClock
from tests.support.fakes import Listener
from tests.support.saved_games import read_games

NO_RING = DeviceFailed(Device.RING, "SPI is off.")


class Parrot(Listener):
    """A mode that announces each line that it is asked to play, and only then records it."""

    def begin(self, now, facts):
        self.facts = facts
        return [GameBegun("players: Ada"), Say(1, "Hello.")]

    def step(self, now, message):
        super().step(now, message)
        match message:
            case PlayLine(line):
                return [Say(2, line), Played(line), View(GameView(""), "Drop.")]
            case TakeBack():
                return [Refused("never")]
        return []


def nothing(message):
    return ()


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(tmp_path / "journal")) as journal:
        yield journal


def test_an_event_is_on_disk_before_anybody_hears_of_it(journal, tmp_path):
    on_disk_when_said = {}

    def overhear(message):
        if isinstance(message, Say):
            on_disk_when_said[message.text] = read_games(tmp_path / "journal")[0].scoresheet
        return ()

    core = Core(journal, answer=nothing, listen=overhear)
    core.step(0, TakeCharge(Parrot()))
    core.step(1, PlayLine("Ada 7"))
    assert on_disk_when_said["Ada 7"] == "players: Ada\nAda 7\n"


def test_only_changes_in_a_device_are_passed_on(journal):
    core = Core(journal, answer=nothing, listen=nothing)
    parrot, back = Parrot(), DeviceReturned(Device.RING)
    core.step(0, TakeCharge(parrot))
    for message in (back, NO_RING, NO_RING, back, back, NO_RING):
        core.step(1, message)
    assert parrot.messages == [NO_RING, back, NO_RING]


def test_the_next_mode_gets_the_facts_a_dark_ring_and_only_its_own_speech(journal):
    second = Parrot()
    core = Core(journal, answer=lambda request: [TakeCharge(second)], listen=nothing)
    [first_hello] = [cue for cue in core.step(0, TakeCharge(Parrot())) if isinstance(cue, Say)]
    core.step(1, NO_RING)
    core.step(1, HallsFelt(frozenset({3})))

    outputs = core.step(2, Calibrate())
    assert second.facts == [HallsFelt(frozenset({3})), NO_RING]
    assert Light(Layer.QUESTION, ()) in outputs

    core.step(3, SpeechEnded(first_hello.say_id))
    assert (second.messages, core.quiet) == ([], False)
    core.step(4, SpeechEnded(outputs[-1].say_id))
    assert (second.messages, core.quiet) == ([SpeechEnded(1)], True)


class TestTaps:
    @pytest.fixture
    def core(self, journal):
        core = Core(journal, answer=nothing, listen=nothing)
        core.step(0, TakeCharge(Parrot()))
        return core

    def test_the_grant_follows_all_that_came_of_it(self, core):
        tap = Tap(1, core.step(1, PlayLine("Ada 7"))[-1], PlayLine("Ada 8"))
        assert core.step(2, tap)[1:] == [Played("Ada 8"), tap.seen, TapGranted(tap)]

    def test_a_refusal_carries_the_ticket(self, core):
        seen = core.step(1, PlayLine("Ada 7"))[-1]
        assert core.step(2, Tap(5, seen, TakeBack())) == [Refused("never", ticket=5)]

    def test_one_that_is_overtaken_in_the_queue_is_refused(self, core):
        seen = core.step(1, PlayLine("Ada 7"))[-1]
        core.step(2, Tap(1, seen, PlayLine("Ada 8")))
        assert core.step(2, Tap(2, seen, PlayLine("Ada 8"))) == [Refused(STALE, ticket=2)]


class Restless(Listener):
    def deadline(self):
        return 1.0


def test_a_part_that_is_due_for_ever_is_named_instead_of_spinning():
    with pytest.raises(RuntimeError, match=r"stands still at 1.0 s.*Restless"):
        SimulatedClock(Listener(), [Restless()]).advance(5)


def test_a_crash_in_a_thread_ends_the_loop_and_its_other_threads():
    class Broken(Listener):
        def deadline(self):
            return 0.0

        def step(self, now, message):
            raise ZeroDivisionError

    clock = stopwatch()
    workers = [Worker("sound one", Listener(), clock), Worker("broken", Broken(), clock)]
    with pytest.raises(ZeroDivisionError):
        run_live(Listener(), workers, clock, first=[], done=lambda: False)
    assert "sound one" not in [thread.name for thread in threading.enumerate()]
