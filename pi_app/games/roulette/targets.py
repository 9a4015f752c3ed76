"""Lets the players agree on a round's target. Playing on accepts a proposal, with no press."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import yes_or_no
from pi_app.dialogue.phrasing import YES_OR_NO
from pi_app.dialogue.prompts import Callback, Caution, OnScreen, PlayOn, Prompt, Proposal, Timeout
from pi_app.games.protocol import Host
from pi_app.games.roulette import display, rules, words
from pi_app.games.roulette.marbles import MarbleChecker, await_colour
from pi_app.games.roulette.model import SPOOLS, Phase, Target
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.games.roulette.seating import SeatChanges
from pi_app.language.text import _, joined
from pi_app.messages.observations import Drop

LAST_MOVE_S = 10.0
"""When no hand has moved for this long, a marble is no longer the last move of the round."""
FAR_ENOUGH = range(7, SPOOLS + 1)
"""The steps that the arbiter chooses from. At a nearer target most first drops go out."""


class TargetChooser:
    def __init__(
        self,
        host: Host,
        sheet: Scoresheet,
        marbles: MarbleChecker,
        seat_changes: SeatChanges,
        seed: str,
    ) -> None:
        self.played_on = False
        """A drop accepted the target, so the round is already under way."""
        self.needs_no_announcement = False
        """A drop accepted a proposal that had been heard to its end."""
        self._host = host
        self._sheet = sheet
        self._marbles = marbles
        self._seat_changes = seat_changes
        self._seed = seed
        self._is_cleared = False
        """The table has been still since the round ended, so any marble proposes a target."""
        self._arriving: int | None = None
        """The spool of a new marble. It may name a target, be a latecomer's, or be a late move."""
        self._interrupted: int | None = None
        """The target that had been proposed when that marble arrived."""

    def reset(self) -> None:
        """Note that the scoresheet has changed."""
        self.played_on = self.needs_no_announcement = self._is_cleared = False
        self._arriving = self._interrupted = None

    def timeout(self) -> Timeout | None:
        may_finish = self._host.senses.sees and self._sheet.last_target and not self._is_cleared
        if not may_finish or self._host.setup.presets.unattended:
            return None
        return Timeout(LAST_MOVE_S, self._forget_last_move)

    def prompt(self, *, practised: bool, brief: bool) -> Prompt:
        host, propose = self._host, partial(self._propose, brief=brief)
        if self._arriving is not None:
            judge = partial(self._judge_marble, self._arriving)
            waiting = await_colour(host, self._arriving, partial(judge, propose))
            hurry = partial(judge, partial(self._play_on, proposed=False))
            return replace(waiting, on_marble=self._note_marble, drops=PlayOn(hurry))

        last = self._sheet.last_target
        how = words.how_to_choose(sees=host.senses.sees, senses_marbles=host.senses.detects_marbles)
        in_full = joined(words.CHOOSE_TARGET, how, words.SAME_AGAIN if last else words.MY_CHOICE)
        asked = words.NEXT_TARGET if brief and last else words.CHOOSE_TARGET
        preset = host.setup.presets.target if host.setup.presets.unattended else None
        return Prompt(
            text=joined(self._which_round(brief), asked if practised or brief else in_full),
            screen=OnScreen(
                text=joined(self._which_round(brief), words.CHOOSE_TARGET),
                a=_("Spool {number} again", number=last) if last else _("Choose for us"),
            ),
            reminder=in_full,
            marks=ring_marks.WAITING,
            on_a=self._taking(last or self._own_choice()),
            on_b=None if host.senses.sees else host.count_drop,
            on_marble=self._note_marble,
            drops=Proposal(on_call=propose, on_entry=self._take_entry),
            eager=not host.senses.sees,
            caution=Caution.DELIBERATE,
            assumed=None if preset is None else self._taking(preset),
        )

    def _which_round(self, brief: bool) -> str:
        terms, state = self._sheet.terms, self._sheet.now
        is_ordinary = state.rounds_ended + 1 < (terms.rounds or 0)
        return "" if brief and is_ordinary else words.which_round(terms, state)

    def _own_choice(self) -> int:
        steps = Random(f"{self._seed} target {len(self._sheet)}").choice(FAR_ENOUGH)
        return self._sheet.terms.spool_at(steps)

    def _forget_last_move(self) -> None:
        self._is_cleared = True
        self._marbles.forget_last_move()

    def _note_marble(self, spool: int, *, proposed: int | None = None) -> None:
        is_plain = proposed is None and self._host.senses.marbles.get(spool) is not None
        if not (is_plain and self._marbles.finishes_last_move(spool)):
            self._arriving, self._interrupted = spool, proposed

    def _judge_marble(self, spool: int, then: Callable[[int], None]) -> None:
        self._arriving = None
        if self._marbles.finishes_last_move(spool):
            if self._interrupted:
                then(self._interrupted)
        elif not self._seat_changes.is_stray(spool):
            then(spool)

    def _propose(self, spool: Drop, *, brief: bool) -> None:
        if isinstance(spool, int):
            self._host.talk.ask(self._proposal(spool, brief=brief))
        else:
            self._host.talk.say(words.NO_SUCH_TARGET)

    def _proposal(self, spool: int, *, brief: bool) -> Prompt:
        terms, take = self._sheet.terms, self._taking(spool)
        steps = terms.steps_to(spool)
        in_full = words.propose_target(spool, steps, brief=False)
        question = replace(
            yes_or_no(joined(in_full, YES_OR_NO), take, assumed=take),
            screen=OnScreen(
                text=in_full, a=_("Play to spool {number}", number=spool), b=_("Another target")
            ),
            marks=display.proposed_target(steps),
            on_marble=partial(self._note_marble, proposed=spool),
        )
        if not self._host.senses.sees:
            return question
        opened = rules.play(terms, self._sheet.now, Target(spool))[0]
        assert opened.to_play is not None
        first, drawing = opened.names[opened.to_play], opened.phase == Phase.ORDER
        begin = words.drop_for_order(first) if drawing else words.starts(first)
        explained = joined(
            in_full, words.THEN_TO_START, words.LOWEST_FIRST if drawing else "", begin
        )
        in_brief = joined(words.propose_target(spool, steps, brief=True), begin)
        return replace(
            question,
            text=in_brief if brief else explained,
            reminder=joined(explained, words.OR_ANOTHER_TARGET),
            drops=PlayOn(partial(self._play_on, spool, proposed=True)),
        )

    def _play_on(self, spool: int, *, proposed: bool) -> None:
        self.played_on = True
        self.needs_no_announcement = proposed and not self._host.talk.speaking
        self._taking(spool)()

    def _take_entry(self, spool: Drop) -> None:
        if isinstance(spool, int):
            self._taking(spool)()
        else:
            self._host.talk.say(words.NO_SUCH_TARGET)

    def _taking(self, spool: int) -> Callback:
        return partial(self._host.play, self._sheet.notation.write(Target(spool)))
