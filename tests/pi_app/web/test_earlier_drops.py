"""Earlier drops are mended in Chromium, on a table with no camera."""

import pytest

from pi_app.dialogue.table_setup import Presets
from tests.pi_app.web.browsing import expect, link, tap
from tests.pi_app.web.served import Served
from tests.pi_app.web.test_screens import SMALL_PHONE, play

pytestmark = pytest.mark.long


def test_a_drop_is_changed_put_in_and_struck_out(tmp_path, browse):
    setup = Presets(players=("Ada", "Ben"), game="1", target=12)
    with Served(tmp_path, setup, hardware=False) as table:
        play(table, "Ada 1", "Ben 2", "Ada 3", "Ben 4", "Ada 6")
        page = browse(link(table), size=SMALL_PHONE)
        dialog = page.get_by_role("dialog")

        def mend(*labels, giving):
            tap(page, "Menu")
            for label in ("Earlier drops", *labels):
                dialog.get_by_role("button", name=label, exact=True).click()
            expect(page.locator("#prompt")).to_contain_text(giving)

        mend("Ben's four", "7", giving="Ben, five to go")
        mend("Ben's seven", "A drop was missed", "1", giving="Ada, two to go")
        mend(
            "Ada's seven", "Strike out the drop", "Strike out the drop", giving="Ben, eleven to go"
        )
