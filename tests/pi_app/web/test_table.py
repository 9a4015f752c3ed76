"""Phones at a table that is running in real time."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from pi_app.dialogue.table_setup import Presets
from pi_app.games import registry
from pi_app.messages.camera_orders import TakePicture
from pi_app.messages.cues import Layer, Light, Mark, Say
from pi_app.messages.outcomes import STALE
from pi_app.messages.records import CallReviewed
from pi_app.messages.requests import SayPhoneAddress
from pi_app.settings import Settings, load_settings
from pi_app.web import words
from pi_app.web.page_state import PageState
from pi_app.wizard.words import BUSY
from tests.pi_app.web.served import PATIENCE_S, Served, eventually, open_events


def test_phones_that_tap_the_same_thing_make_one_event(table):
    table.draw_the_order()
    table.drop(3)
    phones = [table.phone() for _ in range(6)]
    view = phones[0].look()["view"]
    with ThreadPoolExecutor(len(phones)) as fingers:
        answers = list(fingers.map(lambda phone: phone.act("undo", view), phones))
    assert sorted(answer.status_code for answer in answers) == [204, 409, 409, 409, 409, 409]
    eventually(lambda: table.events[-2:] == ["Ada 3", "undo"])


def test_a_game_cannot_be_switched_on_while_the_board_is_being_learned(table):
    phone = table.phone()
    eventually(lambda: phone.act("calibrate").status_code == 204)
    eventually(lambda: phone.act("offer", game="ficlets", offered=True).json() == {"error": BUSY})
    table.stop()
    assert not load_settings(table.folder.settings).games.ficlets


def test_a_correction_meant_for_the_call_before_is_refused(table):
    table.draw_the_order()
    table.drop(3)
    phone = table.phone()
    view = phone.look()["view"]
    table.drop(4)
    assert phone.act("correct", view, drop=2).json() == {"error": STALE}
    assert phone.act("correct", drop=2).status_code == 204
    eventually(lambda: table.events[-3:] == ["Ben 4", "undo", "Ben 2"])
    assert eventually(lambda: table.loop.of(CallReviewed))[-1].verdict == 2


def test_the_chances_of_the_next_drop(table):
    table.draw_the_order()
    table.drop(3)
    table.drop(4)
    phone = table.phone()
    ada = phone.look()["game"]["details"]["chances"]
    assert ada == {"land": [6], "move": [1, 2, 3, 4], "out": [5, 7, 8, 9, 10, 11, 12]}
    assert phone.act("play", line="Ada stand").status_code == 204
    assert phone.look()["game"]["details"]["chances"]["land"] == []  # Ben needs a fiver


def test_nobody_watching_costs_no_picture_and_no_view(table, monkeypatch):
    made, snapshot = [], PageState.snapshot
    monkeypatch.setattr(PageState, "snapshot", lambda *given: made.append(1) or snapshot(*given))
    phone = table.phone()
    table.draw_the_order()
    eventually(lambda: "Ada, nine to go." in table.speaker.heard)
    assert (made, table.loop.of(TakePicture)) == ([], [])
    assert phone.get("/api/camera/call").content.startswith(b"\xff\xd8")
    assert phone.look()["call"]["spoken"] == "Ben's two"
    assert made


def test_the_ring_is_mirrored_layer_by_layer_and_an_event_goes_out_by_itself():
    def ring(now):
        return [mark["colour"] for mark in page_state.snapshot(now)["ring"]]

    page_state = PageState((), Settings())
    page_state.take(0, Light(Layer.TURN, (Mark((2,), "blue"),)))
    page_state.take(0, Light(Layer.BOARD, (Mark((1,), "red"),)))
    page_state.take(1, Light(Layer.EVENT, (Mark((3,), "green"),), seconds=2))
    assert (ring(2), page_state.lights.changes_at(2), ring(3)) == (["green"], 3, ["red", "blue"])


@pytest.mark.long
def test_a_stalled_viewer_holds_up_nobody_and_then_skips_to_the_latest_view(table):
    eventually(lambda: table.events)
    phone, taps = table.phone(), 100
    with open_events(table.url, phone.token, stalled=True) as stalled:
        for _ in range(taps):
            phone.act("play", line="Ada spill").raise_for_status()
        latest, missed = phone.look()["view"].encode() + b'"', b""
        stalled.settimeout(PATIENCE_S)
        while latest not in missed:
            missed += stalled.recv(100_000)
        assert missed.count(b"data: {") < taps


def test_guessing_is_slowed(table):
    stranger, code = table.stranger(), table.pairings.invite()
    tries = [stranger.post("/api/pair", json={"code": guess}) for guess in [*"12345", code]]
    assert [answer.status_code for answer in tries] == [403] * 5 + [429]
    assert 0 < int(tries[-1].headers["retry-after"]) <= 60


def test_a_phone_that_is_unpaired_stops_seeing_at_once(table):
    lost, kept = table.phone(), table.phone()
    with lost.watching() as views:
        next(views)
        (other,) = (phone for phone in kept.get("/api/phones").json() if not phone["you"])
        kept.delete(f"/api/phones/{other['id']}").raise_for_status()
        table.draw_the_order()
        assert all(view["call"] is None for view in views)
    assert lost.get("/api/history").status_code == 401


def test_the_menu_says_the_address_and_a_code_that_works(table):
    table.post(SayPhoneAddress())
    said = eventually(lambda: [say.text for say in table.loop.of(Say) if "code" in say.text])[0]
    assert "One two seven, dot, zero, dot, zero, dot, one, colon" in said
    assert not any("no phone page" in say.text for say in table.loop.of(Say))
    assert words.code(table.pairings.invite()) in said


def test_the_address_and_the_code_are_said_in_the_tables_language(tmp_path):
    with Served(tmp_path, language="de") as table:
        table.post(SayPhoneAddress())
        said = eventually(lambda: [say.text for say in table.loop.of(Say) if "Code" in say.text])[0]
    assert "Eins zwei sieben, Punkt, null, Punkt, null, Punkt, eins, Doppelpunkt" in said


def test_a_busy_port_does_not_stop_play(tmp_path, caplog):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        with Served(tmp_path, port=taken.getsockname()[1]) as table:
            table.draw_the_order()
        assert table.url is None
    assert "play goes on without it" in caplog.text


def test_a_busy_port_is_taken_once_it_is_free(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("pi_app.web.page.RETRY_S", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Served(tmp_path, port=port) as table:
            assert table.page.address is None
            taken.close()
            table.url = eventually(lambda: table.page.address).url
            assert table.url == f"http://127.0.0.1:{port}/"
            assert table.phone().look()["game"]["state"]
    assert caplog.text.count("cannot have port") == 1


def test_calls_are_made_ahead_in_the_names_that_a_phone_gives(table):
    seats = [{"name": "Zoë", "colour": "red"}]
    table.phone().act("begin", game="1", seats=seats).raise_for_status()
    eventually(lambda: "Zoë, seven." in table.voice.made_ahead[-1])
    table.phone().act("play", line="target 7").raise_for_status()
    assert sum("Zoë, seven." in sentences for sentences in table.voice.made_ahead) == 1


def test_the_knobs_and_the_switch_for_ficlets_are_saved(table):
    phone = table.phone()
    phone.post("/api/act", json={"do": "volume", "level": 0.25}).raise_for_status()
    phone.post("/api/act", json={"do": "brightness", "level": 1}).raise_for_status()
    assert [form["offered"] for form in phone.look()["forms"]] == [None, False]
    phone.act("offer", game="Ficlets", offered=True).raise_for_status()
    shown = phone.look()
    assert (shown["volume"], shown["brightness"], shown["forms"][1]["offered"]) == (0.25, 1, True)
    eventually(lambda: load_settings(table.folder.settings).games.ficlets)
    saved = load_settings(table.folder.settings)
    assert (saved.sound.volume, saved.ring.brightness) == (0.25, 1)


def test_manner_and_speed_are_shown_and_saved(table):
    phone = table.phone()
    for wrong in ({"do": "manner", "manner": "loud"}, {"do": "speed", "level": 3}):
        assert phone.post("/api/act", json=wrong).status_code == 400
    phone.post("/api/act", json={"do": "manner", "manner": "chimes"}).raise_for_status()
    phone.post("/api/act", json={"do": "speed", "level": 1.2}).raise_for_status()
    eventually(lambda: (phone.look()["manner"], phone.look()["speed"]) == ("chimes", 1.2))
    eventually(lambda: load_settings(table.folder.settings).sound.speed == 1.2)
    assert load_settings(table.folder.settings).sound.manner == "chimes"


def test_only_a_game_that_asks_for_rounds_is_short_and_any_seats_five(table):
    phone = table.phone()
    seats = [{"name": "", "colour": c} for c in ("red", "blue", "green", "yellow", "purple")]
    phone.act("begin", game="1", seats=seats).raise_for_status()
    assert "rounds" not in phone.get("/api/history/2/scoresheet").text
    phone.act("begin", game="1", seats=seats, options={"rounds": "8"}).raise_for_status()
    sheet = phone.get("/api/history/3/scoresheet").text
    assert "broke: plays-on\nrounds: 8" in sheet
    assert len(registry.read(sheet).state()["herds"]) == 5


def test_every_game_has_its_rules_and_a_name_stays_on_its_line(table):
    phone = table.phone()
    for form in phone.look()["forms"]:
        assert "<strong>Ruling" in phone.get(f"/api/rules/{form['rules']}").text
    seats = [{"name": "Zoë\ngame: 2", "colour": "red"}, {"name": "", "colour": "blue"}]
    phone.act("begin", game="1", seats=seats).raise_for_status()
    summary = registry.read(phone.get("/api/history/2/scoresheet").text).summary()
    assert (summary.title, summary.players) == ("Roulette, Game 1", ("Zoë game: 2", "Blue"))


def test_a_game_begins_as_it_is_named_and_takes_the_tables_rules(tmp_path):
    seats = [{"name": "Una", "colour": "red"}, {"name": "Vic", "colour": "blue"}]
    with Served(tmp_path, Presets(), house_rules={"order": "each-round"}) as table:
        phone = table.phone()
        assert phone.act("begin", game="2", seats=seats, options={"game": "1"}).status_code == 409
        phone.act("begin", game="2", seats=seats).raise_for_status()
        assert "game: 2\n" in (sheet := phone.get("/api/history/1/scoresheet").text)
        assert "order: each-round" in sheet
