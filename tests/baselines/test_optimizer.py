import pytest
import torch
from torch import nn

from evalkit.baselines.optimizer import Optimizer, orthogonalise


@pytest.mark.parametrize("shape", [(32, 16, 3, 3), (96, 32, 1, 1), (32, 80)])
@pytest.mark.parametrize("has_bf16", [False, True])
def test_orthogonalising_keeps_the_directions_and_evens_out_their_sizes(monkeypatch, shape, has_bf16):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape).flatten(1), full_matrices=False)
    gradient = (left * torch.logspace(-4, -3, 32) @ right).view(shape)
    step = orthogonalise(gradient).float().flatten(1) / max(left.shape[0], right.shape[1]) ** 0.5
    assert torch.allclose(left.T @ step @ right.T, torch.eye(32), atol=0.35)


def test_a_zero_gradient_gives_no_step():
    assert not orthogonalise(torch.zeros(32, 32)).any()


def stepped(muon, gradient_scale=1.0):
    torch.manual_seed(0)
    parameters = [nn.Parameter(torch.zeros(shape)) for shape in ((32, 64), (2, 64), (64,))]
    optimizer, scaler = Optimizer(parameters, 0.1, muon), torch.GradScaler("cpu")
    scaler.scale(
        sum((each * torch.randn_like(each)).sum() for each in parameters) * gradient_scale
    ).backward()
    scaler.step(optimizer)
    return parameters


def test_only_large_matrices_leave_adamw():
    assert list(map(torch.equal, stepped(muon=True), stepped(muon=False))) == [False, True, True]


def test_an_overflow_in_half_precision_changes_no_weight():
    assert all(parameter.any() for parameter in stepped(muon=True))
    assert not any(parameter.any() for parameter in stepped(muon=True, gradient_scale=torch.inf))
