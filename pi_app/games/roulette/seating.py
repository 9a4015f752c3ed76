"""Who comes and goes during a game, and what a marble that is nobody's means."""

from functools import partial

from pi_app.dialogue import ring_marks
from pi_app.dialogue.prompts import Callback, Choice, Prompt, Timeout, at_once, nothing, yes_or_no
from pi_app.games.protocol import Host, RuleError
from pi_app.games.roulette import display, family, rules, words
from pi_app.games.roulette.heading import Heading, heading_for, is_colour, settings_of
from pi_app.games.roulette.marbles import MISPLACED_S, MarbleChecker
from pi_app.games.roulette.model import FULL_TABLE, Leaves, Phase
from pi_app.games.roulette.notation import joining_line
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.language.names import player
from pi_app.language.text import _
from pi_app.messages.cues import Chime


class Seating:
    def __init__(
        self, host: Host, sheet: Scoresheet, marbles: MarbleChecker, note_heading: Callback
    ) -> None:
        self._host = host
        self._sheet = sheet
        self._marbles = marbles
        self._note_heading = note_heading
        self._waiting: list[str | None] = []
        """The marbles of those who join at the next round."""
        self._seated = sheet.marbles
        self._dealt_with: set[tuple[int, str | None]] = set()
        """Marbles, each with its spool, that were there already or have been answered."""

    def open(self) -> None:
        """Note the marbles that lie about as a game begins or is resumed. They are no news."""
        self._dealt_with = set(self._host.marbles.items())

    def reset(self) -> None:
        """Note that the scoresheet has changed. A marble whose player has just gone is no news."""
        seen, seated = set(self._host.marbles.items()), self._sheet.marbles
        gone = set(self._seated) - set(seated)
        self._dealt_with = {
            marble for marble in seen if marble in self._dealt_with or marble[1] in gone
        }
        self._waiting = [colour for colour in self._waiting if not colour or colour not in seated]
        self._seated = seated

    def next_game(self) -> Heading:
        """Return the heading of a rematch, for those who are at the table by now."""
        players, settings = self._players(), settings_of(self._sheet.terms)
        try:
            return heading_for(players, settings)
        except RuleError:  # a name may be fit to join with but not to begin with, such as Time
            names = map(words.numbered_player, range(1, len(players) + 1))
            return heading_for(list(zip(names, dict(players).values(), strict=True)), settings)

    def is_stray(self, spool: int) -> bool:
        """Return whether the marble on a spool can be none of the players', and is news."""
        host, seated = self._host, self._sheet.marbles
        colour = host.marbles.get(spool)
        if host.setup.unattended or colour is None or (spool, colour) in self._dealt_with:
            return False
        if colour in seated:
            return self._is_second(spool, colour)
        return None not in seated and colour not in self._waiting and is_colour(colour)

    def between_rounds(self) -> Prompt | None:
        """Return what must be seen to before the next target is chosen, if anything."""
        if self._waiting:
            return at_once(self._seat_next)
        stray = self._stray()
        return None if stray is None else at_once(partial(self._see_to, stray))

    def timeout(self) -> Timeout | None:
        stray = self._stray()
        return None if stray is None else Timeout(MISPLACED_S, partial(self._see_to, stray))

    def menu(self) -> list[Choice]:
        if not rules.may_leave(self._sheet.terms, self._sheet.now):
            return []
        items = [Choice(words.MENU_LEAVING, self._ask_who_leaves)]
        if self._has_room:
            is_later = self._sheet.now.phase != Phase.TARGET  # or else the view has the seats
            label = _("Join at the next round") if is_later else ""
            items.append(Choice(words.MENU_JOINING, partial(self._welcome, None), label=label))
        return items

    @property
    def _has_room(self) -> bool:
        return not self._sheet.terms.solo and len(self._players()) < FULL_TABLE

    def _players(self) -> list[tuple[str, str | None]]:
        """Return the players and those who wait, with their marbles."""
        players = list(zip(self._sheet.now.names, self._sheet.marbles, strict=True))
        if self._sheet.terms.solo:
            return players[:1]
        for colour in self._waiting[: FULL_TABLE - len(players)]:
            players.append((family.name_for(self._host.setup, colour, dict(players)), colour))
        return players

    def _stray(self) -> int | None:
        return next(filter(self.is_stray, self._host.marbles), None)

    def _is_second(self, spool: int, colour: str) -> bool:
        twins = {at for at, seen in self._host.marbles.items() if seen == colour} - {spool}
        return bool(twins) and self._marbles.owner_of(spool) is None

    def _see_to(self, spool: int) -> None:
        host, sheet = self._host, self._sheet
        colour = host.marbles[spool]
        assert colour is not None
        self._dealt_with |= {marble for marble in host.marbles.items() if marble[1] == colour}
        owner = self._marbles.owner_of(spool)
        if colour in sheet.marbles:
            host.say(words.colour_taken(colour), Chime.BAD)
        elif owner is not None and sheet.marbles[owner] not in host.marbles.values():
            name = sheet.now.names[owner]
            adopt = partial(self._adopt, name, colour)
            host.ask(yes_or_no(words.offer_marble(name, colour), adopt, assumed=nothing))
        else:
            self._welcome(colour)

    def _adopt(self, name: str, colour: str) -> None:
        self._sheet.give_marble(name, colour)
        self._note_heading()
        self._host.say(words.marble_adopted(name, colour), Chime.GOOD)
        self.reset()

    def _welcome(self, colour: str | None) -> None:
        if not self._has_room:
            self._host.say(words.TABLE_FULL, Chime.BAD)
            return
        self._waiting.append(colour)
        if self._sheet.now.phase != Phase.TARGET:
            self._host.say(
                words.joins_next_round(self._sheet.player_of(colour) or self._players()[-1][0]),
                Chime.GOOD,
            )

    def _seat_next(self) -> None:
        colour, state = self._waiting.pop(0), self._sheet.now
        if rules.may_join(self._sheet.terms, state):
            name = family.name_for(self._host.setup, colour, state.names)
            self._host.play(joining_line(self._sheet.player_of(colour) or name, colour))
        else:
            self._host.say(words.TABLE_FULL, Chime.BAD)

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
        self._host.choose([*choices, stay], void, title=_("Who is leaving?"))
