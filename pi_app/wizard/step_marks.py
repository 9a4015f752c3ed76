"""The ring's lights for each step. They differ in shape, as the camera needs a steady ring."""

from calibration.layout import Numbering
from pi_app.dialogue import ring_marks
from pi_app.messages.calibration_tasks import Fault
from pi_app.messages.cues import Mark, Pattern

Marks = tuple[Mark, ...]

_THREE_PAIRS = (1, 2, 5, 6, 9, 10)
_TOP = (11, 12, 1)

WAITING = (Mark((3, 6, 9, 12), "white", Pattern.CHASE),)
SPIN = (Mark(_THREE_PAIRS, "white"),)
COAST = (Mark(_THREE_PAIRS[::2], "white"),)
STOP_DISK = (Mark((2, 3, 4, 8, 9, 10), "white"),)
TRIAL = (*SPIN, Mark((12,), "green"))
MARBLE = (Mark(_TOP, "white"),)
RING_TWELVE = (Mark((12,), "blue", Pattern.BLINK),)
RING_WAY = (Mark(ring_marks.ALL_ROUND[::-1], "blue", Pattern.CHASE),)
ARE_NUMBERED = (*ring_marks.YES_OR_NO, Mark((12,), "green"))
SIX_OPPOSITE = (*ring_marks.YES_OR_NO, Mark((6, 12), "green"))
CARRY_ON = (*ring_marks.YES_OR_NO, Mark((6,), "green"))
CONFIRM_STOP = (*ring_marks.YES_OR_NO, Mark((5, 6, 7), "red"))
FINISHED = (Mark(ring_marks.ALL_ROUND, "green", Pattern.SWEEP),)

_FAULTS_BY_LIGHTS = {
    2: (Fault.DARK, Fault.UNCLEAR_DISK),
    3: (Fault.BLUR,),
    4: (Fault.GLARE,),
    5: (Fault.TOO_NEAR, Fault.SPOOL_OUT_OF_VIEW),
    6: (Fault.TOO_FAR, Fault.SMALL_BEAD),
    7: (Fault.NO_DISK, *(kind for kind in Fault if kind.name.startswith("CUT_OFF"))),
    8: (Fault.MOVED, Fault.OTHER_CAMERA),
    10: (Fault.ALIKE,),
    11: (Fault.CANNOT_SAVE,),
}
_FAULT_LIGHTS = {kind: count for count, kinds in _FAULTS_BY_LIGHTS.items() for kind in kinds}
_DO_IT_AGAIN = 9


def fault(kind: Fault) -> Marks:
    """Return as many lights as stand for this fault's cure. Only faults count clockwise."""
    return (Mark(ring_marks.ALL_ROUND[::-1][: _FAULT_LIGHTS.get(kind, _DO_IT_AGAIN)], "orange"),)


def bead_on(pocket: int) -> Marks:
    """Return one light, where a clock has that number."""
    return (Mark((12 - pocket % 12,), "white"),)


def marble_on(spool: int) -> Marks:
    return (Mark(ring_marks.ALL_ROUND[:spool], "green"),)


def runs(numbering: Numbering) -> Marks:
    """Return three green lights that chase from twelve, the way that the spools' numbers run."""
    places = (12, 11, 10) if numbering == "clockwise" else (12, 1, 2)
    return (*ring_marks.YES_OR_NO, Mark(places, "green", Pattern.CHASE))


def is_it(colour: str) -> Marks:
    return (*ring_marks.YES_OR_NO, Mark(_TOP, colour))


def topic(index: int) -> Marks:
    return (Mark(ring_marks.ALL_ROUND[: index + 1], "purple", Pattern.BLINK),)
