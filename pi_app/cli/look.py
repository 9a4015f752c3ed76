"""`timedisk look`: find the bead and the marbles in pictures."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from firmware.errors import TimediskError
from pi_app.cli.annotated import AnnotateOption, name_copy
from pi_app.cli.common import DataDirOption, JsonOption, ProfileOption, complain, print_json
from pi_app.cli.progress import progress

if TYPE_CHECKING:
    from pi_app.vision.reader import PictureReading


def look(
    pictures: Annotated[list[str], typer.Argument(metavar="PICTURE...")],
    profile: ProfileOption = None,
    as_json: JsonOption = False,
    annotate: AnnotateOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Say where the bead and the marbles lie in pictures."""
    from calibration.pictures import read_picture, shrunk, write_picture
    from calibration.profile import Profile
    from pi_app.storage.data_folder import DataFolder
    from pi_app.vision.overlay import draw_look
    from pi_app.vision.reader import BoardReader

    reader = BoardReader(Profile.load(profile or DataFolder.find(data_dir).profile))
    failed, copies = False, set[Path]()
    with progress() as show:
        for done, name in enumerate(pictures):
            show(name, done, len(pictures))
            try:
                picture = shrunk(read_picture(Path(name)), reader.size)
                seen = reader.look(picture, name)
                answer = _answer(name, seen)
                if as_json:
                    print_json(answer)
                else:
                    print(_sentence(answer))
                if annotate:
                    copy = name_copy(annotate, name, ".jpg", copies)
                    write_picture(copy, draw_look(picture, reader, seen))
            except TimediskError as error:
                complain(error)
                failed = True
    raise typer.Exit(int(failed))


def _answer(name: str, seen: PictureReading) -> dict[str, Any]:
    marbles = {colour: spool for spool, colour in seen.seated_marbles.colours.items()}
    answer: dict[str, Any] = {"file": name, "bead": None, "marbles": marbles}
    if seen.pocket_call and seen.pocket_call.sure:
        answer["bead"] = seen.pocket_call.candidates[0]
    elif seen.pocket_call:
        answer |= {"bead": "unsure", "candidates": seen.pocket_call.candidates}
    return answer


def _sentence(answer: dict[str, Any]) -> str:
    guesses = " or ".join(map(str, answer.get("candidates", ()))) or "hidden"
    bead = {
        None: "no bead on the disk",
        "sloppy": "bead on no number",
        "unsure": f"bead unsure ({guesses})",
    }.get(answer["bead"], f"bead on {answer['bead']}")
    marbles = ", ".join(f"{colour} on {spool}" for colour, spool in answer["marbles"].items())
    return f"{answer['file']}: {bead}; {marbles or 'no marbles'}"
