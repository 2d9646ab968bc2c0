"""The bundled weights, through the runner, on words that the tests render."""

import numpy as np
import pytest
from PIL import Image

import evalkit
from evalkit import baselines


@pytest.mark.parametrize(
    ("name", "options", "protocol"),
    [("fusion", {}, "icdar2015"), ("fusion-crann", {"read": True}, "icdar2015-e2e")],
)
def test_rendered_words_are_found_and_read(signs, tmp_path, name, options, protocol):
    images, gt = signs
    report = baselines.run(name, images, tmp_path / "out", draw=True, **options)
    assert report == baselines.RunReport(3)
    assert evalkit.score(tmp_path / "out", gt=gt, protocol=protocol).metrics["f_measure"] == 1
    assert (evalkit.load(tmp_path / "out", protocol, role="submission")["img_1"]["scores"] > 0.5).all()
    assert (np.array(Image.open(tmp_path / "out" / "drawn" / "img_1.jpg"))[..., 1] > 245).any()


def test_boxes_are_in_the_originals_pixels_at_another_scale(sign, tmp_path):
    picture, truth = sign
    picture.resize((1920, 1280)).save(tmp_path / "large.png")
    baselines.run("fusion", tmp_path / "large.png", tmp_path / "out", scale=0.2)
    metric = evalkit.Metric("icdar2015")
    metric.update(
        [evalkit.load(tmp_path / "out", "icdar2015", role="submission")["large"]], [5 * truth["boxes"]]
    )
    assert metric.compute()["f_measure"] == 1


@pytest.mark.parametrize("name", ["fusion", "fusion-crann"])
def test_a_tenth_of_the_scale_loses_small_words(signs, tmp_path, name):
    images, gt = signs
    baselines.run(name, images, tmp_path / "out", scale=0.1)
    assert evalkit.score(tmp_path / "out", gt, "icdar2015").metrics["recall"] < 0.5


def test_cropped_words_are_read_even_on_their_side(sign, tmp_path):
    picture, truth = sign
    for index, box in enumerate(truth["boxes"]):
        picture.crop((*box[0], *box[2])).rotate(90 * (index == 0), expand=True).save(
            tmp_path / f"{index}.png"
        )
    baselines.run("crann", tmp_path, tmp_path / "out")
    words = evalkit.load(tmp_path / "out", "icdar2015-words", role="submission")
    assert [words[f"{index}.png"] for index in range(3)] == truth["texts"]


@pytest.mark.parametrize("name", ["fusion-crann", "crann"])
def test_images_of_any_shape_are_taken(tmp_path, name):
    for width, height in ((1, 1), (900, 2), (3, 500), (33, 47)):
        Image.new("L", (width, height), 200).save(tmp_path / f"{width}.png")
    assert baselines.run(name, tmp_path, tmp_path / "out") == baselines.RunReport(4)


def test_mistakes_are_refused_before_anything_is_written(signs, tmp_path):
    images, gt = signs
    out = tmp_path / "out"
    with pytest.raises(evalkit.InputError, match="fusion does not take --read"):
        baselines.run("fusion", images, out, read=True)
    with pytest.raises(evalkit.InputError, match="no device 'tpu'"):
        baselines.run("crann", images, out, device="tpu")
    with pytest.raises(evalkit.InputError, match="exists already"):
        baselines.run("fusion", images, gt)
    with pytest.raises(evalkit.InputError, match="named after an image"):
        baselines.run("fusion-crann", (images / "img_3.png").rename(images / "x.png"), out, refine=gt)
    (images / "img_1.jpg").touch()
    with pytest.raises(evalkit.InputError, match="would be one sample"):
        baselines.run("fusion", images, out)
    assert not out.exists()
