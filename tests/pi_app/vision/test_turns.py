"""What is made of a turn, told as stretches of moments and with no pictures."""

import cmath
import math

from pi_app.messages.observations import DropCalled
from pi_app.vision.drops import DropCaller
from pi_app.vision.moment import BeadCandidate, Moment
from pi_app.vision.reader import Verdict

RADIUS = 0.05
HAND = {"covered": True}
THROW = [(0.4, HAND), (0.05, HAND | {"pushed": True})]


def judge(place, *, doubt=0):
    """Twelve sectors, from three fifths of the radius outward."""
    number = round(cmath.phase(place) / math.tau * 12) % 12 or 12
    depth = abs(abs(place) - 0.6) / RADIUS
    lies = (number, "sloppy") if abs(place) > 0.6 else ("sloppy", number)
    return Verdict(lies, sure=not doubt, confidence=1 - doubt, depth=depth)


def on(number, radius=0.8):
    return {"place": cmath.rect(radius, number * math.tau / 12)}


def calls(*stretches):
    """Each stretch is its seconds and what its moments show, at 20 moments a second."""
    caller, since, said = DropCaller(judge, RADIUS), {}, []
    shown = [dict(facts) for seconds, facts in stretches for _ in range(round(seconds * 20))]
    for step, facts in enumerate(shown):
        t, place = step / 20, facts.pop("place", None)
        if place is not None:
            since = {place: since.get(place, t)}
            facts["bead"] = BeadCandidate(place, since[place])
        if caller.old_place is not None and not facts.get("covered"):
            facts["at_old_place"] = 4.0 if place == caller.old_place else -2.0
        said += [(t, each) for each in caller.step(Moment(t, **{"speed": 5} | facts))]
    return [
        (t, call.candidates[0] if call.sure else "unsure")
        for t, call in said
        if isinstance(call, DropCalled)
    ]


def lies(*stretches):
    return [lie for _, lie in calls(*stretches)]


def test_a_spill_is_called_once_though_the_bead_stays_on_the_base():
    assert lies((1, {}), *THROW, (4, {"on_base": True})) == ["spill"]


def test_a_spin_with_no_bead_seen_is_no_spill():
    assert lies((1, {}), *THROW, (1, HAND), (5, {})) == []


def test_a_bead_that_rolls_back_into_its_old_pocket_under_a_hand_is_called():
    assert lies((1, on(10)), *THROW, (0.3, on(1, 0.3)), (1, HAND), (1, on(10))) == [10]


def test_the_same_number_is_called_if_its_place_was_seen_bare_meanwhile():
    assert lies((1, on(10)), *THROW, (0.3, {}), (0.5, HAND), (1, on(10))) == [10]


def test_it_is_asked_about_if_its_place_was_hidden_through_the_whole_throw():
    assert lies((1, on(10)), *THROW, (1.5, HAND), (2, on(10))) == ["unsure"]


def test_the_old_bead_spun_again_is_no_drop():
    assert lies((1, on(10)), *THROW, (3, on(10))) == []


def test_a_bead_that_shows_on_only_part_of_each_turn_is_called_without_waiting():
    assert calls((1, {}), *THROW, *[(0.15, on(6)), (0.45, {})] * 4) == [(2.05, 6)]


def test_a_bead_that_the_spin_holds_beside_a_pocket_is_not_called_sloppy():
    assert lies((1, {}), *THROW, (2.5, on(5, 0.55)), (1, on(5))) == [5]


def test_a_bead_that_is_picked_up_before_its_call_is_due_is_still_called():
    picked_up = [(0.3, HAND), (0.5, {})]
    assert lies((1, {}), *THROW, (0.8, on(5, 0.3)), *picked_up) == ["sloppy"]


def test_a_bead_that_was_seen_rolling_and_then_lost_is_asked_about():
    assert lies((1, {}), *THROW, (0.1, on(1, 0.5)), (0.1, on(2, 0.4)), (4, {})) == ["unsure"]


def test_a_bead_that_rolls_off_beside_a_hand_and_is_not_found_is_asked_about():
    rolling = [(0.05, HAND | on(3, radius)) for radius in (0.6, 0.75, 0.9)]
    assert lies((1, {}), *THROW, *rolling, (5, {})) == ["unsure"]


def test_the_fingertip_that_spins_is_not_taken_for_the_old_bead():
    rolling = [(0.05, on(number, 0.5)) for number in (1, 2, 3)]
    assert lies((1, {}), (0.1, on(9, 0.95)), THROW[1], *rolling, (1, on(4))) == [4]


def test_a_bead_that_the_spin_flings_to_another_pocket_is_asked_about():
    assert lies((1, on(10)), (0.05, on(10) | {"pushed": True}), (2.5, on(11))) == ["unsure"]


def test_a_bead_that_slides_in_its_pocket_when_a_hand_stops_the_disk_is_not_called_again():
    stop = (0.6, HAND | {"at_old_place": -2.0})
    assert lies((1, {}), *THROW, (1, on(5)), stop, (2, on(5, 0.9) | {"speed": 0})) == [5]


def test_a_bead_that_stays_faint_is_asked_about_before_the_next_throw():
    rolling = [(0.1, on(number, 0.5)) for number in (1, 2)]
    assert lies((1, {}), *THROW, *rolling, (1.2, {}), *THROW, (1, on(7))) == ["unsure", 7]


def test_a_bead_that_slows_at_the_rim_and_goes_over_is_a_spill():
    rolling = [(0.05, on(3, radius)) for radius in (0.6, 0.75, 0.94, 0.94)]
    assert lies((1, {}), *THROW, *rolling, (3, {})) == ["spill"]
