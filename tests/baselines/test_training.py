import dataclasses
import runpy
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import evalkit
from evalkit.baselines import hardware, optimizer
from evalkit.baselines.plan import Plan
from evalkit.baselines.training import fit
from evalkit.baselines.weight_files import read_tensors

SCRIPT = Path(__file__).with_name("toy_task.py")
Toy = runpy.run_path(str(SCRIPT))["Toy"]


@pytest.fixture
def plan(tmp_path):
    return Plan(tmp_path / "weights", steps=80, device="cpu")


def same_weights(first, second):
    ours, theirs = load_file(first), load_file(second)
    return all(torch.equal(ours[key], theirs[key]) for key in ours)


def test_it_learns_and_the_seed_decides_the_weights(plan, tmp_path):
    assert fit(Toy(), plan).best_score > -0.005
    for seed in (0, 1):
        fit(Toy(), dataclasses.replace(plan, out=tmp_path / "again", seed=seed))
        assert same_weights(plan.out, tmp_path / "again") == (seed == 0)


@pytest.mark.parametrize("uses_muon", [False, True])
def test_a_killed_run_resumes_to_the_same_weights(plan, tmp_path, monkeypatch, uses_muon):
    monkeypatch.setattr(Toy, "uses_muon", uses_muon)
    monkeypatch.setattr(optimizer, "MIN_SIDE", 2)
    fit(Toy(), dataclasses.replace(plan, out=tmp_path / "unbroken"))
    with pytest.raises(KeyboardInterrupt):
        fit(Toy(dies_at=0.55), plan)
    with pytest.raises(evalkit.InputError, match="other data or options"):
        fit(Toy(), dataclasses.replace(plan, recipe="another"))
    resumed = Toy()
    fit(resumed, plan)
    assert len(resumed.seen) < 50
    assert same_weights(plan.out, tmp_path / "unbroken")
    assert not plan.checkpoint.exists()


def test_the_best_validation_is_kept_not_the_last(plan):
    fit(Toy(scores=[1, 2, 9, 3, 3, 3, 3, 3]), plan)
    assert read_tensors(plan.out)[1]["settings"]["training"]["step"] == 30


def test_the_first_budget_to_run_out_ends_training(plan):
    assert Plan(plan.out, minutes=1, steps=100).progress(step=10, seconds=30) == 0.5
    assert Plan(plan.out).progress(step=10, seconds=3600) == 1
    assert fit(Toy(), dataclasses.replace(plan, minutes=1e-9)).step == 1


def test_divergence_is_an_error_and_writes_no_weights(plan):
    with pytest.raises(evalkit.InputError, match="diverged"):
        fit(Toy(), dataclasses.replace(plan, learning_rate=1e30))
    assert not plan.out.exists()


@pytest.mark.parametrize(("has_bf16", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_precision_follows_the_processor(monkeypatch, has_bf16, dtype):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    with hardware.mixed_precision(torch.device("cpu")):
        assert (torch.eye(2) @ torch.eye(2)).dtype == dtype


def test_two_processes_under_torchrun_share_gradients_not_data(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    subprocess.run([sys.executable, "-m", "torch.distributed.run", *options, SCRIPT, tmp_path], check=True)
    first, second = (load_file(tmp_path / f"rank{rank}") for rank in (0, 1))
    assert torch.equal(first["last"], second["last"])
    assert not torch.equal(first["first_batch"], second["first_batch"])
    assert (tmp_path / "weights").exists()
