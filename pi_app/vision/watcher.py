"""Frames in, observations out. Each frame gets only as much work as the moment calls for."""

import math
from collections.abc import Callable
from dataclasses import replace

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
from pi_app.vision.arm import ArmTracker
from pi_app.vision.board import LOST_S, BoardTracker
from pi_app.vision.drops import DropCaller
from pi_app.vision.learning import Learner
from pi_app.vision.locator import DiskView, Placement
from pi_app.vision.marbles import MarbleWatcher
from pi_app.vision.moment import Hand, Moment
from pi_app.vision.motion import MotionDetector
from pi_app.vision.new_bead import NewBeadDetector
from pi_app.vision.reader import BoardReader
from pi_app.vision.refind import FoundBoard
from pi_app.vision.search import UNNUMBERED, BoardSearch, TwelveFinder
from pi_app.vision.sightings import Sightings
from pi_app.vision.spills import SpillFinder
from pi_app.vision.spin import SpinFollower
from pi_app.vision.turn import PLAIN_ODDS

# Least seconds between looks. Each is a little under a round rate, so that jitter skips no frame.
SETTLING_S = 1 / 15
THROW_S = 0.1
HANDS_S = 0.135
COASTING_S = 0.24
STILL_S = 4.0
MARBLES_S = 0.23
UNKNOWN_SPEED = 1.0  # radians a second, for a disk that is only known to turn
REACH_S = 0.8  # an arm that has not moved for so long is not reaching in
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
        """`keep_bead` is given the look of a swapped bead, once a sure call has borne it out.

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
        self._t = self._checked_at = self._looked_at = self._marbles_at = -math.inf
        self._hands, self._hand_before = False, Hand.AWAY
        self._offered_at, self._frame_s = -math.inf, 1.0
        self._look_s = 0.0
        """The time between the last two looks, which on a slow machine is what one takes."""
        self._brightness = reader.kit_brightness
        self._placement: Placement | None = None
        self.moment = Moment(-math.inf)
        """The latest, for drawing."""

    def _aim(self) -> None:
        """Makes anew all that depends on where the board stands."""
        reader = self.reader
        self._motion = MotionDetector(reader.pose, reader.size)
        self._spin, self._arm = SpinFollower(reader.disk), ArmTracker(self._motion.arms)
        self._marbles = self._watch_marbles(reader)
        self._drops = DropCaller(reader.judge, reader.board.bead.radius)
        self._spills, self._new_bead = SpillFinder(reader), NewBeadDetector(reader)
        self._learner = Learner(reader)

    @property
    def bead(self) -> complex | None:
        """Its place on the disk, if the last look showed it."""
        return trail.place if (trail := self._drops.bead) else None

    @property
    def angle(self) -> float | None:
        """Gives the disk's, carried on from the last look to the last frame."""
        at = self._placement
        return None if at is None else at.angle + self.moment.speed * (self._t - self.moment.t)

    def wants(self, t: float) -> bool:
        """Says whether a frame at this time would be used. Others need not be decoded."""
        if t > self._offered_at:
            self._frame_s, self._offered_at = min(t - self._offered_at, 1.1 * self._frame_s), t
        due_at = self._drops.due_at
        if self._checked_at < due_at < t + self._look_s:
            return t >= due_at  # on a slow machine, a look just before would put off the call
        return t - self._checked_at >= self._frame_pause() - 0.55 * self._frame_s

    def _frame_pause(self) -> float:
        """Gives the least time between two frames that are used at all."""
        if self._drops.expects_drop:
            return SETTLING_S if self._drops.due_at < math.inf else THROW_S
        return HANDS_S

    def see(self, frame: Frame) -> list[Observation]:
        said = self.finish() if frame.starts_afresh else []
        self._t = t = frame.t
        picture = frame.pixels
        self.reader.check(picture, "The camera's picture")
        if not self.wants(t):
            return said
        self._checked_at = t
        # While a bead rolls, all the time there is goes to the disk.
        rolling = self._drops.expects_drop and self.moment.turning and self._placement is not None
        pause = THROW_S if t - self._motion.hand_at < HANDS_LINGER_S else COASTING_S
        if not rolling or t - self._motion.checked_at >= pause:
            self._motion.step(t, picture)
        if rolling or t - self._looked_at >= self._pause():
            said += self._look(t, picture, rolling=rolling)
        elif self._motion.disk_at <= self._looked_at and not self.moment.turning:
            self._spin.rest(t)
            self.moment = replace(self.moment, t=t, speed=0.0, pushed=False, on_base=1)
            said += self._drops.step(self.moment)
        if any(isinstance(each, DropCalled) for each in said):
            self._spills.forget_throw()
        said = [self._arm.with_side(each) for each in said]
        if self.reader.board.bead is not self.reader.kit.bead and any(map(_is_sure_number, said)):
            self._keep_bead(self.reader.keep_bead())
        said += self._watch_base(t, picture, rolling=rolling)
        if self._twelve:
            said = self._seek_twelve(self._twelve, said)
        found = self._search.step(t, picture, self._motion.jolted_at, lost=self._board.lost)
        return said + (self._move_to(found) if found else [])

    def finish(self) -> list[Observation]:
        """The footage has ended: this settles what was open, and forgets it all."""
        said = self._drops.abandon() + ([HandsMoved(over_board=False)] if self._hands else [])
        self._begin()
        return said

    def _move_to(self, found: FoundBoard) -> list[Observation]:
        said = self._drops.abandon() + self._board.found_again()
        self.reader.move_to(found.board.model_copy(update={"bead": self.reader.board.bead}))
        self._aim()
        self._twelve = None if found.numbered else TwelveFinder(found)
        if found.numbered and found.whole:
            self._keep_place(self.reader.board)
        said += [] if found.whole else [Advised(Advice.SPOOLS_UNSEEN)]
        return said + ([] if found.numbered else [UNNUMBERED, Advised(Advice.SHOW_TWELVE)])

    def _seeks_spill(self, t: float) -> bool:
        return self._spills.is_due(t) and self._drops.may_have_spilled

    def _pause(self) -> float:
        moment = self.moment
        if self._drops.expects_drop or self._seeks_spill(self._t):
            return 0
        if moment.turning:
            return 0 if moment.covered else COASTING_S if moment.hand else 1.5 * COASTING_S
        if self._motion.disk_at > self._looked_at:
            return COASTING_S
        jolted = self._motion.jolted_at > self._looked_at
        return COASTING_S if self._board.unsettled and not jolted else STILL_S

    def _look(self, t: float, picture: Picture, *, rolling: bool) -> list[Observation]:
        board = self._board
        self._look_s, self._looked_at = min(t - self._looked_at, COASTING_S), t
        if not rolling and board.follow(
            t, picture, self._motion.jolted_at, lost=not self._placement
        ):
            self._motion.aim(self.reader.pose)
            self._spin.follow_base(self.reader.pose)
        view, at = self._spin.follow(t, picture, touched=self.moment.covered, frame_s=self._frame_s)
        self._brightness = sum(cv2.mean(view.coarse)) / 3
        was_blind = board.trouble is not None
        hopeful = self._search.hopeful and t - self._motion.jolted_at > LOST_S / 2
        said = board.report(t, picture, self._brightness, seen=at is not None, hopeful=hopeful)
        if was_blind or board.trouble:
            # Nothing is known of how whatever lies on the disk by now got there.
            said += self._drops.abandon()
            self._drops = DropCaller(self.reader.judge, self.reader.board.bead.radius)
        self._placement = None if board.trouble or board.too_dark(self._brightness) else at
        if (at := self._placement) is None:
            self.moment = self._unread(t)
            self._arm.step(self.moment, None)
            return said + self._drops.step(self.moment)
        return said + self._read(t, picture, view, at)

    def _change_bead(self, look: BeadLook) -> list[Observation]:
        reader = self.reader
        reader.change_bead(look)
        self._learner = Learner(reader)
        return [] if look is reader.kit.bead else [Advised(Advice.NEW_BEAD)]

    def _unread(self, t: float) -> Moment:
        """A disk that is too blurred to read has still been spun, and is called when it slows."""
        moving = t - self._motion.disk_at < HANDS_LINGER_S and not self._board.trouble
        coasting = moving and self._motion.near_at < t
        pushed = self._board.count_unread(t, coasting=coasting)
        speed = (self.moment.speed or coasting * UNKNOWN_SPEED) if moving else 0.0
        return Moment(t, max(min(self.moment.hand, self._hand_before), Hand.AT_RIM), speed, pushed)

    def _read(self, t: float, picture: Picture, view: DiskView, at: Placement) -> list[Observation]:
        reader, drops = self.reader, self._drops
        reaching = t - self._motion.near_at < REACH_S
        reading = reader.read_disk(
            view, at, reaching=reaching, hands=reaching or self.moment.covered
        )
        arms = self._motion.arms.at_rim() if reaching else None
        moment = Sightings(reader, reading, arms).moment(t, pushed=self._spin.pushed)
        if self._seeks_spill(t):
            moment = replace(moment, on_base=self._spills.search(reading.comparison))
        self._hand_before = self.moment.hand
        self.moment, said = moment, drops.step(moment)
        bead, called = drops.bead, not drops.is_open
        plain = (each.place for each in moment.sightings if each.odds > PLAIN_ODDS)
        crossing = (
            None if bead and called else next((reader.above(each, at) for each in plain), None)
        )
        self._spills.follow(moment, picture, bead_in_view=bead is not None)
        self._arm.step(moment, crossing)
        if drops.due_at == math.inf:
            self._learner.step(moment, reading, bead, called=called)
        self._new_bead.step(moment, view, reading, bead.place if bead else None)
        if look := self._new_bead.learn(at_leisure=called):
            said += self._change_bead(look)
        return said

    def _watch_base(self, t: float, picture: Picture, *, rolling: bool) -> list[Observation]:
        said: list[Observation] = []
        motion, blind = self._motion, self._board.trouble is not None
        hands = (self.moment.covered and not blind) or t - motion.hand_at < HANDS_LINGER_S
        if hands != self._hands:
            self._hands = hands
            said.append(HandsMoved(over_board=hands))
        self._spills.remember(t, picture)
        pause = MARBLES_S if t - motion.base_at < AT_REST_S else STILL_S
        astray = blind or self._search.hopeful
        if t - self._marbles_at >= pause and not astray and not (rolling and self._drops.bead):
            self._marbles_at = t
            said += self._marbles.step(t, picture)
        if t - motion.hand_at > AT_REST_S and not self.moment.turning:
            said += self._board.meter(t, self._brightness)
        return said

    def _seek_twelve(self, twelve: TwelveFinder, said: list[Observation]) -> list[Observation]:
        said = [each for observation in said for each in twelve.step(observation)]
        if twelve.spool is not None:
            self.reader.change_spools(twelve.found.spools_with_twelve(twelve.spool))
            self._twelve, self._marbles = None, self._watch_marbles(self.reader)
            if twelve.found.whole:
                self._keep_place(self.reader.board)
        return said


def _is_sure_number(said: Observation) -> bool:
    return isinstance(said, DropCalled) and said.sure and isinstance(said.candidates[0], int)
