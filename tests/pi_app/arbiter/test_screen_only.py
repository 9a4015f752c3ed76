"""At a PC, where people answer on the page."""

import random
import re

import pytest

from pi_app.dialogue.phrasing import DROPS
from pi_app.dialogue.table_setup import Controls
from pi_app.messages.inputs import Device
from pi_app.messages.observations import Advice, Advised
from pi_app.messages.requests import Choose, PlayLine
from tests.pi_app.arbiter.table import A, B, Table, without

LAPTOP = without(Device.HALLS, Device.RING, Device.BUTTONS)
OF_BUTTONS = re.compile(r"\b([Tt]ap|[Hh]old A|B|buttons?)\b")


def click_something(host, chance):
    view = host.arbiter.view
    taps = [Choose(label) for label in (*view.question.choices * 5, *view.menu)]
    taps += [PlayLine(offer.line) for offer in view.game.offers]
    host.tell(chance.choice(taps))


@pytest.mark.parametrize("seed", [0, 3, 6, 7])
def test_no_button_is_spoken_of(seed):
    chance = random.Random(seed)
    devices = LAPTOP - {Device.CAMERA} if seed % 2 else LAPTOP
    host = Table(devices=devices, controls=Controls.SCREEN, games=("ficlets",) * (seed > 3))
    for _ in range(100):
        click_something(host, chance)
        host.call(chance.choice(DROPS), sure=chance.random() < 0.8)
        if chance.random() < 0.1:
            host.tell(Advised(chance.choice(list(Advice)))).wait(800)
            host.tell(Advised(Advice.SEEING_AGAIN))
    assert len(host.lines) > 0
    assert [text for text in host.said if OF_BUTTONS.search(text)] == []


def test_the_rules_still_tell_of_standing():
    host = Table.in_a_round(devices=LAPTOP, controls=Controls.SCREEN)
    host.tell(Choose("Explain the game")).wait(90)
    assert "When you are near enough, stand." in " ".join(host.said)


def test_a_question_waits_for_the_page_to_be_opened():
    host = Table.in_a_round(game="2", devices=LAPTOP, controls=Controls.SCREEN)
    assert host.play("Red 7", "Blue 5", "tired").wait(3600).state["phase"] == "toss"


def test_whoever_uses_the_keys_hears_what_they_do():
    host = Table.in_a_round(devices=LAPTOP | {Device.BUTTONS}, controls=Controls.SCREEN)
    assert host.hold(A).heard("Tap B for the next")
    assert host.tap(B).heard("Sound and language.")
