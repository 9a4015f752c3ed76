"""Finding the faults of a kit that the fit does not report: poor pictures and poor marbles."""

from collections.abc import Callable, Iterator
from itertools import islice

from calibration import aim, clarity, marbles
from calibration.arrays import Array
from calibration.fit import fit_kit
from calibration.kit import Kit, KitError
from calibration.profile import Profile
from calibration.top_view import grey

GLARE_STRIDE = 8  # frames of the spin
GLARE_FRAMES = 12


def fit_and_review(kit: Kit, progress: Callable[[str], None]) -> tuple[Profile, list[KitError]]:
    """Return the profile, and the faults that may spoil play. Raise one that surely would."""
    poor = _poor_picture(kit)
    try:
        profile = fit_kit(kit, progress)
    except KitError as error:
        raise (poor or error) from error  # in the dark, "no bead shows" is not the cause
    faults = [poor] if poor else []
    return profile, [*faults, *_aim_faults(kit, profile), *_marble_faults(profile)]


def _poor_picture(kit: Kit) -> KitError | None:
    shades = grey(kit.picture("empty"))
    if clarity.is_dark(shades):
        return KitError("empty", "it is too dark. Light the table, and make the kit again.")
    if clarity.is_blurred(shades):
        return KitError("empty", "it is blurred. Wipe and focus the lens, and make the kit again.")
    return None


def _aim_faults(kit: Kit, profile: Profile) -> Iterator[KitError]:
    board, _ = profile.seen_by_camera()
    if aim.is_too_far_for(board.bead.radius, board.pose):
        yield KitError("bead-12", "the camera is too far away for so small a bead. Lower it.")
    if clarity.has_glare([grey(kit.picture("empty"))], board.pose):  # it may be only white paint
        frames = islice(kit.spin(), 0, GLARE_STRIDE * GLARE_FRAMES, GLARE_STRIDE)
        if clarity.has_glare([grey(frame.pixels) for frame in frames], board.pose):
            yield KitError("spin", "glare hides some of the numbers. Move the lamp to one side.")


def _marble_faults(profile: Profile) -> Iterator[KitError]:
    spools = profile.seen_by_camera()[0].spools
    earlier: dict[str, Array] = {}
    for colour, view in spools.marbles.items():
        part = f"marble-{colour}"
        if marbles.is_bare(spools, view):
            raise KitError(part, "no marble shows on spool 12. Take it again, or leave it out.")
        apart, twin = marbles.nearest_colour(spools, view, earlier)
        alike = KitError(
            part, f"it looks too like the {twin} marble. Use another, or leave it out."
        )
        if apart < marbles.SAME_MARBLE_DISTANCE:
            raise alike
        if apart < marbles.ALIKE_DISTANCE:
            yield alike
        earlier[colour] = view
