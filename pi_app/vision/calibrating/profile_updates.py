"""Storing in a profile what was learned in play, and keeping that when the board is refitted."""

import logging
from collections.abc import Callable
from pathlib import Path

from calibration.arrays import Array, Picture
from calibration.bead import BeadLook
from calibration.board import BoardModel
from calibration.profile import Profile
from calibration.spools import numbering
from firmware.errors import TimediskError
from pi_app.vision.refind import find_again

log = logging.getLogger(__name__)


def save_marble(path: Path, colour: str, view: Array | None) -> None:
    """Store a marble in the profile, or remove it if `view` is None."""

    def change(board: BoardModel) -> BoardModel:
        return board.model_copy(update={"spools": board.spools.with_marble(colour, view)})

    _update(path, change)


def save_bead(path: Path, look: BeadLook) -> None:
    """Store the look of a new bead in the profile."""
    _update(path, lambda board: board.model_copy(update={"bead": look}))


def save_place(path: Path, moved: BoardModel) -> None:
    """Store where a board that has been found again stands."""
    place = {"pose": moved.pose, "landmarks": moved.landmarks, "spools": moved.spools}
    _update(path, lambda board: board.model_copy(update=place))


def _update(path: Path, change: Callable[[BoardModel], BoardModel]) -> None:
    """Change the profile's board. If saving fails, the change is learned again after a restart."""
    try:
        profile = Profile.load(path)
        _with_board(profile, change(profile.seen_by_camera()[0])).save(path)
    except TimediskError as error:
        log.warning("timedisk: %s", error)


def _with_board(profile: Profile, board: BoardModel) -> Profile:
    layout = profile.layout.model_copy(update={"marbles": tuple(board.spools.marbles)})
    return Profile(layout=layout, board=board)


def with_old_learning(new: Profile, old_path: Path, empty: Picture) -> Profile:
    """Return the new profile, with what the old one knew beyond its kit if the board is the same.

    That is the marbles that were learned in play, and whether the picture is mirrored.
    """
    try:
        old = Profile.load(old_path)
        was, _ = old.seen_by_camera()
    except TimediskError:
        return new
    if find_again(was, empty) is None:  # this also fails on the board's mirror image
        return new
    board, _ = new.seen_by_camera()
    if numbering(was.spools.places) == numbering(board.spools.places):
        layout = new.layout.model_copy(update={"numbering": old.layout.numbering})
        new = new.model_copy(update={"layout": layout})
    spools = board.spools.with_marbles_of(was.spools)
    return _with_board(new, board.model_copy(update={"spools": spools}))
