"""The refiner, and the system that joins it to a detector and to the reader."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

import evalkit

from ...fusion import detector as fusion
from ...hardware import pick_device
from ...layers import for_inference
from ...quads import in_reading_order
from ...systems import Array, Detections, Detector
from ...weight_files import Settings, load_weights, read_tensors
from .. import reader
from ..crops import TALL, Patch
from ..network import Crann, predict

log = logging.getLogger(__name__)

KIND = "crann-refiner"
CONTEXT = (0.45, 0.15)
"""Margins around a box, in word heights, in which the refiner can see that it cuts a word short."""
READING_MARGINS = (0.1, 0.03)


def in_context(patch: Patch) -> Patch:
    return patch.turned(patch.aspect < 1 / TALL).padded(*CONTEXT)


def word_logits(steps: Tensor) -> Tensor:
    """One logit of text against non-text a crop, from the network's one a step."""
    return steps.mean((1, 2))


def text_logits(network: nn.Module, patches: Sequence[Patch], device: torch.device) -> Array:
    if not patches:
        return np.zeros(0)
    crops = np.stack([in_context(patch).rectified() for patch in patches])
    return word_logits(predict(network, crops, device)).double().numpy()


def evidence(logits: Array, detector_scores: Array) -> Array:
    """The columns that a blend weighs: the refiner's logit, the detector's, and a constant."""
    scores = detector_scores.clip(0.001, 0.999)
    return np.column_stack([logits, np.log(scores / (1 - scores)), np.ones(len(logits))])


def blended(columns: Array, blend: Sequence[float]) -> Array:
    return np.asarray(0.5 + np.tanh(columns @ blend / 2) / 2)


def without_confidence(boxes: Array, texts: list[str] | None = None) -> Detections:
    """Even odds, which add nothing to a blend."""
    return Detections(boxes, np.full(len(boxes), 0.5), texts)


def cut_all(image: Array, boxes: Array) -> list[Patch]:
    return [Patch.cut(image, quad) for quad in in_reading_order(boxes)]


@dataclass
class Submitted:
    """Another detector's submission, standing in for the detector."""

    samples: Mapping[str, Any]

    @classmethod
    def read(cls, path: str | Path, names: Sequence[str]) -> "Submitted":
        samples = evalkit.load(path, "icdar2015", role="submission")
        matched = sum(name in samples for name in names)
        if not matched:
            raise evalkit.InputError.of("no-samples", "no sample here is named after an image", file=path)
        if matched < len(samples):
            log.warning("%s: %d samples have no image and are left out", path, len(samples) - matched)
        return cls(samples)

    def detect(self, image: Array, name: str) -> Detections:
        sample = self.samples.get(name, {"boxes": np.zeros((0, 4, 2)), "texts": None})
        boxes = sample["boxes"]
        if isinstance(boxes, list):
            boxes = in_reading_order(boxes)
        return without_confidence(boxes, sample["texts"])


@dataclass
class RefinedDetector:
    detector: Detector
    network: nn.Module
    device: torch.device
    blend: Sequence[float]
    threshold: float
    word_reader: reader.WordReader | None

    def detect(self, image: Array, name: str = "") -> Detections:
        found = self.detector.detect(image, name)
        patches = cut_all(image, found.boxes)
        scores = blended(evidence(text_logits(self.network, patches, self.device), found.scores), self.blend)
        keep = scores >= self.threshold
        kept = Detections(found.boxes, scores, found.texts).where(keep)
        if self.word_reader is None:
            return kept
        words = [patches[index].padded(*READING_MARGINS) for index in np.flatnonzero(keep)]
        return Detections(kept.boxes, kept.scores, self.word_reader.read_patches(words))


def build(settings: Settings) -> Crann:
    return Crann(1, settings["attention"])


def _by_kind(weights: Sequence[str | Path], needed: Sequence[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in map(Path, weights):
        kind = read_tensors(path)[1].get("kind", "another program")
        if kind not in needed or kind in files:
            raise evalkit.InputError.of(
                "bad-weights",
                f"holds weights for {kind}; this run takes one file each for {', '.join(needed)}",
                file=str(path),
            )
        files[kind] = path
    return files


def load(
    *,
    weights: str | Path | Sequence[str | Path] = (),
    device: str | None = None,
    threshold: float | None = None,
    scale: float | None = None,
    refine: str | Path | None = None,
    names: Sequence[str] = (),
    read: bool = False,
) -> RefinedDetector:
    """Each of `weights` replaces the bundled network of its own kind: detector, refiner or reader.

    `refine` is a submission for the images called `names`, which takes the detector's place.
    """
    needed = [KIND, *[fusion.KIND] * (refine is None), *[reader.KIND] * read]
    files = _by_kind([weights] if isinstance(weights, str | Path) else weights, needed)
    network, settings = load_weights(files.get(KIND), KIND, build)
    detector: Detector
    if refine is None:
        detector = fusion.load(weights=files.get(fusion.KIND), device=device, threshold=0, scale=scale)
    elif scale:
        raise evalkit.InputError.of("bad-option", "--scale is for the detector, which --refine replaces")
    else:
        detector = Submitted.read(refine, names)
    rule = settings["with_detector" if refine is None else "alone"]
    chosen = pick_device(device)
    return RefinedDetector(
        detector,
        for_inference(network, chosen),
        chosen,
        rule["blend"],
        rule["threshold"] if threshold is None else threshold,
        reader.load(weights=files.get(reader.KIND), device=device) if read else None,
    )
