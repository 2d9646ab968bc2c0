"""The detector on whole images."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from ..hardware import mixed_precision, pick_device
from ..layers import channels_first, for_inference
from ..systems import Array, Detections
from ..weight_files import Settings, load_weights
from .network import STRIDE, FusionNetwork
from .pyramid import decode_levels, levels

KIND = "fusion"
MAX_PIXELS = 1920 * 1080
MAX_SIDE = 16384


@dataclass
class FusionDetector:
    """Images are enlarged by `settings["scale"]`, or shrunk to about MAX_PIXELS."""

    network: nn.Module
    device: torch.device
    settings: Settings
    threshold: float = 0.0

    def detect(self, image: Array, name: str = "") -> Detections:
        resized, size = self.resized(image), np.array(image.shape[1::-1])
        found = decode_levels([self.maps(level) for level in levels(resized)])
        boxes = (found.boxes * size / resized.shape[1::-1]).round().clip(0, size).astype(int)
        has_area = np.array([cv2.contourArea(box.astype(np.int32)) > 0 for box in boxes], bool)
        return Detections(boxes, found.scores).where(has_area & (found.scores >= self.threshold))

    def resized(self, image: Array) -> Array:
        size = np.array(image.shape[1::-1])
        scale = min(self.settings["scale"], (MAX_PIXELS / size.prod()) ** 0.5, MAX_SIDE / size.max())
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        return cv2.resize(image, (size * scale).round().clip(1).astype(int).tolist(), interpolation=method)

    @torch.inference_mode()
    def maps(self, image: Array) -> Array:
        height, width = image.shape[:2]
        padded = cv2.copyMakeBorder(image, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
        with mixed_precision(self.device):
            maps = self.network(channels_first(torch.from_numpy(padded[None]).to(self.device)))[0]
        maps[0].sigmoid_()
        return np.asarray(maps[:, : -(-height // STRIDE), : -(-width // STRIDE)].cpu())


def load_network(weights: str | Path | None) -> tuple[FusionNetwork, Settings]:
    return load_weights(weights, KIND, lambda settings: FusionNetwork(settings["backbone"]))


def load(
    *,
    weights: str | Path | None = None,
    device: str | None = None,
    threshold: float | None = None,
    scale: float | None = None,
) -> FusionDetector:
    network, settings = load_network(weights)
    chosen = pick_device(device)
    threshold = settings["threshold"] if threshold is None else threshold
    return FusionDetector(
        for_inference(network, chosen), chosen, settings | {"scale": scale or settings["scale"]}, threshold
    )
