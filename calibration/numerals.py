"""Checking that the disk's numerals agree with the order in which the bead was placed.

The numerals are not read. They are told apart by how much ink and width each one takes.
"""

import numpy as np

from calibration.arrays import Array
from calibration.board import BoardModel
from calibration.top_view import PIXELS_PER_RADIUS, sample_view

# The ink and then the width of each numeral from 1 to 12, in Arabic and in Roman.
SCRIPTS = np.array(
    [
        [
            [1.2, 2.1, 2.2, 2.2, 2.3, 2.5, 1.6, 2.8, 2.5, 3.6, 2.4, 3.3],
            [0.6, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.1, 1.8, 2.1],
        ],
        [
            [1.0, 2.0, 3.0, 3.4, 2.0, 3.0, 4.0, 5.0, 3.2, 2.2, 3.2, 4.2],
            [0.5, 1.2, 1.8, 2.1, 1.2, 1.9, 2.5, 3.1, 1.9, 1.2, 1.9, 2.5],
        ],
    ]
)
HEIGHT = 12  # pixels of a view: about a numeral's
INK_FROM, INK_TO = 0.4, 0.8  # of a ring's boldest marks; what is fainter is grain
LEAST_LEAD = 0.035  # in correlation; the right order leads by about 0.1, a wrong one by up to 0.03
_SECTOR = np.arange(0.4, 0.95, 1 / PIXELS_PER_RADIUS)[:, None] * np.exp(
    1j * np.radians(np.arange(-11, 11.1, 0.7))  # wider would take in the edges of painted cups
)


def numerals_agree(board: BoardModel) -> bool:
    """Return whether the numerals fit the learned order better than a turned or mirrored one."""
    wood = np.log(board.face.wood.astype(np.float32) + 10)
    middles = [np.mean(outline) for outline in board.pockets.outlines()]
    sectors = np.array([sample_view(wood, _SECTOR * middle / abs(middle)) for middle in middles])
    hours = np.arange(1, 13)
    orders = [(way * hours + start - 1) % 12 for way in (1, -1) for start in (0, 3, 6, 9)]
    # The ring that bears the numerals is not known, so every order may choose its own.
    rings = (
        _sizes(sectors[:, top : top + HEIGHT]) for top in range(0, len(_SECTOR) - HEIGHT + 1, 2)
    )
    learned, *others = np.max(
        [
            [
                (_standardise(SCRIPTS) * sizes[:, order]).sum(axis=(1, 2)).max() / 2
                for order in orders
            ]
            for sizes in rings
        ],
        axis=0,
    )
    return bool(learned > max(others) + LEAST_LEAD)


def _sizes(ring: Array) -> Array:
    """Return the ink and the width of the marks in each of a ring's twelve sectors."""
    pairs = ring.reshape(6, 2, *ring.shape[1:])  # painted pockets alternate in colour
    marks = np.linalg.norm(pairs - np.median(pairs, axis=(0, 2, 3), keepdims=True), axis=4)
    boldest = np.percentile(marks, 95, axis=(0, 2, 3), keepdims=True) + 1e-6
    ink = (marks / boldest).clip(INK_FROM, INK_TO) - INK_FROM
    sizes = np.array([ink.sum(axis=(2, 3)), np.sort(ink, axis=2)[:, :, -2:].sum(axis=(2, 3))])
    return _standardise((sizes / (sizes.mean(axis=1, keepdims=True) + 1e-6)).reshape(2, 12))


def _standardise(values: Array) -> Array:
    """Centre and scale each row, so that the product of two is their correlation."""
    centred = values - values.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-9))
