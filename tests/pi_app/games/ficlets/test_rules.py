from collections import Counter

import pytest

from pi_app.games.ficlets import rules
from pi_app.games.ficlets.board import BoardRing, Card
from pi_app.games.ficlets.model import Phase
from pi_app.games.protocol import RuleError
from tests.pi_app.games.ficlets.game import BLANK, Game, board

TOLLS = BoardRing(8, 0, (100, 500, 900, 1500))
JAIL = Card("Go to jail.", jail=True)


def test_the_sheets_own_example():
    game = Game(
        "hunter", on=board(conductor=TOLLS), owner={"holds": 3}, conductor={"space": 8}
    ).play("hunter rolls 1")
    assert (game.awaits, game["spaces"]["conductor"]) == (("conductor", "escape"), 8)

    game.play("conductor rolls 5", "conductor helps 5 + 1")
    assert (game["money"]["conductor"], game["holds"]["owner"], game["fleeing"]) == (300, 2, 6)

    game.play(*(f"hunter rolls {face}" for face in (3, 2, 5, 1, 2, 6)))
    assert (game["money"]["conductor"], game["holds"]["hunter"], game["escaped"]) == (500, 2, 4)


def test_the_owner_gains_a_person_and_is_then_paid_for_each():
    game = Game("conductor", "escape", owner={"holds": 2})
    game.play("conductor rolls 1", "conductor helps 0")
    assert (game["holds"]["owner"], game["money"]["owner"], game["round"]) == (3, 900, 2)


def test_a_move_is_rolled_again_on_four_to_six():
    game = Game().play("owner rolls 4", "owner rolls 6", "owner drops spill", "owner drops sloppy")
    assert (game.awaits, game["spaces"]["owner"]) == (("owner", "move"), 2)
    assert game.play("owner rolls 2")["spaces"]["owner"] == 4


def test_the_disk_folds_evenly():
    moves = Counter(rules.fold(number, Phase.MOVE) for number in range(1, 13))
    faces = Counter(rules.fold(number, Phase.TRADE) for number in range(1, 13))
    assert (moves, faces) == (dict.fromkeys((1, 2, 3), 4), dict.fromkeys(range(1, 7), 2))
    assert Game().play("owner drops 11")["spaces"]["owner"] == 4


@pytest.mark.parametrize(("money", "space", "phase"), [(499, 8, "move"), (500, 10, "card")])
def test_a_corners_sum_is_shown_and_not_paid(money, space, phase):
    game = Game(on=board(owner=TOLLS), owner={"space": 7, "money": money}).play("owner rolls 3")
    assert (game["spaces"]["owner"], game["money"]["owner"], game["phase"]) == (space, money, phase)


def test_a_star_draws_only_when_landed_on():
    assert Game().play("owner rolls 3").awaits == ("owner", "card")
    assert Game(owner={"space": 4}).play("owner rolls 2").awaits == ("trader", "move")


def test_a_corner_rewards_each_player_once():
    back = board(reward=[Card("Back.", move=-2)])
    game = Game(on=back, owner={"space": 8}).play("owner rolls 1", "owner draws reward 1")
    game.play("trader rolls 1", "trader rolls 1", "hunter rolls 1", "conductor rolls 1")
    game.play("conductor rolls 1", "conductor helps 0", "owner rolls 3")
    assert (game["spaces"]["owner"], game.awaits) == (10, ("trader", "move"))


def test_a_corner_and_a_star_in_one_move_draw_the_reward_first():
    game = Game(on=board(owner=BoardRing(4, 0, (0, 0, 0, 0))), owner={"space": 4}).play(
        "owner rolls 3"
    )
    with pytest.raises(RuleError, match="the Owner is to draw a card"):
        game.play("owner draws risk 1")
    assert game.play("owner draws reward 1", "owner draws risk 1").awaits == ("trader", "move")


@pytest.mark.parametrize(
    ("card", "money", "space"),
    [
        (Card("x", money=-900), 0, 5),
        (Card("x", move=6), 100, 8),
        (Card("x", money=400, move=8), 500, 13),
        (Card("x", move=-12), 100, 0),
    ],
)
def test_a_card_obeys_the_sums_and_draws_no_other(card, money, space):
    game = Game(on=board(risk=[card], owner=TOLLS), owner={"money": 100})
    game.play("owner rolls 3", "owner draws risk 1")
    assert (game["money"]["owner"], game["spaces"]["owner"]) == (money, space)
    assert game.awaits == ("trader", "move")


def test_a_card_comes_again_only_when_the_deck_is_spent():
    game = Game(on=board(risk=[BLANK, BLANK])).play("owner rolls 3", "owner draws risk 2")
    with pytest.raises(RuleError, match="risk card 2 is not in the deck: draw one of 1"):
        game.play("trader rolls 3", "trader draws risk 2")
    game.play("trader draws risk 1", "trader rolls 1", "hunter rolls 3", "hunter draws risk 2")


@pytest.mark.parametrize(("face", "holds", "to_play"), [(3, 0, "hunter"), (4, 1, "trader")])
def test_the_trader_gains_on_four_to_six(face, holds, to_play):
    game = Game("trader", "trade").play(f"trader rolls {face}")
    assert (game["holds"]["trader"], game["to_play"]) == (holds, to_play)


def test_a_sale_and_one_offer_a_turn():
    game = Game("trader", "offer", owner={"money": 1000}, trader={"holds": 3})
    game.play("trader offers 2 at 450", "owner accepts")
    assert game["money"] == {"owner": 100, "trader": 900, "hunter": 0, "conductor": 0}
    assert game["holds"] == {"owner": 2, "trader": 1, "hunter": 0, "conductor": 0}
    assert game.awaits == ("hunter", "move")


@pytest.mark.parametrize(
    ("seller", "lines", "why"),
    [
        ("trader", ["trader offers 1 at 399"], "400 or more"),
        ("hunter", ["hunter offers 1 at 699"], "700 or more"),
        ("hunter", ["hunter offers 3 at 700"], "holds 2"),
        ("hunter", ["hunter offers 0 at 700"], "holds 2"),
        ("hunter", ["hunter offers 2 at 700", "owner accepts"], "has 1399, not 1400"),
        ("hunter", ["owner accepts"], "not for the owner"),
    ],
)
def test_offers_that_are_refused_by_the_rules(seller, lines, why):
    game = Game(seller, "offer", owner={"money": 1399}, **{seller: {"holds": 2}})
    with pytest.raises(RuleError, match=why):
        game.play(*lines)


def test_the_hunter_is_paid_once_for_each_person_refused():
    game = Game("hunter", "offer", hunter={"holds": 3})
    game.play("hunter offers 2 at 700", "owner refuses")
    assert (game["money"]["hunter"], game["holds"]["hunter"]) == (50, 3)
    game.play("conductor rolls 1", "conductor rolls 1", "conductor helps 0", "owner rolls 1")
    game.play("trader rolls 1", "trader rolls 1", "hunter rolls 1")
    assert game.play("hunter offers 3 at 700", "owner refuses")["money"]["hunter"] == 75


def test_the_trader_gets_nothing_for_a_refusal():
    game = Game("trader", "offer", trader={"holds": 1})
    assert game.play("trader offers 1 at 400", "owner refuses")["money"]["trader"] == 0


@pytest.mark.parametrize(("holds", "line"), [(1, "helps 4"), (0, "helps 3 + 1")])
def test_the_conductor_helps_no_more_than_there_are(holds, line):
    game = Game("conductor", "escape", owner={"holds": holds}).play("conductor rolls 3")
    with pytest.raises(RuleError, match="too many"):
        game.play(f"conductor {line}")


def test_the_hunter_may_stop():
    game = Game("conductor", "escape").play("conductor rolls 3", "conductor helps 3")
    game.play("hunter rolls 6", "hunter passes")
    assert (game["holds"]["hunter"], game["escaped"], game["money"]["conductor"]) == (1, 2, 250)


def test_a_jailed_hunter_finishes_the_turn_then_catches_nobody_and_loses_one():
    game = Game("hunter", on=board(risk=[JAIL]), hunter={"holds": 1})
    game.play("hunter rolls 3", "hunter draws risk 1", "hunter offers 1 at 700", "owner refuses")
    game.play("conductor rolls 1", "conductor rolls 2", "conductor helps 2")
    assert (game["escaped"], game["money"]["conductor"], game["jailed"]) == (2, 200, ["hunter"])

    game.play("owner rolls 1", "trader rolls 1", "trader rolls 1")
    assert (game.awaits, game["jailed"]) == (("conductor", "move"), [])
    game.play("conductor rolls 1", "conductor rolls 2", "conductor helps 2")
    assert game.awaits == ("hunter", "pursuit")


def test_a_jailed_owner_may_buy_but_has_no_gain_or_income():
    game = Game("hunter", "offer", owner={"jailed": True, "money": 700}, hunter={"holds": 1})
    game.play("hunter offers 1 at 700", "owner accepts")
    game.play("conductor rolls 1", "conductor rolls 1", "conductor helps 0")
    assert (game["holds"]["owner"], game["money"]["owner"], game["to_play"]) == (1, 0, "trader")


def test_the_last_corner_wins_at_once_with_no_exact_roll_and_no_card():
    game = Game("trader", trader={"space": 24}).play("trader rolls 3")
    assert (game["winner"], game["spaces"]["trader"]) == ("trader", 25)
    assert game.awaits == (None, "over")
    with pytest.raises(RuleError, match="the game is over"):
        game.play("trader rolls 1")
    assert game.play("undo")["winner"] is None


def test_a_card_can_win():
    game = Game(on=board(risk=[Card("On.", move=6)]), owner={"space": 20})
    assert game.play("owner rolls 1", "owner draws risk 1")["winner"] == "owner"
