"""The page's history."""

from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned
from pi_app.settings import Settings
from pi_app.web.page_state import PageState
from tests.pi_app.runtime.test_amendments import write_games
from tests.pi_app.web.served import Served


def test_the_history_lists_the_latest_games_and_counts_them_all(tmp_path):
    write_games(tmp_path)
    with Served(tmp_path) as table:
        phone = table.phone()
        past = phone.get("/api/history?latest=2").json()
        assert ([game["game"] for game in past["games"]], past["earlier"]) == ([3, 5], 2)
        whole = phone.get("/api/history").json()
        assert (whole["players"], whole["earlier"]) == (past["players"], 0)
        assert phone.get("/api/history?latest=all").status_code == 400


def test_the_history_is_fetched_again_once_a_full_disk_has_taken_the_backlog():
    page = PageState([], Settings())
    page.take(0, DeviceFailed(Device.JOURNAL, "full"))
    stale = page.snapshot(0)["journal"]
    assert page.take(1, DeviceReturned(Device.JOURNAL))
    assert page.snapshot(1)["journal"] != stale
