"""The frames that detectors train on, and their validation."""

from dataclasses import replace
from random import Random

import numpy as np
import torch
from torch import nn

from ..datasets import Example
from ..synth.frames import Frame, news_frame
from ..synth.looks import LOOKS
from ..synth.material import Material
from ..systems import Array
from ..thresholds import f_measure
from ..weight_files import Settings
from .detector import LineDetector, at_working_scale
from .task import ActivTask

_VALIDATION_FRAMES = 80
# HD is rendered at the size that it is detected at, which takes half the time.
_TRAINING_LOOKS = [replace(look, size=(1280, 720)) if look.size[1] > 720 else look for look in LOOKS]


class DetectionTask(ActivTask):
    protocol = "activ-p7"
    validations = 2
    detector: type[LineDetector]
    thresholds: tuple[float, ...]
    """Validation chooses among these; the first wins a tie."""

    def network_for(self, settings: Settings) -> nn.Module:
        return self.detector.network_for(settings)

    def first_settings(self) -> Settings:
        return {"threshold": self.thresholds[0]}

    def rendered_validation(self, material: Material, rng: Random) -> list[Example]:
        return [
            _example(news_frame(rng.choice(_TRAINING_LOOKS), material, rng))
            for _ in range(_VALIDATION_FRAMES)
        ]

    def frame(self, rng: Random) -> tuple[Array, Array]:
        """A training frame at the working scale, and its boxes."""
        material = self.material_if_due(rng)
        if material:
            example = _example(news_frame(rng.choice(_TRAINING_LOOKS), material, rng))
        else:
            example = rng.choice(self.examples)
        image, factors = at_working_scale(example.image)
        corners = example.truth["boxes"]
        return image, np.hstack([corners.min(1), corners.max(1) + 1]).astype(np.float32) * factors

    def validate(self, network: nn.Module, device: torch.device) -> float:
        detector = self.detector(network, device, min(self.thresholds))
        found = [detector.detect(example.image) for example in self.held_out]
        truths, scores = [example.truth for example in self.held_out], {}
        for threshold in self.thresholds:
            kept = [each.boxes[each.scores > threshold] for each in found]
            rectangles = [np.hstack([corners[:, 0], corners[:, 2] - 1]) for corners in kept]
            scores[threshold] = f_measure(rectangles, truths, self.protocol)
        self.settings["threshold"] = max(scores, key=scores.__getitem__)
        return max(scores.values())


def _example(frame: Frame) -> Example:
    """A rendered frame as `evalkit.load` would give it: corners that include the last pixel."""
    x, y, width, height = np.array(frame.boxes, float).reshape(-1, 4).T
    right, bottom = x + width - 1, y + height - 1
    corners = np.stack([x, y, right, y, right, bottom, x, bottom], 1).reshape(-1, 4, 2)
    return Example("", frame.image, {"boxes": corners})
