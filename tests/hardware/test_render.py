"""The one command that makes every STL says each thing that is wrong once."""

import re
import shutil
import sys
from contextlib import nullcontext

import pytest

from firmware.errors import TimediskError
from hardware import render


@pytest.mark.parametrize(
    ("options", "lacking"), [([], ["OpenSCAD"]), (["--pictures"], ["OpenSCAD", "Graphviz"])]
)
def test_a_missing_program_is_named_once_with_where_to_get_it(
    monkeypatch, tmp_path, capsys, options, lacking
):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "argv", ["render", *options])
    with pytest.raises(SystemExit, match="apt install") as stop:
        render.main()
    assert [str(stop.value).count(name) for name in lacking] == [1] * len(lacking)
    assert capsys.readouterr() == ("", "")


@pytest.mark.skipif(not shutil.which("openscad"), reason="openscad is not installed")
def test_a_refusal_is_said_once_and_the_other_parts_are_made(monkeypatch, tmp_path):
    (tmp_path / "a.scad").write_text('part = "x"; // [x, y]\nassert(false, "Too big. Shrink it.");')
    (tmp_path / "b.scad").write_text('part = "z"; // [z]\ncube(1);')
    (tmp_path / "a-x.stl").write_text("made for other sizes")
    monkeypatch.setattr(render, "PARTS", tmp_path)
    with pytest.raises(TimediskError) as refusal:
        render.make_stls(tmp_path)
    assert str(refusal.value) == "Too big. Shrink it. Not made: a-x, a-y."
    assert [stl.name for stl in tmp_path.glob("*.stl")] == ["b-z.stl"]


@pytest.mark.parametrize(
    ("refused", "fails"),
    [("stalk-stalk", False), ("deck-segment", False), ("stalk-stalk|deck", True), ("plug", True)],
)
def test_one_way_to_hold_the_switches_is_enough(monkeypatch, tmp_path, capsys, refused, fails):
    def make_stl(piece, folder):
        if re.search(refused, str(piece)):
            raise TimediskError("It does not fit.")
        return folder / f"{piece}.stl"

    monkeypatch.setattr(render, "require", lambda program: None)
    monkeypatch.setattr(render, "make_stl", make_stl)
    monkeypatch.setattr(sys, "argv", ["render", "--out", str(tmp_path)])
    with pytest.raises(SystemExit, match="does not fit") if fails else nullcontext():
        render.main()
    printed = capsys.readouterr().out
    assert str(tmp_path / "case-lid.stl") in printed
    assert ("It does not fit. Not made" in printed) is not fails
