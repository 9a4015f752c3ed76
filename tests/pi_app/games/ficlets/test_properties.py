"""Whole games on random boards, with random choices."""

from random import Random

import pytest

from pi_app.dialogue.phrasing import DROPS
from pi_app.games import registry
from pi_app.games.ficlets import model, rules, tuning
from pi_app.games.ficlets.board import BoardRing, Card, Role
from pi_app.games.ficlets.board_file import edition
from pi_app.games.ficlets.heading import Terms
from pi_app.games.ficlets.model import LEAST_PRICE, Phase
from pi_app.games.ficlets.scoresheet import Scoresheet
from tests.pi_app.games.ficlets.game import board

MOST_EVENTS = 20_000


def random_board(luck):
    def ring():
        corners = sorted(luck.randrange(0, 3000, 25) for _ in range(4))
        return BoardRing(luck.choice((4, 6, 8)), luck.randrange(500), tuple(corners))

    def deck():
        return [
            Card("a # b | c", luck.randint(-400, 400), luck.randint(-4, 4), luck.random() < 0.2)
            for _ in range(luck.randint(1, 4))
        ]

    return board(deck(), deck(), **{role: ring() for role in Role})


def random_line(sheet, luck):
    state = sheet.now
    if state.phase == Phase.OFFER and luck.random() < 0.8:
        people = luck.randint(1, state.players[state.turn].holds)
        return sheet.line(model.Offer(people, LEAST_PRICE[state.turn] + luck.randrange(300)))
    if state.phase == Phase.OFFER or (state.phase == Phase.PURSUIT and luck.random() < 0.2):
        return sheet.line(model.Pass())
    if state.offer:
        return sheet.line(
            model.OfferReply(rules.can_pay(state, state.offer) and luck.random() < 0.5)
        )
    if state.phase == Phase.HELP:
        return sheet.line(luck.choice(rules.ways_to_help(state)))
    return (luck.random() < 0.5 and sheet.line_for(luck.choice(DROPS))) or sheet.companions_line()


@pytest.fixture(scope="module", params=range(25))
def sheet(request):
    luck = Random(request.param)
    on = random_board(luck) if request.param % 5 else edition()
    sheet = Scoresheet(Terms(on, dict.fromkeys(Role, "Ada"), seed=request.param))
    while not sheet.over and len(sheet) < MOST_EVENTS:
        sheet.play(random_line(sheet, luck))
    return sheet


def test_every_game_ends_with_one_player_on_a_last_corner(sheet):
    rings, players = sheet.terms.board.rings, sheet.now.players
    assert [role for role in Role if players[role].space == rings[role].goal] == [sheet.now.winner]


def test_money_and_people_are_accounted_for(sheet):
    money = {role: ring.money for role, ring in sheet.terms.board.rings.items()}
    people = 0
    steps = [(sheet.opening_outcomes, sheet.before(0))]
    for outcomes, state in steps + [(entry.outcomes, entry.after) for entry in sheet.entries]:
        for outcome in outcomes:
            match outcome:
                case model.Income(holds):
                    money["owner"] += 300 * holds
                    people += 1
                case model.DrewCard(role, _, card):
                    money[role] = max(money[role] + card.money, 0)
                case model.Traded(gained):
                    people += gained
                case model.Sold(seller, offer):
                    money["owner"] -= offer.people * offer.price
                    money[seller] += offer.people * offer.price
                case model.OfferRefused(_, fee):
                    money["hunter"] += fee
                case model.Helped(helps):
                    money["conductor"] += 50 * (helps.people + helps.from_owner)
                    people += helps.people
                case model.Escaped(free=free):
                    money["conductor"] += 50 * free
        holds = [player.holds for player in state.players.values()]
        assert {role: player.money for role, player in state.players.items()} == money
        assert sum(holds) + state.fleeing + state.free == people
        assert min(*holds, *money.values()) >= 0


def test_no_refusal_is_paid_for_twice(sheet):
    fees = caught = 0
    for outcome in (outcome for entry in sheet.entries for outcome in entry.outcomes):
        fees += outcome.fee if isinstance(outcome, model.OfferRefused) else 0
        caught += outcome.caught if isinstance(outcome, model.Escaped) else 0
        assert fees <= 25 * caught


def test_no_corner_is_passed_without_its_sum(sheet):
    for index, entry in enumerate(sheet.entries):
        for role, ring in sheet.terms.board.rings.items():
            before, after = sheet.before(index).players[role], entry.after.players[role]
            by_card = sum(o.money for o in entry.outcomes if isinstance(o, model.DrewCard))
            for corner, needs in enumerate(ring.corners):
                if before.space < 1 + corner * ring.side <= after.space:
                    assert before.money + by_card >= needs


def test_a_sheet_is_read_back_the_same_and_undo_restores(sheet):
    lines = [sheet.move(index).line for index in range(len(sheet))]
    again = registry.read("\n".join([sheet.heading, *lines]))
    assert (again.terms, again.entries) == (sheet.terms, sheet.entries)
    for index in reversed(range(len(sheet))):
        again.play("undo")
        assert again.now == sheet.before(index)


@pytest.mark.parametrize("games", [200, pytest.param(4000, marks=pytest.mark.long)])
def test_the_default_board_is_balanced(games):
    tried = tuning.trial(edition(), games)
    assert all(0.15 <= share <= 0.35 for share in tried.shares.values()), tried.shares
    assert 15 <= tried.turns_at(0.05) <= tried.turns_at(1) <= 30
    assert tried.balanced


def test_the_default_boards_starting_money_covers_each_first_corner():
    assert all(ring.money >= ring.corners[0] for ring in edition().rings.values())
