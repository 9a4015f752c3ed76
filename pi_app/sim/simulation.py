"""The simulated table, its devices and the people round it, stepped by the program's loop."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from firmware.sound import Sound
from pi_app.language.tags import Tag
from pi_app.language.template import sentences
from pi_app.messages.cues import Say
from pi_app.messages.inputs import SpeechEnded, Tick
from pi_app.messages.part import Message
from pi_app.settings import Settings
from pi_app.sim.announcers import SimulatedRing, SimulatedSpeaker, SimulatedVoice
from pi_app.sim.table import Table
from pi_app.sim.wiring import Wiring

STEP_S = 0.1
"""Short enough that a tap lasts through the next step, and the debouncing after it."""
SENTENCE_GAP_S = 0.35
"""A silence shorter than this is only the gap between two sentences."""
GLOW = 0.04 / 255
"""What one level of one pixel adds to the light beside the ring, as a share of the lamp's."""


@dataclass(frozen=True, slots=True)
class Heard:
    sentence: str
    """It is in the table's language. A chime is its name in square brackets."""
    tag: Tag | None = None
    """What it means, if it is the first sentence of a tagged text."""
    values: tuple[object, ...] = ()


class SimulatedPeople(Protocol):
    """Simulated people, who know only what they hear, what they see, and what they did."""

    def hear(self, heard: Heard) -> None:
        """Hear a sentence, as its first word is spoken."""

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
        self._unheard: list[tuple[int, Heard]] = []
        """What the speaker has yet to play, each with the id of its `Say`."""
        self._put_off: Sound | None = None
        self._silent_from = 0.0
        self._deadline = 0.0

    @property
    def silence(self) -> float:
        """The seconds since the speaker fell silent. It is negative while speech goes on."""
        return self.table.now - self._silent_from - SENTENCE_GAP_S

    def deadline(self) -> float:
        return self._deadline

    def step(self, now: float, message: Message) -> Sequence[Message]:
        match message:
            case Say(say_id):
                self._unheard += [(say_id, heard) for heard in _sentences_of(message)]
            case SpeechEnded(say_id):
                self._listen(now)
                self._unheard = [each for each in self._unheard if each[0] != say_id]
            case Tick():
                self._advance(now)
        return ()

    def _advance(self, now: float) -> None:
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

    def _listen(self, now: float) -> None:
        while self.speaker.played:
            sound = self.speaker.played[0]
            heard = self._understand(sound.caption) if sound else None
            if sound and not heard and sound is not self._put_off:
                self._put_off = sound  # the speaker's thread may have been sent its `Say` first
                return
            self.speaker.played.popleft()
            self._silent_from = now + (sound.seconds if sound else 0)
            if sound:
                for people in self.people:
                    people.hear(heard or Heard(sound.caption))

    def _understand(self, caption: str) -> Heard | None:
        for place, (_, heard) in enumerate(self._unheard):
            if heard.sentence == caption:
                del self._unheard[: place + 1]
                return heard
        return Heard(caption) if caption.startswith("[") else None


def _sentences_of(say: Say) -> Iterator[Heard]:
    meanings = list(say.meanings)
    for sentence in sentences(say.spoken or say.text):
        if meanings and sentences(meanings[0].words)[0] == sentence:
            meaning = meanings.pop(0)
            yield Heard(sentence, meaning.tag, meaning.values)
        else:
            yield Heard(sentence)
