"""What both the wizard and the arbiter say."""

from collections.abc import Iterator

from pi_app.language.tags import Tag
from pi_app.language.text import _, joined, tagged
from pi_app.messages.inputs import Device
from pi_app.messages.observations import Advice

GREETING = _("Hello, I am the arbiter.")
KEEP_YOUR_PLACE = _("I will keep your place.")
LAST_REMINDER = joined(KEEP_YOUR_PLACE, _("[Tap a button when you are back.]"))
JOURNAL_MENDED = _("The file of old games was damaged. I have mended it, and nothing is lost.")
JOURNAL_SET_ASIDE = _(
    "The file of old games was damaged. I have set it aside. Some play may be lost."
)
TOO_SOON = _("That tap was too soon.")

NO_SUCH_CHOICE = _("that is not one of the choices: see what is asked")

FAILED = {
    Device.CAMERA: tagged(
        Tag.CAMERA_LOST, _("The camera is not working. [Count each drop with the buttons.]")
    ),
    Device.HALLS: _("The switches in the spools are not all working. Play goes on."),
    Device.BUTTONS: _("The buttons are not working. I will answer my own questions."),
    Device.RING: _("The ring of lights is not working. Play goes on."),
    Device.SPEAKER: _("The speaker is not working. Play goes on."),
    Device.JOURNAL: _("The game is not being saved. Play goes on, but do not unplug me."),
}
RETURNED = {
    Device.CAMERA: tagged(Tag.CAMERA_BACK, _("The camera is back.")),
    Device.HALLS: _("The switches are back."),
    Device.BUTTONS: _("The buttons are back."),
    Device.RING: _("The ring is back."),
    Device.SPEAKER: _("The speaker is back."),
    Device.JOURNAL: _("The game is saved again."),
}
ADVICE = {
    Advice.SPIN_FIRST: _("Spin the disk first. That costs no turn."),
    Advice.BEAD_HIDDEN: _("I cannot see the bead. Hands away, please."),
    Advice.TOO_DARK: _("It is too dark for me to see. Turn on a lamp."),
    Advice.LENS_COVERED: _("Something is covering the camera. Please move it."),
    Advice.MOVED_TOO_FAR: _(
        "The board or the camera has moved. Put it back[, or calibrate from the menu]."
    ),
    Advice.DISK_UNREADABLE: _(
        "I cannot read the disk. Give it more light[, or calibrate from the menu]."
    ),
    Advice.SEEING_AGAIN: _("I can see again."),
    Advice.BOARD_FOUND: _("I have found the board in its new place."),
    Advice.SPOOLS_UNSEEN: _("I cannot see all the spools. Slide the board under the camera."),
    Advice.SHOW_TWELVE: _("I cannot tell which spool is twelve. Set a marble on it."),
    Advice.TWELVE_FOUND: _("So that is spool twelve. You can take the marble off."),
    Advice.NEW_BEAD: _("That is another bead. I have learned it."),
}


def fixed_texts() -> Iterator[str]:
    """Yield every text above, for a voice to make ahead of time."""
    yield from (GREETING, JOURNAL_MENDED, JOURNAL_SET_ASIDE, LAST_REMINDER, TOO_SOON)
    yield from (*ADVICE.values(), *FAILED.values(), *RETURNED.values())
