import numpy as np
import pytest
import torch
from PIL import Image

from evalkit.baselines.fusion.decoding import decode
from evalkit.baselines.fusion.detector import FusionDetector
from evalkit.baselines.fusion.network import FusionNetwork, detection_loss
from evalkit.baselines.fusion.targets import encode
from evalkit.baselines.layers import channels_first, for_inference, place
from evalkit.baselines.quads import overlaps

CPU = torch.device("cpu")


@pytest.mark.parametrize(
    ("name", "parameters"), [("resnet18", 11_176_512), ("resnet34", 21_284_672), ("resnet50", 23_508_032)]
)
def test_each_backbone_is_the_published_one_and_folds_exactly(name, parameters):
    torch.manual_seed(0)
    network, images = FusionNetwork(name), torch.rand(2, 3, 32, 64)
    assert sum(parameter.numel() for parameter in network.backbone.parameters()) == parameters
    network(images).sum().backward()
    assert all(parameter.grad is not None for parameter in network.parameters())
    expected = network.eval()(images)
    assert expected.shape == (2, 6, 8, 16)
    assert torch.allclose(for_inference(network, CPU)(images), expected, atol=1e-3)


def test_the_detector_overfits_one_crop(sign):
    picture, truth = sign
    image = np.array(picture.crop((50, 130, 178, 258)).resize((64, 64), Image.Resampling.BOX))
    quads = (truth["boxes"][2:] - (50, 130)) / 2
    targets = torch.from_numpy(encode(quads, np.array([False]), 64))[None]
    torch.manual_seed(0)
    network = place(FusionNetwork("resnet18"), CPU)
    optimizer = torch.optim.Adam([*network.stages.parameters(), *network.head.parameters()], 1e-2, fused=True)
    network.backbone.requires_grad_(False)
    for _ in range(40):
        optimizer.zero_grad()
        detection_loss(network(channels_first(torch.from_numpy(image)[None])), targets).backward()
        optimizer.step()
    found = decode(FusionDetector(network, CPU, {}).maps(image))
    assert len(found.boxes) == 1
    assert overlaps(quads[0], found.boxes)[1][0] > 0.7
