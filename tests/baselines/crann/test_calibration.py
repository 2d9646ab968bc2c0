import numpy as np
import pytest

from evalkit.baselines.crann.refinement.calibration import fit_rule, logistic_fit
from evalkit.baselines.crann.refinement.mining import UNSURE
from evalkit.baselines.crann.refinement.refiner import blended, evidence, without_confidence
from evalkit.baselines.datasets import Example
from evalkit.baselines.quads import upright


def test_the_fit_recovers_a_known_blend_and_passes_over_dont_cares():
    rng, blend = np.random.default_rng(0), [1.5, -0.5, 1.0]
    columns = evidence(rng.normal(size=8000), rng.uniform(0.1, 0.9, 8000))
    labels = (rng.random(8000) < blended(columns, blend)).astype(int)
    labels[::2] = UNSURE
    assert logistic_fit(columns, labels) == pytest.approx(blend, abs=0.15)


@pytest.mark.parametrize(("words", "is_kept"), [(285, True), (60, False)])
def test_a_doubtful_box_is_kept_only_from_a_detector_that_is_mostly_right(words, is_kept):
    boxes = np.array([upright(0, 30 * row, 80, 30 * row + 20) for row in range(300)])
    logits = np.random.default_rng(0).normal(np.where(np.arange(300) < words, 2, -2), 2)
    held = Example("a", None, {"boxes": boxes[:words], "ignore": np.zeros(words, bool)})
    rule, score = fit_rule([without_confidence(boxes)], [logits], [held])
    assert rule["threshold"] == pytest.approx(score / 2, abs=0.03)
    assert (blended(evidence(np.zeros(1), np.array([0.5])), rule["blend"]) >= rule["threshold"]) == is_kept
