"""Tracking the board: following nudges, and reporting what is wrong when it is lost."""

import math

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.top_view import grey, shift_px
from pi_app.messages.observations import Advice, Advised, LightDrifted, Observation
from pi_app.vision.reader import DARKEST, BoardReader

CHECK_S = 0.45  # between looks for the landmarks while the disk is lost
ROUTINE_S = 2.0  # the same while the disk is seen, but a hand may have knocked the board
NUDGE_PX = 0.5  # less is the landmarks' own jitter
LOST_S = 2.5  # someone leaning over the table is gone sooner
SPIN_S = 0.8  # of a changing picture; a hand that leaves, or its shadow, is gone sooner
UNREAD_SPINS = 2  # the first is asked about, and may have been a mishap
DRIFT = 1.4  # times brighter or darker than when last metered
METERING_S = 4.0  # that a camera takes to find its exposure


class BoardTracker:
    def __init__(self, reader: BoardReader) -> None:
        self._reader = reader
        self._checked_at = self._metered_at = self._jolted_at = -math.inf
        self._lost_at: float | None = None
        self._usual_brightness = reader.kit_brightness
        self._metered_brightness: float | None = None
        """The brightness at which metering was asked for, until the picture is seen to change."""
        self._last_good: Picture | None = None
        self._unchecked, self._may_have_turned = True, True
        self._dark = self._turned = False
        self._unread_since: float | None = None
        self._unread_spins = 0
        self.trouble: Advice | None = None

    @property
    def unsettled(self) -> bool:
        undecided = self._lost_at is not None and self.trouble is None
        doubt = self._reader.numbers_in_doubt and not self._turned
        return self._unchecked or self._may_have_turned or undecided or doubt

    @property
    def lost(self) -> bool:
        """Whether the base has moved or been turned, in a picture that is not too dark to tell."""
        return self._lost_at is not None and not self._dark

    def found_again(self) -> list[Observation]:
        """Reset once the reader is aimed at the moved board. Trouble ends when the disk is seen."""
        self._lost_at, self._turned, self._unread_spins = None, False, 0
        self._unchecked = self._may_have_turned = True
        return [] if self.trouble else [Advised(Advice.BOARD_FOUND)]

    def follow(self, t: float, picture: Picture, jolted_at: float, *, lost: bool) -> bool:
        """Give the reader the base's new pose if it has moved, and return whether it had.

        `jolted_at` is when much of the base last moved, and `lost` is whether the disk is lost.
        """
        if jolted_at > self._jolted_at:
            self._jolted_at, self._unchecked, self._may_have_turned = jolted_at, True, True
        self._may_have_turned |= self._reader.numbers_in_doubt and not self._turned
        calm = t - jolted_at > CHECK_S
        if calm and self._may_have_turned and not self._unchecked:
            pose = self._reader.confirmed_pose(picture)
            self._may_have_turned, self._turned = False, pose is None
            if pose is not None and self._adopt(pose):
                return True
        self._unchecked |= self._lost_at is not None and not self._turned
        if not self._unchecked or t - self._checked_at < (CHECK_S if lost or calm else ROUTINE_S):
            return False
        self._checked_at, self._unchecked = t, False
        pose = self._reader.find_board(picture)
        if pose is None:
            self._lost_at = t if self._lost_at is None else self._lost_at
            return False
        self._lost_at = self._lost_at if self._dark or self._turned else None
        return self._adopt(pose)

    def _adopt(self, pose: Array) -> bool:
        if shift_px(self._reader.pose, pose) < NUDGE_PX:
            return False
        self._reader.pose = pose
        return True

    def count_unread(self, t: float, *, coasting: bool) -> bool:
        """Count the spins of a disk that cannot be read, and return whether one was just counted.

        The disk is `coasting` if its part of the picture keeps changing with no hand near.
        """
        if not coasting:
            self._unread_since = None
        elif self._unread_since is None:
            self._unread_since = t
        elif t - self._unread_since > SPIN_S:
            self._unread_since = math.inf
            self._unread_spins += 1
            return True
        return False

    def too_dark(self, brightness: float) -> bool:
        return brightness < DARKEST * self._reader.kit_brightness

    def report(
        self, t: float, picture: Picture, brightness: float, *, seen: bool, searching: bool
    ) -> list[Observation]:
        """Return any advice that the board has been lost, or is seen again.

        `seen` means that the disk was surely read, so the board is in place whatever hides the
        base. Nobody is told to put the board back while the program is still `searching` for it.
        """
        self._dark = self.too_dark(brightness)
        if self._metered_brightness is not None and (
            _alike(brightness, self._usual_brightness)
            or not _alike(brightness, self._metered_brightness)
        ):
            self._metered_brightness = None
        if self._dark or self._turned:
            self._lost_at = t if self._lost_at is None else self._lost_at
        elif seen:
            self._lost_at, self._last_good = None, picture
            self._unread_since, self._unread_spins = None, 0
        if self._unread_spins >= UNREAD_SPINS and self._lost_at is None and not self.trouble:
            self.trouble = Advice.DISK_UNREADABLE
            return [Advised(self.trouble)]
        if self._lost_at is None:
            if self.trouble is None or not seen:
                return []
            self.trouble = None
            return [Advised(Advice.SEEING_AGAIN)]
        if self.trouble is not None or t - self._lost_at < LOST_S:
            return []
        trouble = self._diagnose(picture, brightness)
        if searching and trouble is Advice.MOVED_TOO_FAR:
            return []
        self.trouble = trouble
        return [Advised(trouble)]

    def meter(self, t: float, brightness: float) -> list[Observation]:
        """Ask for metering if the brightness has drifted. Call this while the table is at rest."""
        if t - self._metered_at < METERING_S:
            return []
        if self._metered_brightness is not None:  # metering changed nothing, so accept this level
            self._usual_brightness, self._metered_brightness = brightness, None
        if _alike(brightness, self._usual_brightness):
            return []
        self._metered_at, self._metered_brightness = t, brightness
        return [LightDrifted()]

    def _diagnose(self, picture: Picture, brightness: float) -> Advice:
        now = _thumbnail(picture)
        if self.too_dark(brightness):
            # A dark room still shows a faint image of the board, and a covered lens does not.
            before = now if self._last_good is None else _thumbnail(self._last_good)
            board_shows = cv2.matchTemplate(now, before, cv2.TM_CCOEFF_NORMED)[0, 0] > 0.4
            return Advice.TOO_DARK if board_shows else Advice.LENS_COVERED
        detail = np.abs(now - cv2.blur(now, (5, 5))).mean() / (now.mean() + 1)
        return Advice.MOVED_TOO_FAR if detail > 0.02 else Advice.LENS_COVERED


def _alike(brightness: float, other: float) -> bool:
    return 1 / DRIFT < (brightness + 1) / (other + 1) < DRIFT


def _thumbnail(picture: Picture) -> Picture:
    return cv2.resize(grey(picture).astype(np.float32), (64, 48), interpolation=cv2.INTER_AREA)
