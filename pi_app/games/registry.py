"""The list of games. No other module imports a game."""

import re

from firmware.errors import TimediskError
from pi_app import plain_text
from pi_app.games.ficlets.game import Ficlets
from pi_app.games.protocol import Game, Match
from pi_app.games.roulette.game import Roulette
from pi_app.games.sheets import quoted, tidy

DEFAULT: Game = Roulette()
FICLETS = Ficlets()
GAMES: tuple[Game, ...] = (DEFAULT, FICLETS)

_GAME_LINE = re.compile(r"game(?: ?([:=]))?[^\w#]{0,5}(\w+)[^\w#]{0,5}(?:#.*)?", re.IGNORECASE)


def named(name: str) -> Game:
    """Return the game whose scoresheets say `game: NAME`."""
    for game in GAMES:
        if name.casefold() in game.names:
            return game
    names = ", ".join(name for game in GAMES for name in game.names)
    raise TimediskError(f"there is no game {quoted(name)}: choose one of {names}")


def game_of(sheet: str) -> Game:
    """Return the game that a sheet names, or else the default game."""
    lines = (_GAME_LINE.fullmatch(tidy(line)) for line in plain_text.lines(sheet))
    # "Game 2" may be only a title, so a line with a colon counts first.
    game_lines = sorted(filter(None, lines), key=lambda found: not found[1])
    games = (game for found in game_lines for game in GAMES if found[2].casefold() in game.names)
    return next(games, DEFAULT)


def read(sheet: str) -> Match:
    """Read any game's scoresheet and play it through. Raises `SheetError`."""
    return game_of(sheet).read(sheet)
