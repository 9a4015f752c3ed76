"""What a screen offers: the events that may be played, their chances, and a new game."""

from collections.abc import Iterator, Mapping, Sequence

from pi_app.dialogue.phrasing import DROPS, key_label
from pi_app.dialogue.ring_marks import ALL_ROUND
from pi_app.dialogue.table_setup import TableSetup
from pi_app.games.protocol import LineUp, RuleError
from pi_app.games.roulette import family, rules, words
from pi_app.games.roulette.heading import heading_for, is_colour, write_heading
from pi_app.games.roulette.model import (
    FULL_TABLE,
    SHORT_GAME_ROUNDS,
    Dropped,
    Leaves,
    Phase,
    State,
    Stood,
    Target,
    Terms,
    Tired,
    WentOut,
)
from pi_app.games.roulette.notation import ROUNDS, joining_line
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.games.sheets import quoted, tidy
from pi_app.language.names import marble, player
from pi_app.language.text import _, joined, pgettext
from pi_app.messages.views import EventButton, Form, Option, SeatChoice

_OPTIONS = {
    ROUNDS: (
        _("How long"),
        (str(SHORT_GAME_ROUNDS), _("A short game: eight rounds, and nobody sits out")),
        ("", _("To the last beast")),
    ),
    "game": (_("Game"), ("1", _("Game One")), ("2", _("Game Two, with the Endgame"))),
    "order": (_("Order of play"), ("once", _("Drawn once")), ("each-round", _("Drawn each round"))),
    "broke": (_("With no beasts"), ("sits-out", _("You sit out")), ("plays-on", _("You play on"))),
    "numbering": (
        _("The spools' numbers run"),
        ("counterclockwise", _("Counterclockwise")),
        ("clockwise", _("Clockwise")),
    ),
}
_UNLESS = {"broke": ROUNDS}


def offers(sheet: Scoresheet) -> Iterator[EventButton]:
    state, write = sheet.now, sheet.notation.write
    seat = state.to_play
    if state.phase == Phase.TARGET:
        for spool in ALL_ROUND:
            yield EventButton(str(spool), write(Target(spool)), _("Target spool"))
    elif seat is not None and state.phase != Phase.TOSS:
        name = player(state.names[seat])
        group = pgettext("heading", "{name}'s drop", name=name)
        for drop in DROPS:
            yield EventButton(key_label(drop), write(Dropped(seat, drop)), group)
        if rules.may_stand(state) and not sheet.terms.is_time(seat):
            yield EventButton(_("{name} stands", name=name), write(Stood(seat)))
    if state.phase not in (Phase.TOSS, Phase.OVER):
        confirm = _warned(state, words.CONFIRM_TIRED)
        yield EventButton(_("We are tired"), write(Tired()), confirm=confirm)


def seating(sheet: Scoresheet, setup: TableSetup) -> Iterator[EventButton]:
    state = sheet.now
    if not rules.may_leave(sheet.terms, state):
        return
    names, taken = (*state.names, *sheet.waiting), (*sheet.marbles, *sheet.waiting.values())
    for colour in _colours(setup) if len(names) < FULL_TABLE else ():
        if colour not in taken and is_colour(colour):
            name = sheet.player_of(colour) or family.name_for(setup, colour, names)
            # Translators: The colour is that of a marble.
            label = _("Join with {colour}", colour=marble(colour))
            yield EventButton(label, joining_line(name, colour), name=name)
    for name in names:
        label = _("{name} leaves", name=player(name))
        question = _warned(state, _("Share out {name}'s beasts?", name=player(name)))
        confirm = "" if name in sheet.waiting else question
        yield EventButton(label, sheet.notation.write(Leaves(name)), confirm=confirm)


def _warned(state: State, question: str) -> str:
    return joined("" if state.phase == Phase.TARGET else _("This round would not count."), question)


def chances(terms: Terms, state: State) -> dict[str, list[int]]:
    """Return the numbers on which the next drop would land on the target, move, or go out."""
    if state.phase != Phase.TURN or (seat := state.to_play) is None:
        return {}
    numbers: dict[str, list[int]] = {"land": [], "move": [], "out": []}
    for number in ALL_ROUND:
        outcome = rules.play(terms, state, Dropped(seat, number))[1][0]
        lands = state.left[seat] + number == state.target
        numbers["out" if isinstance(outcome, WentOut) else "land" if lands else "move"] += [number]
    return numbers


def form(setup: TableSetup, last: LineUp, people: Sequence[str]) -> Form:
    usual = {**setup.presets.house_rules, **last.options}
    if setup.fittings.numbering:
        usual["numbering"] = setup.fittings.numbering
    marbles = {name: colour for colour, name in family.given_names(setup).items()}
    return Form(
        name="1",
        title=words.TITLE,
        rules="roulette",
        seat_counts=tuple(range(1, FULL_TABLE + 1)),
        colours=_colours(setup),
        names=dict(family.given_names(setup)),
        seats=tuple(SeatChoice(name, marbles.get(name, "")) for name in people) or last.seats,
        options=tuple(_option(key, usual.get(key)) for key in _OPTIONS),
    )


def _option(key: str, usual: str | None) -> Option:
    label, first, second = _OPTIONS[key]
    default = second[0] if usual == second[0] else first[0]
    return Option(key, label, (first, second), default, _UNLESS.get(key, ""))


def _colours(setup: TableSetup) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*setup.fittings.marbles, *family.SPARE_COLOURS)))


def heading(seats: Sequence[SeatChoice], options: Mapping[str, str]) -> str:
    """Return the heading for a form, where a colour stands in for a name. Raises `RuleError`."""
    colours = tuple(tidy(seat.colour) for seat in seats)
    for colour in colours:
        if not is_colour(colour):
            raise RuleError(f"{quoted(colour)} is no colour: choose one from the list")
        if colours.count(colour) > 1:
            why = _(
                "two marbles are {colour}: give each player a different colour",
                colour=marble(colour),
            )
            raise RuleError(why)
    names = [tidy(seat.name) or tidy(seat.colour).capitalize() for seat in seats]
    settings = dict(options)
    if options.get(ROUNDS):
        settings.setdefault("broke", "plays-on")
    else:
        settings.pop(ROUNDS, None)
    lines = write_heading(heading_for(list(zip(names, colours, strict=True)), settings)).split("\n")
    unasked = _OPTIONS.keys() - settings.keys()  # left out, for the table to fill in
    return "\n".join(line for line in lines if line.partition(":")[0] not in unasked)
