"""The real driver and debouncing, on gpiozero's mock pins."""

import pytest
from gpiozero import InputDevice
from gpiozero.pins.mock import MockFactory

from firmware.switches.pins import PinSwitches
from pi_app.messages.inputs import (
    Button,
    ButtonDown,
    Device,
    DeviceReturned,
    HallsFelt,
    Pressed,
    Tick,
)
from pi_app.settings import Settings
from pi_app.switches import Buttons, Halls

PINS = Settings().pins
A, B = PINS.button_a, PINS.button_b


class Wiring:
    def __init__(self):
        self.pins = MockFactory(revision="d04170")
        self.halls = Halls(PinSwitches(PINS.halls, back_end=lambda: self.pins))
        self.buttons = Buttons(PinSwitches((A, B), back_end=lambda: self.pins))
        self.now = 0.0

    def wait(self, seconds):
        inputs = []
        for _ in range(round(seconds * 1000)):
            self.now += 0.001
            for part in (self.halls, self.buttons):
                if self.now >= part.deadline():
                    inputs += part.step(self.now, Tick())
        return inputs

    def close(self, pin, seconds):
        self.pins.pin(pin).drive_low()
        return self.wait(seconds)

    def open(self, pin, seconds):
        self.pins.pin(pin).drive_high()
        return self.wait(seconds)

    def bounce(self, pin):
        return [news for _ in range(3) for news in self.close(pin, 0.003) + self.open(pin, 0.002)]


@pytest.fixture
def wiring():
    wiring = Wiring()
    assert wiring.wait(0.1) == [HallsFelt(frozenset())]
    return wiring


def test_a_bouncing_tap_is_one_tap(wiring):
    assert wiring.bounce(A) + wiring.close(A, 0.08) == [ButtonDown(Button.A)]
    assert wiring.bounce(A) + wiring.open(A, 1) == [
        Pressed(Button.A, held=False, down_at=pytest.approx(0.11, abs=0.02))
    ]


def test_a_hold_comes_while_the_button_is_down_and_only_once(wiring):
    assert wiring.close(B, 1.45) == [ButtonDown(Button.B)]
    assert not wiring.buttons.at_rest
    assert wiring.wait(0.1) == [Pressed(Button.B, held=True, down_at=pytest.approx(0.1, abs=0.02))]
    assert wiring.wait(3) + wiring.open(B, 1) == []
    assert wiring.buttons.at_rest


@pytest.mark.parametrize(
    ("seconds", "held"), [(0.1, False), (0.7, False), (0.9, True), (1.4, True)]
)
def test_a_hold_that_is_let_go_early_is_still_a_hold(wiring, seconds, held):
    (press,) = (wiring.close(A, seconds) + wiring.open(A, 1))[1:]
    assert press.held is held


def test_a_spike_is_nothing(wiring):
    hall = PINS.halls[0]
    assert wiring.close(A, 0.015) + wiring.open(A, 1) == []
    assert wiring.close(hall, 0.075) + wiring.open(hall, 1) == []


def test_each_hall_is_its_own_channel(wiring):
    for channel, pin in enumerate(PINS.halls, start=1):
        assert wiring.close(pin, 0.15) == [HallsFelt(frozenset(range(1, channel + 1)))]
    assert wiring.open(PINS.halls[0], 0.15) == [HallsFelt(frozenset(range(2, 13)))]


def test_a_button_stuck_from_the_start_presses_nothing():
    wiring = Wiring()
    switches = PinSwitches((A, B), back_end=lambda: wiring.pins)
    switches.read()
    wiring.buttons = Buttons(switches)
    assert wiring.close(B, 3) == [HallsFelt(frozenset())]
    assert wiring.close(A, 0.1) == [ButtonDown(Button.A)]


def test_a_busy_hall_pin_is_said_once_spares_the_buttons_and_is_taken_back():
    wiring = Wiring()
    squatter = InputDevice(16, pin_factory=wiring.pins)
    (failure,) = wiring.wait(10)
    assert failure.device is Device.HALLS
    assert "GPIO 16 is busy" in failure.reason
    assert wiring.close(A, 0.1) == [ButtonDown(Button.A)]
    wiring.open(A, 0.1)
    squatter.close()
    assert wiring.wait(4) == [DeviceReturned(Device.HALLS), HallsFelt(frozenset())]


def test_a_press_cut_short_by_a_failure_still_ends(wiring, monkeypatch):
    wiring.close(A, 0.1)
    monkeypatch.setattr(wiring.pins.pin(A), "_get_state", lambda: 1 / 0)
    failure, press = wiring.wait(5)
    assert (failure.device, press.button, press.held) == (Device.BUTTONS, Button.A, False)


def test_closing_frees_the_pins(wiring):
    wiring.halls.close()
    with InputDevice(16, pin_factory=wiring.pins) as other:
        assert not other.closed
