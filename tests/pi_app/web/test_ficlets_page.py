import pytest

from pi_app.dialogue.table_setup import Presets
from tests.pi_app.web.browsing import expect, key, link, open_tab, tap
from tests.pi_app.web.served import Served, eventually
from tests.pi_app.web.test_browser import MARKUP


@pytest.mark.long
def test_ficlets_from_the_page_alone(tmp_path, browse):
    with Served(tmp_path, Presets(games=("ficlets",), seed=1), hardware=False) as table:
        page = browse(link(table))
        open_tab(page, "new-game")
        tap(page, "Ficlets")
        page.get_by_role("textbox", name="Trader").fill(MARKUP)
        tap(page, "Begin")
        expect(page.get_by_text("history game about slavery").first).to_be_visible()
        key(page, "The Trader's roll", "1")
        expect(page.locator("#prompt")).to_contain_text("roll to trade")
        key(page, "The Trader's roll", "6")
        page.get_by_label("Dollars each").fill("450")
        tap(page, "Make the offer")
        eventually(lambda: "owner accepts" in table.events)

        assert "trader offers 1 at 450" in table.events
        expect(page.get_by_role("list", name="Ledger")).to_contain_text("for 450 dollars")
        expect(page.get_by_role("img", name="Slave Trader on space")).to_be_visible()
        expect(page.get_by_role("table").get_by_title(MARKUP)).to_have_text("<img src=…")
        assert page.locator("img[src=x]").count() == 0
