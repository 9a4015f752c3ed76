"""Turns a game of Roulette into simple events for home automation."""

from collections import deque

from pi_app.announce.palette import colour_of
from pi_app.messages.part import Message
from pi_app.messages.records import GameBegun, GameResumed, GameWithdrawn, Played
from pi_app.messages.views import GameView, View

TYPES = ("drop", "stand", "round_won", "game_won", "correction")
REMEMBERED_LINES = 100
"""No correction goes back further than this."""

Json = dict[str, object]


class GameEvents:
    """Collects new scoresheet lines, and makes events of them when the next view arrives."""

    def __init__(self) -> None:
        self.game = GameView("")
        self._lines: deque[str] = deque(maxlen=REMEMBERED_LINES)
        self._undone: list[str] = []
        self._new: list[str] = []
        self._is_corrected = False

    def take(self, message: Message) -> list[Json]:
        match message:
            case Played("undo"):
                self._is_corrected = True
                self._undone += [self._lines.pop()] if self._lines else []
            case Played(line):
                self._lines.append(line)
                if line in self._undone:  # a correction writes again the lines that follow it
                    self._undone.remove(line)
                else:
                    self._new.append(line)
            case GameBegun() | GameResumed() | GameWithdrawn():
                self._lines.clear()
                self._is_corrected |= isinstance(message, GameWithdrawn)
            case View(game):
                events = self._events(self.game, game) if has_rounds(game) else []
                self.game, self._undone, self._new, self._is_corrected = game, [], [], False
                return events
        return []

    def _events(self, before: GameView, game: GameView) -> list[Json]:
        events: list[Json] = [{"event_type": "correction"}] if self._is_corrected else []
        for line in self._new:
            fact, _, comment = line.partition(" #")
            name, _, word = fact.rpartition(" ")
            if not any(seat.name == name for seat in game.seats):
                continue
            if word == "stand":
                events.append(_event("stand", name, game))
            elif word.isdigit() or word in ("spill", "sloppy"):
                # A drop has a comment only if nobody gave its number.
                call = "too far" if comment else int(word) if word.isdigit() else word
                events.append(_event("drop", name, game) | {"call": call})
        if not self._new:  # resuming a game, or undoing into it, is no new win
            return events
        winners = round_winners(game)
        known = round_winners(before)[len(winners) - 1 : len(winners)]
        if winners and winners[-1] and winners[-1:] != known:
            events.append(_event("round_won", winners[-1], game) | {"round": len(winners)})
        if (winner := _winner(game)) and winner != _winner(before):
            events.append(_event("game_won", winner, game))
        return events


def has_rounds(game: GameView) -> bool:
    return "round_winners" in game.state


def round_winners(game: GameView) -> list[str | None]:
    winners = game.state.get("round_winners")
    return winners if isinstance(winners, list) else []


def _winner(game: GameView) -> object:
    return game.state.get("phase") == "over" and game.state.get("winner")


def _event(kind: str, name: object, game: GameView) -> Json:
    colour = next((seat.colour for seat in game.seats if seat.name == name), "white")
    return {"event_type": kind, "player": name, "colour": colour, "rgb": colour_of(colour)}
