"""How Roulette is told: briefly once people know it, and with a little wit."""

import random

import pytest

from pi_app.arbiter import TableSetup, fixed_sentences
from pi_app.dialogue.phrasing import DROPS
from pi_app.games.roulette.wit import COMEBACK, NEAR_THING, ON_A_STREAK, REMARKS
from pi_app.language.template import sentences
from pi_app.messages.cues import Manner
from pi_app.sim.phrasebook import in_english
from tests.pi_app.arbiter.table import MARBLES, A, Table

MOST_WORDS_A_DROP = 10


def old_hands(**setup):
    return Table.in_a_round(games_played=9, **setup)


def heard(host):
    code = host.arbiter.view.language
    return " ".join(in_english(sentence, code) for sentence in sentences(host.said[-1]))


def short_game(seed, players=4, **setup):
    """Play one out. Give the table, and the words for each drop from the third round on."""
    chance = random.Random(seed)
    rules = {"rounds": "8", "broke": "plays-on"}
    host = Table.in_a_round(players=players, house_rules=rules, seed=seed, **setup)
    drops = early = 0
    while not host.arbiter.over:
        counts = len(host.state["round_winners"]) >= 2
        if host.state["phase"] == "target":
            host.put("red", chance.randint(8, 12)).put("red", None)
        if "or stands" in heard(host) and chance.random() < 0.7:
            host.tap(A)
        else:
            host.drop(chance.choice(DROPS))
            drops += counts
        if not counts:
            early = len(host.said)
    return host, len(" ".join(host.said[early:]).split(" ")) / max(drops, 1)


def test_in_brief_it_says_what_changed_and_who_is_next():
    host = old_hands(target=9)
    assert host.drop(3).lately == "Red, three. Blue."
    assert host.drop(3).lately == "Blue, three. Red back to the start. Red."
    assert host.drop("spill").lately == "Red, a spill. Blue needs six, or stands."
    assert host.drop(11).lately == "Blue, eleven. Too far. Red."
    assert host.drop(2).lately == "Red, two. Red wins the round. Next target?"
    assert host.put("red", 8).lately == "Spool eight? Red starts."


def test_in_full_old_hands_still_hear_everything():
    host = old_hands(manner=Manner.FULL)
    assert host.drop(3).lately == "Red, three. Four to go. Blue, seven to go. Drop."
    assert host.drop(9).heard("Blue gives Red a beast. Red has seven. Blue has five.")


@pytest.mark.parametrize("players", [3, 4, 6])
def test_a_short_game_takes_few_words_a_drop(players):
    assert max(short_game(seed, players)[1] for seed in range(8)) <= MOST_WORDS_A_DROP


def test_the_brief_manner_needs_no_sentence_that_a_voice_could_not_make_ahead():
    ahead = set(fixed_sentences(TableSetup(marbles=MARBLES)))
    for seed in range(5):
        host, _ = short_game(seed, games_played=9)
        first_turn = host.said.index("Red.")
        assert set(sentences(" ".join(host.said[first_turn:]))) <= ahead


def test_a_seed_gives_the_same_evening():
    assert short_game(1)[0].said == short_game(1)[0].said


def test_big_moments_are_not_put_the_same_way_twice_running():
    host = old_hands(players=4)
    calls = [host.drop(5).said[-2] for _ in range(3)]
    assert [sentences(call)[0] for call in calls] == [
        f"{name}, a fiver!" for name in ("Red", "Blue", "Green")
    ]
    assert len({sentences(call)[1] for call in calls}) == 3


def test_a_near_thing_a_streak_and_a_comeback_are_remarked_on():
    host = old_hands()
    assert host.drop(3, 8).heard(NEAR_THING[0])
    assert not set(sentences(host.tap(A).drop(3, 9).lately)) & set(REMARKS)
    assert host.tap(A).drop(3, 9).heard(ON_A_STREAK[0])
    host.tap(A).drop(3, 9).tap(A).drop(3, 9)
    assert host.tap(A).drop(9, 3).heard(COMEBACK[0])


def test_a_round_gets_one_remark_at_most():
    for seed in range(5):
        host, _ = short_game(seed)
        remarks = [[s for s in sentences(text) if s in REMARKS] for text in host.said]
        assert max(map(len, remarks)) <= 1
        assert sum(map(len, remarks)) <= len(host.state["round_winners"])


def test_a_short_game_tells_its_last_round_and_why_it_goes_on():
    host = old_hands(house_rules={"rounds": "2"})
    assert host.drop(3, 9).heard("Last round.")
    assert host.tap(A).drop(9, 3).heard("The largest herds are level. One more round.")
    assert host.tap(A).drop(3, 9).heard("Red wins the game.")
