"""Choosing a confidence threshold on validation images."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import evalkit

from .systems import Array, Detections

THRESHOLDS = np.arange(1, 100) / 100


def f_measure(boxes: Sequence[Array], truths: Sequence[Any], protocol: str) -> float:
    metric = evalkit.Metric(protocol)
    metric.update(list(boxes), list(truths))
    return float(metric.compute()["f_measure"])


def kept_boxes(found: Sequence[Detections], threshold: float) -> list[Array]:
    return [each.boxes[each.scores >= threshold] for each in found]


def best_threshold(found: Sequence[Detections], truths: Sequence[Any], protocol: str) -> tuple[float, float]:
    """The threshold with the best F, and that F. The curve is smoothed, as a small set's is jagged."""
    curve = [f_measure(kept_boxes(found, threshold), truths, protocol) for threshold in THRESHOLDS]
    best = np.convolve(np.pad(curve, 2, "edge"), [1, 2, 3, 2, 1], "valid").argmax()
    return float(THRESHOLDS[best]), curve[best]
