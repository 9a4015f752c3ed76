"""The functions that make the watchers. They are pickled, and called where the camera is.

Each imports its watcher only when called, so that only that process loads OpenCV.
"""

from functools import partial
from pathlib import Path

from firmware.camera import Camera
from pi_app.messages.camera_orders import FrameWatcher


def watch_board(profile: Path, camera: Camera, *, learns: bool = False) -> FrameWatcher:
    """Return play's watcher. If it `learns`, it saves new marbles, beads and board positions."""
    from calibration.profile import Profile
    from pi_app.vision.calibrating.new_marbles import LearningMarbleWatcher
    from pi_app.vision.calibrating.profile_updates import save_bead, save_marble, save_place
    from pi_app.vision.watcher import Watcher

    if learns:
        marbles = partial(LearningMarbleWatcher, keep=partial(save_marble, profile))
        return Watcher(
            Profile.load(profile),
            marbles,
            keep_bead=partial(save_bead, profile),
            keep_place=partial(save_place, profile),
        )
    return Watcher(Profile.load(profile))


def watch_calibration(
    profile: Path, draft: Path, camera: Camera, *, in_thread: bool
) -> FrameWatcher:
    from pi_app.vision.calibrating.watcher import CalibrationWatcher

    return CalibrationWatcher(profile, draft, camera, in_thread=in_thread)
