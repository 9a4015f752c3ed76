"""Handles players who join or leave during a game, and marbles that belong to nobody."""

from collections.abc import Collection
from functools import partial

from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import at_once, nothing, offer_choices, yes_or_no
from pi_app.dialogue.phrasing import YES_OR_NO
from pi_app.dialogue.prompts import Callback, Choice, Prompt, Timeout
from pi_app.games.names import numbered_player
from pi_app.games.protocol import UNDO, Host, RuleError
from pi_app.games.roulette import display, family, rules, words
from pi_app.games.roulette.heading import Heading, heading_for, is_colour, settings_of
from pi_app.games.roulette.marbles import MISPLACED_S, MarbleChecker
from pi_app.games.roulette.model import FULL_TABLE, Joins, Leaves, Phase
from pi_app.games.roulette.notation import joining_line, marble_in
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.games.sheets import tidy
from pi_app.language.names import player
from pi_app.language.text import _, joined
from pi_app.messages.cues import Chime
from pi_app.spelling import fold


class SeatChanges:
    def __init__(
        self, host: Host, sheet: Scoresheet, marbles: MarbleChecker, note_heading: Callback
    ) -> None:
        self._host = host
        self._senses, self._talk = host.senses, host.talk
        self._sheet = sheet
        self._marbles = marbles
        self._note_heading = note_heading
        self._seated = sheet.marbles
        self._handled_marbles: set[tuple[int, str | None]] = set()
        """Marbles, each with its spool, that were there already or have been answered."""

    def open(self) -> None:
        """Ignore the marbles that are already on spools when a game begins or is resumed."""
        self._handled_marbles = set(self._senses.marbles.items())

    def reset(self) -> None:
        """Catch up with a changed scoresheet, and ignore the marble of anybody who has left."""
        seen, seated = set(self._senses.marbles.items()), self._sheet.marbles
        gone = set(self._seated) - set(seated)
        self._handled_marbles = {
            marble for marble in seen if marble in self._handled_marbles or marble[1] in gone
        }
        waiting = self._sheet.waiting.items()
        self._sheet.waiting = {name: c for name, c in waiting if not c or c not in seated}
        self._seated = seated

    def next_game(self) -> Heading:
        """Return the heading of a rematch, for those who are at the table by now."""
        players, settings = self._players(), settings_of(self._sheet.terms)
        try:
            return heading_for(players, settings)
        except RuleError:  # a name may be fit to join with but not to begin with, such as Time
            names = map(numbered_player, range(1, len(players) + 1))
            return heading_for(list(zip(names, dict(players).values(), strict=True)), settings)

    def is_stray(self, spool: int) -> bool:
        """Return whether a spool has a marble that is no player's, and has not been handled."""
        colour, seated = self._senses.marbles.get(spool), self._sheet.marbles
        is_handled = (spool, colour) in self._handled_marbles
        if self._host.setup.presets.unattended or colour is None or is_handled:
            return False
        if colour in seated:
            return self._is_second(spool, colour)
        is_awaited = colour in self._sheet.waiting.values()
        return None not in seated and not is_awaited and is_colour(colour)

    def between_rounds(self) -> Prompt | None:
        """Return a prompt that seats a waiting player or handles a stray marble, if needed."""
        if self._sheet.waiting:
            return at_once(self._seat_next)
        stray = self._stray()
        return None if stray is None else at_once(partial(self._handle_stray, stray))

    def timeout(self) -> Timeout | None:
        stray = self._stray()
        return None if stray is None else Timeout(MISPLACED_S, partial(self._handle_stray, stray))

    def menu(self) -> list[Choice]:
        if not rules.may_leave(self._sheet.terms, self._sheet.now):
            return []
        items = [Choice(words.MENU_LEAVING, self._ask_who_leaves)]
        if self._has_room:
            # It has no label, since a screen offers the seats and asks for a name.
            items.append(Choice(words.MENU_JOINING, partial(self._add_to_waiting, None)))
        return items

    def deferral(self, line: str) -> Callback | None:
        """Return a callback if a line makes somebody join in mid-round, or stop waiting to join."""
        sheet, line = self._sheet, tidy(line)
        if sheet.now.phase not in (Phase.ORDER, Phase.TURN) or sheet.terms.solo:
            return None
        for name in sheet.waiting:
            if fold(line) == fold(sheet.notation.write(Leaves(name))):
                return partial(self._remove_from_waiting, name)
        if sheet.notation.fact(line) == UNDO:
            return None
        if not isinstance(event := sheet.notation.read(line), Joins):
            return None
        if fold(event.name) in map(fold, dict(self._players())):
            raise RuleError(_("{name} is playing already", name=player(event.name)))
        if not self._has_room:
            raise RuleError(_("six is a full table"))
        colour = marble_in(line)
        is_free = colour and is_colour(colour) and colour not in dict(self._players()).values()
        return partial(self._add_to_waiting, colour if is_free else None, event.name)

    @property
    def _has_room(self) -> bool:
        return not self._sheet.terms.solo and len(self._players()) < FULL_TABLE

    def _players(self) -> list[tuple[str, str | None]]:
        """Return the players and those who wait, with their marbles."""
        players = list(zip(self._sheet.now.names, self._sheet.marbles, strict=True))
        if self._sheet.terms.solo:
            return players[:1]
        for name, colour in list(self._sheet.waiting.items())[: FULL_TABLE - len(players)]:
            players.append((self._free_name(name, colour, dict(players)), colour))
        return players

    def _free_name(self, wish: str | None, colour: str | None, taken: Collection[str]) -> str:
        if wish and fold(wish) not in map(fold, taken):
            return wish
        return family.name_for(self._host.setup, colour, taken)

    def _stray(self) -> int | None:
        return next(filter(self.is_stray, self._senses.marbles), None)

    def _is_second(self, spool: int, colour: str) -> bool:
        twins = {at for at, seen in self._senses.marbles.items() if seen == colour} - {spool}
        return bool(twins) and self._marbles.owner_of(spool) is None

    def _handle_stray(self, spool: int) -> None:
        sheet, seen = self._sheet, self._senses.marbles
        colour = seen[spool]
        assert colour is not None
        self._handled_marbles |= {marble for marble in seen.items() if marble[1] == colour}
        owner = self._marbles.owner_of(spool)
        if colour in sheet.marbles:
            self._talk.say(words.colour_taken(colour), Chime.BAD)
        elif owner is not None and sheet.marbles[owner] not in seen.values():
            name = sheet.now.names[owner]
            adopt = partial(self._adopt, name, colour)
            self._talk.ask(yes_or_no(words.offer_marble(name, colour), adopt, assumed=nothing))
        else:
            self._add_to_waiting(colour)

    def _adopt(self, name: str, colour: str) -> None:
        self._sheet.give_marble(name, colour)
        self._note_heading()
        self._talk.say(words.marble_adopted(name, colour), Chime.GOOD)
        self.reset()

    def _add_to_waiting(self, colour: str | None, name: str | None = None) -> None:
        if not self._has_room:
            self._talk.say(words.TABLE_FULL, Chime.BAD)
            return
        name = self._free_name(name or self._sheet.player_of(colour), colour, dict(self._players()))
        self._sheet.waiting[name] = colour
        if self._sheet.now.phase != Phase.TARGET:
            self._note_heading()
            self._talk.say(words.joins_next_round(name), Chime.GOOD)

    def _remove_from_waiting(self, name: str) -> None:
        del self._sheet.waiting[name]
        self._note_heading()
        self._talk.say(words.leaves(name))

    def _seat_next(self) -> None:
        name, state = next(iter(self._sheet.waiting)), self._sheet.now
        colour = self._sheet.waiting.pop(name)
        self._note_heading()
        if rules.may_join(self._sheet.terms, state):
            self._host.play(joining_line(self._free_name(name, colour, state.names), colour))
        else:
            self._talk.say(words.TABLE_FULL, Chime.BAD)

    def _ask_who_leaves(self) -> None:
        state, write = self._sheet.now, self._sheet.notation.write
        choices = [
            Choice(
                words.is_leaving(name),
                partial(self._host.play, write(Leaves(name))),
                marks,
                player(name),
            )
            for name, marks in zip(state.names, display.seats(self._sheet.colours), strict=True)
        ]
        stay = Choice(words.ALL_STAY, nothing, ring_marks.YES_OR_NO, _("Everybody stays"))
        void = "" if state.phase == Phase.TARGET else words.ROUND_WOULD_BE_VOID
        ask, title = self._talk.ask, joined(void, _("Who is leaving?"))
        offer_choices(ask, [*choices, stay], void, YES_OR_NO, title=title, assumed=nothing)
