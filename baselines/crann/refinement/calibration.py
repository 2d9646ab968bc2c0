"""Turning the two networks' confidences into the chance that a box is right, on validation images."""

from collections.abc import Sequence

import numpy as np

from ...datasets import Example
from ...fusion.training import PROTOCOL
from ...systems import Array, Detections
from ...thresholds import best_threshold, f_measure, kept_boxes
from ...weight_files import Settings
from .mining import UNSURE, verdicts
from .refiner import blended, evidence


def fit_rule(
    candidates: Sequence[Detections], logits: Sequence[Array], held: Sequence[Example]
) -> tuple[Settings, float]:
    """The blend and the threshold for boxes like these, and the F that they give.

    Keeping a box raises F if its chance is above F / 2. The peak of a small set's curve is less steady.
    """
    columns = [evidence(each, found.scores) for each, found in zip(logits, candidates, strict=True)]
    labels = [verdicts(found.boxes, example) for found, example in zip(candidates, held, strict=True)]
    blend = logistic_fit(np.concatenate(columns), np.concatenate(labels))
    refined = [
        Detections(found.boxes, blended(each, blend)) for found, each in zip(candidates, columns, strict=True)
    ]
    truths = [example.truth for example in held]
    threshold = round(best_threshold(refined, truths, PROTOCOL)[1] / 2, 2)
    score = f_measure(kept_boxes(refined, threshold), truths, PROTOCOL)
    return {"blend": blend, "threshold": threshold}, score


def logistic_fit(columns: Array, labels: Array) -> list[float]:
    """Newton's method, with a pull towards trusting both networks alike that settles tiny sets."""
    columns, labels = columns[labels != UNSURE], labels[labels != UNSURE]
    prior, pull = np.array([0.5, 0.5, 0]), np.eye(3)
    blend = np.zeros(3)
    for _ in range(25):
        chances = blended(columns, blend.tolist())
        gradient = columns.T @ (chances - labels) + pull @ (blend - prior)
        blend -= np.linalg.solve((columns.T * chances * (1 - chances)) @ columns + pull, gradient)
    return [round(float(weight), 4) for weight in blend]
