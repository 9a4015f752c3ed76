"""Reading one picture: where the bead lies, and whose marble is on each spool."""

import cmath
import math
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.bead import BeadLook
from calibration.board import BoardModel
from calibration.face import Comparison
from calibration.kit import SPOOLS
from calibration.landmarks import realign
from calibration.pictures import check_size
from calibration.pockets import Landing
from calibration.profile import Profile
from calibration.spools import Spools
from calibration.top_view import COARSE_PLACES, lean
from firmware.errors import TimediskError
from pi_app.vision.base_rotation import BaseRotationFinder
from pi_app.vision.bead_detector import BeadDetector, BeadScores
from pi_app.vision.hands import find_hands
from pi_app.vision.knob import knob_shadow
from pi_app.vision.locator import DiskLocator, DiskView, Placement
from pi_app.vision.refind import find_again
from pi_app.vision.sightings import AXLE, Sightings
from pi_app.vision.spool_reader import SeatedMarbles, SpoolReader

SURE_DEPTH = 0.35  # bead radii inside a pocket's edge; a bead against a fret is 1 inside
DARKEST = 0.15  # of the kit's brightness; below this, noise and not wood fills the picture
BEAD_HEIGHT = 0.85  # of its radius, above the wood that the pose was fitted to; it may lie sunk
NUMBER_RING = 0.8  # disk radii, about
CANDIDATES = 3
LEAST_SPOOLS = 5  # seen where they should be; a wrong pose shows up to four


@dataclass(frozen=True, slots=True)
class PocketCall:
    candidates: tuple[Landing, ...]
    """Likeliest first."""
    sure: bool
    confidence: float
    depth: float = 0.0
    """How far inside the likeliest the bead's centre is, in bead radii."""


@dataclass(frozen=True, slots=True)
class PictureReading:
    pocket_call: PocketCall | None
    """None if the disk is plainly empty."""
    seated_marbles: SeatedMarbles
    angle: float | None = None
    bead: complex | None = None
    """Its place on the disk."""


@dataclass(frozen=True, slots=True)
class DiskReading:
    placement: Placement
    comparison: Comparison
    hands: Array | None
    """The coarse mask of the hands over the disk, or None if there is none."""
    scores: BeadScores


class BoardReader:
    """The readers of one board's disk, bead and spools, kept aimed at it."""

    def __init__(self, profile: Profile) -> None:
        self.kit, self.size = profile.seen_by_camera()
        """The board as it was calibrated. `board` is the same until it or its bead is changed."""
        face = self.kit.face
        self.kit_brightness = float((face.wood.astype(np.float32) * face.light + face.glare).mean())
        self.board = self.kit
        self.move_to(self.kit)

    def move_to(self, board: BoardModel) -> None:
        """Start afresh with the board as it has been found again."""
        self.board = board.model_copy(update={"spools": self.board.spools})
        self.pose = board.pose
        """The base's pose. The disk has one of its own."""
        self.numbers_in_doubt = False
        """Whether all marbles moved as if the base had turned, and its look cannot settle that."""
        self.disk = DiskLocator(board.face, board.pose, self.size)
        self.change_spools(board.spools)
        self.change_bead(board.bead)

    def change_spools(self, spools: Spools) -> None:
        """Use these spools, keeping the marbles that have been learned since the kit."""
        known = self.board.spools
        if spools.marbles.keys() != known.marbles.keys():
            without_marbles = spools.model_copy(update={"marbles": {}})
            spools = without_marbles.with_marbles_of(known, same_seated=True)
        self.board = self.board.model_copy(update={"spools": spools})
        self.spools = SpoolReader(spools)
        self.rotation_finder = BaseRotationFinder(self.board.landmarks, self.board.pose, spools)

    def change_bead(self, bead: BeadLook) -> None:
        self.board = self.board.model_copy(update={"bead": bead})
        self.detector = BeadDetector(bead)
        self._lean = lean(self.board.pose, self.size) * bead.radius * BEAD_HEIGHT
        self.bead_offset = self._lean
        """How far the bead seems to lie from its place, by its height and by its shadow."""
        self.decoys = np.zeros(COARSE_PLACES.shape, np.float32)
        """How like the bead each place in the view stays as the disk turns, as a glint does."""
        # A bead that only overlaps the rim lies on the base, and a tilted camera sees marbles
        # there.
        on_disk = np.abs(COARSE_PLACES - self._lean) < 1 - 0.3 * bead.radius
        spools = self.board.spools
        marbles = [np.abs(COARSE_PLACES - at) < 1.3 * spools.marble_radius for at in spools.places]
        on_disk &= np.abs(COARSE_PLACES) > AXLE
        self._on_disk = (on_disk & ~np.any(marbles, axis=0)).astype(np.uint8)

    def keep_bead(self) -> BeadLook:
        """Make the present bead the kit's, so that no `reset` forgets it."""
        self.kit = self.kit.model_copy(update={"bead": self.board.bead})
        return self.kit.bead

    def check(self, picture: Picture, name: object) -> None:
        check_size(picture, self.size, name=name, like="the profile")

    def reset(self) -> None:
        """Forget all that was learned in play."""
        if self.board.pose is not self.kit.pose or self.board.bead is not self.kit.bead:
            self.move_to(self.kit)
        self.pose, self.bead_offset = self.board.pose, self._lean
        self.disk.reset(self.pose)
        self.numbers_in_doubt = False
        self.detector.reset()
        self.decoys[:] = 0

    def find_board(self, picture: Picture) -> Array | None:
        """Return the board's pose, sought near its last place and then further round its first."""
        marks = self.board.landmarks
        pose = realign(marks, picture, self.pose, far=False)
        if pose is None:
            pose = realign(marks, picture, self.board.pose, far=True)
        return pose

    def confirmed_pose(self, picture: Picture) -> Array | None:
        """Return the present pose if the whole base confirms it, or else a better one.

        Return None if the board is turned by whole spools. Call this with no hand over the base.
        """
        if self._is_confirmed(picture, self.pose):
            return self.pose
        # Under another lamp, a near search can settle on the spools' shadows.
        pose = realign(self.board.landmarks, picture, self.board.pose, far=True)
        return pose if pose is not None and self._is_confirmed(picture, pose) else None

    def _is_confirmed(self, picture: Picture, pose: Array) -> bool:
        # Landmarks can settle on the table and the shadows, and then few spools are in place.
        seen = (spool for spool in SPOOLS if self.spools.read_one(picture, pose, spool))
        enough = len(list(islice(seen, LEAST_SPOOLS))) == LEAST_SPOOLS
        return (
            enough
            and not self.numbers_in_doubt
            and not self.rotation_finder.is_turned(picture, pose)
        )

    def read_disk(
        self, view: DiskView, at: Placement, *, hands: bool = True, reaching: bool = False
    ) -> DiskReading:
        """Score the disk for the bead. Mask `hands` if asked, and fingertips too if `reaching`."""
        comparison, radius = self.disk.compare(view, at), self.board.bead.radius
        hidden = (
            find_hands(self.disk, view, at, comparison, radius, reaching=reaching)
            if hands
            else None
        )
        visible = self._on_disk if hidden is None else cv2.subtract(self._on_disk, hidden)
        if (shadow := knob_shadow(comparison, radius)) is not None:
            visible = cv2.subtract(visible, shadow)
        scores = self.detector.score(
            comparison, visible, NUMBER_RING * self.disk.smear(at), self.decoys, self.disk.defocus
        )
        return DiskReading(at, comparison, hidden, scores)

    def disk_place(self, seen: complex, at: Placement) -> complex:
        """Return the place on the disk of a bead that is seen at this place in the view."""
        return (seen - self.bead_offset - at.centre) / self.disk.turn_at(seen, at)

    def view_place(self, place: complex, at: Placement) -> complex:
        """Return the place in the view at which a bead at this place on the disk is seen."""
        roughly = place * cmath.rect(1, at.angle)
        return place * self.disk.turn_at(roughly, at) + self.bead_offset + at.centre

    def judge(self, place: complex, *, doubt: float = 0) -> PocketCall:
        """Return the call for a bead at rest here. `doubt` is the chance that it is no bead."""
        depths = self.board.pockets.depths(place)
        depth = depths[0][1] / self.board.bead.radius
        # The place is known to about a third of SURE_DEPTH, and its error is near enough normal.
        inside = (1 + math.erf(depth / (SURE_DEPTH / 2.5) / math.sqrt(2))) / 2
        candidates = tuple(landing for landing, _ in depths[:CANDIDATES])
        return PocketCall(candidates, depth > SURE_DEPTH and not doubt, inside * (1 - doubt), depth)

    def look(self, picture: Picture, name: object = "The picture") -> PictureReading:
        """Read a table at rest."""
        self.check(picture, name)
        self.reset()
        if self.disk.view(picture).coarse.mean() < DARKEST * self.kit_brightness:
            raise TimediskError(f"{name} is too dark. Light the table, and uncover the lens.")
        if (pose := self.find_board(picture)) is not None:
            self.pose = pose
            pose = self.confirmed_pose(picture)
        if pose is not None:
            self.pose = pose
            self.disk.aim(pose)
            numbered = True
        elif moved := find_again(self.kit, picture):
            self.move_to(moved.board)
            numbered = moved.numbered
        else:
            raise TimediskError(
                f"{name} does not show the board that was calibrated. "
                "Bring the disk and the spools into view, or calibrate again."
            )
        unknown = SeatedMarbles({}, frozenset(SPOOLS))
        seated_marbles = self.spools.read(picture, self.pose) if numbered else unknown
        hidden = PocketCall((), sure=False, confidence=0)
        if (located := self.disk.locate_at_rest(picture)) is None:
            return PictureReading(hidden, seated_marbles)
        reading = self.read_disk(*located)
        place, plain = Sightings(self, reading, None).lone_bead()
        if place is None:
            call = None if reading.hands is None else hidden
        else:
            call = self.judge(place, doubt=0 if plain else 0.5)
        return PictureReading(call, seated_marbles, reading.placement.angle, place)
