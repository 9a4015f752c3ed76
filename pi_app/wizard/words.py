"""All that the wizard says."""

from collections.abc import Iterator
from typing import get_args

from calibration.layout import Numbering
from pi_app.dialogue.phrasing import DROPS, YES_OR_NO, a_drop, number
from pi_app.language.names import marble
from pi_app.language.tags import Tag
from pi_app.language.text import Text, _, joined, tagged
from pi_app.messages.calibration_tasks import Fault, Mistake
from pi_app.messages.observations import Drop

# Translators: Name your own language. It is how somebody with no English chooses it.
OFFER_LANGUAGE = _("For English[, tap A].")
KEEP_LANGUAGE = _("I will speak English. [For another language, tap B.]")
HOW_TO_BEGIN = _("Begin on your phone, or press a button if I have any.")
BEGIN = tagged(Tag.WIZARD_BEGINS, _("Let us learn the board. [Tap B to go back a step.]"))
CARRY_ON = joined(
    tagged(Tag.WIZARD_CARRY_ON, _("I was learning the board. Shall we go on from there?")),
    YES_OR_NO,
)
WHAT_TO_LEARN = tagged(
    Tag.WIZARD_BEGINS, _("What shall I learn? [Tap B for the next, A to choose.]")
)
TOPIC_EVERYTHING = tagged(Tag.OFFER_TO_LEARN, _("The whole board."), "board")
TOPIC_BEAD = tagged(Tag.OFFER_TO_LEARN, _("The bead and the numbers."), "bead")
TOPIC_MARBLE = tagged(Tag.OFFER_TO_LEARN, _("One marble."), "marble")
TOPIC_SWITCHES = tagged(Tag.OFFER_TO_LEARN, _("The switches in the spools."), "switches")
TOPIC_RING = tagged(Tag.OFFER_TO_LEARN, _("The ring of lights."), "ring")
TOPIC_NOTHING = _("Nothing after all.")
CONFIRM_STOP = joined(_("Stop learning for now? Finished steps are kept."), YES_OR_NO)
STOPPED = tagged(Tag.WIZARD_ENDS, _("We will stop there. To go on, choose calibrate in the menu."))
FINISHED = tagged(Tag.WIZARD_ENDS, _("That is all. I have learned it."))
MARBLE_OFF = tagged(Tag.MARBLE_OFF, _("Take the marble off."))
THINKING = _("One moment, please.")
AWAITING_CAMERA = _("I am waiting for the camera.")
CAMERA_LOST = _("Check the camera's cable[, or tap A to stop learning for now].")

BOARD_MOVED = _("The board is not where I learned it. Put it back[, or tap A to learn it again].")
PLAY_BLIND = _("[Tap B to play as it is.]")
OTHER_CAMERA = _("The camera's picture has changed size, so I must start again.")
MOVED_SINCE = _("The board has moved since then, so we start with the disk.")

CLEAR_AND_SPIN = tagged(Tag.CLEAR_AND_SPIN, _("Take the bead and marbles off, then spin the disk."))
SPIN = tagged(Tag.SPIN, _("Spin the empty disk."))
TAP_IF_SPUN = _("[If you did that already, tap A.]")
LOOK_IF_SPUN = _("If you did that already, check that I can see the board.")
COAST = _("Let it coast to a stop.")
STOP_DISK = tagged(Tag.STOP_DISK, _("That is enough. Stop the disk gently."))
GO_ON_AS_IT_IS = _("[Or tap A to go on as it is.]")
PICTURE_MENDED = _("That is better.")
ALL_FOUR_AGAIN = _("The four places do not agree, so we will do them all again.")

IS_RING_LIT = joined(tagged(Tag.IS_RING_LIT, _("Do you see a ring of lights?")), YES_OR_NO)
RING_TWELVE = tagged(
    Tag.RING_TWELVE, _("[Tap B until the ring's light is at twelve o'clock, then A.]")
)
RING_WAY = joined(tagged(Tag.RING_WAY, _("Is the light running clockwise?")), YES_OR_NO)

ARE_NUMBERED = joined(tagged(Tag.ARE_NUMBERED, _("Do the spools have numbers?")), YES_OR_NO)
RUN_CLOCKWISE = joined(
    tagged(Tag.SPOOLS_RUN, _("Do the numbers on the spools run clockwise?"), "clockwise"), YES_OR_NO
)
CHOOSE_TWELVE = tagged(
    Tag.PUT_MARBLE,
    _("Choose a spool to be twelve. Set a marble on the next one, counterclockwise."),
    1,
)
NEXT_SPOOL = tagged(Tag.NEXT_SPOOL, _("Now the next spool."))
CHOSEN_TWELVE = tagged(Tag.PUT_MARBLE, _("Now the spool that you chose to be twelve."), 12)
IS_ONE_COUNTERCLOCKWISE = joined(
    tagged(Tag.IS_ONE_COUNTERCLOCKWISE, _("Is spool one the next counterclockwise from twelve?")),
    YES_OR_NO,
)
IS_SIX_OPPOSITE = tagged(Tag.IS_SIX_OPPOSITE, _("Is the spool opposite the marble number six?"))
WRONG_PAIR = _("Then those were not spools one and twelve.")
MIRRORED = _("Then the camera's picture is mirrored. I will allow for that.")
FELT = _("I feel a switch, so we will go all the way round.")
THAT_IS_TWELVE = _("That spool is twelve.")
NO_SWITCHES = _("[Tap A if the spools have no switches.]")
SKIP = _("[Or tap A to skip it.]")
NOT_FELT = _("I feel no new marble. [If you skipped a spool, tap B to go back.]")
NOTHING_FELT = _("I felt no magnet.")

MARBLE_ON_TWELVE = tagged(Tag.PUT_MARBLE, _("Set the marble on spool twelve."), 12)

TRIAL = tagged(
    Tag.TRIAL, _("Now a trial. Spin the disk and drop the bead in[, or tap A to skip it].")
)
TRIAL_AGAIN = tagged(Tag.TRIAL, _("Spin and drop once more."))
TRIAL_UNSURE = _("I was not sure of that one.")
TRIAL_FAILED = _("That is twice, so I will learn the numbers again.")

# These are shown on a screen, and never spoken.
TITLE = _("Learning the board")
BUSY = _("The board is being learned. Finish that first, or hold a button to stop it.")
STOP_LEARNING = _("Stop learning")
_LABELS = {
    "spin": _("Aim and spin"),
    "ring": _("The ring"),
    "numbers": _("Spools' numbers"),
    "direction": _("Spools' direction"),
    "marble": _("One marble"),
    "switches": _("Switches"),
    "trial": _("Trial"),
}

_FAULTS = {
    Fault.DARK: _("It is too dark. Turn on a lamp, and uncover the lens."),
    Fault.BLUR: _("The picture is blurred. Wipe the lens, and turn it if it has a focus ring."),
    Fault.GLARE: _("Glare is hiding the numbers. Move the lamp to one side."),
    Fault.NO_DISK: _("I see no turning disk. Point the camera down at the board."),
    Fault.TOO_NEAR: _("The board does not fit in the picture. Raise the camera."),
    Fault.TOO_FAR: _("The board looks too small. Lower the camera."),
    Fault.CUT_OFF: _("The board is cut off at one side. Slide it under the camera."),
    Fault.CUT_OFF_NEAR: _("The board is cut off on your side. Slide it away from you."),
    Fault.CUT_OFF_FAR: _("The board is cut off on the far side. Slide it towards you."),
    Fault.CUT_OFF_LEFT: _("The board is cut off on your left. Slide it to your right."),
    Fault.CUT_OFF_RIGHT: _("The board is cut off on your right. Slide it to your left."),
    Fault.SHORT_SPIN: tagged(Tag.SPIN, _("The disk did not go all the way round. Spin it harder.")),
    Fault.UNCLEAR_DISK: _("I cannot make out the disk. Light it better, or lower the camera."),
    Fault.MOVED: _("The board has moved. Put it back[, or tap A to start again]."),
    Fault.OTHER_CAMERA: OTHER_CAMERA,
    Fault.HIDDEN: _("Something is in the way. Take it off the board."),
    Fault.BEAD_IN_SPIN: _("Something was on the disk during the spin, so we start again."),
    Fault.SMALL_BEAD: _("The camera is too far away for so small a bead. Lower the camera."),
    Fault.WRONG_WAY: _("That looked the wrong way round, so we will check."),
    Fault.UNSEEN_SPOOL: _("I cannot make out every spool, so we will go all the way round."),
    Fault.CANNOT_SAVE: tagged(
        Tag.CANNOT_SAVE,
        _("I cannot save what I learn. Make room on the card, and calibrate again."),
    ),
}
_CURES = {
    Fault.NO_BEAD: Tag.PUT_BEAD,
    Fault.NO_MARBLE: Tag.PUT_MARBLE,
    Fault.SKIPPED_SPOOL: Tag.PUT_MARBLE,
    Fault.WRONG_SPOOL: Tag.PUT_MARBLE,
    Fault.ALIKE: Tag.ANOTHER_MARBLE,
}


def mistake(made: Mistake) -> Text:
    """Return the words for a mistake: what is wrong, and then the cure."""
    n = number(made.about) if isinstance(made.about, int) else made.about
    about = {
        Fault.NO_BEAD: _(
            "I see no bead on the numbers. Put it on {number}, or use one that stands out more.",
            number=n,
        ),
        Fault.BEAD_NOT_MOVED: _(
            "The bead is where it was for {number}. Move it[, or tap B to go back].", number=n
        ),
        Fault.WRONG_POCKET: _("The bead was not on {number}.", number=n),
        Fault.NO_MARBLE: _(
            "I see no marble on spool {number}. Set it there, or use a bolder one.", number=n
        ),
        Fault.SKIPPED_SPOOL: _(
            "You skipped a spool. Move the marble back one, to spool {number}.", number=n
        ),
        Fault.WRONG_SPOOL: _(
            "That was not spool {number}. Set the marble on spool {number}[, or tap B to go back].",
            number=n,
        ),
        Fault.SPOOL_OUT_OF_VIEW: _(
            "Spool {number} is out of the picture. Raise the camera.", number=n
        ),
        Fault.ALIKE: _(
            "That looks too like the {colour} marble. "
            "Use another[, or tap A if there are no more].",
            colour=marble(n),
        ),
    }
    text = (_FAULTS | about)[made.fault]
    return tagged(_CURES[made.fault], text, made.about) if made.fault in _CURES else text


def label(step: str) -> Text:
    match step.split("-"):
        case ["bead", pocket]:
            return _("Bead on {number}", number=pocket)
        case ["spool", spool]:
            return _("Spool {number}", number=spool)
    return _LABELS[step]


def bead_on(pocket: int) -> Text:
    return tagged(Tag.PUT_BEAD, _("Put the bead on {number}.", number=number(pocket)), pocket)


def marble_on(spool: int) -> Text:
    return tagged(Tag.PUT_MARBLE, _("Set a marble on spool {number}.", number=number(spool)), spool)


def then_spool(spool: int) -> Text:
    return tagged(Tag.PUT_MARBLE, _("Now spool {number}.", number=number(spool)), spool)


def runs(numbering: Numbering) -> Text:
    if numbering == "clockwise":
        return tagged(Tag.SPOOLS_RUN, _("The spools run clockwise. Is that right?"), numbering)
    return tagged(Tag.SPOOLS_RUN, _("The spools run counterclockwise. Is that right?"), numbering)


def not_there(spool: int) -> Text:
    return _("The marble was not on spool {number}.", number=number(spool))


def not_felt(spool: int) -> Text:
    return _("I did not feel spool {number}.", number=number(spool))


def felt_before(spool: int) -> Text:
    return _(
        "I took that one for spool {number}. [If you skipped a spool, tap B to go back.]",
        number=number(spool),
    )


def is_it(colour: str) -> Text:
    return tagged(Tag.IS_MARBLE, _("Is that marble {colour}?", colour=marble(colour)), colour)


def in_place_of(colour: str) -> Text:
    question = _(
        "It looks just like the {colour} marble. Shall it take that one's place?",
        colour=marble(colour),
    )
    return joined(question, YES_OR_NO)


def was_that(drop: Drop) -> Text:
    return tagged(Tag.CHECK_TRIAL, _("Did it end as {drop}?", drop=a_drop(drop)), drop)


def fixed_texts() -> Iterator[str]:
    """Yield the texts for a voice to make ahead of time, in about the order of need."""
    yield from (BEGIN, CLEAR_AND_SPIN, COAST, RING_TWELVE, RING_WAY)
    yield from map(bead_on, (12, 3, 6, 9))
    yield from (ARE_NUMBERED, marble_on(1), *map(then_spool, (12, 2)))
    yield from map(runs, get_args(Numbering))
    yield from (marble_on(3), *map(then_spool, range(4, 12)))
    fixed = (text for name, text in globals().items() if name.isupper() and type(text) is Text)
    yield from (text for text in fixed if text not in (TITLE, BUSY, STOP_LEARNING))
    yield from map(was_that, DROPS)
