"""What the arbiter does for people who play from a screen."""

from pi_app.messages.inputs import Device, PhonesChanged
from pi_app.messages.outcomes import Refused
from pi_app.messages.requests import BeginGame, CorrectCall, OfferGame
from tests.pi_app.arbiter.table import A, B, Table, without

FICLETS = "game: ficlets\nowner: Ada\nhunter: Ben\ndice: companion"


def restarted():
    return Table(last_sheet=Table.in_a_round().drop(3).sheet)


def form(host, title="Roulette"):
    """Return its people, and what is chosen."""
    (found,) = (form for form in host.arbiter.view.forms if title in form.title)
    return [seat.name for seat in found.seats], {o.key: o.default for o in found.options}


def test_an_event_carries_on_with_the_game_that_is_offered_back():
    for host in (restarted(), restarted().tap(B)):
        assert host.arbiter.view.unfinished
        assert host.play("Blue 4").lines[-2:] == ["Red 3", "Blue 4"]
        assert "Carry on" not in host.arbiter.view.prompt


def test_an_event_that_is_refused_leaves_it_on_offer():
    host = restarted().play("Red 4")
    assert host.sent(Refused)
    assert "Carry on" in host.arbiter.view.prompt


def test_the_menu_asks_before_it_leaves_a_game_that_is_offered_back():
    assert restarted().hold(A).choose("New game").heard("Leave this game unfinished")


def test_questions_wait_for_a_phone_and_a_while_after_it_has_gone():
    host = Table.in_a_round(game="2", devices=without(Device.BUTTONS))
    host.play("Red 7", "Blue 5", "tired").tell(PhonesChanged(connected=True))
    assert host.wait(3600).state["phase"] == "toss"
    assert host.tell(PhonesChanged(connected=False)).wait(290).state["phase"] == "toss"
    assert host.wait(20).lines[-1] == "toss declined"


def test_a_fix_that_loses_later_entries_is_asked_about():
    host = Table.in_a_round().play("Red 3", "Blue 4", "Red stand", "Blue stand", "target 9")
    lines = host.lines
    assert host.tell(CorrectCall(5)).heard("That loses")
    assert host.tap(B).lines == lines
    assert "Blue 5" in host.tell(CorrectCall(5)).tap(A).lines


def test_the_form_has_the_same_people_and_choices():
    host = Table(games=("ficlets",)).tell(BeginGame("players: Una\ngame: 2\norder: each-round"))
    people, chosen = form(host)
    assert people == ["Una"]
    assert (chosen["game"], chosen["order"], chosen["rounds"]) == ("2", "each-round", "")
    assert form(Table(last_sheet=host.play("tired").sheet)) == (people, chosen)
    host.tell(BeginGame(FICLETS))
    assert form(host) == (["Ada", "Ben"], chosen)
    assert form(host, "Ficlets") == (["Ada", "", "Ben", ""], {"dice": "companion"})


def test_a_game_that_is_switched_off_is_not_played_again():
    host = Table(game="ficlets", players=1, seed=1, games=("ficlets",))
    host.tell(BeginGame(FICLETS)).tell(OfferGame("ficlets", offered=False))
    while not host.over:
        host.tap(A)
    assert host.wait(5).tap(A).heard("Ficlets is switched off.")
    assert "Ficlets" not in host.arbiter.view.game.title
    assert "switched off" in host.tell(BeginGame(FICLETS)).sent(Refused)[-1].why
