import pytest

from firmware.errors import TimediskError
from pi_app.games import registry
from pi_app.messages.inputs import Device
from pi_app.messages.observations import ClipEnded
from pi_app.messages.records import GameBegun
from pi_app.messages.requests import BeginGame
from pi_app.messages.views import SeatChoice
from tests.pi_app.arbiter.table import MARBLES, A, B, Table, arbiter_for, without


def joined(count, **setup):
    host = Table(**setup)
    for spool, colour in enumerate(MARBLES[:count], 1):
        host.put(colour, spool)
    return host


def test_players_join_by_marble_and_are_greeted_by_colour():
    host = Table()
    assert host.heard("Who plays?")
    assert host.put("green", 4).heard("Green joins.")
    assert not host.put("green", 5).heard("joins")
    assert host.put("red", 9).tap(A).heard("How long? Tap A for a short game")
    assert host.tap(B).heard("Which game?")
    assert host.tap(B).heard("Game Two. Green and Red. Six beasts each.")
    assert "players: Green, Red\ngame: 2" in host.sheet


def test_b_removes_the_last():
    host = joined(3)
    assert host.tap(B).heard("Green leaves.")
    assert list(host.tap(A, A, A).state["herds"]) == ["Red", "Blue"]


def test_the_short_game_is_eight_rounds_in_which_nobody_sits_out():
    host = joined(3).tap(A, A, A)
    assert host.heard("Four beasts each. Eight rounds. Round one of eight.")
    assert host.sheet.startswith("# timedisk scoresheet, format 2")
    assert "broke: plays-on\nrounds: 8" in host.sheet


@pytest.mark.parametrize("preset", [{"players": 2}, {"game": "2"}])
def test_a_game_that_flags_preset_goes_to_the_last_beast(preset):
    host = joined(2, **preset)
    if not host.state:
        host.tap(A)
    assert host.state
    assert "rounds" not in host.sheet


def test_of_five_the_last_joins_as_soon_as_four_have_begun():
    host = joined(5).tap(A, A, A)
    assert host.heard("Purple joins. Red gives Purple a beast. Blue gives Purple a beast.")
    assert host.state["herds"] == {"Red": 2, "Blue": 2, "Green": 3, "Yellow": 3, "Purple": 2}
    assert host.hold(B).heard("nothing to take back")
    assert Table(last_sheet=host.sheet).tap(A).arbiter.view.game == host.arbiter.view.game


def test_marbles_set_down_together_all_join():
    host = (
        Table().arrange({1: "red", 2: None, 3: "green"}).arrange({1: "red", 2: "blue", 3: "green"})
    )
    assert [seat.name for seat in host.arbiter.view.game.seats] == ["Red", "Blue", "Green"]


def test_marbles_that_were_there_before_the_question_all_join():
    host = Table(last_sheet="players: Una\ntarget 3").arrange({4: "green", 9: "red"})
    assert host.tap(B, A).heard("Green joins. Red joins.")


@pytest.mark.parametrize("felt_for", [0, 5])
def test_a_second_marble_of_one_colour_is_told_so(felt_for):
    host = joined(1).arrange({1: "red", 2: None}).wait(felt_for)
    assert host.arrange({1: "red", 2: "red"}).heard("Red is taken. Choose another colour.")
    assert [seat.name for seat in host.arbiter.view.game.seats] == ["Red"]


def test_a_seventh_is_turned_away():
    assert joined(6).put("black", 9).heard("Six is a full table.")


def test_halls_alone_greet_by_number():
    host = Table(devices=without(Device.CAMERA))
    assert host.arrange({1: None}).heard("Player 1 joins.")
    assert host.arrange({1: None, 2: None}).heard("Player 2 joins.")


def test_a_marble_felt_before_it_is_seen_joins_once():
    host = Table().arrange({1: None})
    assert not host.wait(1).lately
    assert host.arrange({1: "red"}).lately == "Red joins. Next marble, or tap A to start."


def test_a_marble_that_only_brushes_a_spool_does_not_join():
    assert not Table().arrange({1: None}).arrange({}).wait(5).arbiter.view.game.seats


def test_a_colour_seen_after_the_greeting_names_the_player():
    host = Table().arrange({1: None})
    assert host.wait(4).heard("Player 1 joins.")
    assert host.arrange({1: "red"}).heard("Player 1 is Red.")
    assert [seat.name for seat in host.arbiter.view.game.seats] == ["Red"]


def test_with_nothing_to_sense_marbles_players_are_counted():
    host = Table(devices=without(Device.CAMERA, Device.HALLS))
    assert host.heard("How many play?")
    assert len(host.count(5).tap(A, A).state["herds"]) == 5


def test_marbles_that_nothing_feels_can_be_counted_instead():
    host = Table(marbles=())
    assert host.wait(40).heard("Or tap A to count the players")
    assert host.tap(A).count(2).tap(A, A).heard("Player 1 and Player 2.")


def test_an_uncalibrated_board_is_asked_its_numbering():
    host = joined(2, numbering=None).tap(A, A, A)
    assert host.heard("run clockwise?")
    assert host.tap(A).put("red", 9).heard("Spool nine as the target? That is three steps.")


def test_newcomers_are_offered_the_rules_and_may_cut_them_short():
    host = joined(2, games_played=0).tap(A, A, A)
    assert host.heard("Shall I explain")
    assert host.tap(A).heard("Each round has a target spool.")
    assert host.tap(B).heard("Choose a target.")


def test_the_rules_run_on_into_the_game():
    assert joined(2, games_played=0).tap(A, A, A, A).wait(110).heard("Choose a target.")


def test_a_drop_while_players_join_is_nothing():
    host = joined(2).drop(7).tap(A, A, A)
    assert not host.heard("seven")
    assert host.state["phase"] == "target"


def test_house_rules_go_on_the_scoresheet():
    host = Table(players=("Una", "Vic"), house_rules={"order": "each-round"})
    assert "order: each-round" in host.sheet


@pytest.mark.parametrize(
    ("setup", "why"),
    [
        ({"players": 7}, "play with 1 to 6"),
        ({"players": 0}, "0 cannot play"),
        ({"players": ("Una", "una")}, "two players"),
        ({"players": ("Una#",)}, "cannot be written"),
        ({"target": 13}, "no spool 13"),
        ({"game": "3"}, "no game"),
        ({"house_rules": {"order": "never"}}, "expected once or each-round"),
    ],
)
def test_presets_that_cannot_be_played_are_refused_at_once(setup, why):
    with pytest.raises(TimediskError, match=why):
        arbiter_for(**setup)


class TestTarget:
    def test_it_is_the_spool_most_recently_filled_once_confirmed(self):
        host = Table(players=2).put("red", 4).put("red", 7)
        assert host.heard("Spool seven as the target?")
        assert host.lines == []
        assert host.tap(A).heard("All marbles beside twelve.")
        assert host.lines == ["target 7"]

    def test_it_is_asked_once_though_felt_first_and_seen_later(self):
        host = Table(players=2).arrange({7: None}).arrange({7: "red"}).wait(5)
        assert sum("as the target?" in text for text in host.said) == 1

    def test_or_a_drop_of_the_bead(self):
        host = Table(players=2)
        assert host.drop("spill").heard("That is no number.")
        assert host.drop(3).tap(B).heard("Choose a target.")
        assert host.drop(9).tap(A).lines == ["target 9"]

    def test_a_bead_that_rolls_on_changes_the_proposal(self):
        assert Table(players=2).drop(3).call(4, revises=True).tap(A).lines == ["target 4"]

    def test_a_preset_one_is_for_the_first_round_only(self):
        assert Table.in_a_round(target=3).drop(3, 9).heard("Choose a target.")


class TestTheSamePlayers:
    def switched_on(self):
        return Table(last_sheet=Table.in_a_round(players=3).drop(7, 9, 9).play("tired").sheet)

    def test_one_tap_seats_them(self):
        host = self.switched_on()
        assert host.heard("Last time it was Red, Blue and Green. The same again?")
        assert host.tap(A).heard("How long?")
        assert list(host.tap(A, A).state["herds"]) == ["Red", "Blue", "Green"]

    def test_b_asks_who_plays(self):
        assert self.switched_on().tap(B).heard("Who plays?")

    def test_a_strangers_marble_says_no_and_joins(self):
        assert self.switched_on().put("yellow", 1).heard("Yellow joins.")

    def test_their_own_marbles_leave_the_question_open(self):
        assert self.switched_on().put("blue", 1).tap(A).heard("How long?")


class TestResuming:
    def unfinished(self):
        return Table.in_a_round(players=3).drop(3, 9)

    def test_an_unfinished_game_is_offered_back_with_where_the_marbles_belong(self):
        before = self.unfinished()
        host = Table(last_sheet=before.sheet)
        assert host.heard("unfinished game, of Red, Blue and Green.")
        assert host.tap(A).heard("The target is spool seven")
        assert host.heard("Red to spool three. Blue, take your marble off. Green to the start")
        assert host.arbiter.view.game == before.arbiter.view.game
        assert host.drop(2).lines == [*before.lines, "Green 2"]
        assert not host.sent(GameBegun)

    def test_a_call_from_before_the_plug_was_pulled_can_be_corrected(self):
        host = Table(last_sheet=self.unfinished().sheet).tap(A)
        assert host.tap(B).choose("another number").count(2).lines[-1] == "Blue 2"

    def test_leaving_it_takes_an_a(self):
        host = Table(last_sheet=self.unfinished().sheet)
        assert host.tap(B, B).heard("Carry on with it?")
        assert host.tap(B, A).heard("The same again?")

    def test_a_finished_game_is_not_offered(self):
        assert Table(last_sheet="players: Una\ntired").heard("Last time it was Una.")

    def test_an_unreadable_one_is_said_and_left(self):
        host = Table(last_sheet="players: Una\nnonsense")
        assert host.heard("I cannot read the last game.")
        assert host.heard("Who plays?")

    def test_time_stands_if_the_plug_was_pulled_just_before(self):
        sheet = "players: Una\ntarget 9\nUna 2\nTime 1\nTime 6\nUna 1"
        assert Table(last_sheet=sheet).tap(A).lines[-1] == "Time stand"


class TestUnattended:
    def test_it_referees_from_the_first_drop_without_waiting_for_speech(self):
        host = Table(players=2, target=6, unattended=True, numbering=None, games_played=0)
        host.drop(1, 2, 4, 9, 6, 5, listen=False).listen()
        assert host.state["round_winners"] == ["Red", "Red"]
        assert host.heard("Blue, a fiver!")
        assert not host.wait(3600).lately

    def test_a_doubtful_drop_is_said_and_counts_as_its_best_guess(self):
        host = Table.in_a_round(unattended=True)
        assert host.call(3, 4, sure=False).heard("Was that a three?")
        assert host.tell(ClipEnded()).heard("not sure of that drop")
        assert host.drop(2).lines[-2:] == ["Red 3", "Blue 2"]

    def test_sides_and_marbles_do_not_carry_from_one_clip_to_the_next(self):
        host, lines = Table.in_a_round(target=12, unattended=True), []
        for name, side, drop, spools in [
            ("Red", 0, 9, {}),
            ("Blue", 180, 1, {9: "red"}),
            ("Red", 180, 2, {1: "blue"}),
            ("Blue", 180, 3, {}),
        ]:
            host.arrange(spools).drop_from(side, drop).tell(ClipEnded())
            lines.append(f"{name} {drop}")
        assert host.lines[3:] == lines
        assert not [text for text in host.said if "?" in text]

    def test_a_bead_that_moves_corrects_its_call(self):
        host = Table.in_a_round(unattended=True).drop(3).call(4, revises=True)
        assert host.state["steps"]["Red"] == 4

    def test_with_no_presets_the_first_drop_is_the_target(self):
        host = Table(unattended=True, last_sheet="players: Una\ntarget 2")
        assert host.drop(8, 1).lines == ["target 8", "Red 1"]

    def test_game_two_runs_to_its_end(self):
        host = Table.in_a_round(target=1, unattended=True, game="2").drop(*[1, 9] * 7)
        assert host.state["winner"] == "Red"


def test_a_form_that_leaves_out_the_numbering_gets_the_boards():
    seats = [SeatChoice("Una", "red"), SeatChoice("Vic", "blue")]
    other = {"numbering": "counterclockwise"}
    for options, numbering in (({}, "clockwise"), (other, other["numbering"])):
        begin = BeginGame(registry.DEFAULT.heading(seats, options))
        assert f"numbering: {numbering}" in Table(numbering="clockwise").tell(begin).sheet
