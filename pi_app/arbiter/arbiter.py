"""The arbiter referees a game: it turns messages and requests into records and cues."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import assert_never

from firmware.errors import TimediskError
from pi_app.arbiter import words
from pi_app.arbiter.call import Call
from pi_app.arbiter.game_host import GameHost, InPlay
from pi_app.arbiter.ledger import Ledger
from pi_app.arbiter.menu import Menu
from pi_app.arbiter.seats import Arm, have_moved
from pi_app.dialogue import words as common_words
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.presses import DOUBLE_TAP_S, PressHandler
from pi_app.dialogue.prompter import Pacing, Prompter
from pi_app.dialogue.prompts import Caution, DropPolicy, Prompt, Timeout
from pi_app.dialogue.table_setup import SpeechSetup, TableSetup
from pi_app.dialogue.translator import Translator
from pi_app.games import registry
from pi_app.games.protocol import RuleError
from pi_app.language.catalogue import ENGLISH
from pi_app.language.text import joined
from pi_app.messages import inputs, observations, requests
from pi_app.messages.cues import Chime, Layer
from pi_app.messages.outcomes import Refused, SeatsLearned
from pi_app.messages.part import Message, Output
from pi_app.messages.records import GameResumed, Record
from pi_app.messages.requests import Action, ModeRequest
from pi_app.messages.views import View

IDLE_S = 120.0
"""After this long with no press and no drop, the next drop may be somebody toying."""
PACING = Pacing(unanswerable_s=10.0, after_hold_s=DOUBLE_TAP_S, taps_interrupt=True)
"""With the buttons dead, a question waits a little in case somebody has a phone."""
PATIENT_PACING = replace(PACING, unanswerable_s=300.0)
"""The longer wait, once a phone has been used or when the game is on recorded footage.

A phone that has gone may only be asleep, and on footage the players' next move will answer. While a
phone is connected, a question waits indefinitely.
"""
LONGEST_BACKLOG = 4
"""With more texts than this still to be said, a move from a screen cuts them off."""
UNDO_TAP_S = 20.0
"""For this long after one tap has made a move, such as a stand, a tap of B takes it back."""


@dataclass(frozen=True, slots=True)
class _TappedMove:
    """A move that one tap made, with no question to confirm it."""

    at: float
    sheet: tuple[Ledger, int] | None
    """The game's ledger, and its revision just after the move."""


def fixed_sentences(setup: TableSetup, language: str = ENGLISH) -> list[str]:
    """Return the sentences that a voice should make ahead of time, the most urgent first."""
    first = registry.named(setup.presets.game) if setup.presets.game else registry.DEFAULT
    games = dict.fromkeys([first, *map(registry.named, setup.presets.games)])
    spoken = [game for game in games if language == ENGLISH or game.translated]
    texts = [text for game in spoken for text in game.sentences(setup)]
    translator = Translator(language, setup.past.spellings)
    translator.remember([registry.DEFAULT.form(setup)])
    return translator.sentences([common_words.GREETING, *texts, *words.fixed_texts()])


class Arbiter:
    """Referees the table. It raises `TimediskError` if the preset game cannot be played."""

    def __init__(self, setup: TableSetup, speech: SpeechSetup) -> None:
        self._unattended = setup.presets.unattended
        self._conversation = conversation = Conversation(setup.fittings, speech)
        conversation.translator.spellings = setup.past.spellings
        self._prompter = Prompter(conversation, PATIENT_PACING if self._unattended else PACING)
        self._presses = PressHandler(conversation, self._prompter, self._prompter.refuse_early_tap)
        self._host = GameHost(setup, conversation)
        self._menu = Menu(conversation, self._host)
        self._drops_in_clip = 0
        self._played_at = 0.0
        self._active_at = 0.0
        self._saved_seats = setup.seats
        self._tapped = _TappedMove(0.0, None)

    def start(self, now: float, failures: Iterable[inputs.DeviceFailed] = ()) -> list[Output]:
        """Greet the table. The first prompt does not count on the devices in `failures`."""
        self._played_at = now
        self._conversation.open(now, failures)
        self._host.open()
        return self.step(now, inputs.Tick())

    def step(self, now: float, message: Message | ModeRequest) -> list[Output]:
        """Return a message's outputs. Records come first, so that they are written first."""
        self._conversation.advance(now, message)
        if isinstance(message, Action):
            self._take_action(message)
        elif isinstance(message, inputs.PhonesChanged):
            self._prompter.pacing = PATIENT_PACING
        elif isinstance(message, GameResumed):
            self._played_at = self._active_at = now
            self._host.resume(message.scoresheet, message.new_names)
        elif isinstance(message, inputs.RecentGames):
            self._conversation.translator.spellings = message.spellings
            self._host.amend(message)
        else:
            self._take_news(message)
        return self._flush(self._run_until_waiting())

    def deadline(self) -> float | None:
        return self._prompter.deadline()

    @property
    def view(self) -> View:
        return self._conversation.display.view

    def state(self) -> dict[str, object]:
        """Return the game's state as `arbitrate --json` gives it, or nothing if there is none."""
        game = self._host.in_play
        return game.ledger.match.state() if game else {}

    def sentences_of_the_game(self) -> list[str]:
        """Return the game's fixed sentences with its players' names, or none before a game."""
        if (game := self._host.in_play) is None:
            return []
        match, setup = game.ledger.match, self._host.setup
        setup = replace(setup, presets=replace(setup.presets, players=match.summary().players))
        texts = registry.game_of(match.heading).sentences(setup)
        return self._conversation.translator.sentences(texts)

    @property
    def awaits_an_answer(self) -> bool:
        """Whether a drop is waiting on an answer, and would be lost if the game were reloaded."""
        question = self._conversation.question
        return bool(self._host.in_play and question and question.drops != DropPolicy.IGNORED)

    @property
    def _prompt(self) -> Prompt:
        return self._conversation.question or self._host.prompt_source.prompt()

    def _take_news(self, message: Message | ModeRequest) -> None:
        devices = self._conversation.devices
        match message:
            case inputs.ButtonDown():
                pass  # it only shows that somebody is there
            case inputs.Pressed():
                self._take_press(message)
            case observations.DropBegun() | observations.DropVoid():
                devices.bead_in_play = isinstance(message, observations.DropBegun)
            case observations.DropCalled():
                devices.bead_in_play = False
                self._take_drop(message)
                self._repeat_prompt_if_idle()
            case observations.HandsMoved(over_board):
                devices.hands_over_board = over_board
            case observations.MarblesSettled(colours):
                self._take_marbles(colours)
            case observations.ClipEnded():
                self._end_clip()
            case observations.MarbleLearned(colour):
                setup = self._host.setup
                known = tuple(dict.fromkeys((*setup.fittings.marbles, colour)))
                self._host.setup = replace(setup, fittings=replace(setup.fittings, marbles=known))
            case observations.LookalikeSeen(colour) if self._host.in_play is None:
                self._conversation.say(words.too_like(colour), Chime.BAD)
            case observations.Advised(advice):
                aside = advice in (observations.Advice.SPIN_FIRST, observations.Advice.BEAD_HIDDEN)
                if not (aside and self._prompt.drops == DropPolicy.IGNORED):
                    self._conversation.advise(advice)
            case _:
                return
        self._active_at = self._conversation.now

    def _take_press(self, press: inputs.Pressed) -> None:
        conversation, game = self._conversation, self._host.in_play
        self._played_at = conversation.now
        on_hold = self._menu.open if press.button is inputs.Button.A else self._back_out
        asking = conversation.question is not None
        dispute = partial(self._dispute, game, press) if game and not asking else None
        prompt, before, tapped_before = self._prompt, self._sheet, self._tapped
        self._presses.press(press, prompt, on_hold, dispute)
        is_deliberate = prompt.caution is Caution.DELIBERATE
        may_be_a_slip = is_deliberate if press.button is inputs.Button.A else prompt.on_b
        if may_be_a_slip and not asking and self._sheet != before and self._tapped is tapped_before:
            self._tapped = _TappedMove(conversation.now, self._sheet)

    @property
    def _sheet(self) -> tuple[Ledger, int] | None:
        game = self._host.in_play
        return (game.ledger, game.ledger.revision) if game else None

    def _back_out(self) -> None:
        conversation = self._conversation
        if question := conversation.question:
            conversation.answer(question.on_back or partial(conversation.say, words.NEVER_MIND))
        else:
            self._host.offer_undo()

    def _dispute(self, game: InPlay, press: inputs.Pressed) -> None:
        disputed = game.ledger.latest_heard(press.down_at)
        self._conversation.hush()
        if self._tapped.sheet == self._sheet and press.down_at - self._tapped.at < UNDO_TAP_S:
            self._tapped = _TappedMove(0.0, None)
            self._host.take_back()
        else:
            game.corrections.dispute(disputed)

    def _take_drop(self, called: observations.DropCalled) -> None:
        if (game := self._host.in_play) is None:
            return
        now = self._conversation.now
        self._drops_in_clip += not called.revises
        sure = called.sure and bool(called.candidates)
        call = Call(now, called.candidates, sure, Arm(called.side, called.sleeve))
        if called.revises:
            game.calls.revise(call)
            return
        game.calls.receive(call, self._prompt, suspect=self._is_idle)
        if self._menu.on_break:
            self._menu.ask_to_end_break(lambda: game.calls.receive_latest(self._prompt))

    @property
    def _is_idle(self) -> bool:
        return self._conversation.now - self._played_at >= IDLE_S and not self._unattended

    def _repeat_prompt_if_idle(self) -> None:
        """Repeat the prompt if a drop is ignored at a table that has long been idle."""
        if self._is_idle and self._prompt.drops == DropPolicy.IGNORED:
            self._played_at = self._conversation.now
            self._conversation.repeat()

    def _end_clip(self) -> None:
        self._drops_in_clip = 0
        if game := self._host.in_play:
            game.calls.end_clip()

    def _take_marbles(self, colours: Mapping[int, str | None]) -> None:
        devices, game = self._conversation.devices, self._host.in_play
        before = devices.marbles
        new_spools = devices.update_marbles(colours)
        # A clip of a single drop shows no game, so its marbles are nobody's.
        if game and not (self._unattended and self._drops_in_clip <= 1):
            revision = game.ledger.revision
            game.calls.see_marbles(before, self._prompt)
            if game.ledger.revision != revision:  # they were moves, apart from any proposed target
                new_spools = [game.calls.proposal] if game.calls.proposal else []
        for spool in new_spools:
            self._take_marble(spool)

    def _take_marble(self, spool: int) -> None:
        on_marble = self._prompt.on_marble
        if on_marble is None or self._unattended:
            return
        if self._conversation.question:
            self._conversation.answer(partial(on_marble, spool))
        else:
            on_marble(spool)

    def _take_action(self, action: Action) -> None:
        conversation, host = self._conversation, self._host
        self._active_at, self._prompter.pacing = conversation.now, PATIENT_PACING
        try:
            match action:
                case requests.BeginGame(heading):
                    host.begin_from(heading)
                case requests.OfferGame(name, offered):
                    host.offer(name, offered=offered)
                case requests.Answer(button):
                    self._answer(button)
                case requests.Choose(label):
                    self._choose(label)
                case requests.PlayLine(line):
                    ledger = host.ledger_to_play(line)
                    if conversation.speech.backlog > LONGEST_BACKLOG:
                        conversation.hush()
                    if defer := ledger.dialogue.deferral(line):
                        defer()
                    else:
                        ledger.play(line)
                case requests.TakeBack():
                    host.take_back()
                case requests.CorrectCall(drop):
                    host.playing.calls.correct(drop)
                case requests.MendDrop(index, drop, before):
                    host.playing.calls.mend(index, drop, before=before)
                case _:
                    assert_never(action)
        except TimediskError as error:
            conversation.send(Refused(str(error)))

    def _answer(self, button: inputs.Button) -> None:
        callback = self._prompt.on_a if button is inputs.Button.A else self._prompt.on_b
        if callback is None:
            raise RuleError(f"{button.value} does not answer this: see what is asked")
        self._played_at = self._conversation.now
        self._prompter.tap(callback)

    def _choose(self, label: str) -> None:
        callback_for = self._conversation.translator.callback_for
        if answer := callback_for(self._prompt.buttons(), label):
            self._prompter.tap(answer)
        elif item := callback_for(self._menu.buttons(), label):
            self._conversation.hush()
            self._conversation.close_passing_questions()
            item()
        else:
            raise RuleError(common_words.NO_SUCH_CHOICE)
        self._played_at = self._conversation.now

    def _run_until_waiting(self) -> Prompt:
        """Carry out every step that needs no input, and pose and return the prompt that does."""
        conversation = self._conversation
        while True:
            prompt, game = self._prompt, self._host.in_play
            if self._unattended and prompt.assumed and prompt.drops != DropPolicy.SETTLES:
                conversation.answer(prompt.assumed)
            elif prompt.timeout and prompt.timeout.seconds == 0:
                conversation.answer(prompt.timeout.callback)
            elif game and game.calls.release(prompt):
                continue
            elif self._prompter.pose(prompt, self._idle_timeout, self._active_at):
                return prompt

    def _idle_timeout(self, prompt: Prompt) -> Timeout | None:
        """Return what the game does when the table is left alone, or else the next reminder."""
        conversation, game = self._conversation, self._host.in_play
        devices = conversation.devices
        still = not (devices.hands_over_board or devices.bead_in_play or conversation.question)
        timeout = game.ledger.dialogue.timeout() if game and still else None
        return timeout or (None if self._unattended else self._prompter.reminder(prompt))

    def _save_seats(self) -> None:
        if (game := self._host.in_play) and not self._unattended:
            seats = game.ledger.seats.arms().seats()
            if have_moved(self._saved_seats, seats):
                self._saved_seats = seats
                self._conversation.send(SeatsLearned(seats))

    def _flush(self, prompt: Prompt) -> list[Output]:
        conversation, prompt_source = self._conversation, self._host.prompt_source
        records = sum(isinstance(output, Record) for output in conversation.outputs)
        if records:
            self._played_at = conversation.now
            self._menu.last_announcement = joined(*conversation.narrated)
            self._save_seats()
        conversation.display.light(Layer.BOARD, prompt_source.marks())
        game = self._host.in_play
        view = View(
            prompt_source.view(),
            conversation.posed.text,
            conversation.devices.faults,
            self.view.revision + records,
            awaits_buttons=not prompt.takes_drops and bool(prompt.on_a or prompt.on_b),
            call=game.calls.view() if game else None,
            recent=game.calls.recent() if game else (),
            undo=self._host.undoable,
            unfinished=self._host.unfinished,
            forms=self._host.forms,
            question=prompt.shown(),
            menu=tuple(self._menu.buttons()),
        )
        conversation.display.show(view, calm_ring=conversation.devices.bead_in_play)
        return sorted(conversation.flush(), key=lambda output: not isinstance(output, Record))
