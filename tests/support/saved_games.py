"""Reads back what a test's program has saved."""

from pi_app.journal.store import Store


def read_games(path):
    """Return the games that were not withdrawn, with the one that was played last at the end."""
    return list(Store(path).latest_games())[::-1]
