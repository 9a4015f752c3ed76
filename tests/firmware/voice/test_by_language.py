from firmware.voice.by_language import VoiceByLanguage


class Voice:
    def __init__(self, code):
        self.code, self.speed, self.ahead, self.closed = code, 1.0, [], False

    def sound_of(self, sentence):
        return self.code, sentence

    def prepare(self, sentences, *, soon=False):
        self.ahead += sentences

    def set_speed(self, speed):
        self.speed = speed

    def close(self):
        self.closed = True


def test_one_voice_is_open_at_a_time_and_makes_only_its_own_sentences():
    opened = []
    voices = VoiceByLanguage(lambda code: opened.append(Voice(code)) or opened[-1], "en")
    voices.set_speed(1.2)
    voices.prepare_in("de", ["Sieben."])
    voices.prepare_in("en", ["Seven."])
    for code in ("en", "de", "de"):
        voices.set_language(code)
    english, german = opened
    assert (english.ahead, english.closed) == (["Seven."], True)
    assert (german.ahead, german.closed, german.speed) == (["Sieben."], False, 1.2)
    assert voices.sound_of("Acht.") == ("de", "Acht.")
