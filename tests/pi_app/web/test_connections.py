import select
import socket
from contextlib import ExitStack

from pi_app.messages.inputs import PhonesChanged
from pi_app.web import duplicate_taps, loop_bridge, receipts, sockets
from tests.pi_app.web.served import PATIENCE_S, eventually, open_events


def test_silent_connections_make_room_and_time_out(table, monkeypatch):
    phone, address = table.phone(), ("127.0.0.1", table.page.address.port)
    with ExitStack() as stack, phone.watching() as views:
        next(views)
        connect = socket.create_connection
        silent = [stack.enter_context(connect(address, PATIENCE_S)) for _ in range(200)]
        silent[-1].sendall(b"GET / HT")
        eventually(lambda: phone.get("/api/phones").status_code == 200)
        monkeypatch.setattr(sockets, "IDLE_S", 0.3)
        assert not any(connection.recv(1) for connection in silent)
        table.draw_the_order()
        assert any(view["call"] for view in views)


def test_a_quiet_table_sends_beats_while_other_phones_come_and_go(table, monkeypatch):
    monkeypatch.setattr(loop_bridge, "BEAT_S", 1)
    other = table.phone()
    with open_events(table.url, table.phone().token) as viewer:

        def hears_a_beat():
            other.look()
            return select.select([viewer], [], [], 0)[0] and b"event: beat" in viewer.recv(100_000)

        eventually(hears_a_beat)


def test_the_table_knows_of_a_phone_but_not_of_a_display(table):
    phone = table.phone()
    with phone.stream("GET", "/api/events?display") as display:
        next(lines := display.iter_lines())
        phone.look()
        news = [PhonesChanged(connected=True), PhonesChanged(connected=False)]
        eventually(lambda: table.loop.of(PhonesChanged) == news)
        lines.close()


def test_the_same_drop_from_another_phone_is_asked_about(table, monkeypatch):
    monkeypatch.setattr(duplicate_taps, "DUPLICATE_S", PATIENCE_S)
    table.draw_the_order()
    one, other = table.phone(), table.phone()
    one.act("play", line="Ada 1").raise_for_status()
    refusal = other.act("play", line="Ben 1")
    assert (refusal.status_code, refusal.json()["question"]) == (409, duplicate_taps.SAME_KEY)
    other.act("play", line="Ben 1", again=True).raise_for_status()
    other.act("play", line="Ada 1").raise_for_status()
    one.act("play", line="Ben 2").raise_for_status()
    monkeypatch.setattr(duplicate_taps, "DUPLICATE_S", 0)
    other.act("play", line="Ada 2").raise_for_status()
    eventually(lambda: table.events[-5:] == ["Ada 1", "Ben 1", "Ada 1", "Ben 2", "Ada 2"])


def test_any_entry_is_asked_about_once_another_phone_has_changed_the_keys(table, monkeypatch):
    monkeypatch.setattr(duplicate_taps, "DUPLICATE_S", PATIENCE_S)
    table.draw_the_order()
    one, other = table.phone(), table.phone()
    for line in ("Ada 9", "Ben 12"):
        one.act("play", line=line).raise_for_status()
    refusal = other.act("play", line="target 4")
    assert (refusal.status_code, refusal.json()["question"]) == (409, duplicate_taps.OTHER_KEYS)
    one.act("play", line="target 3").raise_for_status()
    assert other.act("play", line="Ada 9").json()["question"] == duplicate_taps.OTHER_KEYS
    assert other.act("undo").json()["question"] == duplicate_taps.OTHER_KEYS
    other.act("play", line="Ada 9", again=True).raise_for_status()
    eventually(lambda: table.events[-2:] == ["target 3", "Ada 9"])


def test_an_action_that_is_sent_again_gets_its_first_answer(table, monkeypatch):
    table.draw_the_order()
    phone = table.phone()
    tap = {"view": phone.look()["view"], "line": "Ada 7", "id": "a"}
    held_up = []
    with monkeypatch.context() as patch:
        patch.setattr(receipts, "REPLY_TIMEOUT_S", 0.01)
        patch.setattr(table.page._bridge, "post", held_up.append)
        assert phone.act("play", **tap).status_code == 504
    for message in held_up:
        table.post(message)
    assert [phone.act("play", **tap).status_code for _ in range(2)] == [204, 204]
    assert phone.act("play", **tap | {"id": "b"}).status_code == 409
    assert table.phone().act("play", **tap).status_code == 409
    eventually(lambda: table.events[-2:] == ["Ben 2", "Ada 7"])
