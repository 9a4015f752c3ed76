"""Varies the wording of big moments, and adds at most one remark to a round."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from pi_app.games.roulette.model import FIVER, RoundEnded, State, WentOut
from pi_app.games.roulette.scoresheet import Entry, Scoresheet
from pi_app.language.text import _

STREAK = 3
"""This many wins in a row get a remark. Two happen too often."""
COMEBACK_BEASTS = 1
"""A win by a player who had no more beasts than this is a comeback."""

ON_A_STREAK = (_("Three in a row."), _("Thrice running."), _("Like clockwork."))
COMEBACK = (_("What a comeback."), _("The beasts come home."), _("The tide turns."))
NARROW_WIN = (_("By a whisker."), _("Only just."), _("That was close."))
REMARKS = (*ON_A_STREAK, *COMEBACK, *NARROW_WIN)


class Quips:
    """Chooses words by a seed, so that the same evening is told the same way."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._uses: Counter[str] = Counter()

    def pick(self, wordings: Sequence[str]) -> str:
        """Return each wording in turn, beginning with the first and shuffling the others."""
        first, *others = wordings
        lap, place = divmod(self._uses[first], len(wordings))
        self._uses[first] += 1
        Random(f"{self._seed} {first} {lap}").shuffle(others)
        return (first, *others)[place]

    def remark(self, sheet: Scoresheet) -> str:
        """Return a remark on the round that the latest event ended, if it deserves one."""
        entry, before = sheet.entries[-1], sheet.before(len(sheet) - 1)
        ended = entry.outcomes[-1]
        if not isinstance(ended, RoundEnded) or ended.winner is None:
            return ""
        winners = sheet.round_winners()
        if winners[-STREAK:] == [winners[-1]] * STREAK:
            is_longer = winners[-STREAK - 1 : -STREAK] == winners[-1:]
            return "" if is_longer else self.pick(ON_A_STREAK)  # a longer run would gloat
        if before.herds[ended.winner] <= COMEBACK_BEASTS:
            return self.pick(COMEBACK)
        return self.pick(NARROW_WIN) if _was_near(before, entry) else ""


def _was_near(before: State, entry: Entry) -> bool:
    """Return whether a single step decided the round."""
    match entry.outcomes:
        case (WentOut(seat, int(number)), _) if number != FIVER:
            return before.left[seat] + number == before.target + 1
        case (_, RoundEnded(by_standing=True)):
            second, first = sorted(before.left.values())[-2:]
            return first - second == 1
    return False
