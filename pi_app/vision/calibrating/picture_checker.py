"""Judging one picture of the table at rest, and keeping it if it shows what was asked for."""

import cmath
import math

import numpy as np

from calibration import aim, marbles
from calibration.arrays import Array, Picture
from calibration.base_change import BaseChange, base_of
from calibration.clarity import is_dark
from calibration.disk import DiskReader
from calibration.kit import BEAD_NUMBERS, SPOOLS
from calibration.pictures import from_jpeg, size_of, to_jpeg
from calibration.profile import Profile
from calibration.spots import SAME_POCKET, Spot, bead_was_in_spin, beads_among, spots_on
from calibration.top_view import grey, shift_px
from pi_app.messages import calibration_tasks as tasks
from pi_app.messages.calibration_tasks import Fault, Mistake, TaskDone, TaskResult
from pi_app.vision.calibrating.arms_in_pictures import shows_an_arm
from pi_app.vision.calibrating.draft_kit import DraftKit
from pi_app.vision.overlay import FoundSoFar
from pi_app.vision.refind import find_again
from pi_app.vision.spool_reader import SpoolReader

BEAD_IN_SPIN_PICTURES = 3  # of the four; in one, the bead may lie just where it did for the spin
HOUR = math.tau / 12
NEXT_SPOOL = 0.26  # of its distance from the centre: half-way to the spool beyond
LEAST_SAVED_SHIFT_PX = 2.0  # a smaller nudge is not worth a write to the card

PictureTask = tasks.ShowBead | tasks.ShowSpool | tasks.ShowMarble


class PictureChecker:
    def __init__(self, draft_kit: DraftKit) -> None:
        self.found: FoundSoFar | None = None
        self._draft_kit = draft_kit
        self._shown: tuple[Picture, Array] | None = None
        """The marble that awaits its name."""

    def board(self, picture: Picture, *, unfinished: bool) -> TaskResult:
        """Check that the board is in place. Save a nudged pose, for the next search to start at."""
        draft_kit = self._draft_kit
        disk = draft_kit.disk() if unfinished else draft_kit.old_disk()
        if size_of(picture) != disk.picture_size:
            return Mistake(Fault.OTHER_CAMERA)
        if (pose := draft_kit.find_board(picture, disk)) is None:
            old = None if unfinished else Profile.load(draft_kit.profile).board
            if old and find_again(old, picture):
                return TaskDone()  # play finds it again, and says so
            return _lost(picture)
        if not unfinished and shift_px(disk.pose, pose) > LEAST_SAVED_SHIFT_PX:
            profile = Profile.load(draft_kit.profile)
            board = profile.seen_by_camera()[0].model_copy(update={"pose": pose})
            profile.model_copy(update={"board": board}).save(draft_kit.profile)
        return TaskDone()

    def picture(self, task: PictureTask, picture: Picture) -> TaskResult:
        if (pose := self._draft_kit.find_board(picture, self._draft_kit.disk())) is None:
            return _lost(picture)
        self.found = FoundSoFar(pose, self.found.spools if self.found else {})
        match task:
            case tasks.ShowBead():
                return self._bead(task, picture, pose)
            case tasks.ShowSpool():
                return self._spool(task, picture, pose)
            case tasks.ShowMarble():
                return self._marble(task, picture, pose)

    def fit_bead(self) -> TaskResult:
        showing = sum(bead_was_in_spin(self._spots_for(number)) for number in BEAD_NUMBERS)
        if showing >= BEAD_IN_SPIN_PICTURES:
            return Mistake(Fault.BEAD_IN_SPIN, redo="spin")
        look, _ = self._draft_kit.bead()
        if aim.is_too_far_for(look.radius, self._draft_kit.disk().pose):
            return Mistake(Fault.SMALL_BEAD, redo="spin", bearable=True)
        return TaskDone()

    def direction(self) -> TaskResult:
        return tasks.DirectionSeen("clockwise" if self._way() > 0 else "counterclockwise")

    def name_marble(self, task: tasks.NameMarble) -> TaskResult:
        if self._shown is None:
            return Mistake(Fault.NO_MARBLE, 12)
        picture, view = self._shown
        if lookalike := self._lookalike(view, task.unlike):
            return Mistake(Fault.ALIKE, lookalike)
        self._draft_kit.keep(f"marble-{task.colour}", picture)
        return TaskDone()

    def _bead(self, task: tasks.ShowBead, picture: Picture, pose: Array) -> TaskResult:
        spots = self._spots(picture, pose)
        if spots is None:
            return Mistake(Fault.HIDDEN)
        if not (beads := beads_among(spots)):
            return Mistake(Fault.NO_BEAD, task.number)
        for number in task.unlike:
            earlier = beads_among(self._spots_for(number))
            if all(any(abs(now - was) < SAME_POCKET for was in earlier) for now in beads):
                return Mistake(Fault.BEAD_NOT_MOVED, number)
        self._draft_kit.keep(f"bead-{task.number}", picture)
        return TaskDone()

    def _spots_for(self, number: int) -> list[Spot]:
        draft_kit, part = self._draft_kit, f"bead-{number}"
        return draft_kit.remember(part, [part], lambda: self._spots(*draft_kit.open(part))) or []

    def _spots(self, picture: Picture, pose: Array) -> list[Spot] | None:
        disk = self._draft_kit.disk()
        return spots_on(DiskReader(disk.face, pose, disk.picture_size), picture)

    def _spool(self, task: tasks.ShowSpool, picture: Picture, pose: Array) -> TaskResult:
        spool = task.spool
        if self._shows_an_arm(picture, pose, self._part_before(spool)):
            return Mistake(Fault.HIDDEN)
        # Compress it as the kit's files are, or a bright beast can differ enough to pass for a
        # marble.
        place = self._place(spool, self._base_change(spool, from_jpeg(to_jpeg(picture)), pose))
        if place is None:
            expected = self._expected(spool)
            if any(aim.overhang(pose, size_of(picture), np.array([1.05 * at])) for at in expected):
                return Mistake(Fault.SPOOL_OUT_OF_VIEW, spool, redo="spin")
            return Mistake(Fault.NO_MARBLE, spool)
        if fault := self._placement_fault(spool, place):
            return Mistake(fault, spool)
        self._draft_kit.keep(f"spool-{spool}", picture)
        self.found = FoundSoFar(pose, {**(self.found.spools if self.found else {}), spool: place})
        return TaskDone()

    def _placement_fault(self, spool: int, place: complex) -> Fault | None:
        if spool == 1 or any(
            abs(place - at) < NEXT_SPOOL * abs(at) for at in self._expected(spool)
        ):
            return None
        before = self._before(spool)
        hours = round(cmath.phase(place / self._place_of(before)) / HOUR)  # clockwise
        onward = abs(hours) if before == 1 else hours * self._way()
        return Fault.SKIPPED_SPOOL if onward == 2 else Fault.WRONG_SPOOL

    @property
    def _walking(self) -> bool:
        return "spool-2" in self._draft_kit.kit.files

    def _before(self, spool: int) -> int:
        """Return the spool from which the marble comes to this one."""
        return spool - 1 if self._walking else 1

    def _expected(self, spool: int) -> list[complex]:
        """Return where the marble should appear, going by the spools before."""
        before = self._before(spool)
        ways = () if spool == 1 else (-1, 1) if before == 1 else (self._way(),)
        return [self._place_of(before) * cmath.rect(1, way * HOUR) for way in ways]

    def _way(self) -> int:
        """Return 1 if the numbers run clockwise in the picture, or else -1."""
        lower, higher = (1, 2) if self._walking else (12, 1)
        return 1 if cmath.phase(self._place_of(higher) / self._place_of(lower)) > 0 else -1

    def _place(self, spool: int, new: BaseChange) -> complex | None:
        """Find the marble. Look at the next spool first, since a moved beast may stand out more."""
        expected = self._expected(spool)
        there = new.marble(expected, NEXT_SPOOL) if expected else None
        return new.marble() if there is None else there

    def _place_of(self, spool: int) -> complex:
        def find() -> complex:
            new = self._base_change(spool, *self._draft_kit.open(f"spool-{spool}"))
            return self._place(spool, new) or new.boldest()

        return self._draft_kit.remember(f"place-{spool}", [f"spool-{spool}"], find)

    def _part_before(self, spool: int) -> str:
        return f"spool-{self._before(spool)}" if spool > 1 else f"bead-{BEAD_NUMBERS[-1]}"

    def _base_change(self, spool: int, picture: Picture, pose: Array) -> BaseChange:
        earlier = self._earlier_parts(self._part_before(spool))
        return BaseChange(base_of(picture, pose), map(self._base, earlier))

    def _shows_an_arm(self, picture: Picture, pose: Array, last: str) -> bool:
        earlier = [self._draft_kit.open(part) for part in self._earlier_parts(last)]
        return bool(earlier) and all(shows_an_arm(picture, pose, *each) for each in earlier)

    def _earlier_parts(self, last: str) -> list[str]:
        return [part for part in ("empty", last) if part in self._draft_kit.kit.files]

    def _base(self, part: str) -> Picture:
        draft_kit, name = self._draft_kit, f"base of {part}"
        return draft_kit.remember(name, [part], lambda: base_of(*draft_kit.open(part)))

    def _marble(self, task: tasks.ShowMarble, picture: Picture, pose: Array) -> TaskResult:
        spools = self._draft_kit.spools()
        if self._shows_an_arm(picture, pose, f"spool-{SPOOLS[-1]}"):
            return Mistake(Fault.HIDDEN)
        view = marbles.view_of_twelve(spools, picture, pose)
        taught = SpoolReader(spools.model_copy(update={"marbles": {"this": view}}))
        if 12 not in taught.read(picture, pose).colours:  # so play would not find it either
            return Mistake(Fault.NO_MARBLE, 12)
        if lookalike := self._lookalike(view, task.unlike):
            return Mistake(Fault.ALIKE, lookalike)
        self._shown = picture, view
        return tasks.MarbleShown(marbles.colour_names(spools, view))

    def _lookalike(self, view: Array, colours: tuple[str, ...]) -> str | None:
        others = {colour: self._draft_kit.marble(colour) for colour in colours}
        apart, colour = marbles.nearest_colour(self._draft_kit.spools(), view, others)
        return colour if apart < marbles.ALIKE_DISTANCE else None


def _lost(picture: Picture) -> Mistake:
    return Mistake(Fault.DARK if is_dark(grey(picture)) else Fault.MOVED)
