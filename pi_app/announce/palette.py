"""How the ring shows a marble's colour."""

from firmware.ring import Colour

WHITE: Colour = (170, 170, 150)

COLOURS: dict[str, Colour] = {
    # A pixel's green outshines its red, so mixtures hold less of it than on a screen.
    "red": (255, 0, 0),
    "orange": (255, 60, 0),
    "amber": (255, 100, 0),
    "yellow": (255, 170, 0),
    "gold": (255, 130, 10),
    "lime": (120, 255, 0),
    "green": (0, 255, 0),
    "teal": (0, 180, 110),
    "turquoise": (0, 220, 170),
    "cyan": (0, 220, 255),
    "blue": (0, 0, 255),
    "purple": (120, 0, 255),
    "violet": (150, 20, 255),
    "magenta": (255, 0, 200),
    "pink": (255, 50, 90),
    "white": WHITE,
    # An LED cannot show brown, grey or black. These are dim, so players go by the place.
    "brown": (90, 30, 0),
    "grey": (70, 70, 62),
    "gray": (70, 70, 62),
    "black": (30, 20, 60),
}


def colour_of(name: str) -> Colour:
    """Return the last colour in a name such as "dark green", or white if it has none."""
    words = name.lower().replace("-", " ").split()
    return next((COLOURS[word] for word in reversed(words) if word in COLOURS), WHITE)
