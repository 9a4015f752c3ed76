"""No slip of a finger costs a turn or a game, wherever the game stands."""

import random
import re

import pytest

from pi_app.dialogue.phrasing import DROPS
from pi_app.games import registry
from pi_app.language.catalogue import LOCALE, forms, read_catalogue
from pi_app.messages.cues import Manner
from pi_app.messages.inputs import Device
from tests.pi_app.arbiter.table import A, B, Table, without

SEEDS = [range(60), pytest.param(range(60, 1000), marks=pytest.mark.long)]


def somewhere_in_a_game(seed):
    """Return a table that has taken up a game of random moves."""
    chance = random.Random(seed)
    names = ["Red", "Blue", "Green", "Yellow"][: chance.randint(1, 4)]
    heading = f"players: {', '.join(names)}\ngame: {chance.choice('122')}\nrounds: 2"
    match, lines = registry.read(heading), []
    for _ in range(chance.randrange(1, 30)):
        state = match.state()
        if state["phase"] == "over":
            break
        moves = {"target": ["target 9", "target 12"], "toss": ["toss lost", "toss won"]}
        drops = [match.line_for(drop) for drop in (1, 2, 3, chance.choice(DROPS))]
        stands = [f"{state['to_play']} stand"] * 3 * state["may_stand"]
        lines.append(match.play(chance.choice(moves.get(state["phase"], drops + stands))))
        while forced := match.forced_line():
            lines.append(match.play(forced))
    missing = chance.choice([(), (), (Device.CAMERA,), (Device.SPEAKER,)])
    *earlier, last = lines
    host = Table(
        last_sheet="\n".join([heading, *earlier]),
        devices=without(*missing),
        manner=chance.choice(list(Manner)),
        games_played=chance.choice([0, 5]),
    ).tap(A)
    return (host if len(host.lines) == len(lines) else host.play(last)).wait(3)


def rounds_and_games(host):
    """How many rounds of the first game have ended, whether the game has, and the herds."""
    state = registry.read("\n".join(host.games[0])).state()
    return len(state["round_winners"]), state["phase"] in ("toss", "over"), state["herds"]


@pytest.mark.parametrize("seeds", SEEDS, ids=["few", "many"])
def test_one_press_is_confirmed_or_undone_by_one_more(seeds):
    undone = 0
    for seed in seeds:
        for press in (Table.tap, Table.hold):
            for button in (A, B):
                host = somewhere_in_a_game(seed)
                before = host.lines
                press(host, button)
                if host.lines != before and not b_counts_drops(host):
                    assert host.tap(B).lines == before, (seed, host.said[-4:])
                    undone += 1
    assert undone


def b_counts_drops(host):
    """With no camera, a target or a rematch is taken back by holding B. Neither costs a turn."""
    is_harmless = not host.lines or host.lines[-1].startswith("target")
    return is_harmless and Device.CAMERA not in host.arbiter._host.setup.fittings.devices


@pytest.mark.parametrize("seeds", SEEDS, ids=["few", "many"])
def test_impatient_taps_end_no_round_and_no_game(seeds):
    for seed in seeds:
        chance, host = random.Random(seed), somewhere_in_a_game(seed)
        before = rounds_and_games(host)
        if chance.random() < 0.5:
            host.hold(A)
        for _ in range(10):
            host.tap(A, listen=False).pass_time(chance.uniform(0.2, 1.8))
        assert rounds_and_games(host) == before, (seed, host.said[-6:])


def test_b_takes_back_a_stand_at_once_and_then_disputes_as_ever():
    host = Table.in_a_round().drop(1, 2).tap(A)
    assert host.tap(B).heard("Taken back.")
    assert host.state["to_play"] == "Red"
    assert host.tap(B).heard("About Blue's two.")


def test_a_drop_closes_the_question_of_a_stand_and_counts():
    host = Table.in_a_round().drop(1, 2).tap(A)
    assert host.tap(A).heard("Blue, stand and end the round?")
    assert host.drop(3).lines[-2:] == ["Red stand", "Blue 3"]


def test_no_question_is_put_in_the_negative():
    texts = [forms(message.id)[0] for message in read_catalogue(LOCALE / "timedisk.pot")]
    questions = [question for text in texts for question in re.findall(r"[^.?]*\?(?!\w)", text)]
    assert len(questions) > 50
    assert list(filter(re.compile(r"(?i)\b(not?|nobody|never|none)\b|n't").search, questions)) == []
