"""The real menu is searched by pressing its buttons."""

import pytest

from pi_app.messages.cues import HoldTone, Layer
from pi_app.messages.inputs import Device, Notice
from pi_app.messages.observations import Advice, Advised
from pi_app.messages.outcomes import SpeedChanged, VolumeChanged
from pi_app.messages.requests import BeginGame, Calibrate, SayPhoneAddress, ShutDown
from tests.pi_app.arbiter.table import A, B, Table, without

EVERY_ITEM = [
    *("The score.", "Say it again.", "We are tired.", "Change the dice.", "How to play."),
    *("Take a break.", "New game.", "Volume.", "How much I say.", "How fast I speak.", "Language."),
    *(
        "Enter a drop.",
        "Enter too far.",
        "Enter a spill.",
        "Enter a fiver.",
        "Enter a sloppy-drop.",
    ),
    *("Somebody is leaving.", "Somebody is joining.", "The standings."),
    *("Phone address and code.", "Wi-Fi network.", "Calibrate.", "Shut down."),
]
COMMON = ("The score.", "Say it again.", "Volume.", "Enter a drop.")
WAYS_OUT = ("Back to the menu.", "Leave the menu.")
TABLES = {
    "setting up": Table,
    "in a round": lambda: Table.in_a_round(hotspot=True),
    "no camera": lambda: Table.in_a_round(devices=without(Device.CAMERA)),
    "between rounds": lambda: Table.in_a_round().drop(7, 9),
    "camera moved": lambda: Table.in_a_round().tell(Advised(Advice.MOVED_TOO_FAR)),
    "game over": lambda: Table.in_a_round().drop(7, 9).play("tired"),
    "ficlets": lambda: Table(games=("ficlets",)).tell(BeginGame("game: ficlets\nowner: Ada")),
}


def search(make_table, presses=()):
    """Yield each item under these taps, with all the presses that choose it, the hold included."""
    host = make_table().hold(A).tap(*presses)
    while not host.said[-1].endswith(WAYS_OUT):
        item = host.said[-1].rpartition("choose. ")[2]
        opens_a_list = make_table().hold(A).tap(*presses, A).arbiter.view.question.text == "Menu"
        yield item, len(presses) + 2
        if opens_a_list:
            yield from search(make_table, (*presses, A))
        presses = (*presses, B)
        host.tap(B)


@pytest.fixture(scope="module")
def menus():
    return {name: dict(search(make_table)) for name, make_table in TABLES.items()}


def test_eight_presses_reach_anything_and_four_reach_what_is_common(menus):
    assert {item for menu in menus.values() for item in menu} >= set(EVERY_ITEM)
    for menu in menus.values():
        assert max(menu.values()) <= 8, menu
        assert max(menu[item] for item in COMMON) <= 4, menu


def test_the_order_never_changes(menus):
    for menu in menus.values():
        assert list(menu)[:3] == ["This game.", "The score.", "Say it again."]
        items = [item for item in menu if item in EVERY_ITEM]
        assert items == sorted(items, key=EVERY_ITEM.index)


def test_the_ring_counts_the_items_of_a_list():
    host = Table.in_a_round().hold(A)
    assert [len(host.tap(B).ring[Layer.QUESTION][0].places) for _ in range(3)] == [2, 3, 4]


def test_a_list_that_was_opened_by_mistake_leads_back():
    assert Table.in_a_round().hold(A).tap(A).choose("Back to the menu.").heard("This game.")


def test_holding_sounds_the_rising_tone():
    assert Table().hold(A).sent(HoldTone) == [HoldTone(True), HoldTone(False)]


def test_ten_seconds_of_silence_leave_it():
    host = Table.in_a_round().hold(A)
    assert not host.wait(9).lately
    assert host.wait(1).heard("Red, seven to go.")


def test_say_it_again():
    host = Table.in_a_round().drop(3).hold(A).choose("Say it again.")
    assert host.lately == "Red, three. Four to go. Blue, seven to go. Drop."


def test_the_score():
    host = Table.in_a_round(players=3).drop(7, 9).hold(A).choose("The score.")
    assert host.heard("Green has four. The target is spool seven")
    assert host.heard("Red is on the target. Blue is out. Green needs seven.")


def test_a_missed_drop_can_be_entered():
    assert Table.in_a_round().hold(A).choose("Enter a drop.").count(4).lines[-1] == "Red 4"


def test_what_cannot_be_done_yet_says_so():
    assert Table().hold(A).choose("Enter a drop.").heard("No drop is due")
    assert Table().hold(A).choose("The score.").heard("The game has not begun.")


class TestABreak:
    def paused(self):
        return Table.in_a_round().hold(A).choose("Take a break.")

    def test_a_tap_ends_it(self):
        host = self.paused()
        assert not host.wait(300).lately
        assert host.tap(A).heard("Red, seven to go.")
        assert host.drop(2).lines[3:] == ["Red 2"]

    @pytest.mark.parametrize("seconds", [5, 300, 3600])
    def test_the_first_drop_after_it_is_asked_about(self, seconds):
        host = self.paused().wait(seconds)
        assert host.drop(3).heard("Shall we go on, and count that drop?")
        assert host.lines[3:] == []
        assert host.tap(A).drop(2).lines[3:] == ["Red 3", "Blue 2"]

    def test_drops_for_fun_leave_it_as_it_is(self):
        host = self.paused().drop(3, 4)
        assert host.tap(B).heard("We are taking a break.")
        assert host.tap(A).lines[3:] == []


def test_a_drop_at_a_table_that_was_left_at_a_question_has_it_asked_again():
    host = Table(last_sheet=Table.in_a_round().sheet).wait(3600)
    assert host.drop(3).heard("Carry on with it?")
    assert not host.drop(3).lately


def test_a_new_game_says_what_it_leaves():
    host = Table.in_a_round().hold(A).choose("New game.")
    assert host.heard("Leave this game unfinished")
    assert host.tap(A).heard("Who plays?")


def test_the_volume_goes_both_ways_and_stops_at_its_ends():
    host = Table(volume=0.8).hold(A).choose("Volume.").tap(A, A, B, B, B, B, B)
    assert [v.level for v in host.sent(VolumeChanged)] == [1.0, 1.0, 0.8, 0.6, 0.4, 0.2, 0.2]
    assert host.wait(6).heard("Who plays?")


def test_so_does_the_speed():
    host = Table().hold(A).choose("How fast I speak.").tap(B, B, B, A)
    assert [change.speed for change in host.sent(SpeedChanged)] == [0.85, 0.7, 0.7, 0.85]


def test_the_phone_address_and_calibration_are_asked_of_the_program():
    host = Table().hold(A).choose("Phone address")
    assert host.sent(SayPhoneAddress)
    assert host.tell(Notice("The code is 12.")).heard("The code is 12.")
    assert host.hold(A).choose("Calibrate.").sent(Calibrate)


def test_shutting_down_waits_for_a():
    host = Table.in_a_round().hold(A).choose("Shut down.")
    assert not host.sent(ShutDown)
    assert host.tap(A).lately == "Goodbye."
    assert host.sent(ShutDown)
