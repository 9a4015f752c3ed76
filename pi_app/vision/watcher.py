"""The entry to vision in play: each frame is checked for the board, the disk and the spools."""

import math
from collections.abc import Callable

import cv2

from calibration.arrays import Picture
from calibration.bead import BeadLook
from calibration.board import BoardModel
from calibration.profile import Profile
from firmware.camera import Frame
from pi_app.messages.observations import (
    Advice,
    Advised,
    DropCalled,
    HandsMoved,
    Observation,
)
from pi_app.vision.board import LOST_S, BoardTracker
from pi_app.vision.locator import Placement
from pi_app.vision.marbles import MarbleWatcher
from pi_app.vision.moment import TURNING
from pi_app.vision.motion import MotionDetector
from pi_app.vision.reader import BoardReader
from pi_app.vision.refind import FoundBoard
from pi_app.vision.schedule import (
    COASTING_S,
    IDLE_FRAME_S,
    MOVING_S,
    READ_S,
    SETTLING_FRAME_S,
    STILL_S,
    THROW_FRAME_S,
    Schedule,
)
from pi_app.vision.search import UNNUMBERED, BoardSearch, TwelveFinder
from pi_app.vision.spin import SpinFollower
from pi_app.vision.throws import ThrowWatcher

MARBLES_S = 0.23
UNKNOWN_SPEED = 1.0  # radians a second, for a disk that is only known to turn
AT_REST_S = 2.0  # with nothing moving; a player pauses for less in mid-throw
HANDS_LINGER_S = 0.35  # a hand that pauses is still there


class Watcher:
    def __init__(
        self,
        profile: Profile,
        marbles: Callable[[BoardReader], MarbleWatcher] = MarbleWatcher,
        *,
        keep_bead: Callable[[BeadLook], None] = lambda _: None,
        keep_place: Callable[[BoardModel], None] = lambda _: None,
    ) -> None:
        """Watch the board of a profile, and report lasting changes to it through two callbacks.

        `keep_bead` is given the look of a swapped bead, once a sure call has confirmed it.
        `keep_place` is given a board that has moved, once all its spools are seen and numbered.
        """
        self.reader = BoardReader(profile)
        self._watch_marbles, self._keep_bead, self._keep_place = marbles, keep_bead, keep_place
        self._begin()

    def _begin(self) -> None:
        reader = self.reader
        reader.reset()
        self._board, self._search = BoardTracker(reader), BoardSearch(reader)
        self._twelve: TwelveFinder | None = None
        self._aim()
        self._schedule, self._hands = Schedule(), False
        self._t = self._marbles_at = -math.inf
        self._brightness = reader.kit_brightness
        self._placement: Placement | None = None

    def _aim(self) -> None:
        """Rebuild everything that depends on where the board stands."""
        reader = self.reader
        self._motion = MotionDetector(reader.pose, reader.size)
        self._spin = SpinFollower(reader.disk)
        self._throws = ThrowWatcher(reader, self._motion)
        self._marbles = self._watch_marbles(reader)

    @property
    def bead(self) -> complex | None:
        """The bead's place on the disk, if the last look showed it."""
        return trail.place if (trail := self._throws.drops.bead) else None

    @property
    def angle(self) -> float | None:
        """The disk's angle, carried on from the last look to the last frame."""
        at = self._placement
        return None if at is None else at.angle + at.speed * (self._t - self._schedule.looked_at)

    def wants(self, t: float) -> bool:
        """Return whether a frame at this time would be used. Others need not be decoded."""
        drops = self._throws.drops
        pause_s = (
            SETTLING_FRAME_S
            if drops.is_settling
            else THROW_FRAME_S
            if drops.expects_drop
            else IDLE_FRAME_S
        )
        return self._schedule.wants(t, pause_s, drops.due_at)

    def see(self, frame: Frame) -> list[Observation]:
        observations = self.finish() if frame.starts_afresh else []
        self._t = t = frame.t
        picture, schedule, motion, throws = frame.pixels, self._schedule, self._motion, self._throws
        self.reader.check(picture, "The camera's picture")
        if not self.wants(t):
            return observations
        schedule.used_at = t
        # While a bead rolls, the disk gets nearly all of the processor's time.
        rolling = throws.drops.expects_drop and throws.moment.turning and bool(self._placement)
        pause_s = THROW_FRAME_S if t - motion.hand_at < HANDS_LINGER_S else MOVING_S
        if not rolling or t - motion.checked_at >= pause_s - schedule.frame_s / 2:
            motion.step(t, picture)
        if t - schedule.looked_at >= self._pause_between_looks(t):
            observations += self._look(t, picture, rolling=rolling)
        elif motion.disk_at <= schedule.read_at and not throws.moment.turning:
            self._spin.rest(t)
            observations += throws.pass_unchanged(t)
        if self.reader.board.bead is not self.reader.kit.bead and any(
            map(_is_sure_number, observations)
        ):
            self._keep_bead(self.reader.keep_bead())
        observations += self._watch_base(t, picture, rolling=rolling)
        if self._twelve:
            observations = self._seek_twelve(self._twelve, observations)
        found = self._search.step(t, picture, motion.jolted_at, lost=self._board.lost)
        return observations + (self._move_to(found) if found else [])

    def finish(self) -> list[Observation]:
        """Close any open drop at the end of the footage, and reset to the start."""
        observations = self._throws.abandon() + (
            [HandsMoved(over_board=False)] if self._hands else []
        )
        self._begin()
        return observations

    def _move_to(self, found: FoundBoard) -> list[Observation]:
        observations = self._throws.abandon() + self._board.found_again()
        self.reader.move_to(found.board.model_copy(update={"bead": self.reader.board.bead}))
        self._aim()
        self._twelve = None if found.numbered else TwelveFinder(found)
        if found.numbered and found.whole:
            self._keep_place(self.reader.board)
        observations += [] if found.whole else [Advised(Advice.SPOOLS_UNSEEN)]
        return observations + ([] if found.numbered else [UNNUMBERED, Advised(Advice.SHOW_TWELVE)])

    def _pause_between_looks(self, t: float) -> float:
        throws, schedule, motion = self._throws, self._schedule, self._motion
        unread = self._placement is None and motion.disk_at > schedule.read_at
        if unread or throws.drops.expects_drop or throws.seeks_spill(t):
            return 0
        if throws.moment.turning:
            at_disk = throws.moment.covered or t - motion.near_at < HANDS_LINGER_S
            return 0 if at_disk else COASTING_S
        settling = self._board.unsettled and motion.jolted_at <= schedule.looked_at
        return MOVING_S if settling or motion.disk_at > schedule.read_at else STILL_S

    def _look(self, t: float, picture: Picture, *, rolling: bool) -> list[Observation]:
        board, motion, throws, schedule = self._board, self._motion, self._throws, self._schedule
        schedule.note_look(t)
        if not rolling and board.follow(t, picture, motion.jolted_at, lost=not self._placement):
            motion.aim(self.reader.pose)
            self._spin.follow_base(self.reader.pose)
        touched = throws.moment.covered or motion.near_at == t
        view, at = self._spin.follow(t, picture, touched=touched, frame_s=schedule.frame_s)
        self._brightness = sum(cv2.mean(view.coarse)) / 3
        was_blind = board.trouble is not None
        searching = self._search.is_first_try and t - motion.jolted_at > LOST_S / 2
        observations = board.report(
            t, picture, self._brightness, seen=at is not None, searching=searching
        )
        if was_blind or board.trouble:
            observations += throws.abandon()
        at = self._placement = None if board.trouble or board.too_dark(self._brightness) else at
        if at and self._can_wait(t, at):
            return observations
        schedule.read_at = t
        if at:
            return observations + throws.read(t, picture, view, at, pushed=self._spin.pushed)
        # A disk that is too blurred to read has still been spun, and is called when it slows.
        moving = t - motion.disk_at < HANDS_LINGER_S and not board.trouble
        coasting = moving and motion.near_at < t
        speed = (throws.moment.speed or coasting * UNKNOWN_SPEED) if moving else 0.0
        return observations + throws.pass_unread(
            t, speed, pushed=board.count_unread(t, coasting=coasting)
        )

    def _can_wait(self, t: float, at: Placement) -> bool:
        """Return whether this look can skip the search for the bead, as no throw has begun."""
        throws, lately_read = self._throws, t - self._schedule.read_at < READ_S
        turning = abs(at.speed) > TURNING
        coasting = turning and throws.moment.turning and not self._spin.pushed
        taking_up = not turning and self._motion.near_at == t
        idle = not (throws.drops.is_alert or throws.seeks_spill(t))
        return lately_read and idle and (coasting or taking_up)

    def _watch_base(self, t: float, picture: Picture, *, rolling: bool) -> list[Observation]:
        observations: list[Observation] = []
        motion, blind = self._motion, self._board.trouble is not None
        hands = (self._throws.moment.covered and not blind) or t - motion.hand_at < HANDS_LINGER_S
        if hands != self._hands:
            self._hands = hands
            observations.append(HandsMoved(over_board=hands))
        self._throws.spills.remember(t, picture)
        pause = MARBLES_S if t - motion.base_at < AT_REST_S else STILL_S
        board_unknown = blind or self._search.is_first_try
        if t - self._marbles_at >= pause and not board_unknown and not (rolling and self.bead):
            self._marbles_at = t
            observations += self._marbles.step(t, picture)
        if t - motion.hand_at > AT_REST_S and not self._throws.moment.turning:
            observations += self._board.meter(t, self._brightness)
        return observations

    def _seek_twelve(
        self, twelve: TwelveFinder, observations: list[Observation]
    ) -> list[Observation]:
        observations = [each for observation in observations for each in twelve.step(observation)]
        if twelve.spool is not None:
            self.reader.change_spools(twelve.found.spools_with_twelve(twelve.spool))
            self._twelve, self._marbles = None, self._watch_marbles(self.reader)
            if twelve.found.whole:
                self._keep_place(self.reader.board)
        return observations


def _is_sure_number(call: Observation) -> bool:
    return isinstance(call, DropCalled) and call.sure and isinstance(call.candidates[0], int)
