"""Training crops: real scenes, turned and scaled, with rendered words pasted in."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from ..datasets import Example
from ..lettering import FONT_SIZE, Typesetter
from ..quads import in_reading_order, overlaps, upright
from ..systems import Array

NEAR_A_WORD = 0.7
WITH_PASTED_WORDS = 0.45
PLAIN_PAGE = 0.04
LATER_SOURCE_WEIGHT = 0.4


class Scenes:
    """An image is drawn more often if it is of the first source, and if it has many words."""

    def __init__(self, examples: Sequence[Example], typesetter: Typesetter, side: int) -> None:
        self.examples, self.typesetter, self.side = examples, typesetter, side
        self.quads = [in_reading_order(example.truth["boxes"]) for example in examples]
        weights = [
            (LATER_SOURCE_WEIGHT if each.source else 1)
            * (1 + np.sum(~np.asarray(each.truth["ignore"], bool))) ** 0.5
            for each in examples
        ]
        self.cumulative_weights = np.cumsum(weights).tolist()

    def draw(self, random: Random) -> tuple[Array, Array, Array]:
        """A crop, its quadrilaterals, and which of them are don't-cares."""
        if random.random() < PLAIN_PAGE:
            paper = _colour(random, random.choice((255, 255, 0, random.randrange(256))))
            crop: Array = np.full((self.side, self.side, 3), paper, np.uint8)
            quads, ignore, lines = np.zeros((0, 4, 2), np.float32), np.zeros(0, bool), random.randint(1, 12)
        else:
            crop, quads, ignore = self._real(random)
            lines = random.randint(1, 5) * (random.random() < WITH_PASTED_WORDS)
        for _ in range(lines):
            quads = np.concatenate([quads, self._paste_line(random, crop, quads)])
        if random.random() < 0.2:
            crop = cv2.GaussianBlur(crop, (5, 5), random.uniform(0.3, 1.6), sigmaY=random.uniform(0.3, 1.2))
        return crop, quads, np.pad(ignore, (0, len(quads) - len(ignore)))

    def _real(self, random: Random) -> tuple[Array, Array, Array]:
        index = random.choices(range(len(self.examples)), cum_weights=self.cumulative_weights)[0]
        image, quads = self.examples[index].image, self.quads[index]
        ignore = np.asarray(self.examples[index].truth["ignore"], bool)
        size = np.array(image.shape[1::-1])
        scale = _log_uniform(random, 0.6, 2.2) * min(1, 1920 / size.max())
        spot = np.array([random.random(), random.random()])
        if not ignore.all() and random.random() < NEAR_A_WORD:
            word = quads[random.choice(np.flatnonzero(~ignore).tolist())]
            scale = min(scale, random.uniform(0.5, 0.95) * self.side / max(1, np.ptp(word, axis=0).max()))
            centre = word.mean(0) + (spot - 0.5) * 0.7 * self.side / scale
        else:
            centre = spot * size
        reach = np.minimum(0.45 * self.side / scale, size / 2)
        linear = _distortion(random, scale)
        shift = self.side / 2 - linear @ centre.clip(reach, size - reach)
        crop = _warp(image, linear, shift, (self.side, self.side), random.randrange(256))
        return crop, (quads @ linear.T + shift).astype(np.float32), ignore

    def _paste_line(self, random: Random, crop: Array, taken: Array) -> Array:
        """Paint a line of words into `crop`, unless it would leave the crop or cover other words."""
        ink, boxes = self._line(random)
        frame = upright(0, 0, *ink.shape[1::-1])
        largest = min(110 / FONT_SIZE, self.side / max(ink.shape))
        linear = _distortion(random, _log_uniform(random, 13 / FONT_SIZE, max(largest, 13 / FONT_SIZE)))
        outline = frame @ linear.T
        width, height = np.ceil(np.ptp(outline, axis=0)).astype(int).tolist()
        if max(width, height) >= self.side:
            return boxes[:0]
        x, y = random.randrange(self.side - width), random.randrange(self.side - height)
        shift = -outline.min(0)
        if overlaps(outline + shift + (x, y), taken)[0].any():
            return boxes[:0]
        spot = crop[y : y + height, x : x + width]
        ground = cv2.mean(spot)[1]
        if spot[::4, ::4].std((0, 1)).max() > 30 or random.random() < 0.2:
            ground = random.randrange(256)
            plate = _warp(np.full_like(ink, 255), linear, shift, (width, height))
            _paint(spot, plate, _colour(random, ground), random.uniform(0.75, 1))
        level = (ground + random.uniform(60, 195)) % 255 if random.random() < 0.6 else 255 * (ground < 128)
        ink = cv2.GaussianBlur(_warp(ink, linear, shift, (width, height)), (5, 5), random.uniform(0.2, 1.2))
        _paint(spot, ink, _colour(random, level), random.uniform(0.8, 1))
        return np.asarray(boxes @ linear.T + shift + (x, y), np.float32)

    def _line(self, random: Random) -> tuple[Array, Array]:
        """The ink of up to three rows of words, and their boxes, as loose as people draw them."""
        face, placed = self.typesetter.face(random), []
        spacing = self.typesetter.spacing(random)
        leading, gap = random.randint(30, 44), round(2 * max(0, spacing) + _log_uniform(random, 7, 18))
        for row in range(random.choice((1, 1, 2, 3))):
            x = random.randint(6, 20)
            for _ in range(random.choice((1, 2, 2, 3))):
                word = self.typesetter.word(random, face, spacing)
                placed.append((x, 8 + row * leading + max(0, word.top), word.ink))
                x += word.ink.shape[1] + gap
        boxes = np.array(
            [upright(x - 2, y - 2, x + ink.shape[1] + 2, y + len(ink) + 2) for x, y, ink in placed]
        )
        page = np.zeros((boxes.max((0, 1))[::-1] + 8).astype(int), np.uint8)
        for x, y, ink in placed:
            page[y : y + len(ink), x : x + ink.shape[1]] |= ink
        return page, boxes


def _log_uniform(random: Random, low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def _distortion(random: Random, scale: float) -> Array:
    """A sign seen from the side is narrower, and its lines slope while its letters stay upright."""
    angle = math.radians(random.gauss(0, random.choices((0.5, 6, 16, 55), (35, 42, 16, 7))[0]))
    stretch, cos, sin = _log_uniform(random, 0.8, 1.18), math.cos(angle), math.sin(angle)
    slope = random.gauss(0, 0.22) * (random.random() < 0.25)
    skew = np.array([[stretch, random.gauss(0, 0.07)], [slope, 1 / stretch]])
    return np.asarray(scale * np.array([[cos, -sin], [sin, cos]]) @ skew)


def _warp(image: Array, linear: Array, shift: Array, size: tuple[int, int], border: int = 0) -> Array:
    # OpenCV counts from pixel centres, and boxes from pixel edges.
    matrix = np.column_stack([linear, shift + linear.sum(1) / 2 - 0.5])
    return cv2.warpAffine(image, matrix, size, borderValue=(border,) * 3)


def _colour(random: Random, level: float) -> Array:
    tint = random.choice((0, 15, 50))
    return np.clip([level + random.gauss(0, tint * share) for share in (1, 0.4, 1.3)], 0, 255)


def _paint(spot: Array, mask: Array, colour: Array, opacity: float) -> None:
    alpha = mask.astype(np.float32) * (opacity / 255)
    spot[:] = cv2.blendLinear(np.full_like(spot, colour), spot, alpha, 1 - alpha)
