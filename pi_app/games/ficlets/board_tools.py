"""Checks, prints, tries and balances a board file, away from the table."""

from collections.abc import Iterator
from pathlib import Path

import tomlkit

from firmware.errors import TimediskError
from pi_app.games.ficlets import printout, tuning, words
from pi_app.games.ficlets.board import Deck, Role
from pi_app.games.ficlets.board_file import MOST_BYTES, edition_text, read_board, text_of
from pi_app.games.protocol import RuleError


class BoardTools:
    def __init__(self, path: Path | None) -> None:
        try:
            self.text = edition_text() if path is None else text_of(_head_of(path))
            self.board = read_board(self.text)
        except OSError as error:
            why = f"cannot be read ({error.strerror}): give the path of a board file"
            raise TimediskError(f"{path} {why}") from error
        except RuleError as error:
            raise TimediskError(f"{path}: {error}") from error

    def describe(self) -> Iterator[str]:
        yield self.board.title
        for role, ring in self.board.rings.items():
            sums = "  ".join(f"${amount:,}" for amount in ring.corners)
            start = f"${ring.money:,}"
            yield f"{words.name(role):<10} {ring.goal:>2} spaces, {start} to start, corners  {sums}"
        for deck in Deck:
            for number, card in enumerate(self.board.decks[deck], 1):
                yield f"{deck:<6} {number:>3}  {card.text} {words.card_effects(card)}".rstrip()

    def drawing(self) -> str:
        return printout.draw(self.board)

    def report(self, games: int) -> Iterator[str]:
        tried = tuning.trial(self.board, games)
        yield f"{games:,} games, with the companion in all four roles."
        yield f"Wins: {_shares(tried)}."
        shortest, short, median, long, longest = map(tried.turns_at, (0, 0.05, 0.5, 0.95, 1))
        yield (
            f"Turns each: median {median}; nine games in ten take {short} to {long}, "
            f"and all take {shortest} to {longest}."
        )
        if given_up := tried.wins[None]:
            yield f"{given_up:,} were given up after {tuning.MOST_TURNS} turns: lower the sums."
        aim = "each role wins {:.0%} to {:.0%} of games, which last {} to {} turns".format(
            *tuning.FAIR_SHARES, *tuning.GOOD_TURNS
        )
        yield f"It is balanced: {aim}." if tried.balanced else f"Not balanced. The aim: {aim}."

    def tune(self, games: int) -> Iterator[str]:
        """Balance the board and update its text, keeping comments. Yield a line for each pass."""
        document = tomlkit.parse(self.text)
        for done, (tried, board) in enumerate(tuning.tune(self.board, games), 1):
            self.board = board
            yield f"Pass {done} of {tuning.PASSES}: {_shares(tried)}."
        for name, section in document.items():
            if name.lower() in set(Role):
                key = next(key for key in section if key.lower() == "corners")
                section[key] = list(self.board.rings[Role(name.lower())].corners)
        self.text = tomlkit.dumps(document)


def _head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def _shares(tried: tuning.Trial) -> str:
    return ", ".join(f"{words.name(role)} {share:.1%}" for role, share in tried.shares.items())
