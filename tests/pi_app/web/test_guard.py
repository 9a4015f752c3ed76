"""Requests that the table must turn away."""

import pytest

from tests.pi_app.web.served import Served, eventually

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("table")) as served:
        eventually(lambda: served.events)
        yield served
        assert served.events == ["target 9"]


@pytest.fixture(scope="module")
def phone(table):
    return table.phone()


@pytest.mark.parametrize(
    "asked",
    [
        *("GET events", "GET camera/plain", "GET camera/call", "GET kit/bead-12", "GET phones"),
        *("GET history", "GET history/1/scoresheet", "GET history/1/commentary", "GET backup"),
        *("GET backup/last", "GET backup/sticks", "POST restore", "DELETE footage"),
        *("GET footage", "GET footage.zip", "GET footage/1.mp4", "GET footage/1/frames"),
        *("POST act", "POST invitation", "DELETE phones/all"),
    ],
)
def test_a_phone_that_has_not_paired_gets_nothing(table, asked):
    method, path = asked.split()
    assert table.stranger().request(method, f"/api/{path}").status_code == 401


def test_anybody_may_have_the_empty_page(table):
    page = table.stranger().get("/")
    assert "Pair this phone" in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]


def test_another_name_for_the_machine_or_another_site_is_refused(phone):
    undo = {"do": "undo", "view": phone.look()["view"]}
    assert phone.get("/", headers={"host": "table.example"}).status_code == 400
    for origin in ("http://table.example", "null", "http://127.0.0.1:1"):
        assert phone.post("/api/act", json=undo, headers={"origin": origin}).status_code == 403
    assert phone.post("/api/act", data=undo).status_code == 415


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"{", b"[]", b"null", b"\xff\xfe", b"[" * 5000, b'{"do": "dance"}'),
        b'{"do": "undo"}',
        b'{"do": "undo", "view": "x", "more": 1}',
        b'{"do": "correct", "view": "x", "drop": 13}',
        b'{"do": "correct", "view": "x", "drop": true}',
        b'{"do": "play", "view": "x", "line": "\\ud800"}',
        b'{"do": "volume", "level": NaN}',
        b'{"do": "volume", "level": 1.5}',
        b'{"do": "begin", "view": "x", "game": "1", "seats": [1]}',
    ],
    ids=lambda body: repr(body[:50]),
)
def test_a_malformed_body_is_named(phone, body):
    answer = phone.post("/api/act", content=body, headers=JSON)
    assert answer.status_code == 400
    assert "is wrong" in answer.json()["error"]


@pytest.mark.parametrize("path", ["/api/act", "/api/pair"])
def test_an_oversized_body_is_refused_whether_or_not_it_says_its_size(phone, path):
    for content in (b" " * 20_000, iter([b" " * 10_000] * 2)):
        assert phone.post(path, content=content, headers=JSON).status_code == 413


@pytest.mark.parametrize(
    "path",
    [
        *("/api/history/7/scoresheet", f"/api/history/{'9' * 5000}/commentary", "/api/camera/x"),
        *("/api/rules/%2e%2e", "/api/kit/%2e%2e%2fprofile", "/api/kit/%00", "/static/%00"),
        *("/static/%2e%2e/pairing.py", f"/static/{'x' * 5000}"),
    ],
    ids=lambda path: path[:40],
)
def test_what_is_not_there_is_not_found(phone, path):
    assert phone.get(path).status_code == 404


@pytest.mark.parametrize(
    ("names", "colours", "why"),
    [
        ("ABCDa", "abcde", "two players are called"),
        (["Ada", "ada"], "ab", "two players are called"),
        (["Ada; Ben", "Cy"], "ab", "cannot be written"),
        (["Ada\x1b[2J", "Cy"], "ab", "cannot be written"),
        ("AB", ["red", "red"], "two marbles"),
        ("AB", ["red\0", "blue"], "no colour"),
    ],
)
def test_players_who_cannot_play_are_told_why(phone, names, colours, why):
    seats = [{"name": name, "colour": colour} for name, colour in zip(names, colours, strict=True)]
    answer = phone.act("begin", game="1", seats=seats)
    assert answer.status_code == 409
    assert why in answer.json()["error"]


def test_the_rules_have_the_last_word(phone):
    answer = phone.act("play", line="Ben 3")
    assert (answer.status_code, answer.json()["error"][:20]) == (409, "it is not Ben's turn")
    assert phone.post("/api/act", json={"do": "demo", "wish": "drop"}).status_code == 409
    assert phone.act("offer", game="1", offered=False).status_code == 409
