"""A new table asks for its language, and the simulated people follow any that has a catalogue."""

import json
import re

import pytest

from pi_app.language.catalogue import codes
from pi_app.language.text import wording_in
from pi_app.messages.requests import SetLanguage
from pi_app.runtime.devices import Devices
from pi_app.runtime.modes import Opening
from pi_app.settings import load_settings
from pi_app.storage.data_folder import DataFolder
from pi_app.wizard import words
from tests.evenings.test_demo import demo, timedisk
from tests.support import fakes
from tests.support.harness import FakeHarness, Harness


class NewTable(Harness):
    said, press = FakeHarness.said, FakeHarness.press

    def __init__(self, path, **options):
        self.buttons, self.loop = fakes.FakeSwitches(2), fakes.Listener()
        self.voice = fakes.QuickVoice()
        devices = Devices(
            table=fakes.StillTable(),
            buttons=self.buttons,
            speaker=fakes.FakeSpeaker(),
            voice=self.voice,
        )
        super().__init__(
            DataFolder(path),
            devices,
            listeners=[self.loop],
            opening=Opening.LANGUAGE,
            **options,
        )

    def waits_for(self, text, code):
        wanted = wording_in(code).render(text)
        assert self.clock.run_until(lambda: wanted in self.said, within=25 * len(codes())), (
            self.said
        )
        self.wait(0.5)

    @property
    def language(self):
        return load_settings(self.folder.settings).language


@pytest.mark.parametrize("code", codes())
def test_whoever_taps_a_on_hearing_their_language_has_chosen_it(tmp_path, code):
    with NewTable(tmp_path) as table:
        table.waits_for(words.OFFER_LANGUAGE, code)
        assert table.voice.language == code
        table.press("A")
        table.waits_for(words.BEGIN, code)
        assert table.language == table.voice.language == code


def test_b_goes_on_to_the_next_and_takes_a_slip_back(tmp_path):
    with NewTable(tmp_path) as table:
        table.waits_for(words.OFFER_LANGUAGE, "en")
        for button in "BABA":
            table.press(button)
        table.waits_for(words.BEGIN, codes()[2])
        assert table.language == codes()[2]


def test_a_long_press_counts_as_a_tap(tmp_path):
    with NewTable(tmp_path) as table:
        table.waits_for(words.OFFER_LANGUAGE, "de")
        table.press("A", seconds=2)
        table.waits_for(words.BEGIN, "de")


def test_with_no_answer_it_goes_on_in_english_and_will_ask_again(tmp_path):
    with NewTable(tmp_path) as table:
        table.waits_for(words.BEGIN, "en")
        assert table.said.count("For English, tap A.") == 3
        assert table.language == "ask"


def test_the_page_can_answer(tmp_path):
    with NewTable(tmp_path) as table:
        table.waits_for(words.OFFER_LANGUAGE, "de")
        table.clock.post(SetLanguage("fr"))
        table.waits_for(words.BEGIN, "fr")
        assert table.language == "fr"


def test_a_table_with_no_buttons_does_not_ask(tmp_path):
    with NewTable(tmp_path, without=["buttons"]) as table:
        table.wait(5)
        assert table.said.startswith("Hello, I am the arbiter. Let us learn the board.")


def test_the_demo_plays_in_a_language_that_is_only_a_catalogue(fifth):
    *lines, state = demo("--language", fifth, "--players", 2, "--rounds", 1, "--seed", 9)
    assert state["phase"] == "over"
    assert [line for line in lines if re.search("[A-Za-z]", line.get("say", ""))] == []


@pytest.mark.long
@pytest.mark.parametrize(("players", "game"), [(1, 1), (3, 2), (6, 1), (2, "ficlets")])
@pytest.mark.parametrize("code", codes()[1:])
def test_the_whole_demo_ends_in_each_language(code, players, game):
    options = "--language", code, "--players", players, "--game", game, "--rounds", 4
    run = timedisk("demo", "--fast", "--json", *options)
    assert (run.returncode, run.stderr) == (0, "")
    *lines, state = map(json.loads, run.stdout.splitlines())
    assert wording_in(code).render(words.FINISHED) in [line.get("say") for line in lines]
    assert state["phase"] == "over"


def test_an_unknown_language_is_refused_in_one_line():
    run = timedisk("demo", "--fast", "--language", "xx")
    assert (run.returncode, run.stdout) == (1, "")
    assert (
        run.stderr == f"timedisk: there is no language 'xx': choose one of {', '.join(codes())}\n"
    )
