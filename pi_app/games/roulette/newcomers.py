"""Offers the explanation of the game whenever a new name or marble comes to the table."""

from dataclasses import replace

from pi_app.dialogue.asking import read_out, yes_or_no
from pi_app.dialogue.prompts import PlayOn, Prompt
from pi_app.games.protocol import Host
from pi_app.games.roulette import family, words
from pi_app.games.roulette.model import TIME, Phase
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.spelling import fold

PRACTISED_GAMES = 3
PRACTISED_ROUNDS = 2
"""After this many rounds, everybody has heard the long prompts more than once."""


class Newcomers:
    def __init__(self, host: Host, sheet: Scoresheet) -> None:
        self._host = host
        self._sheet = sheet
        self._names, self._marbles = family.known(host.setup)
        self._names.add(fold(TIME))
        self._explained_at: int | None = None
        """How many rounds had ended when the game was last explained."""
        setup = host.setup
        nothing_is_known = setup.games_played and not family.headings(setup)
        if sheet.entries or setup.presets.players is not None or nothing_is_known:
            self._note_everybody()
        self.all_practised = self._are_all_practised()
        """Whether everybody knows the game well enough for the brief manner."""

    def reset(self) -> None:
        """Note that the scoresheet has changed. Whoever begins a round has declined the offer."""
        if self._sheet.now.phase != Phase.TARGET:
            self._note_everybody()
        self.all_practised = self._are_all_practised()

    def offer(self, following: Prompt) -> Prompt | None:
        """Return the offer, if one is due. A drop or a marble goes on to the `following` prompt."""
        names, marbles = self._at_the_table()
        all_known = names <= self._names and marbles <= self._marbles
        if all_known or self._host.setup.presets.unattended:
            return None

        def point_at(spool: int) -> None:
            self._note_everybody()
            if following.on_marble:
                following.on_marble(spool)

        decline = self._note_everybody
        question = yes_or_no(words.WANT_THE_RULES, self.explain, decline, assumed=decline)
        return replace(question, drops=PlayOn(decline), on_marble=point_at)

    def explain(self) -> None:
        self._note_everybody()
        self._explained_at = len(self._sheet.round_winners())
        self.all_practised = False
        read_out(self._host.talk.ask, words.HOW_TO_PLAY, words.SKIP_THE_RULES)

    def _are_all_practised(self) -> bool:
        if self._explained_at is None and self._host.setup.games_played >= PRACTISED_GAMES:
            return True
        return len(self._sheet.round_winners()) >= (self._explained_at or 0) + PRACTISED_ROUNDS

    def _at_the_table(self) -> tuple[set[str], set[str]]:
        return set(map(fold, self._sheet.now.names)), set(filter(None, self._sheet.marbles))

    def _note_everybody(self) -> None:
        names, marbles = self._at_the_table()
        self._names |= names
        self._marbles |= marbles
