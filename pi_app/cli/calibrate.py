"""`timedisk calibrate`: learn a board, by the wizard or from a kit."""

from __future__ import annotations

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from firmware.errors import TimediskError
from pi_app.cli.common import DataDirOption, complain
from pi_app.cli.progress import progress

if TYPE_CHECKING:
    from pi_app.storage.data_folder import DataFolder


class Direction(StrEnum):
    CLOCKWISE = "clockwise"
    COUNTERCLOCKWISE = "counterclockwise"


def calibrate(
    kit: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", readable=False, help="Learn from this kit of pictures, with no wizard."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PROFILE", readable=False, help="Where to save it, if not as the table's own."
        ),
    ] = None,
    spools: Annotated[
        Direction | None,
        typer.Option(help="With --kit: which way the spools' numbers run, if it is mirrored."),
    ] = None,
    data_dir: DataDirOption = None,
) -> None:
    """Learn a board: at the table, by voice and ring, or from a kit.

    On a PC the keys a and b are the buttons, and their capitals hold them.
    """
    from calibration.profile_file import load_layout
    from pi_app.storage.data_folder import DataFolder

    folder = DataFolder.find(data_dir)
    if out and os.path.isdir(out):  # noqa: PTH112 (Path.is_dir raises if unreadable)
        raise TimediskError(f"{out} is a folder. Give --out a file, such as {out / 'board.json'}.")
    if spools and not kit:
        raise typer.BadParameter("it goes with --kit. The wizard asks.", param_hint="--spools")
    if kit:
        _from_kit(kit, folder, out, spools)
    else:
        _by_wizard(folder, out)
    saved = out or folder.profile
    layout = load_layout(saved)
    marbles = ", ".join(layout.marbles) or "none"
    print(f"Saved {saved}. The spools run {layout.numbering}. Marbles: {marbles}.")
    if kit and not spools:
        other = next(each for each in Direction if each != layout.numbering)
        print(f"Do they run {other}? Then the pictures are mirrored: add --spools {other}.")


def _from_kit(source: Path, folder: DataFolder, out: Path | None, spools: Direction | None) -> None:
    from calibration.kit import Kit
    from calibration.review import fit_and_review
    from pi_app.storage.calibration_store import CalibrationStore, layout_if_any
    from pi_app.vision.calibrating.profile_updates import with_old_learning

    kit = Kit.open(source)
    with progress() as show:
        profile, faults = fit_and_review(kit, show)
    for fault in faults:
        complain(fault)
    profile = with_old_learning(
        profile, out if out and out.exists() else folder.profile, kit.picture("empty")
    )
    if spools:
        layout = profile.layout.model_copy(update={"numbering": spools.value})
        profile = profile.model_copy(update={"layout": layout})
    if out and out.resolve() != folder.profile.resolve():
        profile.save(out)
        return
    if known := layout_if_any(folder.profile):  # a kit tells nothing of wires, ring or lens
        seen = profile.layout.model_dump(include={"picture_size", "numbering", "marbles"})
        profile = profile.model_copy(update={"layout": known.model_copy(update=seen)})
    profile.save(folder.profile)
    try:
        CalibrationStore.of(folder, None).keep_kit(kit.files, whole=True)
    except OSError as error:
        complain(f"The kit was not copied to {folder.kit}: {error.strerror}. Make room for it.")


def _by_wizard(folder: DataFolder, out: Path | None) -> None:
    from pi_app.announce.terminal import Terminal
    from pi_app.cli.play_options import CameraChoice
    from pi_app.cli.real_table import real_table
    from pi_app.runtime.modes import Opening
    from pi_app.runtime.program import Program
    from pi_app.settings import load_settings

    settings = load_settings(folder.settings)
    devices = real_table(folder, settings, CameraChoice(), None)
    with Program(
        folder,
        devices,
        settings=settings,
        profile=out,
        listeners=[Terminal()],
        opening=Opening.WIZARD_ONLY,
    ) as program:
        program.run()
    if not program.calibrated:
        raise TimediskError("Nothing new was saved. Run `timedisk calibrate` again to go on.")
