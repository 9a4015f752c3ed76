"""Adding, hearing and removing own sounds from a phone."""

import socket

import httpx
import pytest

from firmware.sound.wav import from_wav
from tests.support.recordings import pitch, recording


def add(phone, content, occasion="spill", player=""):
    return phone.post(
        "/api/sounds", params={"occasion": occasion, "player": player}, content=content
    )


def test_a_sound_is_added_heard_and_removed(table):
    phone = table.phone()
    name = add(phone, recording("m4a", hertz=660), player="Ada").json()["name"]
    assert phone.get("/api/sounds").json()["sounds"] == [
        {"name": "spill Ada (1).wav", "occasion": "spill", "player": "Ada"}
    ]
    assert pitch(from_wav(phone.get(f"/api/sounds/{name}").content, "")) == 660
    assert phone.get(f"/api/sounds/{name}", headers={"range": "bytes=0-1"}).status_code == 206
    assert phone.delete(f"/api/sounds/{name}").status_code == 204
    assert phone.get(f"/api/sounds/{name}").status_code == 409
    assert not any(table.folder.sounds.iterdir())


def test_refusals_name_their_cause_and_store_nothing(table):
    phone = table.phone()
    assert add(table.stranger(), recording()).status_code == 401
    assert add(phone, recording(), occasion="../spill").status_code == 400
    assert add(phone, iter([recording()])).status_code == 411
    assert "no recording" in add(phone, b"a letter").json()["error"]
    assert "6 seconds" in add(phone, recording(seconds=6.2)).json()["error"]
    assert phone.delete("/api/sounds/..%2Fpairing").status_code == 404
    address = httpx.URL(table.url)
    with socket.create_connection((address.host, address.port), timeout=10) as line:
        line.sendall(
            b"POST /api/sounds?occasion=spill HTTP/1.1\r\nHost: localhost\r\n"
            b"Content-Length: 10000001\r\nCookie: timedisk=%b\r\n\r\n" % phone.token.encode()
        )
        assert b" 409 " in line.recv(1000)  # before a byte of it is sent
    assert not table.folder.sounds.exists()


@pytest.mark.long
def test_on_the_page(table, browse, tmp_path):
    from tests.pi_app.web.browsing import expect, link, open_tab, tap

    table.folder.sounds.mkdir()
    (table.folder.sounds / "New Recording #3.m4a").write_bytes(recording("m4a"))
    page = browse(link(table), size=(360, 640))
    open_tab(page, "set-up")
    card = page.locator("#sounds")
    expect(card).to_contain_text("named for no occasion")
    card.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(card.get_by_role("listitem")).to_have_count(0)

    def choose(content):
        (tmp_path / "chosen.ogg").write_bytes(content)
        with page.expect_file_chooser() as chooser:
            tap(page, "Add a recording")
        chooser.value.set_files(tmp_path / "chosen.ogg")

    choose(bytes(10_000_001))
    expect(page.locator("#toast")).to_contain_text("over 10 MB")
    card.get_by_label("Occasion").select_option(label="Game won")
    card.get_by_label("For which player").fill("<b>Zoë")
    choose(recording("opus"))
    expect(card.get_by_role("listitem")).to_contain_text("Game won, only for b Zoë")
    with page.expect_response("**/api/sounds/*") as heard:
        tap(page, "Listen")
    assert heard.value.ok
    expect(page.locator("#toast")).to_be_empty()
