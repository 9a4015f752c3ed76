import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware.errors import DeviceError
from firmware.sound import SAMPLE_RATE, Sound
from firmware.voice import Secret
from pi_app.announce.chimes import chime_sound, hold_tone
from pi_app.announce.speech import Speech
from pi_app.messages.cues import Chime, HoldTone, Hush, Say
from pi_app.messages.inputs import (
    Device,
    DeviceFailed,
    DeviceReturned,
    SpeechBegan,
    SpeechEnded,
    Tick,
)
from pi_app.messages.outcomes import VolumeChanged


class Room:
    """Both the speaker and the voice. Every sentence lasts a second."""

    def __init__(self):
        self.now, self.ready_at = 0.0, 0.0
        self.unplugged = self.hoarse = False
        self.heard, self.cut_off, self.prepared = [], [], []
        self.speech = Speech(self, self, volume=0.7)

    def cue(self, *cues, then_wait=0.0):
        news = [item for cue in cues for item in self.speech.step(self.now, cue)]
        end = self.now + then_wait
        while self.speech.deadline() <= end:
            self.now = max(self.now, self.speech.deadline())
            news += self.speech.step(self.now, Tick())
        self.now = end
        return news

    def check(self):
        if self.unplugged:
            raise DeviceError("Unplugged.")

    def set_language(self, code):
        self.language = code

    def play(self, sound):
        self.check()
        if sound.caption:
            self.heard.append((pytest.approx(self.now, abs=0.02), sound.caption))

    def stop(self, sound):
        self.cut_off.append(sound.caption)

    def set_volume(self, level):
        self.volume = level

    def sound_of(self, sentence):
        if self.hoarse:
            raise DeviceError("Hoarse.")
        return Sound.silence(1, sentence) if self.now >= self.ready_at else None

    def set_speed(self, speed):
        self.speed = speed

    def prepare(self, sentences, *, soon=False):
        self.prepared += sentences


@pytest.fixture
def room():
    return Room()


def test_things_are_said_in_turn_a_sentence_at_a_time(room):
    assert room.cue(Say(1, "Red, seven. Two to go!"), Say(2, "Blue?")) == [SpeechBegan(1)]
    assert room.prepared == ["Red, seven.", "Two to go!", "Blue?"]
    assert room.cue(then_wait=9) == [SpeechEnded(1), SpeechBegan(2), SpeechEnded(2)]
    assert room.heard == [(0, "Red, seven."), (1.2, "Two to go!"), (2.4, "Blue?")]
    assert room.cue(Hush()) == []  # nothing is left to be hushed


def test_a_chime_comes_first(room):
    room.cue(Say(1, "Was that a seven?", Chime.QUESTION), then_wait=3)
    assert room.heard == [(0, "[question]"), (0.48, "Was that a seven?")]


def test_a_correction_cuts_off_stale_speech(room):
    room.cue(Say(1, "Red, seven. Two to go."), Say(2, "Blue."), then_wait=0.5)
    assert room.cue(Hush(), Say(3, "Eight.")) == [SpeechEnded(1), SpeechEnded(2), SpeechBegan(3)]
    room.cue(then_wait=9)
    assert room.heard == [(0, "Red, seven."), (0.5, "Eight.")]
    assert room.cut_off == ["Red, seven."]


def test_a_prompt_has_not_begun_until_it_can_be_heard(room):
    room.ready_at = 2
    assert room.cue(Say(1, "Ada, drop."), then_wait=1.9) == []
    assert room.cue(then_wait=0.2) == [SpeechBegan(1)]


def test_the_hold_tone_sounds_over_speech(room):
    room.cue(Say(1, "One. Two."), HoldTone(True), VolumeChanged(0.2), then_wait=0.5)
    room.cut_off.clear()
    room.cue(HoldTone(False), then_wait=2)
    assert room.heard == [(0, "One."), (0, "[hold]"), (1.2, "Two.")]
    assert (room.cut_off, room.volume) == (["[hold]"], 0.2)


def test_a_lost_speaker_is_said_once_play_goes_on_and_it_is_taken_back(room):
    room.cue(then_wait=1)
    room.unplugged = True
    assert room.cue(Say(1, "One."), Say(2, "Two."), then_wait=60) == [
        SpeechBegan(1),
        DeviceFailed(Device.SPEAKER, "Unplugged."),
        SpeechEnded(1),
        SpeechBegan(2),
        SpeechEnded(2),
    ]
    room.unplugged = False
    assert room.cue(then_wait=4) == [DeviceReturned(Device.SPEAKER)]
    room.cue(Say(3, "Three."))
    assert room.heard == [(65, "Three.")]


def test_with_the_voice_lost_chimes_go_on(room):
    room.hoarse = True
    news = room.cue(Say(1, "One."), Say(2, "Two.", Chime.GOOD), then_wait=60)
    faults = [item for item in news if isinstance(item, DeviceFailed | DeviceReturned)]
    assert faults == [DeviceFailed(Device.SPEAKER, "Hoarse.")]
    room.hoarse = False
    assert DeviceReturned(Device.SPEAKER) in room.cue(Say(3, "Three."))
    assert [caption for _, caption in room.heard] == ["[good]", "Three."]


def test_with_no_sound_words_get_their_reading_time(room):
    room.speech = Speech(None, None, volume=1)
    assert room.cue(Say(1, "Red, seven: two to go."), then_wait=1) == [SpeechBegan(1)]
    assert room.cue(then_wait=1) == [SpeechEnded(1)]


@given(st.lists(st.tuples(st.sampled_from(["", "One.", "One. Two.", None]), st.booleans())))
def test_every_say_ends_once_and_in_order(script):
    room, news = Room(), []
    for say_id, (text, room.unplugged) in enumerate(script):
        news += room.cue(Hush() if text is None else Say(say_id, text), then_wait=0.7)
    news += room.cue(then_wait=3 * len(script))
    ended = [item.say_id for item in news if isinstance(item, SpeechEnded)]
    assert ended == [say_id for say_id, (text, _) in enumerate(script) if text is not None]


def test_chimes_differ_and_neither_click_nor_clip():
    waves = [np.frombuffer(chime_sound(chime).samples, "<i2") for chime in Chime]
    assert len({wave.tobytes() for wave in waves}) == len(Chime)
    for wave in waves:
        assert wave[0] == wave[-1] == 0
        assert 10_000 < np.abs(wave).max() < 16_000


def test_the_hold_tone_spares_a_tap_and_then_rises():
    tenths = np.frombuffer(hold_tone().samples, "<i2").reshape(-1, SAMPLE_RATE // 10)
    assert not tenths[:3].any()
    pitches = np.abs(np.fft.rfft(tenths[4:])).argmax(axis=1)
    assert (np.diff(pitches) > 0).all()


def test_each_text_is_spoken_by_the_voice_of_its_language():
    room = Room()
    room.cue(Say(1, "李, drei.", language="de", spoken="Rot, drei."), Say(2, "Owner, drop."))
    assert (room.language, room.heard[-1][1]) == ("de", "Rot, drei.")
    room.cue(then_wait=2)
    assert (room.language, room.heard[-1][1]) == ("en", "Owner, drop.")


def test_the_voice_is_told_which_words_are_secret():
    room = Room()
    room.cue(Say(1, "Red, seven."), Say(2, "The code is one.", in_log="The code is ***."))
    assert [isinstance(sentence, Secret) for sentence in room.prepared] == [False, True]
