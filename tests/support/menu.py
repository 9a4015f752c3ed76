"""The way to each item of the menu, as somebody who has read the manual knows it."""

_LISTS = {
    "This game.": (
        "The score. Say it again. We are tired. How to play. "
        "Change the dice. Take a break. New game."
    ),
    "Sound and language.": "Volume. How much I say. How fast I speak. Language.",
    "Enter a drop.": "Enter too far. Enter a spill. Enter a fiver. Enter a sloppy-drop.",
    "The players.": "Somebody is leaving. Somebody is joining. The standings.",
    "Phones and Wi-Fi.": "Wi-Fi network.",
}


def way_to(item):
    """Return what to choose in turn, once the menu has opened."""
    return [*(name for name, items in _LISTS.items() if item in items), item]
