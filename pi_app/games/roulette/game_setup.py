"""Asks who plays, for how long, which game, and which way the spools are numbered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import at_once, yes_or_no
from pi_app.dialogue.prompts import Callback, Choice, DropPolicy, OnScreen, Prompt
from pi_app.dialogue.table_setup import TableSetup
from pi_app.games.names import numbered_player
from pi_app.games.protocol import Host, RuleError
from pi_app.games.roulette import family, questions, words
from pi_app.games.roulette.heading import heading_for, is_colour
from pi_app.games.roulette.marbles import await_colour
from pi_app.games.roulette.model import FULL_TABLE, SHORT_GAME_ROUNDS, Target
from pi_app.games.roulette.notation import ROUNDS
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.games.sheets import tidy
from pi_app.language.text import _, joined
from pi_app.messages.cues import Chime, Mark, Pattern
from pi_app.messages.views import GameView, SeatView

UNATTENDED_PLAYERS = 2


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    marble: str | None = None
    joined_at: int | None = None
    """The spool of a marble whose colour may yet be seen."""


def preset_seats(setup: TableSetup) -> list[Seat]:
    players = setup.presets.players
    if players is None:
        players = UNATTENDED_PLAYERS if setup.presets.unattended else ()
    if not isinstance(players, int):
        names = map(tidy, players)
        return [Seat(n, n.lower() if n.lower() in setup.fittings.marbles else None) for n in names]
    if not 1 <= players <= FULL_TABLE:
        raise RuleError(f"{players} cannot play: play with 1 to {FULL_TABLE}")
    coloured: list[Seat] = []
    for colour in list(filter(is_colour, setup.fittings.marbles))[:players]:
        coloured.append(_seat_for(setup, colour, coloured))
    return coloured if len(coloured) == players else _numbered_seats(players)


def _numbered_seats(count: int) -> list[Seat]:
    return [Seat(numbered_player(place)) for place in range(1, count + 1)]


def _seat_for(setup: TableSetup, colour: str | None, others: Sequence[Seat]) -> Seat:
    name = family.name_for(setup, colour, [seat.name for seat in others])
    return Seat(name, colour if colour and is_colour(colour) else None)


class GameSetup:
    """The `PromptSource` that sets up a game. It asks only what the setup leaves open."""

    def __init__(self, host: Host, *, preset: bool) -> None:
        setup = host.setup
        self._host = host
        self._senses = host.senses
        self._seats = preset_seats(setup) if preset else []
        self._target = setup.presets.target if preset else None
        self._settings = dict(setup.presets.house_rules)
        self._counting = False
        self._arriving = sorted(host.senses.marbles)
        """Spools whose marbles have not been greeted yet."""
        if setup.fittings.numbering:
            self._settings["numbering"] = setup.fittings.numbering
        if preset and (setup.presets.game or self._seats):
            self._settings["game"] = setup.presets.game or "1"

        needed: list[tuple[Callable[[], Prompt], bool]] = [
            (self._same_players, not self._seats and bool(host.last_players)),
            (self._who_plays, not self._seats),
            (self._how_long, "game" not in self._settings and ROUNDS not in self._settings),
            (self._which_game, "game" not in self._settings),
            (self._which_numbering, "numbering" not in self._settings),
        ]
        self._questions = [question for question, is_needed in needed if is_needed]

    def prompt(self) -> Prompt:
        if not self._questions:
            return at_once(self._begin)
        return replace(self._questions[0](), drops=DropPolicy.IGNORED)

    def marks(self) -> Sequence[Mark]:
        if self._questions[:1] != [self._who_plays]:
            return ()
        return [Mark((place,), colour) for place, colour in enumerate(self._colours(), 1)]

    def view(self) -> GameView:
        seats = zip(self._seats, self._colours(), strict=True)
        joined_so_far = tuple(SeatView(seat.name, colour) for seat, colour in seats)
        return GameView(words.TITLE, joined_so_far, drawing="spools", has_marbles=True)

    def _colours(self) -> tuple[str, ...]:
        return family.with_spare_colours([seat.marble for seat in self._seats])

    def _same_players(self) -> Prompt:
        """Offer the last game's players. A marble that is none of theirs declines the offer."""
        seats = [Seat(seat.name, seat.colour or None) for seat in self._host.last_players]

        def seat_them() -> None:
            self._seats = seats
            del self._questions[:2]

        is_stranger = {*self._senses.marbles.values()} - {None, *(seat.marble for seat in seats)}
        text = questions.same_players([seat.name for seat in seats])
        question = yes_or_no(text, seat_them, self._next, assumed=self._next)
        asked = at_once(self._next) if is_stranger or not seats else question
        return replace(asked, on_marble=self._arriving.append)

    def _who_plays(self) -> Prompt:
        if self._arriving:
            waiting = await_colour(self._host, self._arriving[0], self._join)
            return replace(waiting, on_marble=self._arriving.append)
        for place, seat in enumerate(self._seats):
            late = self._senses.marbles.get(seat.joined_at or 0) if seat.marble is None else None
            if late:
                naming = at_once(partial(self._name_by_colour, place, late))
                return replace(naming, on_marble=self._arriving.append)
        if self._counting or not (self._senses.detects_marbles or self._seats):
            return self._how_many()
        joining = Prompt(
            text=words.WHO_PLAYS,
            screen=OnScreen(a=_("Count the players")),
            marks=(Mark((len(self._seats) + 1,), "white", Pattern.BLINK),),
            on_a=self._next,
            on_b=self._remove_last,
            on_marble=self._arriving.append,
            eager=bool(self._seats),
        )
        if not self._seats:
            reminder = joined(words.WHO_PLAYS, words.OR_COUNT_PLAYERS)
            return replace(joining, reminder=reminder, on_a=partial(self._count, 0))
        screen = OnScreen(text=_("Next marble?"), a=_("Start"), b=_("Take the last one out"))
        return replace(joining, text=words.NEXT_MARBLE, screen=screen, assumed=self._next)

    def _how_many(self) -> Prompt:
        def seat(players: int) -> None:
            self._count(players)
            self._next()

        count = len(self._seats)
        counts = (Choice("", partial(seat, n), label=str(n)) for n in range(1, FULL_TABLE + 1))
        return Prompt(
            text=words.players_counted(count) if count else words.HOW_MANY,
            screen=OnScreen(text=_("How many play?"), choices=tuple(counts)),
            reminder=joined(words.players_counted(count) if count else "", words.HOW_MANY),
            marks=(Mark((count + 1,), "white", Pattern.BLINK),),
            on_a=self._next if count else None,
            on_b=partial(self._count, count % FULL_TABLE + 1),
            on_marble=None if count else self._arriving.append,
            eager=True,
        )

    def _count(self, players: int) -> None:
        self._counting = True
        self._seats = _numbered_seats(players)

    def _join(self) -> None:
        spool = self._arriving.pop(0)
        colour = self._senses.marbles.get(spool)
        if spool not in self._senses.marbles:
            return
        if self._is_seated(colour):
            self._refuse_a_second(colour)
            return
        if len(self._seats) == FULL_TABLE:
            self._host.talk.say(words.TABLE_FULL, Chime.BAD)
            return
        self._counting = False
        # Whoever joined at this spool before has taken their marble away.
        self._seats = [
            replace(s, joined_at=None) if s.joined_at == spool else s for s in self._seats
        ]
        seat = _seat_for(self._host.setup, colour, self._seats)
        self._seats.append(seat if colour else replace(seat, joined_at=spool))
        self._host.talk.say(words.joins(self._seats[-1].name), Chime.GOOD)

    def _name_by_colour(self, place: int, colour: str) -> None:
        numbered = self._seats.pop(place).name
        if self._is_seated(colour):
            self._refuse_a_second(colour)
            self._host.talk.say(words.leaves(numbered))
            return
        seat = _seat_for(self._host.setup, colour, self._seats)
        self._seats.insert(place, seat)
        if seat.name != numbered:
            self._host.talk.say(words.renamed(numbered, seat.name))

    def _refuse_a_second(self, colour: str | None) -> None:
        """Say that a colour is taken, unless its one marble has only been moved."""
        if colour and list(self._senses.marbles.values()).count(colour) > 1:
            self._host.talk.say(words.colour_taken(colour), Chime.BAD)
            self._host.talk.flash(ring_marks.REFUSED)

    def _is_seated(self, colour: str | None) -> bool:
        return colour is not None and any(seat.marble == colour for seat in self._seats)

    def _remove_last(self) -> None:
        if self._seats:
            self._host.talk.say(words.leaves(self._seats.pop().name))

    def _how_long(self) -> Prompt:
        short = self._choose({ROUNDS: str(SHORT_GAME_ROUNDS), "broke": "plays-on"})
        screen = OnScreen(a=_("Eight rounds"), b=_("To the last beast"))
        return yes_or_no(
            words.WHICH_LENGTH,
            short,
            self._next,
            marks=ring_marks.asking_about(SHORT_GAME_ROUNDS),
            assumed=short,
            screen=screen,
        )

    def _which_game(self) -> Prompt:
        one, two = self._choose({"game": "1"}), self._choose({"game": "2"})
        screen = OnScreen(a=_("Game One"), b=_("Game Two, with the Endgame"))
        marks = ring_marks.asking_about(1)
        return yes_or_no(words.WHICH_GAME, one, two, marks=marks, assumed=one, screen=screen)

    def _which_numbering(self) -> Prompt:
        yes = self._choose({"numbering": "clockwise"})
        no = self._choose({"numbering": "counterclockwise"})
        return yes_or_no(words.WHICH_NUMBERING, yes, no, assumed=no)

    def _choose(self, settings: dict[str, str]) -> Callback:
        def choose() -> None:
            self._settings |= settings
            self._next()

        return choose

    def _next(self) -> None:
        del self._questions[0]

    def _begin(self) -> None:
        players = [(seat.name, seat.marble) for seat in self._seats]
        sheet = Scoresheet(heading_for(players, self._settings))
        self._host.begin(sheet)
        if self._target is not None:
            self._host.play(sheet.notation.write(Target(self._target)))
