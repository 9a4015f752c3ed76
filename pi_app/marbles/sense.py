"""Fusing the halls and the camera into one account of the spools. Either alone is enough."""

from collections.abc import Sequence

from pi_app.marbles.spool import Spool
from pi_app.messages.calibration_progress import SPOOLS
from pi_app.messages.inputs import Device, DeviceFailed, DeviceNews, DeviceReturned, HallsFelt
from pi_app.messages.observations import (
    BLINDING,
    Advice,
    Advised,
    HandsMoved,
    MarblesSeen,
    MarblesSettled,
)
from pi_app.messages.part import Message, earliest

MarbleNews = MarblesSettled | DeviceNews


class MarbleSense:
    """A tracker of the marbles. Step it with every message, and it picks out those it needs."""

    def __init__(self, hall_spools: Sequence[int | None] = SPOOLS) -> None:
        self._spool_of = dict(enumerate(hall_spools, start=1))
        self._spools = {number: Spool() for number in SPOOLS}
        self._halls_work = False
        """Whether a magnet has been felt. Until then the pins may have nothing wired to them."""
        self._camera_has_looked = False
        self._blind = False
        self._hands = False
        self._reported: dict[int, str | None] | None = None
        self._reported_stuck = False
        self._deadline: float | None = None

    def step(self, now: float, message: Message) -> list[MarbleNews]:
        self._apply_timeouts(now)
        match message:
            case HallsFelt(channels):
                self._feel(now, channels)
            case MarblesSeen():
                self._see(now, message)
            case HandsMoved(over_board):
                self._hands = over_board
            case DeviceFailed(Device.HALLS):
                self._lose_halls(now)
            case DeviceFailed(Device.CAMERA):
                self._lose_camera()
            case Advised(advice) if advice in BLINDING:
                self._blind = True
            case Advised(Advice.SEEING_AGAIN):
                self._blind = False
        for spool in self._spools.values():
            # The camera reads each spool by itself, so a hand elsewhere does not cover this one.
            spool.cover(now, covered=not self._sees or spool.hidden)
            spool.note_hands(now, hands=self._hands)
        self._deadline = earliest(spool.deadline() for spool in self._spools.values())
        return [*self._news_of_switches(), *self._news_of_marbles()]

    def deadline(self) -> float | None:
        return self._deadline

    @property
    def _sees(self) -> bool:
        return self._camera_has_looked and not self._blind

    def _apply_timeouts(self, now: float) -> None:
        for spool in self._spools.values():
            if spool.apply_timeouts(now):
                self._halls_work = True
                for other in self._spools.values():
                    other.moves_elsewhere += other is not spool

    def _feel(self, now: float, channels: frozenset[int]) -> None:
        closed = {self._spool_of.get(channel) for channel in channels}
        for number, spool in self._spools.items():
            spool.feel(now, closed=number in closed, hands=self._hands)

    def _see(self, now: float, seen: MarblesSeen) -> None:
        for number, spool in self._spools.items():
            spool.hidden = number in seen.hidden
            if not self._camera_has_looked:  # so no hand was seen to close any switch
                spool.confirmed = spool.flipped_by_hand = False
            if not spool.hidden:
                spool.see(now, seen.colours.get(number))
            elif number not in seen.colours and spool.colour in seen.colours.values():
                spool.see(now, None)  # its marble has turned up elsewhere
        self._camera_has_looked = True

    def _lose_halls(self, now: float) -> None:
        self._halls_work = self._reported_stuck = False
        self._feel(now, frozenset())
        for spool in self._spools.values():
            if spool.stuck:  # dead halls do not show that the switch is free again
                spool.stuck = spool.felt = False

    def _lose_camera(self) -> None:
        self._camera_has_looked = self._hands = self._blind = False
        for spool in self._spools.values():
            spool.lose_sight()

    def _news_of_marbles(self) -> list[MarblesSettled]:
        colours = {n: spool.known_colour for n, spool in self._spools.items() if spool.occupied}
        if colours == self._reported or not (self._sees or self._halls_work):
            return []
        self._reported = colours
        return [MarblesSettled(colours)]

    def _news_of_switches(self) -> list[MarbleNews]:
        stuck = [number for number, spool in self._spools.items() if spool.stuck]
        if bool(stuck) == self._reported_stuck:
            return []
        self._reported_stuck = bool(stuck)
        if not stuck:
            return [DeviceReturned(Device.HALLS)]
        reason = f"The switch in spool {stuck[0]} is stuck, so it is ignored: check its wires."
        return [DeviceFailed(Device.HALLS, reason)]
