"""Reading the disk in each frame that shows it, and following the throws that are made on it."""

import math
from dataclasses import replace

from calibration.arrays import Picture
from pi_app.messages.observations import Advice, Advised, DropCalled, Observation
from pi_app.vision.arm import ArmTracker
from pi_app.vision.drops import DropCaller
from pi_app.vision.learning import Learner
from pi_app.vision.locator import DiskView, Placement
from pi_app.vision.moment import HandReach, Moment
from pi_app.vision.motion import MotionDetector
from pi_app.vision.new_bead import NewBeadDetector
from pi_app.vision.reader import BoardReader
from pi_app.vision.sightings import Sightings
from pi_app.vision.spills import SpillFinder
from pi_app.vision.turn import PLAIN_ODDS

FAINT_ODDS, BARE_S = 0.8, 0.25  # the base is searched once nothing has had such odds for so long
REACH_S = 0.8  # an arm that has not moved for so long is not reaching in


class ThrowWatcher:
    def __init__(self, reader: BoardReader, motion: MotionDetector) -> None:
        self._reader, self._motion, self._arm = reader, motion, ArmTracker(motion.arms)
        self.drops = DropCaller(reader.judge, reader.board.bead.radius)
        self.spills, self._new_bead = SpillFinder(reader), NewBeadDetector(reader)
        self._learner = Learner(reader)
        self.moment, self._hand_before = Moment(-math.inf), HandReach.AWAY
        self._sighted_at = self._pushed_at = -math.inf

    def seeks_spill(self, t: float) -> bool:
        return self.spills.is_due(t) and self.drops.may_have_spilled

    def read(
        self, t: float, picture: Picture, view: DiskView, at: Placement, *, pushed: bool
    ) -> list[Observation]:
        reader, drops, self._pushed_at = self._reader, self.drops, t if pushed else self._pushed_at
        # Whoever spins the disk has an arm at it, even if that comes from outside the picture.
        reaching = t - max(self._motion.near_at, self._pushed_at) < REACH_S
        # An arm of the base's own colour shows only by how much of the base seems to move.
        hands = reaching or self.moment.covered or t - self._motion.jolted_at < REACH_S
        reading = reader.read_disk(view, at, hands=hands, reaching=reaching)
        arms = self._motion.arms.at_rim() if reaching else None
        moment = Sightings(reader, reading, arms).moment(t, pushed=pushed)
        if any(each.odds > FAINT_ODDS for each in moment.sightings):
            self._sighted_at = t
        if self.seeks_spill(t) and t - self._sighted_at > BARE_S:
            moment = replace(moment, on_base=self.spills.search(reading.comparison))
        plain = [each.place for each in moment.sightings if each.odds > PLAIN_ODDS]
        is_old = drops.bead and not drops.is_open
        self._arm.step(moment, reader.view_place(plain[0], at) if plain and not is_old else None)
        self._hand_before, observations = self.moment.hand, self._decide(moment)
        bead, called = drops.bead, not drops.is_open
        self.spills.follow(moment, picture, bead_in_view=bead is not None)
        if drops.due_at == math.inf:
            self._learner.step(moment, reading, bead, called=called)
        self._new_bead.step(moment, view, reading, bead.place if bead else None)
        if look := self._new_bead.learn(has_spare_time=called):
            reader.change_bead(look)
            self._learner = Learner(reader)
            observations += [] if look is reader.kit.bead else [Advised(Advice.NEW_BEAD)]
        return observations

    def pass_unread(self, t: float, speed: float, *, pushed: bool) -> list[Observation]:
        """Handle a frame in which a hand or blur hid the disk. Assume that the hand stays."""
        hand = max(min(self.moment.hand, self._hand_before), HandReach.AT_RIM)
        self._arm.step(moment := Moment(t, hand, speed, pushed), None)
        return self._decide(moment)

    def pass_unchanged(self, t: float) -> list[Observation]:
        """Handle a frame in which the disk is just as it was when it was last read."""
        return self._decide(replace(self.moment, t=t, speed=0.0, pushed=False, on_base=1))

    def abandon(self) -> list[Observation]:
        """Ask about or void any open drop, and forget how the bead got where it is."""
        observations = [self._arm.with_side(each) for each in self.drops.abandon()]
        self.drops = DropCaller(self._reader.judge, self._reader.board.bead.radius)
        return observations

    def _decide(self, moment: Moment) -> list[Observation]:
        self.moment, observations = moment, self.drops.step(moment)
        if any(isinstance(each, DropCalled) for each in observations):
            self.spills.forget_throw()
        return [self._arm.with_side(each) for each in observations]
