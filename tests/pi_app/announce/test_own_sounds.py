"""The family's own sounds: their names, their folder, and when they are played."""

import logging
from unittest.mock import patch

import pytest

from firmware.errors import DeviceError
from firmware.sound import recording as decoding
from pi_app.announce.own_sounds import OwnSounds, load
from pi_app.announce.sound_names import free_path, read_name
from pi_app.games.roulette.model import GameDecided, RoundEnded, WentOut
from pi_app.games.roulette.occasions import occasions
from pi_app.messages.cues import Chime, Occasion, OccasionKind, Say
from pi_app.messages.inputs import Tick
from pi_app.settings import Settings
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.sound_files import MOST_FILES, BadSoundError
from tests.pi_app.doctor.test_doctor import BARE, doctor
from tests.support.harness import FakeHarness
from tests.support.recordings import recording


@pytest.fixture
def decoded(monkeypatch):
    """Spares starting a decoder for each file. Gives what would have been decoded."""
    files = []

    def sound_from(content):
        files.append(content)
        return decoding.Sound.silence(0.2)

    monkeypatch.setattr(decoding, "sound_from", sound_from)
    return files


def with_files(path, *names):
    folder = DataFolder(path)
    folder.sounds.mkdir(exist_ok=True)
    for name in names:
        (folder.sounds / name).write_bytes(recording("mp3"))
    sounds = OwnSounds(folder)
    sounds.step(0, Tick())
    return sounds


def played(sounds, player="Ada", kind=OccasionKind.FIVER):
    say = Say(1, "", Chime.BAD, occasions=(Occasion(kind, player),))
    return sounds.chime_of(say).caption[1:-1]


@pytest.mark.parametrize(
    ("kind", "player", "names"),
    [
        ("fiver", "", "Fiver.MP3|a fiver.wav|fiver 2.m4a|fiver2.ogg|fiver (1).mp3|fiver.mp3.mp3"),
        ("fiver", "", "fiver - Copy (2).mp3|fiver copy 2.m4a|01 fiver.mp3|fiver .mp3|fiver"),
        ("fiver", "", "Fu\u0308nfer.m4a|fuenfer.mp3|FUNFER.wav|cincazo.opus"),
        (
            "fiver",
            "Ada",
            "fiver-Ada.mp3|Ada's fiver.m4a|FiverAda2.wav|fiver.Ada.ogg|fiver (Ada).wav",
        ),
        ("spill", "", "spill.ogg|Ausreißer.mp3|AUSREISSER.mp3"),
        ("target", "", "on the target.m4a|On_Target.mp3|onthetarget.wav|target.mp3"),
        ("round", "", "round won.mp3|round-won-3.mp3|RoundWon.wav|a round won.ogg"),
        ("game", "Zoë", "the game won - Zoe\u0308.m4a|game won by Zoë.mp3|Zoë wins the game.mp3"),
        ("game", "Ben's Mum", "game won Ben's Mum 2.mp3|Ben's Mum's game won.mp3"),
        ("game", "A", "game won A.mp3"),
    ],
)
def test_names_as_people_type_them(kind, player, names):
    for name in names.split("|"):
        assert read_name(name)[:2] == (kind, player), name


@pytest.mark.parametrize("name", ["New Recording 3.m4a", "playground.mp3", ".mp3"])
def test_a_name_with_no_occasion_is_refused(name):
    with pytest.raises(BadSoundError, match="no occasion"):
        read_name(name)


@pytest.mark.parametrize(
    "player",
    [
        "Zoë",
        "Ada #3",
        "Ada 2",
        "Player 2",
        "../AC/DC",
        "O'Neil",
        "Ben's Mum",
        "李",
        "🐙",
        "Won",
        "Spill",
        "R2D2",
    ],
)
def test_a_sound_that_is_saved_for_a_player_is_theirs_alone(player, tmp_path, decoded):
    for _ in range(2):
        path = free_path(tmp_path / "sounds", OccasionKind.ROUND, player)
        sounds = with_files(tmp_path, path.name)
    heard = [played(sounds, name, OccasionKind.ROUND) for name in (player, player, "Ada")]
    assert len({*heard}) == 3
    assert heard[-1] == "bad"


@pytest.mark.parametrize("player", ["?!", "7", "李" * 100, "Copy"])
def test_a_player_whom_no_file_can_name_is_refused(player, tmp_path):
    with pytest.raises(BadSoundError, match="No file can be named"):
        free_path(tmp_path, OccasionKind.FIVER, player)


def test_several_take_turns_and_a_players_own_come_first(tmp_path, decoded):
    sounds = with_files(tmp_path, "fiver 1.mp3", "fiver 2.mp3", "fiver zoe.mp3", "Fünfer Rot.mp3")
    heard = [played(sounds, name) for name in ("Ada", "Zoë", "Ben", "Red", "Ada", "Zoë")]
    assert heard == [
        *("fiver 1.mp3", "fiver zoe.mp3", "fiver 2.mp3"),
        *("Fünfer Rot.mp3", "fiver 1.mp3", "fiver zoe.mp3"),
    ]
    assert played(sounds, kind=OccasionKind.SPILL) == "bad"


def test_a_file_is_decoded_once_and_forgotten_when_it_goes(tmp_path, decoded):
    with_files(tmp_path, "fiver.mp3", "._fiver.mp3", "Thumbs.db")
    sounds = with_files(tmp_path)
    assert (played(sounds), len(decoded)) == ("fiver.mp3", 1)
    (tmp_path / "sounds/fiver.mp3").unlink()
    sounds.step(sounds.deadline(), Tick())
    assert played(sounds) == "bad"
    assert not any(DataFolder(tmp_path).sound_cache.iterdir())


def test_a_file_that_is_half_copied_is_told_of_once_and_played_when_whole(tmp_path, caplog):
    sounds, path = with_files(tmp_path), tmp_path / "sounds/fiver.m4a"
    path.write_bytes(recording("m4a")[:2000])
    with caplog.at_level(logging.WARNING):
        for _ in range(2):
            sounds.step(sounds.deadline(), Tick())
    assert (played(sounds), caplog.text.count("fiver.m4a is not played")) == ("bad", 1)
    path.write_bytes(recording("m4a"))
    sounds.step(sounds.deadline(), Tick())
    assert played(sounds) == "fiver.m4a"


def test_files_beyond_the_limits_are_not_even_read(tmp_path, decoded, caplog):
    (tmp_path / "sounds").mkdir()
    with (tmp_path / "sounds/fiver.wav").open("wb") as large:
        large.truncate(10_000_001)
    with_files(tmp_path, *(f"spill {n}.mp3" for n in range(MOST_FILES)))
    assert len(decoded) == MOST_FILES - 1
    assert "over 10 MB" in caplog.text
    assert "takes 40 sounds" in caplog.text


@pytest.mark.parametrize("manner", ["full", "chimes"])
def test_at_the_table_each_occasion_has_its_sound(manner, tmp_path, decoded):
    with_files(tmp_path, "spill Ada.mp3", "fiver.mp3", "on the target.mp3", "round won Ben.mp3")
    with FakeHarness(tmp_path, settings=Settings(sound={"manner": manner})) as table:
        table.draw_the_order()
        del table.speaker.heard[:]
        for drop in ("spill", "spill", "sloppy", 12, 5):
            table.drop(drop)
    chimes = [heard[1:-1] for heard in table.speaker.heard if heard.startswith("[")]
    assert chimes == ["spill Ada.mp3", "bad", "bad", "on the target.mp3", "round won Ben.mp3"]


def test_a_fiver_that_decides_the_game_is_three_occasions():
    outcomes = [WentOut(0, 5), RoundEnded(1), GameDecided(1, 24)]
    assert [(each.kind, each.player) for each in occasions(("Ada", "Ben"), outcomes)] == [
        ("game", "Ben"),
        ("round", "Ben"),
        ("fiver", "Ada"),
    ]
    assert not [
        *occasions(("Ada", "Ben"), [WentOut(0, 9), RoundEnded(None), GameDecided(None, 12)])
    ]


def test_the_first_occasion_that_has_a_sound_is_heard(tmp_path, decoded):
    sounds = with_files(tmp_path, "fiver.mp3", "game won Ada.mp3")
    marked = (Occasion(OccasionKind.GAME, "Ben"), Occasion(OccasionKind.FIVER, "Ada"))
    assert sounds.chime_of(Say(1, "", Chime.FANFARE, occasions=marked)).caption == "[fiver.mp3]"


def test_the_doctor_names_each_file_but_its_report_does_not(tmp_path):
    with_files(tmp_path, "fiver Zelda.mp3", "Zelda.mp3")
    run = doctor(tmp_path, BARE, "sounds", "--report", tmp_path / "report.txt")
    assert run.returncode == 1
    assert "FAILED Zelda.mp3: The file is named for no occasion" in run.stdout
    assert "ok     fiver Zelda.mp3: Fiver, for only the player" in run.stdout
    report = (tmp_path / "report.txt").read_text()
    assert "no occasion" in report
    assert "Zelda" not in report


def test_a_sound_that_the_page_can_play_is_played_though_the_decoder_once_failed(tmp_path, decoded):
    with patch.object(decoding, "sound_from", side_effect=DeviceError("no answer")):
        sounds = with_files(tmp_path, "fiver.mp3")
    say = Say(1, "", Chime.BAD, occasions=(Occasion(OccasionKind.FIVER, "Ada"),))
    assert sounds.chime_of(say).caption == "[bad]"
    load(folder := DataFolder(tmp_path), folder.sounds / "fiver.mp3", 0)
    sounds.look()
    assert sounds.chime_of(say).caption == "[fiver.mp3]"
