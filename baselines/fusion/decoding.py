"""From the network's maps to word boxes: merging, then suppression."""

import cv2
import numpy as np

from ..quads import area, axes, overlaps, to_quads
from ..systems import Array, Detections
from .network import STRIDE
from .targets import cell_centres

CELL_THRESHOLD = 0.6
MAX_DRIFT = 1.5
MERGE_IOU = 0.5
SUPPRESS_COVER = 0.6


def decode(maps: Array) -> Detections:
    """Boxes, surest first, from the six maps with the first as probabilities."""
    count, labels = cv2.connectedComponents(_cores(maps).astype(np.uint8), connectivity=4)
    rows, columns = np.nonzero(labels)
    regions: Array = labels[rows, columns] - 1
    scores, *distances, cell_angles = maps[:, rows, columns].astype(float)

    def mean(values: Array, weights: Array) -> Array:
        return np.bincount(regions, values * weights, count - 1) / np.bincount(regions, weights, count - 1)

    angles = mean(cell_angles, scores)
    frames = axes(angles)
    along, down = np.einsum("nij,nj->in", frames[regions], cell_centres(rows, columns))
    # A cell judges the sides near it best, which matters at the ends of long words.
    left, top, right, bottom = (
        mean(position + sign * distance, scores / (distance + 4) ** 2)
        for position, sign, distance in zip((along, down) * 2, (-1, -1, 1, 1), distances, strict=True)
    )
    centres = np.einsum("ni,nij->nj", np.stack([left + right, top + bottom], 1) / 2, frames)
    quads = to_quads(centres, np.stack([right - left, bottom - top], 1).clip(1), angles)
    return suppress(quads, mean(scores, scores), np.bincount(regions, scores, count - 1))


def _cores(maps: Array) -> Array:
    """Text cells, less the bridges between words.

    The cells of one word agree on its centre. On a bridge, the predicted centre runs ahead to the next
    word, by more than MAX_DRIFT cells from one cell to the next.
    """
    is_text: Array = maps[0] > CELL_THRESHOLD
    left, top, right, bottom = maps[1:5]
    cores = is_text.copy()
    for kept, text, to_centre in ((cores, is_text, bottom - top), (cores.T, is_text.T, (right - left).T)):
        drift = 1 + np.diff(to_centre, axis=0) / (2 * STRIDE)
        kept[1:] &= ~(text[:-1] & (drift > MAX_DRIFT))
    return cores


def suppress(quads: Array, scores: Array, votes: Array) -> Detections:
    """Merge boxes that are nearly one, weighted by their cells' summed scores, and drop covered ones."""
    free = np.ones(len(quads), bool)
    areas = np.array([area(quad) for quad in quads])
    merged, kept = [], []
    for index in np.argsort(-votes):
        if free[index]:
            shared, ious = overlaps(quads[index], quads)
            alike = free & (ious > MERGE_IOU)
            alike[index] = True
            merged.append(np.average(quads[alike], 0, votes[alike]))
            kept.append(index)
            free &= ~alike & (shared <= SUPPRESS_COVER * areas)
    order = np.argsort(-scores[kept], stable=True)
    return Detections(np.reshape(merged, (-1, 4, 2))[order], scores[kept][order])
