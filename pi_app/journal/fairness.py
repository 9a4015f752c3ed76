"""Whether the disk favours some numbers: Pearson's chi-square test, in plain words."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from pi_app.language.text import Text, _, joined, ngettext, pgettext

NUMBERS = range(1, 13)
FEWEST_DROPS = 5 * len(NUMBERS)
"""The test's approximation needs about five drops expected of each number."""
SUSPECT_CHANCE = 0.05
UNFAIR_CHANCE = 0.001
"""Far below 5%, since people look after every evening, and would often blame a fair disk."""

FairnessRating = Literal["too few drops", "fair", "suspect", "unfair"]


@dataclass(frozen=True, slots=True)
class Fairness:
    counts: dict[int, int]

    @classmethod
    def of(cls, numbers: Iterable[int]) -> Self:
        counts = Counter(numbers)
        return cls({number: counts[number] for number in NUMBERS})

    @property
    def drops(self) -> int:
        return sum(self.counts.values())

    @property
    def chi_square(self) -> float | None:
        if self.drops < FEWEST_DROPS:
            return None
        expected = self.drops / len(NUMBERS)
        return sum((count - expected) ** 2 for count in self.counts.values()) / expected

    @property
    def chance(self) -> float | None:
        """The chance that a fair disk would give counts at least as uneven."""
        return None if self.chi_square is None else chi_square_tail(self.chi_square)

    @property
    def verdict(self) -> FairnessRating:
        if self.chance is None:
            return "too few drops"
        if self.chance < UNFAIR_CHANCE:
            return "unfair"
        return "suspect" if self.chance < SUSPECT_CHANCE else "fair"

    def in_words(self) -> Text:
        if self.chance is None:
            return _(
                "Too few drops to tell if the disk is fair: {count} of {needed}.",
                count=self.drops,
                needed=FEWEST_DROPS,
            )
        luck = _luck(self.drops, self.chance)
        if self.verdict == "fair":
            return joined(_("The disk looks fair."), luck)
        most = max(NUMBERS, key=self.counts.__getitem__)
        least = min(NUMBERS, key=self.counts.__getitem__)
        # Translators: The disk's number {most} comes most often, and {least} least often.
        leaning = _("It gives {most} most and {least} least.", most=most, least=least)
        if self.verdict == "suspect":
            return joined(_("The disk may be uneven; more drops will tell."), luck, leaning)
        return joined(
            _("The disk is not fair."), luck, leaning, _("See that the board lies level.")
        )


def _luck(drops: int, chance: float) -> Text:
    # The sign is apart from its sentence, where gettext's tools would take "% o" for a format.
    share = pgettext("percentage", "{number}%", number=max(round(100 * chance), 1))
    if chance < 0.01:
        return ngettext(
            "In {count} drop, luck alone makes the counts this uneven under {share} of the time.",
            "In {count} drops, luck alone makes the counts this uneven under {share} of the time.",
            drops,
            count=drops,
            share=share,
        )
    return ngettext(
        "In {count} drop, luck alone makes the counts this uneven {share} of the time.",
        "In {count} drops, luck alone makes the counts this uneven {share} of the time.",
        drops,
        count=drops,
        share=share,
    )


def chi_square_tail(statistic: float) -> float:
    """Return the p-value for 11 degrees of freedom, by the closed form for an odd number."""
    term, total = math.sqrt(2 * statistic / math.pi) * math.exp(-statistic / 2), 0.0
    for freedom in range(3, len(NUMBERS), 2):
        total += term
        term *= statistic / freedom
    return min(math.erfc(math.sqrt(statistic / 2)) + total, 1.0)
