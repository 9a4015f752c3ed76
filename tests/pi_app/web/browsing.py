"""These use the page as a person would, and wait for it to follow."""

import pytest

from tests.pi_app.web.served import eventually

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


def link(table):
    return table.page.address.link(table.pairings.invite())


def tap(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def key(page, group, name):
    button = page.get_by_role("group", name=group).get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()  # or Playwright scrolls the page as it tries again
    button.click()


def catch_up(page, phone):
    """Wait until the page shows what a phone is told now, or a tap on it would be refused."""
    eventually(lambda: page.evaluate("window.drawnView") == phone.look()["view"])


def open_tab(page, name):
    """The old tab outlasts the click, and Playwright never lets go of a button found on it."""
    page.locator(f"nav a[href='#{name}']").click()
    expect(page.locator(f"#{name}-tab")).to_be_visible()
