import subprocess
import sys

import pytest
from support.files import run

from evalkit.baselines.weight_files import read_tensors

WITHOUT_EXTRA = (
    "import sys; sys.modules.update(dict.fromkeys(['torch', 'cv2', 'PIL', 'safetensors']));"
    "from evalkit.cli import main; main()"
)


def baseline(*arguments):
    return run("baseline", *arguments)


def test_without_the_extra_list_works_and_run_gives_the_install_command(tmp_path):
    command = [sys.executable, "-c", WITHOUT_EXTRA, "baseline"]
    assert "fusion-crann" in subprocess.check_output([*command, "list"], text=True)
    refused = subprocess.run([*command, "run", "fusion", ".", "-o", tmp_path], capture_output=True, text=True)
    assert refused.returncode == 1
    assert 'pip install ".[baselines]"' in refused.stderr


def test_an_unreadable_image_is_named_and_the_others_are_finished(signs, tmp_path):
    images, _ = signs
    (images / "img_2.png").write_text("not an image")
    result = baseline("run", "fusion", images, "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert "img_2.png" in result.stderr
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["res_img_1.txt", "res_img_3.txt"]


@pytest.mark.parametrize("name", ["crann", "fusion-crann"])
def test_truth_without_a_counted_word_is_refused(signs, tmp_path, name):
    images, gt = signs
    for file in gt.iterdir():
        file.write_text("0,0,384,0,384,256,0,256,###\n")
    result = baseline("train", name, "--images", images, "--gt", gt, "-o", tmp_path / "weights", "--steps", 1)
    assert result.exit_code == 1
    assert "no-samples" in result.stderr


@pytest.mark.parametrize(
    ("name", "kind", "options"),
    [
        ("fusion", "fusion", ["--imagenet", "none", "--crop", 64, "--scale", 0.2]),
        ("fusion", "fusion", ["--backbone", "resnet50", "--imagenet", "none", "--crop", 64, "--scale", 0.2]),
        ("crann", "crann", ["--no-attention"]),
        ("fusion-crann", "crann-refiner", []),
    ],
)
def test_trained_weights_run(signs, tmp_path, name, kind, options):
    images, gt = signs
    weights = tmp_path / "mine.safetensors"
    command = ["train", name, "--images", images, "--gt", gt, "-o", weights, "--steps", 1, "--batch-size", 2]
    assert baseline(*command, *options).exit_code == 0
    header = read_tensors(weights)[1]
    assert (header["kind"], header["settings"]["training"]["step"]) == (kind, 1)
    assert (
        baseline("run", name, images / "img_1.png", "-o", tmp_path / "out", "--weights", weights).exit_code
        == 0
    )
    assert "already exists" in baseline(*command).stderr
