"""From word boxes to the maps that the network learns."""

import cv2
import numpy as np

from ..quads import axes, to_quads, to_rectangles
from ..systems import Array
from .network import STRIDE

SHRINK = 0.27
MIN_SIDE = 7
TYPICAL_CORE_CELLS = 50
GAP_WEIGHT = 2.5


def encode(quads: Array, ignore: Array, side: int) -> Array:
    """Eight maps for a square crop: the network's six, then the weights of the score and box losses.

    Only a word's core is text, which keeps neighbours apart. Don't-cares and tiny words carry no
    loss, and a word that the crop cuts carries no box loss. The gap between two words of a line
    weighs more, as its few cells decide whether both are found.
    """
    cells = side // STRIDE
    maps = np.zeros((8, cells, cells), np.float32)
    maps[6] = 1
    visible = ((quads.max(1) > 0) & (quads.min(1) < side)).all(1)
    quads, ignore = quads[visible], ignore[visible]
    centres, sizes, angles = to_rectangles(quads)
    ignore = ignore | (sizes.min(1) < MIN_SIDE)
    for quad in quads[ignore]:
        _fill(maps[6], quad, 0)
    frames = axes(angles)
    claims = np.zeros((cells, cells), np.uint8)
    extended = to_quads(centres, sizes + sizes.min(1, keepdims=True) * _lengthwise(sizes), angles)
    for quad in extended[~ignore]:
        claims += _fill(np.zeros_like(claims), quad, 1)
    maps[6, claims > 1] *= GAP_WEIGHT
    for index in np.flatnonzero(~ignore):
        quad, half = quads[index], sizes[index] / 2
        left, top = (quad.min(0) // STRIDE).clip(0, cells).astype(int)
        right, bottom = (quad.max(0) // STRIDE + 1).clip(0, cells).astype(int)
        rows, columns = np.mgrid[top:bottom, left:right].reshape(2, -1)
        offsets = (cell_centres(rows, columns) - centres[index]) @ frames[index].T
        reach = (abs(offsets) / np.maximum(half - SHRINK * 2 * half.min(), STRIDE / 2)).max(1)
        # A small core can fall between cells: the nearest one then stands for it.
        in_core = reach <= max(1, reach.min(initial=1.5))
        rows, columns, offsets = rows[in_core], columns[in_core], offsets[in_core]
        # Without this balance one large word would outweigh dozens of small ones.
        balance = (TYPICAL_CORE_CELLS / max(1, len(rows))) ** 0.5
        is_whole = quad.min() > -STRIDE and quad.max() < side + STRIDE
        maps[0, rows, columns] = 1
        maps[1:5, rows, columns] = np.hstack([half + offsets, half - offsets]).T.clip(0)
        maps[5:, rows, columns] = [[angles[index]], [min(2, max(0.3, balance))], [balance * is_whole]]
    return maps


def _lengthwise(sizes: Array) -> Array:
    """What stretches each core past the word's ends, in short sides."""
    return np.where(sizes == sizes.max(1, keepdims=True), 1.2, -2 * SHRINK)


def _fill(cells: Array, quad: Array, value: int) -> Array:
    return cv2.fillPoly(cells, [((quad / STRIDE - 0.5) * 16).round().astype(np.int32)], (value,), shift=4)


def cell_centres(rows: Array, columns: Array) -> Array:
    return np.asarray((np.stack([columns, rows], 1) + 0.5) * STRIDE)
