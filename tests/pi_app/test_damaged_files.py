"""Seeded damage to the data folder's other files. The journal and backups are tested apart."""

import json
import shutil
from collections import Counter

import pytest

from calibration.pictures import read_picture
from calibration.profile import Profile
from firmware.errors import TimediskError
from firmware.sound import Sound
from firmware.voice.phrase_cache import PhraseCache
from pi_app.games.ficlets import board_file
from pi_app.messages.records import CallReviewed
from pi_app.settings import load_settings
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.doubts import DoubtFolder
from pi_app.web.pairing import Pairings
from tests.pi_app.journal.test_damage import harm, seeds
from tests.pi_app.test_format_1 import STORED

SENTENCE = "Red has a seven."


@pytest.fixture
def folder(tmp_path):
    return DataFolder(shutil.copytree(STORED, tmp_path / "table"))


def damaged(path, seeds):
    """Yield each seed, with the file harmed by it."""
    sound = path.read_bytes()
    for seed in seeds:
        path.write_bytes(sound)
        harm(path, seed)
        yield seed


def outcomes(path, read, seeds, caplog):
    """Count what reading it comes to. Any error but a `TimediskError` fails the test."""
    truth, counts = read(), Counter()
    for _ in damaged(path, seeds):
        caplog.clear()
        before = path.read_bytes()
        try:
            outcome = "same" if read() == truth else "said" if caplog.text else "changed"
        except TimediskError:
            outcome = "said"
        counts[outcome] += 1
        assert path.read_bytes() == before
    return counts


@seeds(8, 200)
@pytest.mark.parametrize("sample", ["profile.json", "demo.json"])
def test_a_damaged_profile_is_never_believed(folder, sample, seeds, caplog):
    Profile.load(STORED / sample).save(folder.profile)
    counts = outcomes(
        folder.profile, lambda: Profile.load(folder.profile).model_dump_json(), seeds, caplog
    )
    assert counts["said"] + counts["same"] == len(seeds)


@seeds(8, 200)
def test_a_phone_stays_paired_whatever_its_file_holds(folder, seeds):
    pairings = Pairings(folder.pairing)
    [path] = folder.pairing.iterdir()
    for seed in damaged(path, seeds):
        assert pairings.knows("kept-by-the-phone"), seed
        assert len(pairings.phones()) <= len(pairings.ids()) == 1, seed


@seeds(8, 200)
def test_a_damaged_code_does_not_stop_the_next_phone(folder, seeds):
    pairings = Pairings(folder.pairing, clock=lambda: 1_800_000_000.0)
    pairings.invite()
    for seed in damaged(folder.pairing / "code.json", seeds):
        assert pairings.knows(pairings.pair(pairings.invite(), "A phone")), seed


@seeds(8, 200)
def test_a_damaged_phrase_keeps_its_length_or_is_made_anew(folder, seeds):
    phrase = Sound(bytes(range(256)) * 64, SENTENCE)
    PhraseCache(folder.phrases, "a voice").put(phrase)
    [path] = folder.phrases.iterdir()
    for seed in damaged(path, seeds):
        found = PhraseCache(folder.phrases, "a voice").get(SENTENCE)
        assert found is None or len(found.samples) == len(phrase.samples), seed


@seeds(8, 200)
def test_damaged_answers_do_not_stop_footage_from_being_kept(folder, seeds):
    doubts = DoubtFolder(folder.doubts, folder.profile, most_bytes=10**9)
    review = CallReviewed(called_at=0, candidates=(7, 8), verdict=8)
    (clip := doubts.new_clip()).touch()
    doubts.answer(clip, review, 1.0)
    truth = clip.parent.with_name("truth.json")
    for seed in damaged(truth, seeds):
        before = truth.read_bytes()
        refusal = ""
        try:
            doubts.answer(clip, review, 1.0)
        except OSError as error:
            refusal = str(error)
        if refusal:  # the version was hit
            assert ("newer" in refusal, truth.read_bytes()) == (True, before), seed
        else:
            assert json.loads(truth.read_bytes())["drops"][clip.name]["call"] == 8, seed
    assert list(truth.parent.glob("truth-damaged-*.json"))


@seeds(8, 200)
@pytest.mark.parametrize(
    "name", ["settings.toml", "ficlets.toml", "kit.unfinished/notes.json", "kit/empty.jpg"]
)
def test_a_file_with_no_checksum_is_refused_or_read_but_never_changed(folder, name, seeds, caplog):
    """A change that leaves one valid is believed, as docs/journal.md says."""
    path = folder.path / name
    folder.kit.mkdir()
    shutil.copy(STORED / "demo.jpg", folder.kit / "empty.jpg")
    (folder.path / "ficlets.toml").write_text(board_file.edition_text(), encoding="utf-8")
    read = {
        "settings.toml": lambda: load_settings(path),
        "ficlets.toml": lambda: board_file.read_board(board_file.text_of(path.read_bytes())),
        "kit.unfinished/notes.json": CalibrationStore.of(folder, None).unfinished,
        "kit/empty.jpg": lambda: read_picture(path).tobytes(),
    }[name]
    assert outcomes(path, read, seeds, caplog)["said"]
