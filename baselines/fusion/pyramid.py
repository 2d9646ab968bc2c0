"""Words too large for the network are found in smaller copies of the image."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from ..quads import area, overlaps, to_rectangles
from ..systems import Array, Detections
from .decoding import MERGE_IOU, SUPPRESS_COVER, decode

STEP = 3
LARGE = 60
"""The thickness of a word, in a level's pixels, from which the next level sees it better."""
FILL = 0.7
"""The share of a large box that its words cover, if it is really several."""
BENEFIT_OF_DOUBT = 0.04


def levels(image: Array) -> Iterator[Array]:
    """The image, then copies each STEP times smaller, until one has no room for a large word."""
    yield image
    while min(image.shape[:2]) > LARGE:
        image = cv2.resize(image, None, fx=1 / STEP, fy=1 / STEP, interpolation=cv2.INTER_AREA)
        yield image


def decode_levels(maps: Sequence[Array]) -> Detections:
    """Boxes in the first level's pixels, surest first, from the network's maps of every level."""
    found = decode(maps[0])
    for depth, coarse in enumerate(map(decode, maps[1:]), 1):
        large = coarse.where(to_rectangles(coarse.boxes)[1].min(1) >= LARGE / STEP)
        found = join(found, Detections(large.boxes * STEP**depth, large.scores))
    return found


def join(fine: Detections, coarse: Detections) -> Detections:
    """A coarse box replaces the fine ones in it, unless they fill it and are clearly surer."""
    areas = np.array([area(box) for box in fine.boxes])
    replaced, wins = np.zeros(len(areas), bool), np.zeros(len(coarse.boxes), bool)
    for index, (box, score) in enumerate(zip(coarse.boxes, coarse.scores, strict=True)):
        shared, ious = overlaps(box, fine.boxes)
        inside = (shared > SUPPRESS_COVER * areas) | (ious > MERGE_IOU)
        rival = shared[inside] @ fine.scores[inside] / max(FILL * area(box), shared[inside].sum())
        wins[index] = score + BENEFIT_OF_DOUBT >= rival
        replaced |= inside & wins[index]
    scores = np.concatenate([fine.scores[~replaced], coarse.scores[wins]])
    order = np.argsort(-scores, stable=True)
    return Detections(np.concatenate([fine.boxes[~replaced], coarse.boxes[wins]])[order], scores[order])
