import pytest

from pi_app.messages.cues import Layer
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned, JournalSetAside
from pi_app.messages.observations import Advice, Advised
from pi_app.messages.requests import Calibrate
from tests.pi_app.arbiter.table import A, B, Table, without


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
def test_a_camera_that_is_lost_sends_the_players_to_the_menu(advice):
    host = Table.in_a_round().tell(Advised(advice))
    assert host.heard("calibrate from the menu")
    assert host.hold(A).choose("Calibrate.").sent(Calibrate)


def test_a_failed_speaker_sends_nobody_to_a_ring_that_is_not_there():
    host = Table.in_a_round(devices=without(Device.RING))
    assert "ring" not in host.tell(DeviceFailed(Device.SPEAKER, "unplugged")).lately
