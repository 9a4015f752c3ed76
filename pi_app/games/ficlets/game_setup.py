"""Sets up a game: it gives the note on its subject, and asks about roles and dice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import at_once, nothing, read_out, yes_or_no
from pi_app.dialogue.phrasing import YES_OR_NO
from pi_app.dialogue.prompts import Choice, DropPolicy, OnScreen, Prompt
from pi_app.dialogue.table_setup import Presets, TableSetup
from pi_app.games.ficlets import display, words
from pi_app.games.ficlets.board import PaperBoard, Role
from pi_app.games.ficlets.board_file import MOST_BYTES, edition, read_board, text_of
from pi_app.games.ficlets.heading import NAME, Dice, Terms, seated
from pi_app.games.ficlets.scoresheet import Scoresheet
from pi_app.games.names import numbered_player
from pi_app.games.protocol import Host, RuleError
from pi_app.language.text import joined
from pi_app.messages.cues import Mark
from pi_app.messages.views import GameView

BOARD_FILE = f"{NAME}.toml"
SEEDS = 10**9


def tables_board(setup: TableSetup) -> PaperBoard:
    """Return the players' own board if they have one, or else the default. Raises `RuleError`."""
    try:
        content = setup.read_file(BOARD_FILE, MOST_BYTES + 1)
        return edition() if content is None else read_board(text_of(content))
    except OSError as error:
        raise RuleError(f"it cannot be read ({error.strerror}): make it a readable file") from error


def fresh_seed(setup: TableSetup) -> int:
    seed = None if setup.presets.seed is None else f"{setup.presets.seed} {setup.games_played}"
    return Random(seed).randrange(SEEDS)


def preset_names(presets: Presets) -> dict[Role, str]:
    """Give the preset players roles from the outside in. The name "companion" skips a role."""
    players = 1 if presets.players is None and presets.unattended else presets.players
    if players is None:
        return {}
    count = players if isinstance(players, int) else len(players)
    if not 1 <= count <= len(Role):
        raise RuleError(f"{count} cannot play Ficlets, which has four roles: play with 1 to 4")
    names = map(numbered_player, range(1, count + 1)) if isinstance(players, int) else players
    return seated(names)


def explain_the_game(host: Host) -> None:
    read_out(host.talk.ask, words.HOW_TO_PLAY, words.SKIP_THE_RULES)


def which_dice(host: Host, take: Callable[[Dice], None], turned_down: int = 0) -> Prompt:
    """Offer each kind of dice in turn, over and over, until one is taken."""
    kinds = [kind for kind in Dice if host.senses.sees or kind != Dice.DISK]
    kind = kinds[turned_down % len(kinds)]
    usual = Dice.DISK if host.senses.sees or host.setup.presets.unattended else Dice.TABLE
    choices = (Choice("", partial(take, each), label=words.DICE_LABELS[each]) for each in kinds)
    return yes_or_no(
        joined(words.WHICH_DICE[kind], "" if turned_down else YES_OR_NO),
        partial(take, kind),
        lambda: host.talk.ask(which_dice(host, take, turned_down + 1)),
        marks=ring_marks.asking_about(list(Dice).index(kind) + 1),
        drops=DropPolicy.IGNORED,
        assumed=partial(take, usual),
        screen=OnScreen(text="Which dice?", choices=tuple(choices)),
    )


class GameSetup:
    """The `PromptSource` that sets up a game. It asks only what the setup leaves open."""

    def __init__(self, host: Host, *, preset: bool) -> None:
        self._host = host
        self._names = preset_names(host.setup.presets) if preset else {}
        self._to_offer = [] if self._names else list(Role)
        self._offer_rules = not self._names
        self._board: PaperBoard | None = None
        self._dice: Dice | None = None
        self._first: Prompt | None = at_once(self._introduce)

    def prompt(self) -> Prompt:
        return replace(self._first or self._question(), drops=DropPolicy.IGNORED)

    def marks(self) -> Sequence[Mark]:
        return [Mark(display.QUARTERS[role], display.COLOURS[role]) for role in self._names]

    def view(self) -> GameView:
        return GameView(words.TITLE, last_event=words.NOTE)

    def _question(self) -> Prompt:
        if self._to_offer:
            role = self._to_offer[0]
            take, leave = partial(self._seat, taken=True), partial(self._seat, taken=False)
            text = joined(words.anybody_for(role), YES_OR_NO if role == Role.OWNER else "")
            assumed = leave if self._names else take
            return yes_or_no(text, take, leave, marks=display.choosing(role), assumed=assumed)
        if self._dice is None:
            return which_dice(self._host, self._take_dice)
        if self._offer_rules:
            yes, no = partial(self._answer_rules, True), partial(self._answer_rules, False)
            return yes_or_no(words.WANT_THE_RULES, yes, no, assumed=no)
        return at_once(self._begin)

    def _introduce(self) -> None:
        self._host.talk.say(words.NOTE)
        self._fetch_board()

    def _fetch_board(self) -> None:
        try:
            self._take_board(tables_board(self._host.setup))
        except RuleError as error:
            self._host.talk.say(words.bad_board(str(error)))
            default = partial(self._take_board, edition())
            mend = yes_or_no(
                words.MEND_THE_BOARD,
                self._fetch_board,
                nothing,
                drops=DropPolicy.IGNORED,
                screen=OnScreen(text="Mend the board file.", a="It is mended", b="Go back"),
            )
            self._first = yes_or_no(
                words.PLAY_THE_DEFAULT, default, partial(self._host.talk.ask, mend), assumed=default
            )

    def _take_board(self, board: PaperBoard) -> None:
        self._board, self._first = board, None

    def _seat(self, *, taken: bool) -> None:
        role = self._to_offer.pop(0)
        if taken:
            self._names[role] = numbered_player(len(self._names) + 1)
        if not (self._to_offer or self._names):
            self._host.talk.say(words.NOBODY_PLAYS)
            self._to_offer = list(Role)

    def _take_dice(self, dice: Dice) -> None:
        self._dice = dice

    def _answer_rules(self, wanted: bool) -> None:
        self._offer_rules = False
        if wanted:
            explain_the_game(self._host)

    def _begin(self) -> None:
        assert self._board
        assert self._dice
        terms = Terms(self._board, self._names, self._dice, fresh_seed(self._host.setup))
        self._host.begin(Scoresheet(terms, introduced=True))
