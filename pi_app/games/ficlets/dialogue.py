"""Speaks a game of Ficlets: it gives the prompt for each move, and announces the result.

There are no chimes, and only a move is flashed on the ring. Lights cannot convey what happens to
people in this game, so its events are spoken in every manner.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import yes_or_no
from pi_app.dialogue.prompts import Callback, Caution, Choice, DropPolicy, OnScreen, Prompt, Urgency
from pi_app.games.ficlets import display, model, rules, screen, words
from pi_app.games.ficlets.board import Role
from pi_app.games.ficlets.game_setup import SEEDS, explain_the_game, which_dice
from pi_app.games.ficlets.heading import Dice
from pi_app.games.ficlets.model import FACES, LEAST_PRICE, ROLLING, Offer, Phase
from pi_app.games.ficlets.scoresheet import Scoresheet
from pi_app.games.protocol import GameDialogue, GameMenu, Host
from pi_app.language.text import joined
from pi_app.messages.cues import Manner, Mark
from pi_app.messages.views import GameView

PRICE_STEP = 100
PRACTISED_ROUNDS = 2
"""After this many rounds, a prompt explains how to answer only when it is repeated."""


class FicletsDialogue(GameDialogue):
    def __init__(self, host: Host, sheet: Scoresheet) -> None:
        self._host = host
        self._talk = host.talk
        self._sheet = sheet
        self._told = sheet.now
        self._view: GameView | None = None

    def open(self) -> None:
        sheet = self._sheet
        note = "" if sheet.introduced else words.NOTE
        self._talk.say(joined(note, words.cast(sheet.terms.names)))
        if sheet.entries:
            self._talk.say(words.standings(sheet.now))
        else:
            self._talk.say(joined(words.PIECES_TO_START, words.narration(sheet.opening_outcomes)))
        self._note_told()

    def announce(self) -> None:
        self._talk.say(self._sheet.announcement(len(self._sheet) - 1))
        if not (self._sheet.move(len(self._sheet) - 1).forced or self._sheet.over):
            self._talk.flash(display.move(self._sheet.entries[-1].outcomes))
        self._note_told()

    def amend(self, news: Sequence[int]) -> None:
        """Announce the new events, and then the standing of each player whom they changed."""
        sheet = self._sheet
        for index in news:
            self._talk.say(sheet.announcement(index))
        changed = (role for role in Role if sheet.now.players[role] != self._told.players[role])
        self._talk.say(joined(*(words.standing(sheet.now, role) for role in changed)))
        self._note_told()

    def score(self) -> str:
        return words.standings(self._sheet.now)

    def marks(self) -> Sequence[Mark]:
        return display.board(self._sheet)

    def view(self) -> GameView:
        self._view = self._view or screen.view(self._sheet)
        return self._view

    def menu(self) -> GameMenu:
        host = self._host
        dice = Choice(
            words.MENU_DICE,
            lambda: host.talk.ask(which_dice(host, self._change_dice)),
            label="Change the dice",
        )
        explain = Choice(
            words.MENU_RULES, partial(explain_the_game, host), label="Explain the game"
        )
        return GameMenu(game=(dice, explain))

    def prompt(self) -> Prompt:
        state = self._sheet.now
        if state.to_play is None:
            return self._ending()
        if state.phase in ROLLING:
            return self._roll_prompt(state.to_play)
        if state.offer:
            text = words.answer(state.players[Role.OWNER].money, state.offer)
            yes, no = self._playing(model.OfferReply(True)), self._playing(model.OfferReply(False))
            return self._choice(text, yes, no, display.choosing(Role.OWNER))
        if state.phase == Phase.HELP:
            return self._help_prompt(0)
        holds = state.players[state.turn].holds
        yes, no = partial(self._ask_how_many, holds), self._playing(model.Pass())
        text = words.make_an_offer(state.turn, holds)
        return self._choice(text, yes, no, display.choosing(state.turn))

    def _note_told(self) -> None:
        self._told, self._view = self._sheet.now, None

    def _playing(self, act: model.Act) -> Callback:
        return partial(self._host.play, self._sheet.line(act))

    def _leave_to_companion(self) -> None:
        self._host.play(self._sheet.companions_line())

    def _choice(self, text: str, yes: Callback, no: Callback, marks: display.Marks) -> Prompt:
        drops = DropPolicy.HELD if self._sheet.terms.dice == Dice.DISK else DropPolicy.IGNORED
        prompt = yes_or_no(
            text, yes, no, marks=marks, drops=drops, assumed=self._leave_to_companion
        )
        return replace(prompt, screen=OnScreen())  # every act is in the view, with its own label

    def _change_dice(self, dice: Dice) -> None:
        self._sheet.terms = replace(self._sheet.terms, dice=dice)
        self._host.heading_changed()

    # Rolls

    def _roll_prompt(self, role: Role) -> Prompt:
        host, state, dice = self._host, self._sheet.now, self._sheet.terms.dice
        let_go = self._playing(model.Pass()) if state.phase == Phase.PURSUIT else None
        prompt = Prompt(
            text=words.roll(state, role, dice),
            marks=display.awaiting(role, state.phase),
            on_a=let_go,
            drops=DropPolicy.IGNORED,
            caution=Caution.DELIBERATE,
        )
        or_let_go = words.OR_LET_THEM_GO if let_go else ""
        if dice == Dice.COMPANION:
            how = words.ROLL_OR_LET_THEM_GO if let_go else words.TAP_TO_ROLL
            roll = self._leave_to_companion
            prompt = replace(prompt, on_a=roll, on_b=let_go, caution=Caution.NONE, assumed=roll)
            prompt = replace(prompt, screen=OnScreen(a="Roll"))
        elif dice == Dice.TABLE:
            how = joined(words.COUNT_THE_DIE, or_let_go)
            prompt = replace(prompt, on_b=partial(self._count_face, 1))
        else:
            how = joined("" if host.senses.sees else words.COUNT_THE_DROP, or_let_go)
            on_b = None if host.senses.sees else host.count_drop
            prompt = replace(prompt, on_b=on_b, drops=DropPolicy.TAKEN)
        in_full = joined(prompt.text, how)
        practised = state.round > PRACTISED_ROUNDS or state.pursuit
        brief = practised and host.talk.manner is not Manner.FULL
        return replace(prompt, text=prompt.text if brief else in_full, reminder=in_full)

    def _count_face(self, face: int) -> None:
        self._talk.ask(
            Prompt(
                text=words.counted_face(face),
                screen=OnScreen(text="Which number?"),
                reminder=joined(words.counted_face(face), words.COUNT_HELP),
                marks=ring_marks.counting(face),
                on_a=self._playing(model.Roll(face)),
                on_b=partial(self._count_face, face % FACES + 1),
                drops=DropPolicy.IGNORED,
                eager=True,
            )
        )

    # Choices

    def _step(
        self, text: str, how: str, take: Callback, onward: Callback, marks: display.Marks
    ) -> Prompt:
        """Return one prompt of a series that B steps through, as fast as it is tapped."""
        prompt = self._choice(text, take, onward, marks)
        return replace(prompt, reminder=joined(text, how), eager=True)

    def _ask_how_many(self, people: int, *, first: bool = True) -> None:
        state = self._sheet.now
        holds = state.players[state.turn].holds
        name_price = partial(self._ask_price, Offer(people, LEAST_PRICE[state.turn]))
        if holds == 1:
            name_price()
            return
        fewer = partial(self._ask_how_many, people - 1 or holds, first=False)
        marks = display.how_many(people)
        step = self._step(words.offer_of(people), words.FEWER, name_price, fewer, marks)
        self._talk.ask(replace(step, text=step.reminder) if first else step)

    def _ask_price(self, offer: Offer) -> None:
        dearer = partial(self._ask_price, replace(offer, price=offer.price + PRICE_STEP))
        marks = display.price(offer.price // PRICE_STEP)
        step = self._step(words.price_of(offer), words.DEARER, self._playing(offer), dearer, marks)
        first = offer.price == LEAST_PRICE[self._sheet.now.turn]
        self._talk.ask(replace(step, text=step.reminder) if first else step)

    def _help_prompt(self, turned_down: int) -> Prompt:
        ways = rules.ways_to_help(self._sheet.now)
        helps = ways[turned_down % len(ways)]
        step = self._step(
            words.will_you_help(helps),
            words.FEWER,
            self._playing(helps),
            lambda: self._talk.ask(self._help_prompt(turned_down + 1)),
            display.how_many(helps.total),
        )
        # Not eager at first, so that a B while the roll is read back still disputes the roll.
        step = replace(step, screen=OnScreen(text="Conductor, how many will you help?"))
        return step if turned_down else replace(step, text=step.reminder, eager=False)

    def _ending(self) -> Prompt:
        def play_again() -> None:
            terms = replace(self._sheet.terms, seed=(self._sheet.terms.seed + 1) % SEEDS)
            self._host.rematch(Scoresheet(terms, introduced=True))

        again = self._host.switched_on
        return Prompt(
            text=words.GAME_OVER if again else words.GAME_OVER_AND_OFF,
            screen=OnScreen(a="Play again" if again else "Another game"),
            on_a=play_again,
            drops=DropPolicy.IGNORED,
            caution=Caution.DELIBERATE,
            urgency=Urgency.PATIENT,
        )
