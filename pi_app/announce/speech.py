"""Speaks queued texts and chimes, one sentence at a time."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from firmware.errors import DeviceError
from firmware.sound import Sound, Speaker
from firmware.voice import Secret, Voices
from pi_app.announce.chimes import chime_of, hold_tone
from pi_app.health import RETRY_S, Health
from pi_app.language.template import sentences
from pi_app.messages.cues import HoldTone, Hush, Say, SoundCue
from pi_app.messages.inputs import Device, SpeechBegan, SpeechEnded, SpeechInput, Tick
from pi_app.messages.outcomes import SpeedChanged, VolumeChanged
from pi_app.messages.part import Message

SENTENCE_PAUSE_S = 0.2
"""The pause after a sentence. Voices give theirs trimmed of silence."""
VOICE_POLL_S = 0.01
READING_PER_LETTER_S = 0.05
"""With no sound, words get the time it takes to read them in the terminal or on the ring."""
SPEAKING_PER_LETTER_S = 0.075
"""A browser that speaks the words needs longer. This is about 140 words a minute."""


@dataclass(slots=True)
class _Utterance:
    say_id: int
    language: str
    to_come: deque[Sound | str]
    begun: bool = False


class Speech:
    """Plays each `Say`, and reports `SpeechBegan` and `SpeechEnded` for it.

    A `Say` that is hushed before it begins gets only `SpeechEnded`.
    """

    def __init__(
        self,
        speaker: Speaker | None,
        voice: Voices | None,
        *,
        volume: float,
        speed: float = 1.0,
        letter_s: float = READING_PER_LETTER_S,
        chime_of: Callable[[Say], Sound | None] = chime_of,
    ) -> None:
        """Set up speech. With no speaker or voice, it waits `letter_s` for each letter."""
        self._letter_s = letter_s
        self._chime_of = chime_of
        self._speaker = speaker
        self._voice = voice
        self._health = Health(Device.SPEAKER)
        self._voice_error: DeviceError | None = None
        self._queue: deque[_Utterance] = deque()
        self._sounding: Sound | None = None
        self._busy_until = 0.0
        self._check_at = 0.0
        self._news: list[SpeechInput] = []
        if speaker:
            speaker.set_volume(volume)
        self._set_speed(speed)

    def deadline(self) -> float:
        return min(self._busy_until, self._check_at) if self._queue else self._check_at

    def step(self, now: float, cue: Message) -> list[SpeechInput]:
        if not isinstance(cue, SoundCue | VolumeChanged | SpeedChanged | Tick):
            return []
        if now >= self._check_at:
            self._check(now)
        match cue:
            case Say():
                self._enqueue(cue)
            case Hush():
                self._hush(now)
            case HoldTone(sounding):
                self._stop(hold_tone())
                if sounding:
                    self._play(now, hold_tone())
            case VolumeChanged(level) if self._speaker:
                self._speaker.set_volume(level)
            case SpeedChanged(speed):
                self._set_speed(speed)
        while self._queue and now >= self._busy_until:
            self._go_on(now, self._queue[0])
        news, self._news = self._news, []
        return news

    def close(self) -> None:
        for device in (self._speaker, self._voice):
            if device:
                device.close()

    def _set_speed(self, speed: float) -> None:
        self._speed = speed
        if self._voice:
            self._voice.set_speed(speed)

    def _enqueue(self, say: Say) -> None:
        words = [Secret(each) if say.in_log else each for each in sentences(say.spoken or say.text)]
        chimes = [chime] if (chime := self._chime_of(say)) else []
        self._queue.append(_Utterance(say.say_id, say.language, deque([*chimes, *words])))
        speaks_it = say.language == self._queue[0].language  # or else another voice is to come
        if self._voice and self._health.retry_at is None and speaks_it:
            self._voice.set_language(say.language)
            self._voice.prepare(words, soon=True)

    def _hush(self, now: float) -> None:
        if self._sounding:
            self._stop(self._sounding)
        self._news += [SpeechEnded(utterance.say_id) for utterance in self._queue]
        self._queue.clear()
        self._sounding, self._busy_until = None, now

    def _go_on(self, now: float, utterance: _Utterance) -> None:
        if not utterance.to_come:
            self._begin(utterance)
            self._news.append(SpeechEnded(self._queue.popleft().say_id))
            return
        piece = utterance.to_come[0]
        sound = piece if isinstance(piece, Sound) else self._spoken(now, piece, utterance.language)
        if sound is None:
            self._busy_until = now + VOICE_POLL_S
            return
        utterance.to_come.popleft()
        self._begin(utterance)
        self._play(now, sound)
        self._sounding = sound
        self._busy_until = (
            now + sound.seconds + (0 if sound is piece else SENTENCE_PAUSE_S / self._speed)
        )

    def _begin(self, utterance: _Utterance) -> None:
        if not utterance.begun:
            utterance.begun = True
            self._news.append(SpeechBegan(utterance.say_id))

    def _spoken(self, now: float, sentence: str, language: str) -> Sound | None:
        if self._voice and self._speaker and (self._voice_error or self._health.retry_at is None):
            self._voice.set_language(language)
            try:
                sound = self._voice.sound_of(sentence)
            except DeviceError as error:
                self._voice_error = error
                self._news += self._health.failed(now, error)
            else:
                if sound and self._voice_error:
                    self._voice_error = None
                    self._check(now)
                return sound
        return Sound.silence(self._letter_s * len(sentence) / self._speed)

    def _play(self, now: float, sound: Sound) -> None:
        # With only the voice gone, chimes still sound.
        if self._speaker and (self._voice_error or self._health.retry_at is None):
            try:
                self._speaker.play(sound)
            except DeviceError as error:
                self._news += self._health.failed(now, error)

    def _stop(self, sound: Sound) -> None:
        if self._speaker:
            self._speaker.stop(sound)

    def _check(self, now: float) -> None:
        self._check_at = now + RETRY_S
        if not self._speaker:
            return
        try:
            self._speaker.check()
        except DeviceError as error:
            self._news += self._health.failed(now, error)
        else:
            if not self._voice_error:
                self._news += self._health.worked()
