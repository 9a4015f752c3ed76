"""The simulated table, its devices and the people round it, stepped by the program's loop."""

import math
from collections.abc import Sequence
from typing import Protocol

from pi_app.messages.part import Message
from pi_app.settings import Settings
from pi_app.sim.announcers import SimulatedRing, SimulatedSpeaker, SimulatedVoice
from pi_app.sim.phrasebook import in_english
from pi_app.sim.table import Table
from pi_app.sim.wiring import Wiring

STEP_S = 0.1
"""Short enough that a tap lasts through the next step, and the debouncing after it."""
SENTENCE_GAP_S = 0.35
"""A silence shorter than this is only the gap between two sentences."""
GLOW = 0.04 / 255
"""What one level of one pixel adds to the light beside the ring, as a share of the lamp's."""


class SimulatedPeople(Protocol):
    """Simulated people, who know only what they hear, what they see, and what they did."""

    def hear(self, sentence: str) -> None:
        """Hear a sentence, as its first word is spoken. A chime is its name in square brackets."""

    def act(self, simulation: "Simulation") -> None:
        """Do whatever is due. This is called again and again while their hands are free."""


class Simulation:
    """The simulation as a part of the loop. It sends nothing, and only changes pixels and pins."""

    def __init__(
        self,
        table: Table,
        people: Sequence[SimulatedPeople] = (),
        *,
        speaker: SimulatedSpeaker | None = None,
        voice: SimulatedVoice | None = None,
    ) -> None:
        self.table = table
        self.people = list(people)
        self.wiring = Wiring(table.world, Settings())
        self.speaker = speaker or SimulatedSpeaker()
        self.voice = voice or SimulatedVoice()
        self.ring = SimulatedRing()
        self.ring_glows = False
        """Whether the ring's light reaches the board. Every frame then costs a redraw."""
        self._silent_from = 0.0
        self._deadline = 0.0

    @property
    def silence(self) -> float:
        """The seconds since the speaker fell silent. It is negative while speech goes on."""
        return self.table.now - self._silent_from - SENTENCE_GAP_S

    def deadline(self) -> float:
        return self._deadline

    def step(self, now: float, message: Message) -> Sequence[Message]:
        table = self.table
        table.advance(now)
        self._listen(now)
        if self.ring_glows and self.ring.pixels:
            red, green, blue = (GLOW * math.fsum(c) for c in zip(*self.ring.pixels, strict=True))
            table.camera.glow = blue, green, red
        for people in self.people:
            if table.free_at <= now:
                people.act(self)
        self.wiring.drive(now)
        self._deadline = now + STEP_S
        return ()

    def _listen(self, now: float) -> None:
        while self.speaker.played:
            sound = self.speaker.played.popleft()
            self._silent_from = now + (sound.seconds if sound else 0)
            if sound:
                understood = in_english(sound.caption, self.voice.language)
                for people in self.people:
                    people.hear(understood)
