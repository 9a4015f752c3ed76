"""Keeps track of the game at the table, and is the `Host` that the game talks to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pi_app.arbiter import words
from pi_app.arbiter.calls import Calls
from pi_app.arbiter.corrections import Corrections, ask_to_undo
from pi_app.arbiter.entry import count_drop
from pi_app.arbiter.forms import Forms
from pi_app.arbiter.ledger import Ledger
from pi_app.arbiter.seats import Seats
from pi_app.dialogue.asking import at_once, offer_choices, yes_or_no
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.phrasing import YES_OR_NO
from pi_app.dialogue.prompts import Caution, Choice, DropPolicy, OnScreen, Prompt
from pi_app.dialogue.table_setup import TableSetup
from pi_app.games import registry
from pi_app.games.protocol import Game, Match, PromptSource, RuleError
from pi_app.games.sheets import SheetError
from pi_app.language.catalogue import ENGLISH
from pi_app.language.text import _, joined
from pi_app.messages.cues import Mark
from pi_app.messages.inputs import RecentGame, RecentGames
from pi_app.messages.observations import Drop
from pi_app.messages.outcomes import OfferChanged
from pi_app.messages.records import GameWithdrawn, HeadingChanged
from pi_app.messages.views import Form, GameView, SeatChoice
from pi_app.spelling import fold

STRUCK_OUT = _("This game has been struck out.")


@dataclass(frozen=True, slots=True)
class InPlay:
    ledger: Ledger
    calls: Calls
    corrections: Corrections


@dataclass(frozen=True, slots=True)
class _SingleQuestion:
    """A `PromptSource` of one question, before any game is taken up."""

    question: Prompt
    shown: GameView

    def prompt(self) -> Prompt:
        return self.question

    def marks(self) -> Sequence[Mark]:
        return ()

    def view(self) -> GameView:
        return self.shown


class GameHost:
    def __init__(self, setup: TableSetup, conversation: Conversation) -> None:
        self.setup = setup
        self.talk = conversation
        self.senses = conversation.devices
        self.in_play: InPlay | None = None
        self._finished: Ledger | None = None
        """The game before this one if it was finished, for an undo to go back into."""
        self._just_restarted = False
        """Whether no game has begun since that one, so that an undo takes back its last event."""
        self._has_played = False
        """Whether any game has been played since the table was switched on."""
        self._offered_back: Ledger | None = None
        """The unfinished game that is shown while the players are asked whether to resume it."""
        self._preset = registry.named(setup.presets.game) if setup.presets.game else None
        self._game = self._preset or registry.DEFAULT
        self._game.check(setup)
        others = map(registry.named, setup.presets.games)
        self._on_offer = list(dict.fromkeys([registry.DEFAULT, *others]))
        self._forms = Forms()
        self.prompt_source: PromptSource = _SingleQuestion(
            Prompt(text=""), GameView(self._game.title)
        )

    @property
    def playing(self) -> InPlay:
        """The game in play. Raises `RuleError` if there is none."""
        if self.in_play is None:
            raise RuleError(_("no game is being played: begin one first"))
        return self.in_play

    @property
    def forms(self) -> tuple[Form, ...]:
        return self._forms.current(self.setup, self._on_offer)

    @property
    def unfinished(self) -> bool:
        """Whether a game is under way, which another would leave unfinished."""
        ledger = self.in_play.ledger if self.in_play else self._offered_back
        return ledger is not None and len(ledger.match) > 0 and not ledger.match.over

    def open(self) -> None:
        """Offer back an unfinished game, or else set up a new one."""
        if self.setup.past.last.sheet and not self.setup.presets.unattended:
            last = self._read(self.setup.past.last)
            if last is None:
                self.talk.say(words.LAST_GAME_UNREADABLE)
            elif last.match.over:
                self._finished, self._just_restarted = last, True
                self._forms.follow(last.match)
            else:
                self._offer_back(last)
                return
        self._new_game(preset=True)

    def ask_for_new_game(self) -> None:
        if self.unfinished:
            self.talk.ask(yes_or_no(words.CONFIRM_NEW_GAME, self._new_game, caution=Caution.FINAL))
        else:
            self._new_game()

    def begin_from(self, heading: str) -> None:
        """Begin the game that a heading describes. Raises `TimediskError`, and changes nothing."""
        game = registry.game_of(heading)
        if not self._is_on(game):
            raise RuleError(_("{title} is switched off: switch it on first", title=game.title))
        match = game.equip(heading, self.setup)
        if len(match):
            raise RuleError("a new game has no events yet: give only its settings")
        self.talk.hush()
        self.begin(match)

    def ledger_to_play(self, line: str) -> Ledger:
        """Return the ledger for a screen's event, and resume the game that is on offer, if any.

        Raises `RuleError`, and changes nothing.
        """
        if self._offered_back and (copy := self._read(self.setup.past.last)):
            if not copy.dialogue.deferral(line):
                copy.match.play(line)  # it may be refused
            self.talk.hush()
            self._continue_game(self._offered_back).open()
        return self.playing.ledger

    def resume(self, sheet: str, new_names: Mapping[str, str]) -> None:
        """Play on with an earlier game, which the journal has made its latest."""
        self.talk.hush()
        self._finished = None
        self._start_playing(self._renamed(self._ledger_for(registry.read(sheet)), new_names)).open()

    def amend(self, past: RecentGames) -> None:
        """Apply the players' new names, and close the game if it has been struck out."""
        known = self.setup.past.headings
        were_renamed = any(names and names != known.get(h) for h, names in past.headings.items())
        self.setup = replace(self.setup, past=past)
        ledger = self.in_play.ledger if self.in_play else self._offered_back
        before = past.previous if ledger and ledger.recorded else past.last
        finished = self._finished if before.sheet else None
        self._finished = finished and self._renamed(finished, before.new_names)
        if ledger is None:
            if were_renamed and self.prompt_source.view().seats:
                self._new_game()  # those who have joined so far have their old names
        elif ledger.recorded and past.last.sheet is None:
            self.talk.hush()
            self.talk.say(STRUCK_OUT)
            self.in_play = self._finished = None
            self._new_game()
        elif (renamed := self._renamed(ledger, past.last.new_names)) is not ledger:
            self.talk.clear()
            self._remember(renamed.match.heading)
            self._start_playing(renamed) if self.in_play else self._offer_back(renamed)

    def offer_undo(self) -> None:
        """Offer to undo. If the prompt uses a tap of B, offer the other corrections too."""
        game = self.in_play
        if game and self.prompt_source.prompt().on_b and game.ledger.latest_drop() is not None:
            game.corrections.dispute(game.ledger.latest(), self.take_back)
        elif move := self.undoable:
            ask_to_undo(self.talk, move, self.take_back)
        else:
            self.talk.say(words.NOTHING_TO_TAKE_BACK)

    @property
    def undoable(self) -> str:
        """What `take_back` would take back, as it is spoken."""
        ledger = self.in_play.ledger if self.in_play else None
        latest = self._finished if self._just_restarted else ledger
        if latest and (index := latest.latest()) is not None:
            return latest.spoken(index)
        if self._finished is None:
            return ""
        alike = ledger and ledger.match.summary().players == self._finished.match.summary().players
        return words.THE_REMATCH if alike else words.THE_NEW_GAME

    def take_back(self) -> None:
        """Undo, with no question asked. Raises `RuleError`."""
        ledger = self.in_play.ledger if self.in_play else None
        if self._finished and self._just_restarted:
            self.talk.clear()
            ledger = self._continue_game(self._finished)
        if self._finished is None or (ledger and ledger.latest() is not None):
            self.playing.corrections.undo()
            return
        if ledger and ledger.recorded:
            self.talk.send(GameWithdrawn())
        self.talk.say(words.TAKEN_BACK)
        finished, self._finished = self._finished, None
        self._start_playing(finished).open()

    def offer(self, name: str, *, offered: bool) -> None:
        """Switch a game on or off. Raises `TimediskError`."""
        game = registry.named(name)
        if game is registry.DEFAULT:
            raise RuleError(f"{game.title} is always on offer")
        others = [other for other in self._on_offer if other is not game]
        self._on_offer = [*others, game] if offered else others
        if game is self._preset and not offered:
            self._preset = None
        self.talk.send(OfferChanged(game.names[0], offered))

    def _is_on(self, game: Game) -> bool:
        return game in self._on_offer or game is self._preset

    def _replace_if_switched_off(self, game: Game) -> bool:
        """Set up another game if this one has been switched off, and return whether it has."""
        if self._is_on(game):
            return False
        self.talk.say(words.switched_off(game.title))
        self._new_game()
        return True

    def _offer_back(self, ledger: Ledger) -> None:
        """Ask whether to carry on with a game, or else to close it, or else to leave it."""
        ask = self.talk.ask
        question = partial(yes_or_no, drops=DropPolicy.IGNORED)
        decline = question(words.CONFIRM_NEW_GAME, partial(self._new_game, preset=True))
        if closing := ledger.match.closing_move():
            close = partial(self._close, ledger, closing.line)
            decline = question(joined(closing.spoken, YES_OR_NO), close, partial(ask, decline))

        def resume() -> None:
            self._continue_game(ledger).open()

        self._offered_back = ledger
        ledger.seats = Seats(self.setup.seats).renamed(ledger.unrecorded_names)
        self._forms.follow(ledger.match)
        text = joined(words.unfinished_game(ledger.match.summary().players), words.CARRY_ON)
        screen = OnScreen(a=_("Carry on"), b=_("Leave it"))
        self.prompt_source = _SingleQuestion(
            question(text, resume, partial(ask, decline), assumed=resume, screen=screen),
            ledger.dialogue.view(),
        )

    def _continue_game(self, ledger: Ledger) -> Ledger:
        previous = self._read(self.setup.past.previous)
        self._finished = previous if previous and previous.match.over else None
        return self._start_playing(ledger)

    def _close(self, ledger: Ledger, line: str) -> None:
        with self.talk.aloud():
            self._continue_game(ledger).play(line)
        if ledger.match.over:
            self._has_played = False
            self._new_game(preset=True)

    def _new_game(self, *, preset: bool = False) -> None:
        self.talk.clear()
        self.talk.translator.language_override = None
        self._leave_game()
        presets = self.setup.presets
        if preset and (presets.game or presets.players or presets.unattended):
            self._set_up(self._game, preset=True)
        elif len(self._on_offer) == 1:
            self._set_up(self._on_offer[0], preset=preset)
        else:
            self.prompt_source = _SingleQuestion(
                at_once(self._ask_which_game), GameView(registry.DEFAULT.title)
            )

    def _ask_which_game(self) -> None:
        choices = [
            Choice(
                joined(self._language_note(game), words.offer_game(game.title)),
                partial(self._set_up, game),
                label=game.title,
            )
            for game in self._on_offer
        ]
        title, first = _("Which game?"), choices[0].callback
        offer_choices(self.talk.ask, choices, hint=YES_OR_NO, title=title, assumed=first)

    def _set_up(self, game: Game, *, preset: bool = False) -> None:
        if not self._replace_if_switched_off(game):
            self._switch_to(game)
            self.prompt_source = game.set_up(self, preset=preset)

    def _switch_to(self, game: Game) -> None:
        """Make this the table's game, and switch to English if the game has no translation."""
        self.talk.say(self._language_note(game))
        self.talk.translator.language_override = None if game.translated else ENGLISH
        self._game = game

    def _language_note(self, game: Game) -> str:
        is_news = self.talk.translator.active_language != ENGLISH
        return words.english_only(game.title) if is_news and not game.translated else ""

    def _remember(self, heading: str) -> None:
        if self.setup.presets.remembers_players:
            past = self.setup.past
            others = {text: names for text, names in past.headings.items() if text != heading}
            self.setup = replace(self.setup, past=replace(past, headings={**others, heading: {}}))

    def _ledger_for(self, match: Match, *, recorded: bool = True) -> Ledger:
        dialogue = registry.game_of(match.heading).dialogue(self, match)
        seats = self._finished.seats.for_next_game() if self._finished else Seats()
        return Ledger(self.talk, match, dialogue, seats, recorded=recorded)

    def _read(self, game: RecentGame) -> Ledger | None:
        """Open a saved game, or return None if there is none or it cannot be read."""
        if not game.sheet:
            return None
        try:
            return self._renamed(self._ledger_for(registry.read(game.sheet)), game.new_names)
        except SheetError:
            return None

    def _renamed(self, ledger: Ledger, new_names: Mapping[str, str]) -> Ledger:
        """Return a game with its players' present names, or unchanged if its rules refuse them."""
        before = ledger.unrecorded_names or {name: name for name in ledger.match.summary().people}
        after = {name: new_names.get(fold(name), name) for name in before}
        if after == before:
            return ledger
        changes = {before[name]: after[name] for name in before}
        try:
            renamed = self._ledger_for(ledger.match.renamed(changes), recorded=ledger.recorded)
        except RuleError:
            return ledger
        renamed.seats, renamed.unrecorded_names = ledger.seats.renamed(changes), after
        renamed.remember_calls_of(ledger)
        return renamed

    def _leave_game(self) -> None:
        if self.in_play and (ledger := self.in_play.ledger).recorded:
            self._finished = ledger if ledger.match.over else None
        self.in_play = self._offered_back = None

    def _start_playing(self, ledger: Ledger) -> Ledger:
        if ledger.recorded:
            ledger.record()
        self._just_restarted, self._has_played = False, True
        self._switch_to(registry.game_of(ledger.match.heading))
        corrections = Corrections(self.talk, ledger)
        calls = Calls(self.talk, ledger, corrections, unattended=self.setup.presets.unattended)
        self.in_play, self._offered_back = InPlay(ledger, calls, corrections), None
        self._forms.follow(ledger.match)
        self.prompt_source = ledger.dialogue
        return ledger

    # The Host

    @property
    def switched_on(self) -> bool:
        return self._is_on(self._game)

    @property
    def last_players(self) -> Sequence[SeatChoice]:
        return () if self._has_played else self._forms.last_seats(self._game, self.setup)

    def begin(self, match: Match) -> None:
        if self._replace_if_switched_off(registry.game_of(match.heading)):
            return
        self._leave_game()
        ledger = self._ledger_for(match, recorded=False)
        self._remember(match.heading)  # only now, since its dialogue has to see who is new
        ledger.record()
        self._start_playing(ledger).open()

    def rematch(self, match: Match) -> None:
        if self._replace_if_switched_off(registry.game_of(match.heading)):
            return
        self.setup = replace(self.setup, games_played=self.setup.games_played + 1)
        self._leave_game()
        ledger = self._ledger_for(match, recorded=False)
        self._remember(match.heading)
        self._start_playing(ledger).open()

    def play(self, line: str) -> None:
        self.playing.ledger.play(line)

    def heading_changed(self) -> None:
        if (ledger := self.playing.ledger).recorded:
            self.talk.send(HeadingChanged(ledger.match.heading))
        self._remember(ledger.match.heading)

    def count_drop(self) -> None:
        count_drop(self.talk, self.playing.calls.enter, taps=1)

    def runners_up(self) -> Sequence[Drop]:
        index = len(self.playing.ledger.match) - 1
        return self.playing.corrections.runners_up(index) if index >= 0 else ()

    def reopen_call(self, drop: Drop) -> None:
        index = len(self.playing.ledger.match) - 1
        self.playing.corrections.reopen(index, drop, drops=DropPolicy.SETTLES)
