import json
import sys
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import pytest

from firmware import board as pi_board
from pi_app.cli import real_table
from pi_app.cli.app import main
from pi_app.cli.play_options import CameraChoice, read_players
from pi_app.cli.simulated_table import learn_board
from pi_app.runtime import service
from pi_app.runtime.program import Program
from pi_app.sim.board import Board
from pi_app.sim.table import Table
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.journal.test_journal import full_disk


@pytest.fixture
def timedisk(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))  # no program to make a sound with
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["timedisk", *line.split(), "--data-dir", "table"])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def write_clip(name, pictures, size, fps=15):
    clip = cv2.VideoWriter(name, cv2.VideoWriter.fourcc(*"mp4v"), fps, size)
    for picture in pictures:
        clip.write(picture)
    clip.release()


@pytest.mark.long
def test_a_round_is_refereed_from_clips(timedisk):
    board = Board(fps=15)
    learn_board(board, DataFolder(Path("table")))
    for number, drop in enumerate([2, 9, 7, 8]):
        table = Table(board, seed=number)
        table.drop(drop)
        write_clip(f"{number}.mp4", (frame.pixels for frame in table.film()), board.size)

    status, out, err = timedisk(
        "play --camera 0.mp4 1.mp4 --camera 2.mp4 3.mp4 --players Ada,Ben --target 7 --json"
    )
    *lines, state = map(json.loads, out.splitlines())
    assert status == 0
    assert [line["call"] for line in lines if "call" in line] == [2, 9, 7, 8]
    assert any("Ada wins the round." in line.get("say", "") for line in lines)
    assert (state["round_winners"], state["herds"]) == (["Ada"], {"Ada": 7, "Ben": 5})
    faults = [line["fault"] for line in lines if "fault" in line]
    assert "speaker" in faults
    assert len(faults) == len(set(faults)) == len(err.splitlines())

    write_clip("small.mp4", [np.zeros((48, 64, 3), np.uint8)] * 3, (64, 48))
    Path("empty.mp4").touch()
    for clip, cause in [("small.mp4", "is 64x48, but the profile"), ("empty.mp4", "is empty")]:
        status, out, err = timedisk(f"play --camera 0.mp4 {clip}")
        assert (status, out) == (1, "")
        assert cause in err
    assert "Ada 7\nBen 8\n" in timedisk("export")[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--camera nothing.mp4", "no camera and no file"),
        ("--camera .", "no video in"),
        ("--camera notes.txt", "need their board's profile"),
        ("--camera none --profile notes.txt", "notes.txt"),
        ("--camera none --profile nothing.json", "nothing.json"),
        ("--camera none --players 7", "1 to 6"),
        ("--camera none --players ,", "names nobody"),
        ("--camera none --players Ada,ada", "ada"),
        ("--camera none --target 13", "12"),
    ],
)
def test_bad_input_gets_one_line_and_begins_no_game(timedisk, options, cause):
    Path("notes.txt").write_text("not a clip")
    status, out, err = timedisk(f"play {options}")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err.lower()
    assert not Path("table/journal").exists()


@pytest.mark.parametrize(("options", "is_kept"), [("", False), ("--data-dir table", True)])
def test_a_game_on_film_is_kept_only_in_a_folder_that_is_named(
    timedisk, monkeypatch, options, is_kept
):
    monkeypatch.setattr(DataFolder, "find", lambda _: DataFolder(Path("table")))
    monkeypatch.setattr(real_table, "_check_clips", lambda *_: None)
    monkeypatch.setattr(
        Program, "run", lambda program, **_: program.simulate().run_until(program.state)
    )
    write_clip("a.mp4", [np.zeros((48, 64, 3), np.uint8)] * 3, (64, 48))
    monkeypatch.setattr(sys, "argv", ["timedisk", "play", "--camera", "a.mp4", *options.split()])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert timedisk("export")[0] == (0 if is_kept else 1)


@pytest.mark.parametrize("room_is_made", [True, False])
def test_a_game_that_could_not_be_saved_is_saved_or_printed_at_the_end(
    timedisk, monkeypatch, room_is_made
):
    Path("table").mkdir()
    Path("table/settings.toml").write_text('web.listen = "off"')
    with ExitStack() as disk:

        def run(program, **_):
            disk.enter_context(full_disk())
            program.simulate().run_until(program.state)
            if room_is_made:
                disk.close()

        monkeypatch.setattr(Program, "run", run)
        status, _, err = timedisk("play --camera none --players Ada,Ben --json")
    assert (status, "players: Ada, Ben" in err) == ((0, False) if room_is_made else (1, True))
    assert ("players: Ada, Ben" in timedisk("export")[1]) is room_is_made


@pytest.mark.parametrize("options", ["a.mp4", "--camera pi a.mp4", "--camera pi --camera none"])
def test_cameras_cannot_be_mixed(timedisk, options):
    assert timedisk(f"play {options}")[0] == 2


def test_a_folder_gives_its_clips_in_counting_order(tmp_path):
    (tmp_path / "drops").mkdir()
    for name in ("10.mp4", "2.MP4", "._2.mp4", "notes.txt"):
        (tmp_path / "drops" / name).touch()
    for folder in (tmp_path, tmp_path / "drops"):
        clips = CameraChoice.read([str(folder)], []).clips
        assert [clip.name for clip in clips] == ["2.MP4", "10.mp4"]


@pytest.mark.parametrize(
    ("options", "players"),
    [
        ([], None),
        (["3"], 3),
        (["Ada"], ("Ada",)),
        (["Mary Ann, Ben,"], ("Mary Ann", "Ben")),
        (["Ada", "Ben"], ("Ada", "Ben")),
        (["Ada, Jr; Ben"], ("Ada, Jr", "Ben")),
    ],
)
def test_players_are_a_count_or_names(options, players):
    assert read_players(options) == players


@pytest.mark.parametrize(
    ("asked", "as_service", "model", "powers_off"),
    [
        (True, True, "Raspberry Pi 5", True),
        (False, True, "Raspberry Pi 5", False),
        (True, False, "Raspberry Pi 5", False),
        (True, True, None, False),
    ],
)
def test_only_the_service_on_a_pi_powers_off(
    timedisk, monkeypatch, asked, as_service, model, powers_off
):
    done = []
    monkeypatch.setattr(Program, "run", lambda self, **_: setattr(self.ending, "shut_down", asked))
    monkeypatch.setattr(service, "is_a_service", lambda: as_service)
    monkeypatch.setattr("pi_app.web.page.listen", lambda *_, **__: None)
    monkeypatch.setattr(service, "power_off", lambda: done.append("off"))
    monkeypatch.setattr(pi_board, "pi_model", lambda: model)
    assert timedisk("play --camera none")[0] == 0
    assert bool(done) == powers_off


def test_a_damaged_profile_is_named_once(timedisk, monkeypatch, caplog):
    monkeypatch.setattr(Program, "run", lambda self, **_: None)
    Path("table").mkdir()
    Path("table/settings.toml").write_text('[web]\nlisten = "off"')
    Path("table/profile.json").write_text("{")
    assert timedisk("play --camera none")[0] == 0
    assert caplog.text.count("is not a whole profile") == 1


def test_a_restore_starts_the_table_again_unless_it_is_stopped(timedisk, monkeypatch):
    runs = []

    def restore_and_the_second_time_stop(program, **_):
        runs.append(program)
        program.ending.restarts = len(runs) < 3
        if len(runs) == 2:
            program.stop()

    monkeypatch.setattr(Program, "run", restore_and_the_second_time_stop)
    monkeypatch.setattr("pi_app.backup.restoring.put_in_place", lambda _: None)
    monkeypatch.setattr("pi_app.web.page.listen", lambda *_, **__: None)
    assert (timedisk("play --camera none")[0], len(runs)) == (0, 2)
