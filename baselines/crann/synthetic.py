"""Synthetic word crops. Ink is laid out word by word; colour and wear come in whole batches."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..lettering import Typesetter
from ..randomness import uniform
from ..systems import Array
from .crops import rectify
from .network import HEIGHT, WIDTH

TEXTURE_SIDE = 384
MAX_TEXTURES = 1500


class SyntheticWords:
    """`pictures` are RGB photographs, which lend their texture to backgrounds and letters."""

    def __init__(self, typesetter: Typesetter, pictures: Sequence[Array]) -> None:
        self.typesetter = typesetter
        self.pictures = [
            cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (TEXTURE_SIDE, TEXTURE_SIDE))
            for picture in pictures[:MAX_TEXTURES]
        ] or [np.zeros((TEXTURE_SIDE, TEXTURE_SIDE), np.uint8)]

    def draw(self, random: Random, count: int, margin: float = 0.0) -> tuple[Array, Array, list[str]]:
        """Masks of ink, textures and texts. `margin` widens every crop, in word heights."""
        masks, textures = np.zeros((2, count, HEIGHT, WIDTH), np.uint8)
        texts, neighbour = [], np.zeros((1, 1), np.uint8)
        for index in range(count):
            face, spacing = self.typesetter.face(random), self.typesetter.spacing(random)
            word = self.typesetter.word(random, face, spacing, phrases=0.015)
            ink = _bend(word.ink, random) if len(word.text) > 3 and random.random() < 0.1 else word.ink
            masks[index] = _frame(ink, neighbour, random, margin)
            textures[index] = self._texture(random)
            texts.append(word.text)
            neighbour = word.ink
        return masks, textures, texts

    def _texture(self, random: Random) -> Array:
        width, height = random.randint(8, WIDTH), random.randint(4, 2 * HEIGHT)
        x, y = random.randrange(TEXTURE_SIDE - width), random.randrange(TEXTURE_SIDE - height)
        # Upside down, so that a sign in the photograph is no second word to read.
        return cv2.resize(random.choice(self.pictures)[y : y + height, x : x + width], (WIDTH, HEIGHT))[::-1]


def _bend(ink: Array, random: Random) -> Array:
    """Set a word on an arc."""
    height, width = ink.shape
    turn = random.uniform(0.3, 1.7) * min(1, width / height / 3)
    radius = width / turn
    flip = random.choice((1, 1, -1))
    reach = int((radius + height) * math.sin(turn / 2)) + 1
    xs = np.arange(-reach, reach, dtype=np.float32)
    ys = np.arange(radius + height, radius * math.cos(turn / 2) - 1, -1, dtype=np.float32)[:, None]
    columns, rows = np.arctan2(xs, ys) * radius + width / 2, radius + height - np.hypot(xs, ys)
    return cv2.remap(ink[::flip], columns, rows, cv2.INTER_LINEAR)[::flip]


def _frame(ink: Array, neighbour: Array, random: Random, margin: float) -> Array:
    """The word as a careless box would cut it: tilted, slanted, and with scraps of its neighbours."""
    height, width = ink.shape
    pad = max(height, 24)
    page = np.zeros((height + 2 * pad, width + 2 * pad), np.uint8)
    page[pad:-pad, pad:-pad] = ink
    scrap = neighbour[: pad - 8, : width + pad]
    rows, columns = scrap.shape
    if random.random() < 0.2:
        end = pad - random.randint(2, 8)
        page[end - rows : end, :columns] = scrap
    if random.random() < 0.2:
        start = pad + height + random.randint(2, 8)
        page[start : start + rows, -columns:] = scrap
    if random.random() < 0.08:
        page[pad + height + random.randint(1, 5) :][: random.randint(1, 3)] = 255
    if random.random() < 0.12:
        side = scrap[:, : pad - 9]
        left = random.choice((pad - 9 - side.shape[1], pad + width + 9))
        page[pad : pad + rows, left : left + side.shape[1]] = side

    tilt = random.gauss(0, random.choice((0.01, 0.02, 0.06, 0.15))) * min(1, 4 * height / width)
    slant = random.gauss(0, random.choice((0.02, 0.1, 0.3)))
    looseness = random.choice((0.08, 0.15, 0.25, 0.4))
    half_width, half_height = (width + abs(slant) * height) / 2, (height + abs(tilt) * width) / 2
    left, right = (half_width + pad * (margin + random.uniform(-0.03, looseness)) for _ in range(2))
    top, bottom = (half_height + pad * (margin / 3 + random.uniform(-0.04, looseness)) for _ in range(2))
    corners = [
        (x + slant * y + random.gauss(0, 0.7), y + tilt * x + random.gauss(0, 0.045 * height))
        for x, y in ((-left, -top), (right, -top), (right, bottom), (-left, bottom))
    ]
    return rectify(page, np.add(corners, (pad + width / 2, pad + height / 2)), border=cv2.BORDER_CONSTANT)


def paint(masks: Tensor, textures: Tensor) -> Tensor:
    """Grey crops from masks and textures, all shaped (n, 1, 32, width) and from 0 to 1."""
    bold = functional.max_pool2d(masks, 3, 1, 1)
    ink = masks.lerp(bold, uniform(masks, 0, 0.9, 0.3))
    halo = functional.max_pool2d(ink, (3, 5), 1, (1, 2))
    shadow = _shifted(ink, uniform(ink, -4, 4), uniform(ink, -2, 3))
    textures = textures - textures.mean((2, 3), keepdim=True)
    textures = textures / (textures.std((2, 3), keepdim=True) + 0.05)
    contrast = uniform(masks, 0.15, 0.9)
    ground = (1 - contrast) * uniform(masks, 0, 1)
    crops = ground + textures * contrast * uniform(masks, 0, 0.4, 0.75)
    crops = crops.lerp(uniform(masks, 0, 1), shadow * uniform(masks, 0.5, 1, 0.15))
    outlined = uniform(masks, 1, 1, 0.14)
    crops = crops.lerp(
        ground + contrast * uniform(masks, -0.8, 1.6).round().mul(1.6).sub(0.6), halo * outlined
    )
    fill = ground + contrast * (1 + textures.roll(1, 0) * uniform(masks, 0, 0.3, 0.4))
    hollow = uniform(masks, 1, 1, 0.025) * (1 - outlined)
    return crops.lerp(fill, ink.lerp(halo - ink, hollow)).clamp(0, 1)


def degrade(crops: Tensor, strength: Tensor | float = 1.0) -> Tensor:
    """Uneven light, warping, blur, low resolution, noise, and either polarity."""
    crops = _shifted(crops, *(_smooth_noise(crops, 3, 12) * uniform(crops, 0, 1.1, 0.4) for _ in range(2)))
    crops = crops * (1 + _smooth_noise(crops, 2, 4) * uniform(crops, 0, 0.2, 0.5))
    spread = crops.std((2, 3), keepdim=True)
    crops = crops + _smooth_noise(crops, 14, 44) * spread * uniform(crops, 0, 0.4, 0.4) * strength
    softness = uniform(crops, 0, 1, 0.65) * strength
    crops = _blurred(
        crops, 0.2 + softness * uniform(crops, 0.8, 2.4), 0.2 + softness * uniform(crops, 0.8, 2.4)
    )
    coarse = functional.interpolate(
        functional.adaptive_avg_pool2d(crops, (12, 56)), crops.shape[2:], mode="bilinear"
    )
    crops = crops.lerp(coarse, uniform(crops, 1, 1, 0.15) * strength)
    crops = crops + _smooth_noise(crops, 16, 48) * spread * uniform(crops, 0, 0.2, 0.5) * strength
    crops = crops + torch.randn_like(crops) * spread * uniform(crops, 0, 0.2, 0.3)
    crops = crops.clamp(0, 1) ** uniform(crops, -0.4, 0.4).exp()
    return crops.lerp(1 - crops, uniform(crops, 1, 1, 0.5))


def _smooth_noise(crops: Tensor, rows: int, columns: int) -> Tensor:
    noise = torch.randn(len(crops), 1, rows, columns, device=crops.device)
    smooth: Tensor = functional.interpolate(noise, crops.shape[2:], mode="bilinear")
    return smooth


def _shifted(crops: Tensor, right: Tensor, down: Tensor) -> Tensor:
    height, width = crops.shape[2:]
    x = (torch.arange(width, device=crops.device) + 0.5 - right) * (2 / width) - 1
    y = (torch.arange(height, device=crops.device)[:, None] + 0.5 - down) * (2 / height) - 1
    grid = torch.stack([x.expand_as(crops), y.expand_as(crops)], -1)[:, 0]
    return functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)


def _blurred(crops: Tensor, sideways: Tensor, upwards: Tensor) -> Tensor:
    """A Gaussian blur with each crop's own two widths, as two matrix products."""

    def kernel(size: int, sigma: Tensor) -> Tensor:
        steps = torch.arange(size, device=crops.device)
        return (-((steps[:, None] - steps) / sigma).square() / 2).softmax(-1)

    return kernel(crops.shape[2], upwards) @ crops @ kernel(crops.shape[3], sideways).mT
