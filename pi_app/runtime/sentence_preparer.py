"""Has the voice make its sentences ahead of time, so that it does not keep the players waiting."""

from firmware.voice import Voices
from pi_app import arbiter
from pi_app.dialogue.table_setup import TableSetup
from pi_app.messages.views import View
from pi_app.wizard import wizard


class SentencePreparer:
    def __init__(self, voice: Voices | None) -> None:
        self._voice = voice
        self._prepared_for: tuple[str, ...] = ()

    def for_play(self, setup: TableSetup, language: str) -> None:
        if self._voice:
            self._voice.prepare_in(language, arbiter.fixed_sentences(setup, language))

    def for_wizard(self, language: str) -> None:
        if self._voice:
            self._voice.prepare_in(language, wizard.fixed_sentences(language))

    def for_players(self, view: View, referee: arbiter.Arbiter) -> None:
        """Prepare for names that came from a phone or from a resumed game."""
        players = (view.language, view.game.drawing, *(seat.name for seat in view.game.seats))
        is_new = players != self._prepared_for
        if self._voice and is_new and (sentences := referee.sentences_of_the_game()):
            self._prepared_for = players
            self._voice.prepare_in(view.language, sentences)

    def forget_players(self) -> None:
        self._prepared_for = ()
