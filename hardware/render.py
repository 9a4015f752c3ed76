"""Make the STL files, in build/parts. With --pictures, draw the guide's pictures instead."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from firmware.errors import TimediskError
from hardware.dimensions import read_dimensions

HERE = Path(__file__).parent
PARTS = HERE / "parts"
PICTURES = HERE / "pictures"
STL_FOLDER = HERE.parent / "build" / "parts"

CAMERAS = {
    "table": "60,110,270,68,0,112,2300",
    "board": "30,0,50,55,0,25,1000",
    "stalk": "0,0,33,80,0,15,300",
    "marble": "0,0,7,65,0,20,220",
    "deck": "160,35,25,52,0,55,480",
    "case": "65,5,10,42,0,90,700",
    "mount": "-3,-15,15,50,0,20,650",
}
"""For each view in views.scad: the point looked at, three angles and the distance."""
NUMBERS = {"segment": range(1, 13), "quarter": range(3, 13, 3)}
"""The parts that are printed once for each of these spools."""
SWITCH_HOLDERS = ("stalk-stalk", "deck-")
"""How the names begin of the two ways to hold a switch on a wooden board. One is enough."""
WHERE_TO_GET = {
    "openscad": "OpenSCAD, from openscad.org or with `sudo apt install openscad`",
    "dot": "Graphviz, from graphviz.org or with `sudo apt install graphviz`",
}


@dataclass(frozen=True, slots=True)
class Piece:
    source: Path
    part: str
    number: int | None = None

    def __str__(self) -> str:
        return "-".join(str(word) for word in (self.source.stem, self.part, self.number) if word)


def pieces() -> Iterator[Piece]:
    """Yield every choice that a file offers for `part` in OpenSCAD's customizer."""
    for source in sorted(PARTS.glob("*.scad")):
        if choices := re.search(r"^part = .*// \[(.*)\]", source.read_text("utf-8"), re.MULTILINE):
            for part in choices[1].split(", "):
                yield from (Piece(source, part, number) for number in NUMBERS.get(part, [None]))


def make_stl(piece: Piece, folder: Path, **sizes: float) -> Path:
    stl = folder / f"{piece}.stl"
    stl.unlink(missing_ok=True)  # a refused part must not leave a file of the old sizes to print
    values = {"part": f'"{piece.part}"', "number": piece.number or 0, **sizes}
    defines = (f"-D{name}={value}" for name, value in values.items())
    _run("openscad", "--hardwarnings", *defines, "-o", stl, piece.source)
    return stl


def draw_view(view: str, scratch: Path) -> None:
    import cv2

    large = scratch / f"{view}.png"
    _run(
        "openscad", f'-Dview="{view}"', f"--camera={CAMERAS[view]}", "--colorscheme=Tomorrow",
        "--imgsize=2400,1800", "-o", large, PARTS / "views.scad",
    )  # fmt: skip
    picture = cv2.imread(str(large))
    assert picture is not None
    x, y, width, height = cv2.boundingRect((picture != picture[0, 0]).any(axis=2).astype("uint8"))
    margin = 40
    top, left = max(0, y - margin), max(0, x - margin)
    picture = picture[top : y + height + margin, left : x + width + margin]
    # OpenSCAD does not smooth edges, so it draws large and the picture is shrunk.
    small = cv2.resize(picture, None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA)
    cv2.imwrite(str(PICTURES / large.name), small, [cv2.IMWRITE_PNG_COMPRESSION, 9])


def draw_wiring(folder: Path) -> Path:
    _run(sys.executable, "-m", "wireviz.wv_cli", HERE / "wiring.yml", "-f", "s", "-o", folder)
    return folder / "wiring.svg"


def _run(program: str, *arguments: str | Path) -> None:
    run = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
    if run.returncode != 0:
        refusal = re.search(r'Assertion .* failed: "(.*)"', run.stderr)
        raise TimediskError(
            refusal[1] if refusal else f"{Path(program).name} failed: {run.stderr.strip()}"
        )


def require(*programs: str) -> None:
    if missing := [WHERE_TO_GET[program] for program in programs if not shutil.which(program)]:
        raise TimediskError(
            f"This needs {', and '.join(missing)}. If it is installed, add its folder to the PATH."
        )


def make_stls(folder: Path) -> None:
    """Make every part that can be made: one that does not suit this board may not be needed."""
    require("openscad")
    read_dimensions()
    folder.mkdir(parents=True, exist_ok=True)
    refused = defaultdict(list)
    for piece in pieces():
        try:
            print(make_stl(piece, folder), flush=True)
        except TimediskError as error:
            refused[str(error)].append(str(piece))
    lines = "\n".join(f"{why} Not made: {', '.join(names)}." for why, names in refused.items())
    missing = [name for names in refused.values() for name in names]
    if not any(all(name.startswith(holder) for name in missing) for holder in SWITCH_HOLDERS):
        raise TimediskError(lines)
    if missing:
        print(lines)


def draw_pictures() -> None:
    require("openscad", "dot")
    if not find_spec("wireviz"):
        raise TimediskError("This needs WireViz. Install it with `pip install '.[hardware]'`.")
    from hardware.pin_pictures import pin_pictures

    print(draw_wiring(PICTURES))
    for name, svg in pin_pictures().items():
        (PICTURES / name).write_text(svg, "utf-8")
        print(PICTURES / name)
    with tempfile.TemporaryDirectory() as scratch:
        for view in CAMERAS:
            draw_view(view, Path(scratch))
            print(PICTURES / f"{view}.png", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", action="store_true", help="needs a display, or xvfb-run")
    parser.add_argument("--out", type=Path, default=STL_FOLDER, help="another folder for the STLs")
    options = parser.parse_args()
    try:
        if options.pictures:
            draw_pictures()
        else:
            make_stls(options.out)
    except TimediskError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
