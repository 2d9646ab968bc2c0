"""AdamW, with Muon's orthogonalised steps (Jordan et al., 2024) for the large matrices if asked."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .hardware import fast_dtype

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 5
ADAM_STEP_SIZE = 0.2
"""The root mean square of a typical AdamW step. Matching it lets both share one learning rate."""
MIN_SIDE = 32
"""Narrower matrices are first and last layers, which do better with AdamW."""


class Optimizer(torch.optim.AdamW):
    """torch's own Muon takes no convolutions, and works in bfloat16 even where that is emulated."""

    def __init__(self, parameters: Sequence[nn.Parameter], weight_decay: float, muon: bool) -> None:
        matrices = [parameter for parameter in parameters if parameter.ndim > 1]
        vectors = [parameter for parameter in parameters if parameter.ndim <= 1]
        groups = [
            {"params": matrices, "weight_decay": weight_decay},
            {"params": vectors, "weight_decay": 0.0},
        ]
        super().__init__(groups, fused=True)
        self.orthogonalised = [each for each in matrices if muon and min(each.flatten(1).shape) >= MIN_SIDE]
        # Makes the gradient scaler skip a step that overflowed, which it otherwise leaves to AdamW's kernel.
        self._step_supports_amp_scaling = False

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        rate, decay = self.param_groups[0]["lr"], self.param_groups[0]["weight_decay"]
        for parameter in self.orthogonalised:
            if parameter.grad is not None:
                state = self.state[parameter]
                if not state:
                    state |= {"step": torch.zeros(()), "exp_avg": torch.zeros_like(parameter)}
                momentum = state["exp_avg"].lerp_(parameter.grad, 1 - MOMENTUM)
                direction = orthogonalise(parameter.grad.lerp_(momentum, MOMENTUM))
                parameter.mul_(1 - rate * decay).sub_(direction, alpha=rate * ADAM_STEP_SIZE)
                parameter.grad = None
        return super().step(closure)


def orthogonalise(filters: Tensor) -> Tensor:
    """The same singular vectors with about equal singular values, and a root mean square near 1."""
    as_stored = filters.movedim(1, -1)
    matrix = as_stored.flatten(1)
    matrix = (matrix / torch.linalg.vector_norm(matrix).clamp_min(1e-12)).to(fast_dtype(filters.device))
    is_tall = matrix.shape[0] > matrix.shape[1]
    wide = matrix.T if is_tall else matrix
    linear, cubic, quintic = NEWTON_SCHULZ
    for _ in range(ITERATIONS):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    scaled: Tensor = (wide.T if is_tall else wide) * wide.shape[1] ** 0.5
    return scaled.reshape(as_stored.shape).movedim(-1, 1)
