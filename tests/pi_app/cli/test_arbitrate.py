import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from pi_app.cli.arbitrate import arbitrate

GOOD = "players: Una, Vic\ntarget 6\nUna 1\nVic 2\nUna 4\nVic 4\nUna 5\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.txt").write_text(GOOD)
    (tmp_path / "bad.txt").write_text("players: Una, Vic\n\nUna 1\n")
    app = typer.Typer()
    app.command()(arbitrate)
    return lambda *arguments, **options: CliRunner().invoke(app, arguments, **options)


def test_every_file_is_answered_in_order_whatever_is_wrong_with_the_others(run):
    result = run("bad.txt", "missing.txt", ".", "good.txt", "--json")
    bad, missing, folder, good = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert (bad["line"], missing["line"], folder["line"]) == (3, 1, 1)
    assert "No such file" in missing["error"]
    assert good == {
        "phase": "target",
        "to_play": None,
        "may_stand": False,
        "steps": {},
        "herds": {"Una": 5, "Vic": 7},
        "round_winners": ["Vic"],
        "winner": None,
    }


def test_the_commentary_has_a_line_for_each_event(run):
    result = run("-", input=GOOD)
    assert result.exit_code == 0
    assert result.stdout.splitlines()[-3:] == [
        "Vic, four. Two to go. Time runs backward for Una. Go back to the start.",
        "Una, a fiver! Sudden Death. Vic wins the round. Una gives Vic a beast.",
        "Una has five. Vic has seven. Choose a target.",
    ]


def test_without_json_an_error_is_one_line_that_names_the_file(run):
    result = run("bad.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("timedisk: bad.txt, line 3: this round has no target yet")
    assert result.stderr.count("\n") == 1


def test_the_manuals_example_prints_what_the_manual_says(run):
    manual = (Path(__file__).parents[3] / "docs" / "scoresheet.md").read_text(encoding="utf-8")
    sheet, shown = (block.split("\n", 1)[1] for block in manual.split("```")[1:4:2])
    assert run("-", input=sheet).stdout == shown.split("\n", 1)[1]
