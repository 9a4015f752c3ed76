"""Ficlets through the arbiter: by disk, buttons and phone."""

import re
from random import Random

import pytest

from firmware.errors import TimediskError
from pi_app.arbiter import ledger
from pi_app.games import registry
from pi_app.games.ficlets import words
from pi_app.messages.cues import Layer, Light, Say
from pi_app.messages.inputs import Device
from pi_app.messages.outcomes import Refused
from pi_app.messages.requests import BeginGame, CorrectCall, OfferGame, PlayLine
from pi_app.messages.views import SeatChoice
from tests.pi_app.arbiter.table import A, B, Table, arbiter_for, without
from tests.pi_app.games.ficlets.game import SMALL_BOARD

EVERYBODY = "owner: Ada\ntrader: Ben\nhunter: Cy\nconductor: Di"
TO_THE_OFFER = ("owner rolls 1", "trader rolls 1", "trader rolls 6")
TO_THE_ESCAPE = ("owner rolls 1", *["trader rolls 1"] * 2, "hunter rolls 1", "conductor rolls 1")


def begun(roles=EVERYBODY, dice="disk", board=None, **setup):
    setup = {"games": ("ficlets",), "seed": 1, "read_file": lambda *_: board, **setup}
    return Table(**setup).tell(BeginGame(f"game: ficlets\n{roles}\ndice: {dice}"))


def test_it_is_not_offered_until_it_is_switched_on():
    table = Table()
    table.tell(BeginGame("game: ficlets\nowner: Ada"))
    assert "switched off" in table.sent(Refused)[-1].why
    assert not table.hold(A).choose("New game").heard("Play ")

    table.tell(OfferGame("ficlets", True)).hold(A).choose("New game")
    assert table.heard("Play Roulette")
    assert table.tap(B).heard("Play Ficlets?")


def test_it_opens_with_the_note_and_the_companion_takes_the_other_roles():
    table = Table(games=("ficlets",)).choose("Play Ficlets?")
    assert table.lately.startswith(words.NOTE)
    assert table.tap(B, B, B, B).heard("Somebody must take a role.")
    table.tap(B, B, B, A).choose("real dice").tap(B)
    assert table.heard("Player 1 plays the Conductor. I play the Owner, the Trader and the Hunter.")
    assert table.heard("Conductor, roll to move. Tap B that many times, then A.")
    assert table.sheet.startswith("game: ficlets\n")


def test_the_phones_form_begins_a_game_with_the_note():
    seats = [SeatChoice(name, "") for name in ("", " Zoë ", "", "")]
    table = Table(games=("ficlets",))
    table.tell(BeginGame(registry.named("ficlets").heading(seats, {"dice": "table"})))
    assert table.lately.startswith(f"{words.NOTE} Zoë plays the Trader.")
    offers = table.arbiter.view.game.offers
    assert [offer.line for offer in offers] == [f"trader rolls {face}" for face in range(1, 7)]
    assert "nobody has taken" in table.tell(BeginGame("game: ficlets")).sent(Refused)[-1].why


@pytest.mark.parametrize(
    "presets", [{"players": 5}, {"players": ("A#1",)}, {"players": ("Passes",)}, {"target": 3}]
)
def test_what_cannot_be_played_is_refused(presets):
    with pytest.raises(TimediskError):
        arbiter_for(game="ficlets", **presets)


def test_the_disk_is_the_die_and_a_spill_is_dropped_again():
    table = begun()
    assert table.drop("spill").heard("Owner, spill. Drop it again. Owner, drop to move.")
    assert table.drop(11).heard("Owner, eleven. That counts as two. The Owner moves two.")
    assert table.heard("The Owner draws a reward card.")


def test_with_no_camera_the_drop_is_counted():
    table = begun(devices=without(Device.CAMERA)).count(8)
    assert table.lines[0] == "owner drops 8"


def test_real_dice_are_counted_with_b_and_the_disk_is_ignored():
    table = begun(dice="table").drop(3)
    assert table.count(5).heard("Owner, five. A move is one to three, so roll again.")
    assert table.count(8).lines[:2] == ["owner rolls 5", "owner rolls 2"]


def test_the_companions_dice_cannot_be_bettered_by_undo():
    table = begun(dice="companion").tap(A, A, A)
    lines = table.lines
    assert table.hold(B).tap(A).lines != lines
    assert table.tap(A).lines == lines


def test_the_dice_can_be_changed_in_play():
    table = begun().hold(A).choose("Change the dice").choose("Shall I roll")
    assert table.heard("Owner, roll to move.")
    assert "dice: companion" in table.sheet


def test_an_offer_starts_at_the_minimum_and_b_adds_a_hundred():
    table = begun().play(*TO_THE_OFFER)
    assert table.tap(A).heard("At 400 dollars.")
    assert table.tap(B, B).heard("At 600 dollars.")
    assert table.tap(A).state["offer"] == {"from": "trader", "people": 1, "price": 600}
    assert table.tap(A).heard("The Owner buys one person, for 600 dollars.")


def test_an_offer_can_be_backed_out_of_and_one_too_dear_is_refused():
    table = begun().play(*TO_THE_OFFER)
    assert table.tap(A, B).hold(B).heard("Will you make an offer?")
    assert table.play("trader offers 1 at 9000").heard("The Owner cannot pay that.")
    assert table.hold(B).heard("Take back the Trader's offer?")


def test_the_conductor_may_help_fewer_and_the_hunter_may_let_them_go():
    table = begun().play(*TO_THE_ESCAPE).drop(9)
    assert table.heard("will you help three people escape, and one whom the Owner holds?")
    assert table.tap(B, A).heard("Hunter, drop for person one of three. Or tap A to let them go.")
    assert table.drop(12).wait(1).tap(A).heard("catches one person. Two people get away.")


def test_undo_takes_back_the_companions_turns_too():
    table = begun("owner: Ada")
    before = table.state
    table.drop(2)
    assert len(table.lines) > 5
    assert table.hold(B).tap(A).heard("Taken back. The Owner is on the start, with 800 dollars.")
    assert (table.state, table.lines) == (before, [])


def test_a_call_is_corrected_however_much_the_companion_has_played_since(monkeypatch):
    monkeypatch.setattr(ledger, "REMEMBERED_EVENTS", 4)
    table = begun("owner: Ada").call(2, 3)
    assert len(table.lines) > 5
    assert table.tell(CorrectCall(1)).heard("Corrected.")
    assert table.lines[0] == "owner drops 1"
    assert registry.read(table.sheet).state() == table.state


def test_speech_does_not_fall_ever_further_behind_a_quick_phone():
    table = begun("owner: Ada", dice="table")
    while table.state["round"] < 8:
        table.tell(PlayLine(table.arbiter.view.game.offers[0].line), listen=False)
    assert table.listen().lately.count("The Conductor helps") <= 2


def test_b_disputes_the_call():
    table = begun().call(2, 3)
    assert table.tap(B).heard("About the Owner's two. Was it a three?")
    assert table.tap(A).heard("Owner, three. The Owner moves three.")


def test_a_game_is_resumed_on_its_own_board_after_the_file_has_changed():
    table = begun(board=SMALL_BOARD.encode()).drop(1)
    later = Table(last_sheet=table.sheet, read_file=lambda *_: b"spoiled")
    assert later.heard("There is an unfinished game, of Ada, Ben, Cy and Di.")
    assert later.tap(A).heard("The Owner is on space four, with 900 dollars.")
    assert later.state == table.state


def test_a_mistake_in_the_board_file_is_said_and_can_be_mended():
    files = [SMALL_BOARD.replace("side = 4", "side = 5", 1).encode()]
    table = Table(games=("ficlets",), read_file=lambda *_: files[-1]).choose("Play Ficlets?")
    assert table.heard("The board file has a mistake: in [owner], side is 5")
    assert table.tap(B).heard("Mend the board file")
    files.append(SMALL_BOARD.encode())
    table.tap(A, A, B, B, B, A, B)
    assert "board: Room 4's board" in table.sheet


def test_the_voice_is_plain_and_only_a_move_is_flashed():
    table = begun(dice="companion", board=SMALL_BOARD.encode())
    del table.outputs[:]
    while not table.over:
        seen, played = len(table.outputs), table.state["phase"]
        table.tap(A)
        flashes = [
            o for o in table.outputs[seen:] if isinstance(o, Light) and o.layer == Layer.EVENT
        ]
        assert not flashes or (played == "move" and not table.over)
    said = " ".join(say.text for say in table.sent(Say))
    assert all(word in said for word in ("buys", "catches", "wins.", "enslaved"))
    assert not re.search(r"!|\bslaves?\b", said)
    assert not any(say.chime for say in table.sent(Say))
    assert table.wait(1).tap(A).heard("Set each piece on its start")


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_pressed_the_journal_replays_to_the_same_game(seed):
    luck = Random(seed)
    roles = "\n".join(luck.sample(EVERYBODY.split("\n"), luck.randint(1, 4)))
    table = begun(roles, ("disk", "table", "companion")[seed % 3], SMALL_BOARD.encode(), seed=seed)
    for _ in range(150):
        act = luck.random()
        if act < 0.3:
            table.call(*luck.sample(range(1, 13), 2), sure=luck.random() < 0.8)
        elif act < 0.95:
            table.tap(luck.choice((A, A, B)), listen=luck.random() < 0.8)
        else:
            table.hold(B)
    assert len(table.games[0]) > 25
    if not table.arbiter.view.undo.endswith("rematch"):
        assert registry.read(table.sheet).state() == table.state
