"""Training the detector."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

import evalkit

from ..checkpoints import Position
from ..datasets import Example, Sources, hold_out, read_examples
from ..layers import channels_first
from ..lettering import Typesetter
from ..plan import Plan
from ..randomness import scalar_random, uniform
from ..thresholds import best_threshold
from ..training import Batch, Task, fit
from ..weight_files import Settings
from .detector import KIND, FusionDetector, load_network
from .network import FusionNetwork, detection_loss
from .scenes import Scenes
from .targets import encode

PROTOCOL = "icdar2015"


class DetectorTask(Task):
    kind = KIND
    uses_muon = True
    learning_rate = 2e-3
    validations = 4
    weight_decay = 0.1

    def __init__(
        self, scenes: Scenes, held: Sequence[Example], settings: Settings, init: Path | None, imagenet: str
    ) -> None:
        self.scenes, self.held, self.settings, self.init, self.imagenet = (
            scenes,
            held,
            settings,
            init,
            imagenet,
        )

    def build(self) -> nn.Module:
        if self.init:
            network, earlier = load_network(self.init)
            self.settings["backbone"] = earlier["backbone"]
        else:
            network = FusionNetwork(self.settings["backbone"])
            network.backbone.load_imagenet(self.imagenet)
        if self.init or self.imagenet != "none":
            # The stem's edge filters need no change, and its gradients are the dearest.
            network.backbone.conv1.requires_grad_(False)
            network.backbone.bn1.requires_grad_(False)
        return network

    def sample(self, rng: np.random.Generator, size: int) -> Batch:
        random = scalar_random(rng)
        drawn = [self.scenes.draw(random) for _ in range(size)]
        return {
            "images": np.stack([crop for crop, _, _ in drawn]),
            "targets": np.stack([encode(quads, ignore, self.scenes.side) for _, quads, ignore in drawn]),
        }

    def augment(self, batch: Batch) -> Batch:
        images = channels_first(batch["images"])
        images = images.lerp_(images.mean(1, keepdim=True), uniform(images, -0.5, 1, 0.6))
        images = torch.where(uniform(images, 1, 1, 0.2) > 0, images.flip(1), images)
        images = images.clamp_(0, 1).pow_(uniform(images, -0.45, 0.45).exp())
        tint = 1 + 0.05 * torch.randn(len(images), 3, 1, 1, device=images.device)
        contrast = uniform(images, -0.55, 0.3).exp() * tint
        images = images.mul_(contrast).add_(0.4 * (1 - contrast) + uniform(images, -0.13, 0.13))
        # One field of noise serves the whole batch: drawing one for each crop took a tenth of a step.
        noise = torch.randn(images.shape[1:], device=images.device)
        images = images.addcmul_(noise, uniform(images, 0, 0.035, 0.3)).clamp_(0, 1)
        return batch | {"images": images.contiguous(memory_format=torch.channels_last)}

    def loss(self, network: nn.Module, batch: Batch) -> Tensor:
        return detection_loss(network(batch["images"]), batch["targets"])

    def validate(self, network: nn.Module, device: torch.device) -> float:
        detector = FusionDetector(network, device, self.settings)
        found = [detector.detect(example.image) for example in self.held]
        self.settings["threshold"], score = best_threshold(
            found, [each.truth for each in self.held], PROTOCOL
        )
        return score


def split_scenes(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """Training and validation images. The first source sets the standard: it alone gives validation."""
    training, held = hold_out([example for example in examples if example.source == 0], share)
    return training + [example for example in examples if example.source], held


def fold_of(example: Example) -> int:
    return 1 + int(example.lot * 2**32) % 2


def transcriptions(examples: Sequence[Example]) -> list[str]:
    return [text for example in examples for text in example.truth["texts"] or [] if text != "###"]


def train(
    data: Sources,
    plan: Plan,
    *,
    backbone: str = "resnet18",
    imagenet: str = "hub",
    init: Path | None = None,
    crop: int = 384,
    scale: float = 1.0,
    fold: int | None = None,
    fonts: Sequence[Path] = (),
    words: Sequence[Path] = (),
) -> Position:
    if crop % 32:
        raise evalkit.InputError.of("bad-option", f"--crop must be a multiple of 32, not {crop}")
    training, held = split_scenes(read_examples(data, PROTOCOL), plan.validation)
    training = [example for example in training if fold in (None, fold_of(example))]
    if not training:
        raise evalkit.InputError.of("no-samples", f"fold {fold} has no images")
    scenes = Scenes(training, Typesetter(fonts, words, transcriptions(training)), crop)
    settings = {"backbone": backbone, "scale": scale, "fold": fold}
    return fit(DetectorTask(scenes, held, settings, init, imagenet), plan)
