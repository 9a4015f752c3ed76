import subprocess
import sys
from dataclasses import replace

import pytest

from calibration.profile import Profile
from pi_app.messages.calibration_tasks import Fault
from pi_app.messages.outcomes import Refused
from pi_app.messages.requests import Answer, PlayLine
from pi_app.messages.views import View
from pi_app.runtime.modes import Opening
from pi_app.sim.owner import Owner
from pi_app.wizard import step_marks, words
from tests.support.harness import BOARD, RING_TWELVE, WIRING, A, B


def test_with_no_camera_the_switches_and_the_ring_are_learned(plug_in):
    harness = plug_in(board=replace(BOARD, numbering="clockwise"), without=["camera"])
    assert harness.finishes() < 90
    layout = harness.layout
    assert (layout.hall_spools, layout.numbering) == (WIRING, "clockwise")
    assert (layout.ring_twelve, layout.ring_clockwise) == (RING_TWELVE, False)
    assert Profile.load(harness.folder.profile).board is None
    harness.runs_until("Who plays?")
    assert plug_in(without=["camera"]).runs_until("Who plays?") < 5


def test_a_camera_that_is_dead_from_the_start_is_done_without_until_it_works(plug_in):
    for awaited, complaints in (("That is all.", 1), ("How many play?", 0)):
        harness = plug_in(without=["halls"])
        harness.table.camera.unplugged = True
        harness.runs_until(awaited, within=45)
        assert harness.said.count("The camera is not working.") == complaints
    assert words.BEGIN not in harness.said
    plug_in().runs_until(words.CLEAR_AND_SPIN, within=15)


class Skipping(Owner):
    skips = True

    def put_marble(self, spool):
        if spool == 4 and self.skips:
            self.skips, spool = False, 5
        super().put_marble(spool)


def test_the_switches_alone_find_out_a_skipped_spool(plug_in):
    harness = plug_in(owner=Skipping, without=["camera", "ring"])
    harness.runs_until("I feel no new marble. If you skipped a spool, tap B to go back.")
    harness.tap_when_quiet(B)
    harness.finishes()
    assert harness.layout.hall_spools == WIRING


def test_a_dead_switch_is_skipped_and_a_stuck_one_is_not_taken_for_another(plug_in):
    harness = plug_in(without=["camera", "ring"])
    harness.table.world.dead_halls, harness.table.world.stuck_halls = {3}, {9}
    for spool in ("three", "nine"):
        harness.runs_until(f"Now spool {spool}.")
        harness.clock.advance(6)
        harness.tap_when_quiet(A)
    harness.finishes()
    assert harness.layout.hall_spools == tuple(None if at in (3, 9) else at for at in WIRING)


def test_spools_with_no_switches_are_skipped_with_one_tap(plug_in):
    harness = plug_in(without=["camera", "ring"])
    harness.runs_until("Set a marble on spool one.")
    harness.owner_steps_aside()
    harness.tap_when_quiet(A)
    harness.finishes(within=3)
    assert set(harness.layout.hall_spools) == {None}


@pytest.mark.long
@pytest.mark.parametrize("missing", ["halls", "ring"])
def test_the_camera_alone_learns_the_board(plug_in, missing):
    harness = plug_in(without=[missing], marbles=["green"])
    harness.finishes()
    assert ("ring" in harness.said) == (missing != "ring")
    assert ("spool five" in harness.said) == (missing != "halls")
    harness.runs_until("Who plays?")
    harness.join("green")
    assert harness.layout.marbles == ("green",)


@pytest.mark.long
def test_with_no_sound_the_ring_says_what_to_do(plug_in):
    harness = plug_in(without=["speaker"])
    ring, table = harness.simulation.ring, harness.table
    ring.twelve, ring.clockwise = 0, True

    def sees(colour, *places):
        wanted = dict.fromkeys(places, colour)
        assert harness.clock.run_until(lambda: ring.lit() == wanted, within=20), ring.lit()
        harness.clock.advance(0.8)

    sees("white", 1, 2, 5, 6, 9, 10)
    table.spin()
    sees("blue", 12)
    table.press(A)
    sees("blue", 9)
    table.press(A)
    for place, number in ((12, 12), (9, 3), (6, 6), (3, 9)):
        sees("white", place)
        table.place_bead(number)
    sees("green", 12)
    table.press(A)
    for spool in (1, 2):
        sees("green", *range(1, spool + 1))
        table.move_marble("red", spool)
    for place in (12, 1, 2):  # the light runs the way that the spools do
        shown = {3: "yellow", 9: "yellow", place: "green"}
        assert harness.clock.run_until(lambda s=shown: s.items() <= ring.lit().items(), within=5)
    table.press(A)
    sees("green", 1, 2, 3)
    table.move_marble("red", 3)
    sees("green", 1, 2, 3, 4)
    assert not harness.heard


def test_no_two_steps_differ_by_colour_alone():
    steps = [marks for name, marks in vars(step_marks).items() if name.isupper() and name[0] != "_"]
    steps += [*map(step_marks.bead_on, (12, 3, 6, 9)), *map(step_marks.marble_on, range(1, 13))]
    steps += [
        *map(step_marks.topic, range(6)),
        step_marks.is_it("red"),
        *map(step_marks.runs, ("clockwise", "counterclockwise")),
        *set(map(step_marks.fault, Fault)),
    ]
    shapes = [frozenset((frozenset(m.places), m.pattern) for m in marks) for marks in steps]
    assert len(set(shapes)) == len(shapes)


def test_nobody_is_nagged_and_a_tap_wakes_it(plug_in):
    harness = plug_in(without=["camera"])
    harness.owner_steps_aside()
    harness.clock.advance(900)
    assert harness.said.count(words.RING_TWELVE) == 3
    harness.tap_when_quiet(A)
    harness.pause()
    assert harness.heard[-1] == words.RING_TWELVE


def test_a_folder_that_cannot_be_written_is_said_and_play_goes_on(plug_in, tmp_path):
    (tmp_path / "kit.unfinished").write_text("in the way")
    harness = plug_in(without=["camera"])
    harness.runs_until("I cannot save what I learn.")
    harness.runs_until("Who plays?")


@pytest.mark.long
def test_calibrate_on_a_computer_with_no_devices_answers_itself(tmp_path):
    (tmp_path / "settings.toml").write_text('[camera]\nsource = "none"\n[sound]\nvolume = 0\n')
    command = [sys.executable, "-c", "from pi_app.cli.app import main; main()", "calibrate"]
    run = subprocess.run(
        [*command, "--data-dir", tmp_path, "--out", tmp_path / "mine.json"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    assert f"Saved {tmp_path / 'mine.json'}." in run.stdout
    assert not (tmp_path / "profile.json").exists()


def test_a_double_tap_answers_one_question(plug_in):
    harness = plug_in(without=["camera", "ring"])
    harness.owner_steps_aside()
    harness.runs_until("Do the spools have numbers?")
    harness.tap_when_quiet(A)
    harness.table.press(A)
    harness.pause()
    assert "run clockwise?" in harness.said
    assert "spool one" not in harness.said


def test_with_no_buttons_the_questions_answer_themselves(plug_in):
    harness = plug_in(without=["camera", "buttons"])
    harness.finishes()
    assert harness.layout.hall_spools == WIRING


def test_a_screen_can_answer_but_cannot_play_meanwhile(plug_in):
    harness = plug_in(without=["camera", "ring"], listeners=[screen := Screen()])
    harness.owner_steps_aside()
    harness.clock.post(Answer(B))
    harness.clock.post(PlayLine("Red 7"))
    view = [message for message in screen if isinstance(message, View)][-1]
    assert view.prompt.startswith(words.CHOOSE_TWELVE)
    assert [step.done for step in view.steps] == [True, False]
    assert Refused(words.BUSY) in screen


class Screen(list):
    def step(self, now, message):
        self.append(message)
        return ()

    def deadline(self):
        return None


def test_a_ring_that_fails_is_not_asked_about(plug_in):
    harness = plug_in(without=["camera"])
    harness.simulation.ring.unplugged = True
    harness.runs_until("Do the spools have numbers?", within=15)
    assert "light" not in harness.said.split("Play goes on.")[1]


@pytest.mark.long
@pytest.mark.usefixtures("calibrated")
def test_switches_that_feel_nothing_keep_their_old_wiring(plug_in):
    harness = plug_in(without=["camera"], opening=Opening.WIZARD_ONLY)
    harness.owner.wanted = "switches"
    harness.table.world.dead_halls = set(WIRING)
    harness.runs_until(words.NOT_FELT)
    harness.tap_when_quiet(A)
    harness.finishes(within=10)
    assert harness.layout.hall_spools == WIRING
    assert Profile.load(harness.folder.profile).board is not None
