import pytest

from pi_app.messages.cues import HoldTone, Layer
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned, JournalSetAside, Notice
from pi_app.messages.observations import Advice, Advised
from pi_app.messages.outcomes import VolumeChanged
from pi_app.messages.requests import Calibrate, SayPhoneAddress, ShutDown
from tests.pi_app.arbiter.table import A, B, Table, without


class TestMenu:
    def test_every_item_has_its_own_form_on_the_ring(self):
        host = Table.in_a_round().hold(A)
        forms = {host.tap(B).lately: host.ring[Layer.QUESTION] for _ in range(20)}
        assert len(set(forms.values())) == len(forms) == 18

    def test_holding_sounds_the_rising_tone(self):
        assert Table().hold(A).sent(HoldTone) == [HoldTone(True), HoldTone(False)]

    def test_ten_seconds_of_silence_leave_it(self):
        host = Table.in_a_round().hold(A)
        assert not host.wait(9).lately
        assert host.wait(1).heard("Red, seven to go.")

    def test_say_it_again(self):
        host = Table.in_a_round().drop(3).hold(A).choose("Say it again.")
        assert host.lately == "Red, three. Four to go. Blue, seven to go. Drop."

    def test_the_score(self):
        host = Table.in_a_round(players=3).drop(7, 9).hold(A).choose("The score.")
        assert host.heard("Green has four. The target is spool seven")
        assert host.heard("Red is on the target. Blue is out. Green needs seven.")

    def test_a_missed_drop_can_be_entered(self):
        assert Table.in_a_round().hold(A).choose("Enter a drop.").count(4).lines[-1] == "Red 4"

    def test_in_a_pause_drops_are_only_play(self):
        host = Table.in_a_round().hold(A).choose("Take a break.")
        assert not host.drop(3).wait(300).lately
        assert host.tap(A).heard("Red, seven to go.")
        assert host.drop(2).lines[3:] == ["Red 2"]

    def test_a_new_game_says_what_it_leaves(self):
        host = Table.in_a_round().hold(A).choose("New game.")
        assert host.heard("Leave this game unfinished")
        assert host.tap(A).heard("Who plays?")

    def test_volume_goes_round_and_never_to_nothing(self):
        host = Table(volume=0.8).hold(A).choose("Volume.").tap(B, B)
        assert host.sent(VolumeChanged) == [VolumeChanged(1.0), VolumeChanged(0.2)]

    def test_the_phone_address_and_calibration_are_asked_of_the_program(self):
        host = Table().hold(A).choose("Phone address")
        assert host.sent(SayPhoneAddress)
        assert host.tell(Notice("The code is 12.")).heard("The code is 12.")
        assert host.hold(A).choose("Calibrate.").sent(Calibrate)

    def test_shutting_down_waits_for_a(self):
        host = Table.in_a_round().hold(A).choose("Shut down.")
        assert not host.sent(ShutDown)
        assert host.tap(A).lately == "Goodbye."
        assert host.sent(ShutDown)


class TestFaults:
    def test_each_is_said_once_and_has_its_own_form_on_the_ring(self):
        host, forms = Table.in_a_round(), set()
        for device in Device:
            assert host.tell(DeviceFailed(device, "gone")).heard(" not ")
            assert not host.tell(DeviceFailed(device, "still gone")).lately
            forms.add(host.ring[Layer.FAULT])
        assert len(forms) == len(host.arbiter.view.faults) == len(Device)

    def test_what_the_players_heard_before_the_arbiter_began_is_not_said_again(self):
        host = Table(greeted=True, told_of=frozenset({Device.RING}))
        assert host.lately.startswith("Who plays?")
        assert not host.tell(DeviceFailed(Device.RING, "gone")).lately
        assert host.tell(DeviceReturned(Device.RING)).heard("The ring is back.")

    def test_a_loose_wire_does_not_nag(self):
        host = Table.in_a_round()
        for _ in range(5):
            host.tell(DeviceFailed(Device.RING, "gone")).tell(DeviceReturned(Device.RING))
        assert sum("ring" in text for text in host.said) == 2
        assert not host.arbiter.view.faults

    def test_play_goes_on_by_button_until_the_camera_is_back(self):
        host = Table.in_a_round()
        assert host.tell(DeviceFailed(Device.CAMERA, "gone")).heard("Count it with B")
        assert host.count(3).tell(DeviceReturned(Device.CAMERA)).heard("The camera is back.")
        assert host.drop(2).lines[-2:] == ["Red 3", "Blue 2"]

    def test_and_likewise_in_the_dark(self):
        host = Table.in_a_round()
        assert host.tell(Advised(Advice.TOO_DARK)).heard("Turn on a lamp.")
        assert host.count(3).tell(Advised(Advice.SEEING_AGAIN)).heard("I can see again.")
        assert host.tap(B).heard("About Red's three.")

    def test_with_dead_buttons_questions_answer_themselves(self):
        host = Table().tell(DeviceFailed(Device.BUTTONS, "gone")).put("red", 1).put("blue", 2)
        host.wait(40).put("red", 7).wait(12).listen()
        assert host.call(3, sure=False).wait(12).heard("my best guess")
        assert host.call(sure=False).wait(12).heard("it does not count")  # it has no guess
        assert host.drop(4).lines == ["target 7", "Red 3", "Blue 4"]

    def test_a_damaged_journal_is_said(self):
        assert Table().tell(JournalSetAside("old")).heard("I have set it aside.")


@pytest.mark.parametrize("advice", [Advice.MOVED_TOO_FAR, Advice.DISK_UNREADABLE])
def test_hold_a_to_calibrate_opens_the_menu_at_calibrate(advice):
    host = Table.in_a_round().tell(Advised(advice))
    assert host.heard("hold A to calibrate")
    assert host.hold(A).tap(A).sent(Calibrate)
    assert not host.tell(Advised(Advice.SEEING_AGAIN)).hold(A).heard("Calibrate.")


def test_a_failed_speaker_sends_nobody_to_a_ring_that_is_not_there():
    host = Table.in_a_round(devices=without(Device.RING))
    assert "ring" not in host.tell(DeviceFailed(Device.SPEAKER, "unplugged")).lately
