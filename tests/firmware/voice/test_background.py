import threading

import pytest

from firmware.errors import DeviceError
from firmware.sound import Sound
from firmware.voice import Secret
from firmware.voice.background import BackgroundVoice
from firmware.voice.fallback import FallbackVoice
from firmware.voice.phrase_cache import PhraseCache
from tests.firmware.stand_ins import Clock, eventually

PHRASE_BYTES = 1044


class Reader:
    """A synthesiser that can be held up or broken."""

    def __init__(self, name="reader"):
        self.name, self.read, self.broken = name, [], False
        self.may_finish = threading.Event()
        self.may_finish.set()

    def synthesise(self, sentence, speed):
        self.read.append(sentence)
        self.may_finish.wait()
        if self.broken:
            raise DeviceError("Hoarse.")
        return Sound(f"{self.name}{'' if speed == 1 else speed}".encode().ljust(1000), sentence)

    def close(self):
        self.may_finish.set()


@pytest.fixture
def book_of(tmp_path):
    books = []

    def book_of(reader, folder=tmp_path, room=100):
        cache = PhraseCache(folder, reader.name, most_bytes=room * PHRASE_BYTES)
        books.append(BackgroundVoice(reader, cache))
        return books[-1]

    yield book_of
    for book in books:
        book.close()


def wait_until_made(book):
    def is_idle():
        with book._changed:
            return not (book._wanted_soon or book._wanted_ahead or book._making)

    eventually(is_idle)


def made_ahead(book, *sentences):
    book.prepare(sentences)
    wait_until_made(book)
    return book


def said(voice, sentence):
    return eventually(lambda: voice.sound_of(sentence))


def test_a_secret_is_spoken_and_never_kept_on_the_disk(book_of, tmp_path):
    book = book_of(Reader())
    assert said(book, Secret("The code is one.")).caption == "The code is one."
    wait_until_made(book)
    assert not list(tmp_path.iterdir())


def test_what_was_made_ahead_is_there_at_once_even_after_a_restart(book_of):
    made_ahead(book_of(Reader()), "Red, seven.", "Two to go.")
    reader = Reader()
    assert made_ahead(book_of(reader), "Red, seven.").sound_of("Two to go.").caption == "Two to go."
    assert reader.read == []
    assert book_of(Reader("another voice")).sound_of("Two to go.") is None


def test_each_speed_has_its_own_phrases_and_all_are_made_ahead_again(book_of):
    reader = Reader()
    book = made_ahead(book_of(reader), "Red, seven.")
    said(book, "Ada joins.")
    book.set_speed(1.2)
    wait_until_made(book)
    assert book.sound_of("Red, seven.").samples.strip() == b"reader1.2"
    assert said(book, "Ada joins.").samples.strip() == b"reader1.2"
    book.set_speed(1)
    wait_until_made(book)
    assert book.sound_of("Red, seven.").samples.strip() == b"reader"
    assert len(reader.read) == 4


def test_a_sentence_wanted_now_goes_before_all_the_rest(book_of):
    reader = Reader()
    reader.may_finish.clear()
    book = book_of(reader)
    book.prepare(["Ahead 1.", "Ahead 2."])
    eventually(lambda: reader.read)
    book.prepare(["Soon."], soon=True)
    assert [book.sound_of("Now."), book.sound_of("Now.")] == [None, None]
    reader.may_finish.set()
    wait_until_made(book)
    assert reader.read == ["Ahead 1.", "Now.", "Soon.", "Ahead 2."]


def test_the_shelf_is_bounded_and_keeps_the_likeliest(book_of, tmp_path):
    book = made_ahead(book_of(Reader(), room=5), *(f"Likely {n}." for n in range(50)))
    for n in range(10):
        assert book.sound_of("Likely 0.")
        said(book, f"Rare {n}.")
        wait_until_made(book)
    assert len(list(tmp_path.iterdir())) == 5


def test_a_damaged_phrase_is_made_again(book_of, tmp_path):
    book = made_ahead(book_of(Reader()), "Fiver.")
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:500])
    assert len(said(book, "Fiver.").samples) == 1000


def test_with_no_disk_it_still_speaks_and_wastes_no_work(book_of, tmp_path):
    (tmp_path / "file").touch()
    reader = Reader()
    book = made_ahead(book_of(reader, tmp_path / "file" / "phrases"), "One.", "Two.", "Three.")
    assert said(book, "Fiver.").caption == "Fiver."
    assert reader.read == ["One.", "Fiver."]


def test_a_failure_is_raised_and_then_tried_again(book_of):
    reader = Reader()
    reader.broken = True
    book = book_of(reader)
    with pytest.raises(DeviceError, match="Hoarse"):
        said(book, "Fiver.")
    reader.broken = False
    assert said(book, "Fiver.").caption == "Fiver."


def test_the_understudy_speaks_while_the_lead_is_down(book_of):
    primary, clock = Reader("lead"), Clock()
    voice = FallbackVoice(book_of(primary), book_of(Reader("plain")), clock=clock)
    primary.broken = True
    assert said(voice, "One.").samples.strip() == said(voice, "Two.").samples.strip() == b"plain"
    assert primary.read == ["One."]
    primary.broken = False
    clock.sleep(121)
    assert said(voice, "Three.").samples.strip() == b"lead"


def test_the_understudy_speaks_when_the_lead_is_slow(book_of):
    primary, plain, clock = Reader("lead"), Reader("plain"), Clock()
    voice = FallbackVoice(book_of(primary), book_of(plain), clock=clock)
    primary.may_finish.clear()
    assert voice.sound_of("One.") is None
    assert plain.read == []
    clock.sleep(3)
    assert said(voice, "One.").samples.strip() == b"plain"
    primary.may_finish.set()
    assert said(voice, "One.").samples.strip() == b"lead"
