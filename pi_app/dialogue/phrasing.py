"""Numbers, drops and lists as they are spoken, in any game."""

import re
from collections.abc import Iterable

from pi_app.language.names import player
from pi_app.language.template import sentences
from pi_app.language.text import Name, Text, Wording, _, joined, pgettext
from pi_app.messages.observations import Drop

DROPS: tuple[Drop, ...] = (*range(1, 13), "spill", "sloppy")
YES_OR_NO = _("[Tap A for yes, B for no.]")

# Translators: As in counting. Before a noun, one is left to each message's singular.
_NUMBERS = (
    pgettext("number", "one"), pgettext("number", "two"), pgettext("number", "three"),
    pgettext("number", "four"), pgettext("number", "five"), pgettext("number", "six"),
    pgettext("number", "seven"), pgettext("number", "eight"), pgettext("number", "nine"),
    pgettext("number", "ten"), pgettext("number", "eleven"), pgettext("number", "twelve"),
)  # fmt: skip
# Translators: As in "Does that seven count?" and "Red's seven". It may need a definite article.
_THE_DROPS = (
    pgettext("the drop", "one"), pgettext("the drop", "two"), pgettext("the drop", "three"),
    pgettext("the drop", "four"), pgettext("the drop", "five"), pgettext("the drop", "six"),
    pgettext("the drop", "seven"), pgettext("the drop", "eight"), pgettext("the drop", "nine"),
    pgettext("the drop", "ten"), pgettext("the drop", "eleven"), pgettext("the drop", "twelve"),
    pgettext("the drop", "spill"), pgettext("the drop", "sloppy-drop"),
)  # fmt: skip
# Translators: As in "Was that a seven?". A spill leaves the disk. A sloppy-drop is on no number.
_A_DROP = (
    _("a one"), _("a two"), _("a three"), _("a four"), _("a five"), _("a six"), _("a seven"),
    _("an eight"), _("a nine"), _("a ten"), _("an eleven"), _("a twelve"),
    _("a spill"), _("a sloppy-drop"),
)  # fmt: skip
_KEYS: dict[Drop, str] = {"spill": _("Spill"), "sloppy": _("Sloppy")}
_SOUND_OF_I = re.compile("h?[ií](?![aeou])", re.IGNORECASE)


def number(value: int) -> str:
    return _NUMBERS[value - 1] if 0 < value <= len(_NUMBERS) else str(value or "no")


def drop_name(drop: Drop) -> Text:
    return _THE_DROPS[DROPS.index(drop)]


def a_drop(drop: Drop) -> Text:
    return _A_DROP[DROPS.index(drop)]


def key_label(drop: Drop) -> str:
    return _KEYS.get(drop) or str(drop)


def listed(things: Iterable[str]) -> str:
    """Return a list in words, as in "Red, Blue and Green"."""
    *first, last = things
    others = joined(*first, by=", ")

    def worded(wording: Wording) -> str:
        if _SOUND_OF_I.match(wording.render(last)):
            # Translators: The same as any list, unless your "and" changes as in "Ana e Inés".
            both = pgettext(
                "before the sound of i", "{others} and {last}", others=others, last=last
            )
        else:
            both = _("{others} and {last}", others=others, last=last)
        return wording.render(both)

    return Text(worded) if first else last


def players(names: Iterable[str]) -> Name:
    every = listed(map(player, names))
    return Name(lambda wording: wording.render(every))


def distinct_sentences(texts: Iterable[str], wording: Wording) -> list[str]:
    return list(dict.fromkeys(each for text in texts for each in sentences(wording.render(text))))
