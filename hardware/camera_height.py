"""How high must the camera be, and how long its mast? The lens is taken as a pinhole."""

import math

from hardware.command import print_sums, table
from pi_app.settings import Settings

VIEW_DEGREES = {
    "Camera Module 3": 41.0,
    "Camera Module 3 Wide": 67.0,
    "Camera Module 2": 48.8,
    "Webcam of 78°": 43.3,
}
"""Across the picture's short side, in the sensor's full-view mode. A webcam's 78° is diagonal."""
MARGIN_MM = 20
"""Round the board, so that a nudge leaves it all in view."""
MAST_SPARE_MM = 60
"""For the elbow to grip above the lens, and to go a little higher."""
ARM_SPARE_MM = 20
"""Beyond the board's radius. With the head and the elbow, it keeps the foot clear of the board."""


def lens_height(sizes: dict[str, float], view_degrees: float) -> float:
    """Return the height above the board from which its edge and the marbles are all in view."""
    spread = math.tan(math.radians(view_degrees / 2))
    for_edge = (sizes["board_diameter"] / 2 + MARGIN_MM) / spread
    marbles_out = (sizes["spool_circle_diameter"] + sizes["marble_diameter"]) / 2
    marbles_up = sizes["spool_height"] + sizes["marble_diameter"]
    return max(for_edge, marbles_up + (marbles_out + MARGIN_MM) / spread)


def report(sizes: dict[str, float]) -> str:
    picture_height = Settings().camera.height
    rows = []
    for camera, degrees in VIEW_DEGREES.items():
        height = lens_height(sizes, degrees)
        in_view = 2 * height * math.tan(math.radians(degrees / 2))
        bead = sizes["bead_diameter"] * picture_height / in_view
        mast = height + sizes["board_thickness"] + MAST_SPARE_MM
        arm = sizes["board_diameter"] / 2 + ARM_SPARE_MM
        lengths = (f"{math.ceil(length / 10) * 10} mm" for length in (height, mast, arm))
        rows.append((camera, f"{degrees:g}°", *lengths, f"{bead:.0f} px"))
    return table(("Camera", "View", "Lens above the board", "Mast", "Arm", "Bead's width"), rows)


if __name__ == "__main__":
    print_sums(report, __doc__)
