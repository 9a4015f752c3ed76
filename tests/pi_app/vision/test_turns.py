"""What is made of a turn, told as stretches of moments and with no pictures."""

import cmath
import math

from pi_app.messages.observations import DropCalled
from pi_app.vision.drops import DropCaller
from pi_app.vision.moment import HandReach, Moment, Sighting
from pi_app.vision.reader import PocketCall

RADIUS = 0.05
HAND = {"hand": HandReach.OVER}
RIM = {"hand": HandReach.AT_RIM}
FAINT = {"place": None, "faint": True}
FOUND_ON_BASE = [(0.5, {}), (0.05, {"on_base": 5000})]
SPIN = [(0.4, RIM), (0.05, RIM | {"pushed": True})]
THROW = [(0.4, HAND), (0.05, HAND | {"pushed": True}), (0.7, HAND)]


def judge(place):
    """Twelve sectors, from three fifths of the radius outward."""
    number = round(cmath.phase(place) / math.tau * 12) % 12 or 12
    depth = abs(abs(place) - 0.6) / RADIUS
    pockets = (number, "sloppy") if abs(place) > 0.6 else ("sloppy", number)
    return PocketCall(pockets, sure=True, confidence=1, depth=depth)


def on(number, radius=0.8):
    return {"place": cmath.rect(radius, number * math.tau / 12)}


def moment(t, place=None, odds=3.5, hand=HandReach.AWAY, speed=5, faint=False, **facts):
    """A hand that is over the disk hides all but the bead that is said to show."""
    covered = hand >= HandReach.OVER or faint
    sightings = () if place is None else (Sighting(place, odds),)

    def look_at(where):
        if place is not None and abs(where - place) < RADIUS:
            return sightings[0]
        return None if covered else Sighting(where, -2.5)

    facts.setdefault("in_view", 0.3 if covered else 1)
    return Moment(t, hand, speed, sightings=sightings, look_at=look_at, **facts)


def calls(*stretches):
    """Each stretch is its seconds and what its moments show, at 20 moments a second."""
    caller = DropCaller(judge, RADIUS)
    shown = [facts for seconds, facts in stretches for _ in range(round(seconds * 20))]
    return [
        (step / 20, call.candidates[0] if call.sure else "unsure")
        for step, facts in enumerate(shown)
        for call in caller.step(moment(step / 20, **facts))
        if isinstance(call, DropCalled)
    ]


def called(*stretches):
    return [drop for _, drop in calls(*stretches)]


def test_a_spill_is_called_once_though_the_bead_stays_on_the_base():
    assert called((1, {}), *THROW, *FOUND_ON_BASE, (4, {})) == ["spill"]


def test_a_spin_with_no_hand_over_the_disk_is_no_spill():
    assert called((1, {}), *SPIN, (0.3, RIM), (5, {})) == []


def test_a_throw_whose_bead_is_never_seen_is_asked_about():
    assert called((1, {}), *THROW, (0.5, HAND), (5, {})) == ["unsure"]


def test_a_hand_that_comes_back_to_reach_across_the_empty_disk_is_no_throw():
    reach = [(0.1, HAND), (0.7, {"hand": HandReach.ACROSS})]
    assert called((1, {}), *SPIN, (1, {}), *reach, (5, {})) == []


def test_a_fingertip_that_sweeps_over_the_rim_of_the_empty_disk_is_no_spill():
    sweep = [(0.05, RIM | on(3, radius) | {"odds": 1}) for radius in (0.78, 0.86, 0.95)]
    assert called((1, {}), *SPIN, *sweep, (5, {})) == []


def test_a_bead_that_is_snatched_at_the_rim_is_asked_about():
    rolling = [(0.05, on(3, radius)) for radius in (0.5, 0.6, 0.75, 0.9)]
    assert called((1, {}), *THROW, *rolling, (0.3, RIM), (4, {})) == ["unsure"]


def test_a_bead_that_rolls_out_of_sight_by_the_axle_is_asked_about():
    rolling = [(0.05, on(3, radius)) for radius in (0.4, 0.3, 0.2, 0.1)]
    assert called((1, {}), *THROW, *rolling, (4, {})) == ["unsure"]


def test_a_bead_that_rolls_back_into_its_old_pocket_under_a_hand_is_called():
    assert called((1, on(10)), *THROW, (0.3, on(1, 0.3)), (1, HAND), (1, on(10))) == [10]


def test_the_same_number_is_called_if_its_place_was_seen_bare_meanwhile():
    assert called((1, on(10)), *THROW, (0.3, {"arm_at_rim": True}), (0.5, HAND), (1, on(10))) == [
        10
    ]


def test_it_is_asked_about_if_its_place_was_hidden_through_the_whole_throw():
    assert called((1, on(10)), *THROW, (1.5, HAND), (2, on(10))) == ["unsure"]


def test_the_old_bead_spun_again_is_no_drop():
    assert called((1, on(10)), *[(s, facts | on(10)) for s, facts in SPIN], (3, on(10))) == []


def test_a_bead_that_shows_on_only_part_of_each_turn_is_called_without_waiting():
    assert calls((1, {}), *THROW, *[(0.15, on(6)), (0.45, FAINT)] * 4) == [(2.75, 6)]


def test_a_bead_that_the_spin_holds_beside_a_pocket_is_not_called_sloppy():
    assert called((1, {}), *THROW, (2.5, on(5, 0.55)), (1, on(5))) == [5]


def test_a_bead_that_is_picked_up_before_its_call_is_due_is_still_called():
    picked_up = [(0.3, HAND), (0.5, {})]
    assert called((1, {}), *THROW, (0.8, on(5, 0.3)), *picked_up) == ["sloppy"]


def test_a_bead_that_was_seen_rolling_and_then_lost_is_asked_about():
    assert called((1, {}), *THROW, (0.1, on(1, 0.5)), (0.1, on(2, 0.4)), (4, {})) == ["unsure"]


def test_a_bead_that_rolls_off_beside_a_hand_and_is_not_found_is_asked_about():
    rolling = [(0.05, HAND | on(3, radius)) for radius in (0.6, 0.75, 0.9)]
    assert called((1, {}), *THROW, *rolling, (5, {})) == ["unsure"]


def test_the_fingertip_that_spins_is_not_taken_for_the_old_bead():
    rolling = [(0.05, on(number, 0.5)) for number in (1, 2, 3)]
    assert called((1, {}), (0.1, on(9, 0.95)), THROW[1], *rolling, (1, on(4))) == [4]


def test_a_bead_that_the_spin_flings_to_another_pocket_is_asked_about():
    assert called((1, on(10)), (0.05, on(10) | {"pushed": True}), (2.5, on(11))) == ["unsure"]


def test_a_bead_that_slides_in_its_pocket_when_a_hand_stops_the_disk_is_not_called_again():
    stop, slid = (0.6, RIM | {"speed": 2}), on(5, 0.9) | {"speed": 0}
    assert called(
        (1, {}), *THROW, (1, on(5)), stop, (0.8, slid | {"hand": HandReach.NEAR}), (2, slid)
    ) == [5]


def test_a_bead_that_stays_faint_is_asked_about_before_the_next_throw():
    rolling = [(0.1, on(number, 0.5)) for number in (1, 2)]
    assert called((1, {}), *THROW, *rolling, (1.2, {}), *THROW, (1, on(7))) == ["unsure", 7]


def test_a_bead_that_slows_at_the_rim_and_goes_over_onto_the_base_is_a_spill():
    rolling = [(0.05, on(3, radius)) for radius in (0.6, 0.75, 0.94, 0.94)]
    assert called((1, {}), *THROW, *rolling, *FOUND_ON_BASE, (3, {})) == ["spill"]


def test_a_spin_that_shows_only_once_the_hand_has_gone_is_still_a_throw():
    first_looks = [(0.3, HAND | {"speed": 0}), (0.1, {})]
    assert called(*first_looks, (0.7, HAND), (1, on(6))) == [6]


def test_a_glint_that_stands_still_while_the_disk_turns_is_no_rolling_bead():
    glint = [(0.05, {"place": cmath.rect(0.95, -step / 4), "odds": 2}) for step in range(40)]
    assert calls((1, {}), *THROW, *glint, (4, {})) == calls((1, {}), *THROW, (6, {}))


def test_a_spin_that_shows_only_after_an_arm_has_hidden_the_disk_is_no_second_throw():
    caller = DropCaller(judge, RADIUS)
    moments = [
        moment(0, speed=0),
        moment(0.5, speed=0, **HAND),
        moment(1.1, hand=HandReach.NEAR, in_view=0.55),
        *(moment(step / 10, in_view=0, **RIM) for step in range(12, 21)),
        moment(2.1, pushed=True, in_view=0.2, **RIM),
    ]
    assert [said for each in moments for said in caller.step(each)] == []
