"""Reads the occasion, and perhaps a player, from a sound's file name."""

import re
import unicodedata
from functools import cache
from itertools import combinations_with_replacement, count
from pathlib import Path
from typing import NamedTuple

from pi_app.language import names
from pi_app.language.catalogue import codes
from pi_app.language.text import _, capital, pgettext, wording_in
from pi_app.messages.cues import OccasionKind
from pi_app.spelling import fold
from pi_app.storage.sound_files import UNPORTABLE, BadSoundError

TITLES = {
    # Translators: This and the next four are occasions for a sound. People name files so.
    OccasionKind.FIVER: capital(pgettext("occasion", "fiver")),
    OccasionKind.SPILL: capital(pgettext("occasion", "spill")),
    OccasionKind.TARGET: capital(pgettext("occasion", "on the target")),
    OccasionKind.ROUND: capital(pgettext("occasion", "round won")),
    OccasionKind.GAME: capital(pgettext("occasion", "game won")),
}
_ALSO_CALLED = {
    OccasionKind.FIVER: ("fivers",),
    OccasionKind.SPILL: ("spills",),
    OccasionKind.TARGET: ("target", "on target"),
    OccasionKind.ROUND: ("round", "round win", "won round", "wins the round"),
    OccasionKind.GAME: ("game", "game win", "won game", "wins the game"),
}
MOST_STEM_BYTES = 200
"""A file name may have 255 bytes, and the temporary file's name needs some of them."""
_ENDINGS = r"(\.(3gp|aac|amr|caf|flac|m4a|mov|mp3|mp4|oga|ogg|opus|wav|wave|webm)\s*)+$"
_COPY = r"[\s_-]+(copy|kopie|copia|copie)( \d+)?\s*$"
_WORD = re.compile(r"A+a*|a+|0+")
"""Matches a word in a text's `_shape`. It also splits "FiverAda2" into three."""


class SoundName(NamedTuple):
    kind: OccasionKind
    player: str
    """It is empty if the sound is for everybody."""
    numbered: str
    """The player with any number that follows, which may be part of a name, as in "Player 2"."""

    def is_for(self, spellings: set[str]) -> bool:
        return bool(self.player and spellings & {_key(self.player), _key(self.numbered)})


def read_name(name: str) -> SoundName:
    """Read a file's name as people type it. Raises `BadSoundError`."""
    name = re.sub(_ENDINGS, "", unicodedata.normalize("NFC", name), flags=re.I)
    name, is_counted = re.subn(r"\(\d+\)|^\d+", " ", name)
    name = re.sub(_COPY, "", name, flags=re.I)
    words = list(_WORD.finditer(_shape(name)))
    spans = [(first.start(), last.end()) for first, last in combinations_with_replacement(words, 2)]
    # The longest reading wins: "Round won" is for everybody, and not for Won.
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        if kind := _kinds().get(_key(name[start:end])):
            before = re.sub(r"(?i)(\b(a|the)|['\u2019]s)$", "", _trimmed(name[:start]))
            after = re.sub(r"(?i)^(by|for)[ _-]", "", _trimmed(name[end:]))
            rest = _trimmed(f"{before} {after}")
            unnumbered = _trimmed(re.sub(r"(?<![#\d])\d+$", "", rest))
            return SoundName(kind, rest if is_counted and unnumbered else unnumbered, rest)
    raise BadSoundError(
        _("The file is named for no occasion. Call it “fiver” or “game won Ada”, for example.")
    )


def spellings(player: str) -> set[str]:
    """Return the keys of a player's name. A stock name, such as Red, has one in each language."""
    return {_key(wording_in(code).render(names.player(player))) for code in codes()}


def free_path(folder: Path, kind: OccasionKind, player: str) -> Path:
    """Return where to save one more sound. Raises `BadSoundError`."""
    stem = f"{TITLES[kind].lower()} {UNPORTABLE.sub(' ', player)}".strip()
    file_names = (f"{stem} ({number}).wav" for number in count(1))
    if len(stem.encode()) <= MOST_STEM_BYTES:
        path = next(folder / name for name in file_names if not (folder / name).exists())
        read = read_name(path.name)
        if read.kind is kind and (not player.strip() or read.is_for({_key(player)})):
            return path
    raise BadSoundError(_("No file can be named for that player. Leave the name out."))


def _key(name: str) -> str:
    """Return a name without the case, accents, spaces and marks that file names often lose."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(name)))
    return "".join(sign for sign in plain if _shape_of(sign) != " ")


def _trimmed(text: str) -> str:
    shape = _shape(text)
    return text[len(shape) - len(shape.lstrip()) : len(shape.rstrip())]


def _shape(text: str) -> str:
    return "".join(map(_shape_of, text))


def _shape_of(sign: str) -> str:
    """Return A for a capital, 0 for a digit, a for another letter or an emoji, or else a space."""
    category = unicodedata.category(sign)
    others = "a" if category.startswith(("L", "M", "N", "So")) else " "
    return {"Lu": "A", "Nd": "0"}.get(category, others)


@cache
def _kinds() -> dict[str, OccasionKind]:
    """Return a map from the `_key` of every name for an occasion, in any language, to its kind."""
    return {
        _key(spelling): kind
        for kind, title in TITLES.items()
        for called in (*_ALSO_CALLED[kind], *(wording_in(code).render(title) for code in codes()))
        for spelling in (called, called.replace("ü", "ue"))
    }
