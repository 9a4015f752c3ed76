"""The wiring diagram says what the software expects."""

import html
import re
import shutil
from itertools import pairwise

import pytest
from gpiozero.pins.pi import PiBoardInfo

from hardware.pin_pictures import SPARE_INPUTS, pin_pictures
from hardware.render import HERE, PICTURES, draw_wiring
from hardware.wiring import CONNECTORS, HEADER, wires
from pi_app.settings import AMPLIFIER_PINS, RING_PINS, Settings

BOOT_CONFIG = (HERE.parent / "firmware/system/config.txt").read_text().splitlines()


WIRED = {wire.end: HEADER[int(wire.start.name)] for wire in wires() if wire.start.part == "PI"}
REDRAW = "run `python -m hardware.render --pictures`"


def words_in(svg):
    return sorted(map(html.unescape, re.findall(r">([^<>]+)</text>", svg.read_text("utf-8"))))


@pytest.mark.parametrize("revision", [0xC03114, 0xD04170, 0x902120], ids=["4", "5", "Zero 2 W"])
def test_each_place_on_the_header_is_what_the_diagram_calls_it(revision):
    real = PiBoardInfo.from_revision(revision).headers["J8"].pins
    assert {place: real[place].name for place in HEADER} == HEADER


def test_halls_and_buttons_are_on_the_default_pins():
    pins = Settings().pins
    assert [WIRED["HALLS", f"OUT {n}"] for n in range(1, 13)] == [f"GPIO{p}" for p in pins.halls]
    assert WIRED["BUTTONS", "A"] == f"GPIO{pins.button_a}"
    assert WIRED["BUTTONS", "B"] == f"GPIO{pins.button_b}"


def test_the_ring_is_on_the_spi_that_the_installer_turns_on():
    assert WIRED["SHIFTER", "1A"] == "GPIO10"
    assert 10 in RING_PINS
    assert "dtparam=spi=on" in BOOT_CONFIG
    assert CONNECTORS["RING"]["type"] == f"{Settings().ring.pixels} x WS2812B"


def test_the_amplifier_is_on_the_pins_of_its_overlay():
    wired = [WIRED["AMPLIFIER", pin] for pin in ("BCLK", "LRC", "DIN", "SD")]
    assert wired == ["GPIO18", "GPIO19", "GPIO21", "GPIO4"]
    assert {18, 19, 21} <= set(AMPLIFIER_PINS)
    assert "dtoverlay=max98357a" in BOOT_CONFIG


def test_no_gpio_has_two_jobs():
    gpios = [name for name in WIRED.values() if name.startswith("GPIO")]
    assert len(gpios) == len(set(gpios))


def test_nothing_that_drives_a_gpio_runs_on_five_volts():
    assert WIRED["HALLS", "VCC"] == "3V3"
    on_five_volts = {device for (device, _), name in WIRED.items() if name == "5V"}
    assert on_five_volts == {"AMPLIFIER", "RING", "SHIFTER"}
    assert all(WIRED[device, "GND"] == "GND" for device, _ in WIRED)


def test_every_wire_that_leaves_the_mast_has_a_plug_pin_of_its_own():
    leaving = [wire.plug for wire in wires() if wire.end.part not in ("AMPLIFIER", "SHIFTER")]
    assert None not in leaving
    assert len(set(leaving)) == len(leaving) == 22


def test_the_plugs_cannot_be_swapped_and_are_on_the_parts_list():
    sizes = [len(CONNECTORS[plug]["pins"]) for plug in ("CASE_PLUG", "HALL_PLUG")]
    listed = re.findall(r"D-sub, (\d+) pins", (HERE / "parts-list.md").read_text("utf-8"))
    assert sizes == list(map(int, listed))
    assert len(set(sizes)) == 2


def test_a_solder_bridge_in_the_case_plug_cannot_put_five_volts_on_a_gpio():
    ends = {int(w.plug.name): w.end for w in wires() if w.plug and w.plug.part == "CASE_PLUG"}
    zigzag = [ends.get(pin) for pin in (1, 6, 2, 7, 3, 8, 4, 9, 5)]
    for button in ("A", "B"):
        at = zigzag.index(("BUTTONS", button))
        assert all(e.part == "BUTTONS" or e.name == "GND" for e in zigzag[at - 2 : at + 3] if e)


def test_the_picture_shows_each_wire_from_pin_to_pin():
    svg = html.unescape((PICTURES / "wiring.svg").read_text("utf-8"))
    words = re.findall(r">([^<>]+)</text>", svg)
    # A wire's row is where it is from, its colour, and where it goes: PART:pin, or PART:pin:label.
    rows = [
        (one.split(":"), other.split(":")) for one, other in zip(words, words[2:], strict=False)
    ]
    for wire in wires():
        for one, other in pairwise(wire.pins):
            if "R1" not in (one.part, other.part):  # WireViz does not name a simple connector
                assert any(set(one) <= set(a) and set(other) <= set(b) for a, b in rows), REDRAW


def test_the_pin_pictures_are_what_the_diagram_gives_today():
    for name, svg in pin_pictures().items():
        assert (PICTURES / name).read_text("utf-8") == svg, REDRAW


def test_the_board_and_the_diagram_ground_the_same_legs_of_the_shifter():
    assert f"ground {', '.join(map(str, SPARE_INPUTS))}." in CONNECTORS["SHIFTER"]["notes"]


@pytest.mark.long
def test_the_picture_is_what_wireviz_draws_today(tmp_path):
    pytest.importorskip("wireviz")
    if not shutil.which("dot"):
        pytest.skip("graphviz is not installed")
    assert words_in(draw_wiring(tmp_path)) == words_in(PICTURES / "wiring.svg")
