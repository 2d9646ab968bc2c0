"""The one training loop: seeded, on a budget, resumable, and distributed under torchrun."""

import copy
import logging
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, Dataset

import evalkit

from .checkpoints import Checkpoint, Position
from .hardware import fast_dtype, mixed_precision, pick_device
from .layers import place
from .optimizer import Optimizer
from .plan import Plan
from .weight_files import Settings, save_weights

log = logging.getLogger(__name__)

WARM_UP = 0.03
DECAY = 0.7
MAX_GRADIENT_NORM = 5.0
AVERAGE_DECAY = 0.999

Batch = dict[str, Any]


class Task(ABC):
    """What one system adds to the loop. `kind` and `settings` go into the weights file."""

    kind: str
    settings: Settings
    batch_size = 8
    learning_rate = 1e-3
    weight_decay = 0.05
    uses_muon = False
    validations = 8
    averages_weights = True
    """Whether a moving average of the weights is validated and kept, in place of the last ones."""

    @abstractmethod
    def build(self) -> nn.Module:
        """A network ready to train. Torch is seeded by now."""

    @abstractmethod
    def sample(self, rng: np.random.Generator, size: int) -> Batch:
        """One batch, drawn with `rng` alone. This may run in a worker process, so it uses no GPU."""

    def augment(self, batch: Batch) -> Batch:
        """Alter a batch whose arrays are now tensors on the device. Runs in full precision."""
        return batch

    @abstractmethod
    def loss(self, network: nn.Module, batch: Batch) -> Tensor:
        """Runs under mixed precision. Calls `network` once, and none of its methods: it may be wrapped."""

    @abstractmethod
    def validate(self, network: nn.Module, device: torch.device) -> float:
        """A score from `evalkit.Metric`, higher being better. It may tune `settings`, as a threshold."""

    def after_step(self, network: nn.Module, progress: float) -> None:  # noqa: B027
        """A hook, as for pruning. `progress` runs from 0 to 1."""


def fit(task: Task, plan: Plan) -> Position:
    """Train `task`, and leave the weights that validated best in `plan.out`."""
    with _team(plan) as team:
        trainer = _Trainer(task, plan, team)
        position = trainer.run()
    if team.rank == 0:
        plan.checkpoint.unlink(missing_ok=True)
    return position


@dataclass(frozen=True)
class _Team:
    """This process among those that torchrun started."""

    device: torch.device
    rank: int = 0
    size: int = 1

    def agree(self, seconds: float) -> float:
        """The first process's clock, so that all share one learning rate and stop at one step."""
        if self.size == 1:
            return seconds
        shared = torch.tensor(seconds, device=self.device)
        distributed.broadcast(shared, 0)
        return shared.item()


@contextmanager
def _team(plan: Plan) -> Iterator[_Team]:
    device = pick_device(plan.device)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield _Team(device)
        return
    if device.type == "cuda":
        device = pick_device(f"cuda:{os.environ['LOCAL_RANK']}")
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield _Team(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()


@dataclass
class _Batches(Dataset[Batch]):
    """A batch depends only on the seed, the rank and the step, so a resumed run sees the same data."""

    sample: Callable[[np.random.Generator, int], Batch]
    size: int
    seed: int
    rank: int

    def __getitem__(self, step: int) -> Batch:
        batch = self.sample(np.random.default_rng([self.seed, self.rank, step]), self.size)
        return {
            key: torch.from_numpy(value) if isinstance(value, np.ndarray) else value
            for key, value in batch.items()
        }


def _unchanged(batch: Any) -> Any:
    return batch


def _use_one_thread(_worker: int) -> None:
    cv2.setNumThreads(0)


class _Trainer:
    def __init__(self, task: Task, plan: Plan, team: _Team) -> None:
        self.task, self.plan, self.team = task, plan, team
        torch.manual_seed(plan.seed)
        self.network = place(task.build(), team.device).train()
        self.kept = self.network
        networks = nn.ModuleDict({"network": self.network})
        if task.averages_weights:
            networks["average"] = self.kept = place(copy.deepcopy(self.network), team.device)
        self.parameters = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
        self.optimizer = Optimizer(self.parameters, task.weight_decay, task.uses_muon)
        self.scaler = torch.GradScaler(team.device.type, enabled=fast_dtype(team.device) == torch.float16)
        self.checkpoint = Checkpoint(plan.checkpoint, plan.recipe, networks, self.optimizer)
        self.position = self.checkpoint.resume()
        self.wrapped = DistributedDataParallel(self.network) if team.size > 1 else self.network
        self.averaged, self.current = _float_state(self.kept), _float_state(self.network)

    def run(self) -> Position:
        position, plan = self.position, self.plan
        if plan.steps == 0:
            self._validate()
            return position
        self._log(
            f"{'resuming at step ' + str(position.step) if position.step else 'training'} on "
            f"{self.team.size} × {self.team.device.type} in {fast_dtype(self.team.device)}"
        )
        batches = self._batches()
        started = time.monotonic() - position.seconds
        saved_at, losses = position.seconds, []
        while position.validations < self.task.validations:
            losses.append(self._step(next(batches)))
            position.step += 1
            position.seconds = self.team.agree(time.monotonic() - started)
            due = int(plan.progress(position.step, position.seconds) * self.task.validations)
            if due > position.validations:
                position.validations = due
                self._validate()
            elif position.seconds - saved_at < plan.checkpoint_seconds:
                continue
            loss = torch.stack(losses).mean().item()
            self._log(f"step {position.step}, {position.seconds:.0f} s: loss {loss:.4f}")
            if self.team.rank == 0 and position.validations < self.task.validations:
                self.checkpoint.save(position)
            saved_at, losses = position.seconds, []
        return position

    def _batches(self) -> Iterator[Batch]:
        plan, device = self.plan, self.team.device
        on_gpu = device.type == "cuda"
        spare_cores = min(8, (os.cpu_count() or 1) // self.team.size - 1) if on_gpu else 0
        loader = DataLoader(
            _Batches(self.task.sample, plan.batch_size or self.task.batch_size, plan.seed, self.team.rank),
            batch_size=None,
            sampler=count(self.position.step),
            num_workers=max(0, spare_cores) if plan.workers is None else plan.workers,
            collate_fn=_unchanged,
            pin_memory=on_gpu,
            worker_init_fn=_use_one_thread,
        )
        for batch in loader:
            yield {
                key: value.to(device, non_blocking=True) if isinstance(value, Tensor) else value
                for key, value in batch.items()
            }

    def _step(self, batch: Batch) -> Tensor:
        task, step = self.task, self.position.step
        progress = self.plan.progress(step, self.position.seconds)
        warmed = min(1, max(progress / WARM_UP, (step + 1) / 1000))
        for group in self.optimizer.param_groups:
            group["lr"] = (self.plan.learning_rate or task.learning_rate) * min(
                warmed, (1 - progress) / DECAY
            )
        torch.manual_seed(hash((self.plan.seed, self.team.rank, step)) % 2**32)
        batch = task.augment(batch)
        with mixed_precision(self.team.device):
            loss = task.loss(self.wrapped, batch)
        self.optimizer.zero_grad()
        torch.autograd.backward(self.scaler.scale(loss))
        self.scaler.unscale_(self.optimizer)
        nn.utils.clip_grad_norm_(self.parameters, MAX_GRADIENT_NORM)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        with torch.no_grad():
            task.after_step(self.network, self.plan.progress(step + 1, self.position.seconds))
            if task.averages_weights:
                # Early on the average is short, or it would be mostly the random start.
                torch._foreach_lerp_(self.averaged, self.current, max(1 - AVERAGE_DECAY, 15 / (step + 15)))
        return loss.detach()

    def _validate(self) -> None:
        if not all(tensor.isfinite().all() for tensor in self.current):
            raise evalkit.InputError.of(
                "bad-option", f"training diverged by step {self.position.step}", hint="lower --learning-rate"
            )
        if self.team.rank:
            return
        position = self.position
        with torch.no_grad():
            score = self.task.validate(self.kept.eval(), self.team.device)
        self.network.train()
        self._log(f"step {position.step}: validation score {score:.4f}")
        if position.best_score is None or score >= position.best_score:
            position.best_score = score
            record = {"seed": self.plan.seed, "step": position.step, "seconds": round(position.seconds)}
            settings = self.task.settings | {"training": record | {"validation_score": score}}
            save_weights(self.plan.out, self.task.kind, self.kept, settings)

    def _log(self, message: str) -> None:
        if self.team.rank == 0:
            log.info(message)


def _float_state(network: nn.Module) -> list[Tensor]:
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]
