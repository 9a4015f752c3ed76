"""How Roulette is told: briefly once people know it, and with a little wit."""

import random
import re
from statistics import fmean

import pytest

from pi_app.arbiter import fixed_sentences
from pi_app.dialogue.phrasing import DROPS
from pi_app.dialogue.table_setup import Fittings, TableSetup
from pi_app.games.roulette.quips import COMEBACK, NARROW_WIN, ON_A_STREAK, REMARKS
from pi_app.language.catalogue import codes
from pi_app.language.template import sentences
from pi_app.messages.cues import Manner
from tests.pi_app.arbiter.table import MARBLES, A, Table
from tests.support.phrasebook import in_english

MOST_WORDS_A_DROP = 10


def old_hands(**setup):
    return Table.in_a_round(games_played=9, **setup)


def heard(host):
    code = host.arbiter.view.language
    return " ".join(in_english(sentence, code) for sentence in sentences(host.said[-1]))


def count_words(texts):
    return sum(any(map(str.isalnum, word)) for text in texts for word in text.split())


def short_game(seed, players=4, **setup):
    """Play one out. Give the table, and the words for each drop from the third round on."""
    chance = random.Random(seed)
    rules = {"rounds": "8", "broke": "plays-on"}
    host = Table.in_a_round(players=players, house_rules=rules, seed=seed, **setup)
    drops = early = 0
    while not host.over:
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
    host.drops_counted = drops
    return host, count_words(host.said[early:]) / max(drops, 1)


def assert_made_ahead(host, ahead):
    """Only who pays and the score are made on the spot, while two other sentences are heard."""
    code = host.arbiter.view.language
    told = [[(each, in_english(each, code)) for each in sentences(text)] for text in host.said]
    first_turn = [utterance[0][1] for utterance in told].index("Red's turn.")
    for utterance in told[first_turn:]:
        for place, (sentence, english) in enumerate(utterance):
            if sentence not in ahead:
                assert place >= 2, english
                assert re.search(r" (pay\.|has |have )", english)


def test_in_brief_it_says_what_changed_and_who_is_next():
    host = old_hands(target=9)
    assert host.drop(3).lately == "Red, three. Blue's turn."
    assert host.drop(3).lately == "Blue, three. Red back to the start. Red's turn."
    assert host.drop("spill").lately == "Red, a spill. Blue needs six, or stands."
    assert host.drop(11).lately == "Blue, eleven. Out. Red's turn."
    assert host.drop(2).lately == (
        "Red, two. Round one to Red. Blue pays. Red has seven, Blue five. Next target?"
    )
    assert host.put("red", 8).lately == "Eight? Red starts."


def test_in_brief_a_round_ends_with_its_number_who_pays_and_the_score():
    host = old_hands(players=4, house_rules={"broke": "plays-on"})
    assert host.drop(3, 9, 9, 9).heard("Round one to Red. All pay. Red has six, the rest two.")
    assert host.tap(A).drop(9, 3, 9, 9).heard("Red has five, Blue five, the rest one.")
    host.tap(A).drop(3, 9, 9, 9)
    assert (
        host.tap(A)
        .drop(9, 9, 3, 9)
        .heard("Round four to Green. Red and Blue pay. Red has seven, Blue three, Green two.")
    )
    assert host.tap(A).drop(9, 9, 9, 9).heard("Round five is a tie. Red has seven,")


@pytest.mark.parametrize(
    ("manner", "score"),
    [(Manner.BRIEF, "Red has seven, Blue five."), (Manner.FULL, "Red has seven. Blue has five.")],
)
def test_the_end_of_a_game_gives_the_score(manner, score):
    by_rounds = old_hands(manner=manner, house_rules={"rounds": "1"}).drop(3, 9)
    tired = old_hands(manner=manner).drop(3, 9).play("tired")
    for host in (by_rounds, tired):
        assert host.heard(score)
        assert host.heard("Red wins the game.")


def test_level_herds_are_given_as_one():
    assert old_hands().drop(9, 9).heard("All have six.")


def test_in_full_old_hands_still_hear_everything():
    host = old_hands(manner=Manner.FULL)
    assert host.drop(3).lately == "Red, three. Four to go. Blue, seven to go. Drop."
    assert host.drop(9).heard("Blue gives Red a beast. Red has seven. Blue has five.")


@pytest.mark.parametrize("players", [3, 4, 6])
def test_a_short_game_takes_few_words_a_drop(players):
    assert max(short_game(seed, players)[1] for seed in range(8)) <= MOST_WORDS_A_DROP


def test_the_brief_manner_keeps_nobody_waiting_for_the_voice():
    ahead = set(fixed_sentences(TableSetup(fittings=Fittings(marbles=MARBLES))))
    for seed in range(5):
        host, _ = short_game(seed, games_played=9)
        assert_made_ahead(host, ahead)


@pytest.mark.long
@pytest.mark.parametrize("code", codes())
def test_ten_words_a_drop_on_average_at_a_table_of_any_size(code):
    averages = {}
    for players in (1, 2, 3, 4, 6):
        games = [short_game(seed, players, language=code) for seed in range(10)]
        drops = [host.drops_counted for host, _ in games]
        averages[players] = fmean([words_a_drop for _, words_a_drop in games], drops)
    print(code, {players: round(words, 1) for players, words in averages.items()})
    assert max(averages.values()) <= MOST_WORDS_A_DROP


def test_a_seed_gives_the_same_evening():
    assert short_game(1)[0].said == short_game(1)[0].said


def test_good_news_is_not_put_the_same_way_twice_running():
    host = old_hands(players=4)
    assert len({sentences(host.drop(7).lately)[1] for _ in range(3)}) == 3


def test_nobody_who_goes_out_is_joked_about():
    host = old_hands(players=4)
    for name in ("Red", "Blue", "Green"):
        assert host.drop(5).said[-2] == f"{name}, a fiver! Out."


def test_the_plain_manner_is_brief_with_no_remark_and_no_playful_wording():
    brief, plain = (
        " ".join(short_game(2, games_played=9, manner=manner)[0].said)
        for manner in (Manner.BRIEF, Manner.PLAIN)
    )
    assert set(sentences(brief)) & set(REMARKS)
    unplayful = re.sub("On the dot!|Right on time!", "On the target!", brief)
    assert sentences(plain) == [each for each in sentences(unplayful) if each not in REMARKS]


def test_a_near_thing_a_streak_and_a_comeback_are_remarked_on():
    host = old_hands()
    assert host.drop(3, 8).heard(NARROW_WIN[0])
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
