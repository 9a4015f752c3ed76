"""The languages that have a gettext catalogue, each compiled when it is first needed."""

import io
import re
from dataclasses import dataclass
from functools import cache, cached_property
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import TYPE_CHECKING

from firmware.errors import TimediskError
from pi_app.language.template import placeholders

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

LOCALE = Path(__file__).with_name("locale")
ENGLISH = "en"
"""The language of the source, which has no catalogue."""


@dataclass(frozen=True)
class Language:
    code: str
    translations: NullTranslations

    def find(self, message: str, context: str = "") -> str:
        """Return a message's translation, or the message itself if it has none."""
        if context:
            return self.translations.pgettext(context, message)
        return self.translations.gettext(message)

    @cached_property
    def name(self) -> str:
        """The language's name in that language."""
        # Translators: The name of your language, and not its word for English.
        name = self.translations.pgettext("this language", "English")
        return self.code if name == "English" and self.code != ENGLISH else name

    @cached_property
    def piper_voice(self) -> str | None:
        # Translators: The name of a voice for your language, from rhasspy/piper-voices.
        voice = self.translations.pgettext("Piper voice", "en_US-ljspeech-medium")
        return voice if voice.startswith(self.code) else None


def codes() -> tuple[str, ...]:
    """Return the code of every language, English first."""
    return ENGLISH, *sorted(path.parents[1].name for path in LOCALE.glob("*/*/timedisk.po"))


def code_of(typed: str) -> str:
    """Return the code that is meant by "de", "DE" or "de-AT". Raises `TimediskError`."""
    known = {code.lower(): code for code in codes()}
    spelled = typed.strip().lower().replace("-", "_")
    if code := known.get(spelled) or known.get(re.split(r"[_.]", spelled)[0]):
        return code
    raise TimediskError(f"there is no language {typed[:40]!r}: choose one of {', '.join(codes())}")


@cache
def language(code: str) -> Language:
    """Return a language. A translation with wrong placeholders falls back to English."""
    if code == ENGLISH:
        return Language(code, NullTranslations())
    from babel.messages.mofile import write_mo

    compiled = io.BytesIO()
    write_mo(compiled, usable_catalogue(code))
    compiled.seek(0)
    return Language(code, GNUTranslations(compiled))


@cache
def usable_catalogue(code: str) -> "Catalog":
    """Return a catalogue without the entries that are missing, fuzzy or faulty."""
    catalogue = read_catalogue(LOCALE / code / "LC_MESSAGES" / "timedisk.po")
    for message in list(catalogue):
        if message.id and fault_in(message):
            catalogue.delete(forms(message.id)[0], message.context)
    return catalogue


def read_catalogue(path: Path) -> "Catalog":
    from babel.messages.pofile import read_po

    return read_po(io.StringIO(path.read_text("utf-8-sig")))


def fault_in(message: "Message") -> str | None:
    """Return why a translation cannot be used, or None if it can."""
    english, translated = forms(message.id), forms(message.string)
    if message.fuzzy or not all(translated):
        return "it is not translated"
    # Only what the English singular leaves out may be left out: "a beast" needs no {count}.
    needed, allowed = placeholders(english[0]), placeholders(english[-1])
    for form in translated:
        if wrong := (needed - placeholders(form)) | (placeholders(form) - allowed):
            return f"it has lost or gained {{{min(wrong)}}}"
    if lost := allowed - placeholders(translated[-1]):
        return f"it has lost {{{min(lost)}}}"
    return None


def forms(entry: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """Return an id or a translation as its plural forms, of which most have only one."""
    return tuple(entry) if isinstance(entry, tuple | list) else (entry or "",)
