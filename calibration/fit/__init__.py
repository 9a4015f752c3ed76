"""Learning a board from its kit. Each stage needs only the parts of the kit that it names."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.angle_reader import SURE_MARGIN
from calibration.arrays import Array, Picture
from calibration.bead import BeadLook
from calibration.board import BoardModel
from calibration.disk import DiskReader, shutter_lag
from calibration.face import Face
from calibration.fit.bead import fit_bead
from calibration.fit.face import fit_face
from calibration.fit.outline import enlarge
from calibration.fit.pockets import fit_pockets
from calibration.fit.pose import Spin, fit_spin, spread
from calibration.fit.sighted_spools import sight_spools
from calibration.fit.spools import fit_spools
from calibration.kit import BEAD_NUMBERS, SPOOLS, Kit, KitError
from calibration.landmarks import Landmarks, choose_landmarks, realign
from calibration.layout import Layout
from calibration.pictures import check_size, size_of
from calibration.pockets import Bays, Cups
from calibration.profile import Profile
from calibration.spools import Spools, numbering
from calibration.top_view import TopView, grey, grid

SPIN_HEIGHT = 270  # pixels; enough to place the disk's centre within a tenth of one
LEAST_GAP_S = 1 / 40  # between frames of the spin; a faster camera's would only fill memory
SLOW_FRAMES = 5  # of the face's frames are checked; blur may hide a faint face in the faster ones
FACE_FRAMES = 40
MOST_DOUBTFUL = 2  # unsure angles in the bead's pictures; a bead found on its number confirms one


@dataclass(frozen=True)
class Disk:
    """What is learned from the clip of the spin."""

    picture_size: tuple[int, int]
    pose: Array
    landmarks: Landmarks
    face: Face

    def find(self, picture: Picture) -> Array | None:
        """Return the board's pose in a picture, sought near its place and then further off."""
        pose = realign(self.landmarks, picture, self.pose, far=False)
        return realign(self.landmarks, picture, self.pose, far=True) if pose is None else pose

    def open(self, kit: Kit, part: str) -> tuple[Picture, Array]:
        """Return a picture of the kit, and the board's pose in it."""
        picture = kit.picture(part)
        check_size(picture, self.picture_size, name=kit.files[part], like="the spin")
        if (pose := self.find(picture)) is None:
            raise KitError(
                part,
                "the board is hidden, or has moved since the spin. Keep it and the camera still.",
            )
        return picture, pose


def fit_kit(kit: Kit, progress: Callable[[str], None] = lambda stage: None) -> Profile:
    progress("Finding the disk")
    disk = learn_disk(kit)
    progress("Learning the bead and the numbers")
    bead, pockets = learn_bead(kit, disk)
    progress("Learning the spools and marbles")
    return assemble(disk, bead, pockets, learn_spools(kit, disk))


def assemble(disk: Disk, bead: BeadLook, pockets: Cups | Bays, spools: Spools) -> Profile:
    layout = Layout(
        picture_size=disk.picture_size,
        numbering=numbering(spools.places),
        marbles=tuple(spools.marbles),
    )
    board = BoardModel(
        pose=disk.pose,
        landmarks=disk.landmarks,
        face=disk.face,
        bead=bead,
        pockets=pockets,
        spools=spools,
    )
    return Profile(layout=layout, board=board)


def learn_disk(kit: Kit) -> Disk:
    """Learn the disk from `spin`, which is read twice so that only thumbnails are held."""
    spin, times, size = _follow_spin(kit)
    chosen = spread(spin.frames, FACE_FRAMES, by=spin.angles)
    view, views = TopView(spin.pose, size), []
    wanted = set(times[chosen])
    for frame in kit.spin(wanted.__contains__):
        if frame.t in wanted:
            views.append(view.of(frame.pixels))
            last = frame.pixels
    angles, speeds = spin.angles[chosen], spin.speeds[chosen]
    delay = shutter_lag(spin.pose, grid(), size, spin.readout_s)
    face = fit_face(views, angles, speeds, delay, spin.readout_s)
    reader, slowest = DiskReader(face, spin.pose, size), np.argsort(np.abs(speeds))[:SLOW_FRAMES]
    margins = [reader.bearing(views[i], speeds[i], face.exposure_s).margin for i in slowest]
    if np.median(margins) < SURE_MARGIN:
        raise KitError(
            "spin",
            "one side of the disk cannot be told from another. "
            "Focus the camera, light the table better, or bring the camera nearer.",
        )
    return Disk(size, spin.pose, choose_landmarks(last, spin.pose), face)


def _follow_spin(kit: Kit) -> tuple[Spin, Array, tuple[int, int]]:
    """Return the spin in the camera's own pixels, the times of its frames, and their size."""
    small, times = [], list[float]()
    for frame in kit.spin():
        if times and frame.t - times[-1] < LEAST_GAP_S:
            continue
        size = size_of(frame.pixels)
        scale = min(SPIN_HEIGHT / min(size), 1)
        shades = grey(frame.pixels)
        small.append(cv2.resize(shades, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        times.append(frame.t)
    spin = fit_spin(small, np.array(times))
    return replace(spin, pose=enlarge(1 / scale) @ spin.pose), np.array(times), size


def learn_bead(kit: Kit, disk: Disk) -> tuple[BeadLook, Cups | Bays]:
    """Learn the bead's look and the pockets from the four `bead-N` pictures."""
    reader = DiskReader(disk.face, disk.pose, disk.picture_size)
    compared, bearings = [], {}
    for part in (f"bead-{number}" for number in BEAD_NUMBERS):
        picture, pose = disk.open(kit, part)
        reader.aim(pose)
        bearings[part], comparison = reader.read_at_rest(picture)
        compared.append(comparison)
    doubtful = [part for part, bearing in bearings.items() if bearing.margin < SURE_MARGIN]
    cure = "the disk cannot be made out. Stop it, and take your hand away."
    if len(doubtful) > MOST_DOUBTFUL:
        raise KitError(doubtful[0], cure)
    try:
        look, places = fit_bead(compared, [bearing.angle for bearing in bearings.values()])
        return look, fit_pockets(disk.face, places, look.radius)
    except KitError as error:
        if doubtful:
            raise KitError(doubtful[0], cure) from error
        raise


def learn_spools(kit: Kit, disk: Disk) -> Spools:
    """Learn the spools and marbles from `empty`, `spool-N` and `marble-COLOUR`.

    Unless the marble was shown on every spool, all but 12 and 1 are found by sight.
    """
    walked = all(f"spool-{spool}" in kit.files for spool in SPOOLS)
    learn = fit_spools if walked else sight_spools
    return learn(lambda part: disk.open(kit, part), kit.colours)
