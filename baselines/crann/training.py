"""The fine stage: teaching CRANN to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import evalkit

from ..checkpoints import Position
from ..datasets import Example, Sources, hold_out, read_examples
from ..lettering import Typesetter
from ..plan import Plan
from ..quads import in_reading_order
from ..randomness import scalar_random
from ..training import Batch, Task, fit
from ..weight_files import load_weights
from .crops import TALL, Patch
from .network import as_input
from .reader import KIND, WordReader, build
from .synthetic import SyntheticWords, degrade, paint

PROTOCOL = "icdar2015-words"
ALPHABET = "".join(map(chr, range(32, 127)))
REAL_SHARE = 0.25
REAL_WEAR = 0.45


@dataclass(frozen=True)
class RealWord:
    patch: Patch
    text: str


@dataclass
class ReaderTask(Task):
    real: Sequence[RealWord]
    held: Sequence[RealWord]
    synthetic: SyntheticWords
    init: Path | None
    attention: bool

    kind = KIND
    batch_size = 64
    uses_muon = True
    learning_rate = 2e-3

    def __post_init__(self) -> None:
        self.settings = {"alphabet": ALPHABET, "attention": self.attention}

    def build(self) -> nn.Module:
        if self.init is None:
            return build(self.settings)
        network, self.settings = load_weights(self.init, KIND, build)
        return network

    def sample(self, rng: np.random.Generator, size: int) -> Batch:
        random = scalar_random(rng)
        real = random.choices(self.real, k=max(1, round(size * REAL_SHARE)))
        masks, textures, texts = self.synthetic.draw(random, max(1, size - len(real)))
        crops = [
            word.patch.padded(random.uniform(-0.04, 0.2), random.uniform(-0.06, 0.15))
            .jittered(random, random.uniform(0, 0.1))
            .rectified()
            for word in real
        ]
        texts = [word.text for word in real] + texts
        return {
            "real": np.stack(crops),
            "masks": masks,
            "textures": textures,
            "labels": np.array([ALPHABET.index(character) + 1 for character in "".join(texts)]),
            "lengths": [len(text) for text in texts],
        }

    def augment(self, batch: Batch) -> Batch:
        return batch | {"crops": worn_crops(batch)}

    def loss(self, network: nn.Module, batch: Batch) -> Tensor:
        chances = network(batch["crops"]).log_softmax(2).transpose(0, 1)
        steps, count = chances.shape[:2]
        lengths = batch["lengths"]
        total = functional.ctc_loss(
            chances, batch["labels"], (steps,) * count, lengths, reduction="sum", zero_infinity=True
        )
        return total / len(batch["labels"])

    def validate(self, network: nn.Module, device: torch.device) -> float:
        texts = WordReader(network, device, ALPHABET).read_patches([word.patch for word in self.held])
        metric = evalkit.Metric(PROTOCOL)
        # Data sets disagree on whether punctuation is transcribed, so it must not choose the weights.
        metric.update(list(map(_alphanumeric, texts)), [_alphanumeric(word.text) for word in self.held])
        return float(metric.compute()["wrr_caseless"])


def _alphanumeric(text: str) -> str:
    return "".join(filter(str.isalnum, text)) or text


def worn_crops(batch: Batch) -> Tensor:
    """A batch's real crops, then its synthetic ones. Real crops are worn already, and get less."""
    real = as_input(batch["real"])
    crops = torch.cat([real, paint(as_input(batch["masks"]), as_input(batch["textures"]))])
    strength = torch.ones(len(crops), 1, 1, 1, device=crops.device)
    strength[: len(real)] = REAL_WEAR
    return degrade(crops, strength)


def _read_source(images: Path, gt: Path) -> list[Example]:
    """Truth is either a list of cropped words or the transcribed boxes of whole scenes."""
    is_list = gt.is_file() and gt.suffix.lower() in {".csv", ".jsonl", ".tsv", ".txt"}
    likely, other = (PROTOCOL, "icdar2015-e2e") if is_list else ("icdar2015-e2e", PROTOCOL)
    try:
        return read_examples([(images, gt)], likely)
    except evalkit.InputError as error:
        try:
            return read_examples([(images, gt)], other)
        except evalkit.InputError:
            raise error from None


def _words(examples: Sequence[Example]) -> list[RealWord]:
    words = []
    for example in examples:
        if isinstance(example.truth, str):
            words.append(RealWord(Patch.cut(example.image), example.truth))
            continue
        quads, ignore = in_reading_order(example.truth["boxes"]), example.truth["ignore"]
        for quad, text, ignored in zip(quads, example.truth["texts"] or [], ignore, strict=False):
            if not ignored:
                words.append(RealWord(Patch.cut(example.image, quad), text))
    return words


def _is_learnable(word: RealWord) -> bool:
    on_its_side = word.patch.aspect < 1 / TALL and len(word.text) > 2
    return bool(word.text) and set(word.text) <= set(ALPHABET) and not on_its_side


def train(
    data: Sources,
    plan: Plan,
    *,
    init: Path | None = None,
    fonts: Sequence[Path] = (),
    words: Sequence[Path] = (),
    no_attention: bool = False,
) -> Position:
    examples = [example for images, gt in data for example in _read_source(images, gt)]
    training, held = hold_out(examples, plan.validation)
    real, held_words = list(filter(_is_learnable, _words(training))), _words(held)
    if not real or not held_words:
        raise evalkit.InputError.of(
            "no-samples",
            "both training and validation need words transcribed in ASCII",
            hint="give more images",
        )
    scenes = [example.image for example in training if not isinstance(example.truth, str)]
    synthetic = SyntheticWords(Typesetter(fonts, words, [word.text for word in real]), scenes)
    return fit(ReaderTask(real, held_words, synthetic, init, not no_attention), plan)
