"""The coarse stage: the reader, with a new output layer, learns text against non-text."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import evalkit

from ...checkpoints import Position
from ...datasets import Example, Sources, read_examples
from ...fusion import detector as fusion
from ...fusion.training import PROTOCOL, split_scenes, transcriptions
from ...lettering import Typesetter
from ...plan import Plan
from ...randomness import scalar_random
from ...training import Batch, Task, fit
from ...weight_files import load_weights, read_tensors
from .. import reader
from ..network import FEATURES
from ..synthetic import SyntheticWords
from ..training import worn_crops
from .calibration import fit_rule
from .mining import Pools, mine
from .refiner import (
    CONTEXT,
    KIND,
    build,
    cut_all,
    in_context,
    text_logits,
    without_confidence,
    word_logits,
)

log = logging.getLogger(__name__)

LABEL_SMOOTHING = 0.02


@dataclass
class RefinerTask(Task):
    pools: Pools
    synthetic: SyntheticWords
    held: Sequence[Example]
    detector: fusion.FusionDetector
    init: Path | None

    kind = KIND
    uses_muon = True
    batch_size = 64
    learning_rate = 3e-4
    validations = 4

    def __post_init__(self) -> None:
        self.candidates = [self.detector.detect(example.image) for example in self.held]

    def build(self) -> nn.Module:
        if self.init and read_tensors(self.init)[1].get("kind") == KIND:
            network, settings = load_weights(self.init, KIND, build)
        else:
            network, settings = load_weights(self.init, reader.KIND, reader.build)
            network.output = nn.Linear(FEATURES, 1)
        self.settings = {"attention": settings["attention"]}
        return network

    def sample(self, rng: np.random.Generator, size: int) -> Batch:
        random, pools, tenth = scalar_random(rng), self.pools, max(1, size // 10)
        words = random.choices(pools.words, k=4 * tenth)
        others = random.choices(pools.false_alarms or pools.backgrounds, k=4 * tenth)
        others += random.choices(pools.backgrounds or pools.false_alarms, k=tenth)
        crops = [
            in_context(patch.padded(random.gauss(0, 0.08), random.gauss(0, 0.06)))
            .jittered(random, random.uniform(0, 0.06))
            .rectified()
            for patch in words + others
        ]
        masks, textures, _ = self.synthetic.draw(random, tenth, margin=0.8 * CONTEXT[0])
        labels = np.repeat(np.array([1, 0, 1], np.float32), [len(words), len(others), tenth])
        return {"real": np.stack(crops), "masks": masks, "textures": textures, "labels": labels}

    def augment(self, batch: Batch) -> Batch:
        return batch | {"crops": worn_crops(batch)}

    def loss(self, network: nn.Module, batch: Batch) -> Tensor:
        labels = batch["labels"] * (1 - 2 * LABEL_SMOOTHING) + LABEL_SMOOTHING
        return functional.binary_cross_entropy_with_logits(word_logits(network(batch["crops"])), labels)

    def validate(self, network: nn.Module, device: torch.device) -> float:
        logits = [
            text_logits(network, cut_all(example.image, found.boxes), device)
            for example, found in zip(self.held, self.candidates, strict=True)
        ]
        self.settings["with_detector"], score = fit_rule(self.candidates, logits, self.held)
        # Another detector's submission has passed its own threshold, and its confidences mean nothing here.
        passed = [found.scores >= self.detector.settings["threshold"] for found in self.candidates]
        self.settings["alone"], _ = fit_rule(
            [
                without_confidence(found.boxes[keep])
                for found, keep in zip(self.candidates, passed, strict=True)
            ],
            [each[keep] for each, keep in zip(logits, passed, strict=True)],
            self.held,
        )
        return score


def train(
    data: Sources,
    plan: Plan,
    *,
    init: Path | None = None,
    detector: Sequence[Path | None] = (None,),
    fonts: Sequence[Path] = (),
    words: Sequence[Path] = (),
) -> Position:
    """The first of `detector` is the one to refine. The others, or else it, supply the false alarms."""
    first, *others = [fusion.load(weights=path, device=plan.device, threshold=0) for path in detector]
    training, held = split_scenes(read_examples(data, PROTOCOL), plan.validation)
    pools = mine(training if plan.steps != 0 else [], others or [first], Random(plan.seed))
    if plan.steps != 0 and not (pools.words and (pools.false_alarms or pools.backgrounds)):
        raise evalkit.InputError.of(
            "no-samples", "the training images need both counted words and background"
        )
    log.info("%d words, %d false alarms", len(pools.words), len(pools.false_alarms))
    typesetter = Typesetter(fonts, words, transcriptions(training))
    synthetic = SyntheticWords(typesetter, [example.image for example in training])
    return fit(RefinerTask(pools, synthetic, held, first, init), plan)
