"""Speaks a game of Roulette: it gives the prompt for each move, and announces the result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import nothing, yes_or_no
from pi_app.dialogue.phrasing import YES_OR_NO
from pi_app.dialogue.prompts import (
    Callback,
    Caution,
    Choice,
    DropPolicy,
    OnScreen,
    PlayOn,
    Prompt,
    Timeout,
    Urgency,
)
from pi_app.games.protocol import GameMenu, Host
from pi_app.games.roulette import announcements, display, questions, rules, words
from pi_app.games.roulette.endgame import Endgame
from pi_app.games.roulette.marbles import MarbleChecker
from pi_app.games.roulette.model import FIVER, Dropped, Event, Phase, Stood, Tired, Toss
from pi_app.games.roulette.newcomers import Newcomers
from pi_app.games.roulette.occasions import occasions
from pi_app.games.roulette.quips import Quips
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.games.roulette.seating import SeatChanges
from pi_app.games.roulette.targets import TargetChooser
from pi_app.language.text import _, joined
from pi_app.messages.cues import Chime, Manner, Mark
from pi_app.messages.views import GameView


class RouletteDialogue:
    def __init__(self, host: Host, sheet: Scoresheet) -> None:
        self._host = host
        self._sheet = sheet
        seed = f"{host.setup.presets.seed} {host.setup.games_played}"
        self._quips = Quips(seed)
        self._marbles = MarbleChecker(host, sheet)
        self._seat_changes = SeatChanges(host, sheet, self._marbles, self._note_heading)
        self._targets = TargetChooser(host, sheet, self._marbles, self._seat_changes, seed)
        self._endgame = Endgame(host, sheet, self._rematch)
        self._told = sheet.now
        self._newcomers = Newcomers(host, sheet)
        self._recorded_heading = sheet.heading
        self._view: GameView | None = None
        self._agreed_to_play_on = False
        self._offered_plays_on = False

    def open(self) -> None:
        self._host.talk.say(announcements.opening(self._sheet), Chime.GOOD)
        self._seat_changes.open()
        self._note_told()

    def announce(self) -> None:
        entry = self._sheet.entries[-1]
        if not self._targets.needs_no_announcement:
            brief = self._brief or self._targets.played_on
            quips = self._quips if self._host.talk.manner is Manner.BRIEF else None
            told = announcements.latest(self._sheet, quips, brief=brief)
            marked = tuple(occasions(entry.after.names, entry.outcomes))
            self._host.talk.narrate(told, announcements.chime(entry.outcomes), marked)
        self._host.talk.flash(display.event(entry.outcomes, entry.after, self._sheet.colours))
        self._note_told()

    def amend(self, news: Sequence[int]) -> None:
        moved = self._marbles.still_to_move(
            announcements.marbles_moved(self._told, self._sheet.now)
        )
        told = announcements.amendment(self._sheet, news, self._told, moved, brief=self._brief)
        self._host.talk.say(told)
        self._host.talk.flash(display.pointing(moved, self._sheet.colours), display.POINTING_S)
        self._note_told()

    def score(self) -> str:
        return announcements.score(self._sheet)

    def timeout(self) -> Timeout | None:
        phase = self._sheet.now.phase
        if phase == Phase.TARGET:
            return None if self._pending_question() else self._targets.timeout()
        return self._seat_changes.timeout() or self._marbles.timeout()

    def marks(self) -> Sequence[Mark]:
        return (
            () if self._pending_question() else display.board(self._sheet.now, self._sheet.colours)
        )

    def view(self) -> GameView:
        self._view = self._view or display.view(self._sheet, self._host.setup)
        return self._view

    def prompt(self) -> Prompt:
        state = self._sheet.now
        if state.phase == Phase.OVER:
            return self._rematch_prompt()
        if state.to_play is None:
            first = self._seat_changes.between_rounds() or self._pending_question()
            return first or self._target_prompt()
        if state.phase == Phase.TOSS:
            return self._endgame.prompt(state.to_play)
        return self._drop_prompt(state.to_play)

    def deferral(self, line: str) -> Callback | None:
        return self._seat_changes.deferral(line)

    def menu(self) -> GameMenu:
        state = self._sheet.now
        tired = Choice(words.MENU_TIRED, self._ask_if_tired)
        explain = Choice(words.MENU_RULES, self._newcomers.explain, label=_("Explain the game"))
        if state.phase in (Phase.TOSS, Phase.OVER):
            return GameMenu(game=[explain])
        seat = None if self._host.senses.sees else state.to_play
        drops = [] if seat is None else self._drop_shortcuts(seat)
        return GameMenu([tired, explain], self._seat_changes.menu(), drops)

    def _note_told(self) -> None:
        self._told = self._sheet.now
        self._newcomers.reset()
        self._agreed_to_play_on = False
        self._marbles.reset()
        self._targets.reset()
        self._seat_changes.reset()
        self._note_heading()

    def _note_heading(self) -> None:
        """Record the heading if it has changed, as a marble or a new format changes it."""
        self._view = None
        if self._sheet.heading != self._recorded_heading:
            self._recorded_heading = self._sheet.heading
            self._host.heading_changed()

    def _playing(self, event: Event) -> Callback:
        return partial(self._host.play, self._sheet.notation.write(event))

    @property
    def _brief(self) -> bool:
        manner = self._host.talk.manner
        return manner is Manner.CHIMES or (
            manner is not Manner.FULL and self._newcomers.all_practised
        )

    def _yes_or_no(
        self, text: str, yes: Callback, no: Callback = nothing, *, assumed: Callback | None = None
    ) -> Prompt:
        """Return a yes-or-no question. In brief, only its reminder explains the buttons."""
        in_full = joined(text, YES_OR_NO)
        question = yes_or_no(text if self._brief else in_full, yes, no, assumed=assumed)
        return replace(question, reminder=in_full)

    # Between rounds

    def _target_prompt(self) -> Prompt:
        choosing = self._targets.prompt(practised=self._newcomers.all_practised, brief=self._brief)
        return self._newcomers.offer(choosing) or choosing

    def _pending_question(self) -> Prompt | None:
        sheet = self._sheet
        if sheet.now.phase != Phase.TARGET or not sheet.entries:
            return None
        if sheet.entries[-1].event == Toss.LOST and not self._agreed_to_play_on:
            go_on = self._agree_to_play_on
            return self._yes_or_no(words.PLAY_ON, go_on, self._ask_if_tired, assumed=go_on)
        if sheet.may_let_broke_play_on and not self._offered_plays_on:
            herds = zip(sheet.now.names, sheet.now.herds, strict=True)
            offer = words.offer_plays_on([name for name, beasts in herds if not beasts])
            no = partial(self._answer_plays_on, False)
            return self._yes_or_no(offer, partial(self._answer_plays_on, True), no, assumed=no)
        return None

    def _agree_to_play_on(self) -> None:
        self._agreed_to_play_on = True

    def _answer_plays_on(self, accepted: bool) -> None:
        self._offered_plays_on = True
        if accepted:
            self._sheet.let_broke_play_on()
            self._note_heading()
            self._host.talk.say(words.BROKE_PLAYS_ON)

    def _ask_if_tired(self) -> None:
        void = "" if self._sheet.now.phase == Phase.TARGET else words.ROUND_WOULD_BE_VOID
        question = self._yes_or_no(joined(void, words.CONFIRM_TIRED), self._playing(Tired()))
        self._host.talk.ask(replace(question, caution=Caution.FINAL))

    # Drops

    def _drop_prompt(self, seat: int) -> Prompt:
        host, state = self._host, self._sheet.now
        in_turn = state.phase == Phase.TURN
        if in_turn and self._brief:
            text = self._whose_turn(seat)
        else:
            text = self._drop_words(seat, brief=self._newcomers.all_practised)
        return Prompt(
            text=text,
            screen=OnScreen(text=self._drop_words(seat, brief=True)),
            reminder=self._drop_words(seat, brief=False),
            marks=display.turn(state, seat, self._sheet.colours[seat]),
            on_a=partial(self._stand, seat),
            on_b=None if host.senses.sees else host.count_drop,
            on_marble=partial(self._read_move, seat) if in_turn and not host.senses.sees else None,
            drops=DropPolicy.TAKEN,
            eager=not host.senses.sees,
            caution=Caution.DELIBERATE,
            urgency=Urgency.ROUTINE if host.senses.sees else Urgency.USUAL,
        )

    def _whose_turn(self, seat: int) -> str:
        """Say whose turn it is. Only a leader is told of standing, since the ring shows it too."""
        state = self._sheet.now
        goes_again = self._sheet.before(len(self._sheet) - 1).to_play == seat
        if not (state.left[seat] or goes_again):
            return words.next_up(state.names[seat])  # from the start, they need the target
        leads = state.left[seat] == max(state.left.values())
        to_go = state.target - state.left[seat]
        return words.needs(state.names[seat], to_go, or_stands=leads and rules.may_stand(state))

    def _drop_words(self, seat: int, *, brief: bool) -> str:
        state, name = self._sheet.now, self._sheet.now.names[seat]
        counted = not (self._host.senses.sees or brief)
        count_it = words.COUNT_IT if counted else ""
        if state.phase == Phase.ORDER:
            return joined(words.drop_for_order(name), count_it)
        if self._sheet.terms.is_time(seat):
            choice = words.DROP_FOR_TIME
        elif rules.may_stand(state):
            choice = words.DROP_OR_STAND_BRIEFLY if brief else words.DROP_OR_STAND
        else:
            choice = words.DROP
        to_go = words.turn(name, state.target - state.left[seat])
        return joined(to_go, choice, count_it, words.SHORT_WAYS if counted else "")

    def _stand(self, seat: int) -> None:
        state = self._sheet.now
        if state.phase == Phase.ORDER:
            refusal: str = words.NO_STANDING_YET
        elif reason := rules.must_drop(state, seat):
            refusal = words.may_not_stand(self._sheet.now.names[seat], reason)
        elif self._sheet.terms.is_time(seat):
            refusal = words.TIME_WILL_NOT_STAND
        else:
            self._confirm_stand(seat)
            return
        self._host.talk.say(refusal, Chime.BAD)
        self._host.talk.flash(ring_marks.REFUSED)

    def _confirm_stand(self, seat: int) -> None:
        """Ask first if the stand ends the round, or if a tap of B could not take it back."""
        stand, state = self._playing(Stood(seat)), self._sheet.now
        ends_round = self._sheet.position().after_stand().state.phase != Phase.TURN
        if self._host.senses.sees and not ends_round:
            stand()
            return
        text = questions.confirm_stand(state.names[seat], ends_round=ends_round)
        question = self._yes_or_no(text, stand)
        caution = Caution.FINAL if ends_round else Caution.DELIBERATE
        self._host.talk.ask(replace(question, drops=PlayOn(nothing), caution=caution))

    def _read_move(self, seat: int, spool: int) -> None:
        if (number := self._marbles.drop_shown_by(spool)) is None:
            return
        text = words.confirm_move(self._sheet.now.names[seat], number)
        yes = self._playing(Dropped(seat, number))
        question = yes_or_no(text, yes, marks=ring_marks.asking_about(number), assumed=yes)
        self._host.talk.ask(replace(question, on_marble=partial(self._read_move, seat)))

    def _drop_shortcuts(self, seat: int) -> list[Choice]:
        state = self._sheet.now
        ways = [
            (words.MENU_SPILL, Dropped(seat, "spill")),
            (words.MENU_FIVER, Dropped(seat, FIVER)),
            (words.MENU_SLOPPY, Dropped(seat, "sloppy")),
        ]
        if overshoot := rules.overshoot(state):
            ways.insert(0, (words.MENU_TOO_FAR, overshoot))
        return [Choice(text, self._playing(event)) for text, event in ways]

    # The end

    def _rematch(self) -> None:
        self._host.rematch(Scoresheet(self._seat_changes.next_game()))

    def _rematch_prompt(self) -> Prompt:
        return Prompt(
            text=words.REMATCH_BRIEFLY if self._brief else words.REMATCH,
            screen=OnScreen(text=_("The game is over."), a=_("Rematch")),
            reminder=words.REMATCH,
            marks=ring_marks.YES_OR_NO,
            on_a=self._rematch,
            drops=DropPolicy.IGNORED,
            caution=Caution.DELIBERATE,
            urgency=Urgency.PATIENT,
            assumed=None if self._host.setup.presets.unattended else self._rematch,
        )
