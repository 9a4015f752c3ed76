"""Puts all that is said and shown in the table's language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pi_app.dialogue.phrasing import distinct_sentences
from pi_app.dialogue.prompts import Callback
from pi_app.language.catalogue import ENGLISH, language
from pi_app.language.names import names_to_say
from pi_app.language.text import Wording, without_buttons, wording_in
from pi_app.messages.cues import Say
from pi_app.messages.views import Form, View
from pi_app.spelling import fold


class Translator:
    def __init__(self, code: str, spellings: Mapping[str, str] | None = None) -> None:
        self.language = code
        self.spellings = spellings or {}
        """By folded name, how to spell it for the voice."""
        self.instead: str | None = None
        """The language to use for now, as for a game that has only English."""
        self._seated: dict[str, str] = {}
        self._absent: dict[str, str] = {}
        """Like `_seated`, the colour by name, but of those who played earlier."""

    @property
    def speaking(self) -> str:
        return self.instead or self.language

    def say(self, say: Say) -> Say:
        shown = self._shown(say.language, [say.text])
        text, spoken = shown.put(say.text), self._aloud([say.text], say.language).put(say.text)
        on_screen = shown.put(without_buttons(say.text))
        in_log = replace(shown, secrets=False).put(say.text)
        return replace(
            say,
            text=text,
            spoken=None if spoken == text else spoken,
            on_screen=None if on_screen == text else on_screen,
            in_log=None if in_log == text else in_log,
        )

    def view(self, view: View) -> View:
        """Translate a view, and note whose marble is whose."""
        self.remember(view.forms)
        self._absent |= self._seated
        seats = view.game.seats if view.game.drawing == "spools" else ()  # others have no marbles
        self._seated = {seat.name: seat.colour for seat in seats}
        shown: View = self._shown(self.speaking).put_all(replace(view, forms=()))
        forms = self._shown(self.language).put_all(view.forms)
        return replace(shown, forms=forms, language=self.speaking)

    def remember(self, forms: Iterable[Form]) -> None:
        self._absent |= {name: colour for form in forms for colour, name in form.names.items()}

    def sentences(self, texts: Iterable[str]) -> list[str]:
        """Return the sentences that a voice would be given for these texts."""
        every = list(texts)
        return distinct_sentences(every, self._aloud(every, self.speaking))

    def chosen(self, buttons: Mapping[str, Callback], label: str) -> Callback | None:
        """Return what a screen's button does, given its label as it is shown or in English."""
        put = self._shown(self.speaking).put
        return {**buttons, **{put(english): do for english, do in buttons.items()}}.get(label)

    def _shown(self, code: str, texts: Sequence[str] = ()) -> Wording:
        """Return a wording in which no two players have one name."""
        if code == ENGLISH:
            return wording_in(code)
        names = frozenset(name.casefold() for name in self._named(texts, code))
        return replace(wording_in(code), names=names)

    def _aloud(self, texts: Sequence[str], code: str) -> Wording:
        """Return a wording in which a voice can say, and tell apart, all whom the texts name."""
        named = self._named(texts, code)
        spellings = {name: self.spellings.get(fold(name), name) for name in named}
        said = names_to_say(named, language(code), spellings)
        names = frozenset(name.casefold() for name in said.values())
        return Wording(language(code), rename=said.__getitem__, names=names)

    def _named(self, texts: Sequence[str], code: str) -> dict[str, str]:
        """Return the colour by name of those who are seated, and of all whom the texts name."""
        colours = dict(self._seated)

        def note(name: str) -> str:
            return colours.setdefault(name, self._absent.get(name, ""))

        noting = Wording(language(code), rename=note)
        for text in texts:
            noting.put(text)
        return colours
