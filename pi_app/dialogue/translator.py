"""Translates everything that is said and shown into the table's language."""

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
        self.language_override: str | None = None
        """The language to use for now, as for a game that has only English."""
        self._seated: dict[str, str] = {}
        self._absent: dict[str, str] = {}
        """The marble colours of earlier players, by name. `_seated` has the present players'."""

    @property
    def active_language(self) -> str:
        return self.language_override or self.language

    def say(self, say: Say) -> Say:
        shown = self._screen_wording(say.language, [say.text])
        text = shown.render(say.text)
        voice = self._voice_wording([say.text], say.language)
        spoken, meanings = voice.render_with_meanings(say.text)
        on_screen = shown.render(without_buttons(say.text))
        in_log = replace(shown, secrets=False).render(say.text)
        return replace(
            say,
            text=text,
            spoken=None if spoken == text else spoken,
            on_screen=None if on_screen == text else on_screen,
            in_log=None if in_log == text else in_log,
            meanings=meanings,
        )

    def view(self, view: View) -> View:
        """Translate a view, and note whose marble is whose."""
        self.remember(view.forms)
        self._absent |= self._seated
        seats = view.game.seats if view.game.has_marbles else ()
        self._seated = {seat.name: seat.colour for seat in seats}
        shown: View = self._screen_wording(self.active_language).render_all(replace(view, forms=()))
        forms = self._screen_wording(self.language).render_all(view.forms)
        return replace(shown, forms=forms, language=self.active_language)

    def remember(self, forms: Iterable[Form]) -> None:
        self._absent |= {name: colour for form in forms for colour, name in form.names.items()}

    def sentences(self, texts: Iterable[str]) -> list[str]:
        """Return the sentences that a voice would be given for these texts."""
        every = list(texts)
        return distinct_sentences(every, self._voice_wording(every, self.active_language))

    def callback_for(self, buttons: Mapping[str, Callback], label: str) -> Callback | None:
        """Return what a screen's button does, given its label as it is shown or in English."""
        render = self._screen_wording(self.active_language).render
        return {**buttons, **{render(english): do for english, do in buttons.items()}}.get(label)

    def _screen_wording(self, code: str, texts: Sequence[str] = ()) -> Wording:
        """Return a wording in which no two players have one name."""
        if code == ENGLISH:
            return wording_in(code)
        names = frozenset(name.casefold() for name in self._colours_by_name(texts, code))
        return replace(wording_in(code), names=names)

    def _voice_wording(self, texts: Sequence[str], code: str) -> Wording:
        """Return a wording in which every named player has a distinct, pronounceable name."""
        named = self._colours_by_name(texts, code)
        spellings = {name: self.spellings.get(fold(name), name) for name in named}
        spoken_names = names_to_say(named, language(code), spellings)
        names = frozenset(name.casefold() for name in spoken_names.values())
        return Wording(language(code), rename=spoken_names.__getitem__, names=names)

    def _colours_by_name(self, texts: Sequence[str], code: str) -> dict[str, str]:
        """Return each marble's colour by name, for seated players and those in the texts."""
        colours = dict(self._seated)

        def note(name: str) -> str:
            return colours.setdefault(name, self._absent.get(name, ""))

        noting = Wording(language(code), rename=note)
        for text in texts:
            noting.render(text)
        return colours
