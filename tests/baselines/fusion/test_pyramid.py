import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from evalkit.baselines import fusion
from evalkit.baselines.fusion.pyramid import decode_levels, join, levels
from evalkit.baselines.fusion.targets import encode
from evalkit.baselines.quads import overlaps, upright
from evalkit.baselines.systems import Detections

WHOLE, HALVES = [upright(0, 0, 400, 100)], [upright(0, 0, 190, 100), upright(210, 0, 400, 100)]


@pytest.mark.parametrize(("height", "heights"), [(720, [720, 240, 80, 27]), (61, [61, 20]), (1, [1])])
def test_levels_end_where_no_large_word_fits(height, heights):
    assert [len(level) for level in levels(np.zeros((height, 1280, 3), np.uint8))] == heights


def test_a_smaller_level_adds_its_large_words_and_no_others():
    small, large = upright(4, 4, 40, 16), upright(4, 28, 60, 58)
    coarse = encode(np.array([small, large]), np.zeros(2, bool), 64)[:6]
    found = decode_levels([np.zeros((6, 48, 48), np.float32), coarse])
    assert np.allclose(found.boxes, [3 * large], atol=0.01)


@pytest.mark.parametrize(
    ("fine", "coarse_score", "expected"),
    [(HALVES, 0.93, WHOLE), (HALVES, 0.8, HALVES), (HALVES[:1], 0.8, WHOLE)],
    ids=["a split word", "two sure words", "a scrap"],
)
def test_a_large_box_against_the_boxes_in_it(fine, coarse_score, expected):
    elsewhere = upright(0, 200, 50, 220)
    found = join(
        Detections(np.array([*fine, elsewhere]), np.array([0.95] * len(fine) + [0.7])),
        Detections(np.array(WHOLE), np.array([coarse_score])),
    )
    assert np.array_equal(found.boxes, [*expected, elsewhere])


def test_the_bundled_detector_finds_a_headline_and_its_small_print():
    picture = Image.new("RGB", (900, 420), (235, 230, 215))
    pen, boxes = ImageDraw.Draw(picture), []
    for text, place, size in (("HOTEL", (50, 20), 250), ("entrance", (80, 340), 30)):
        font = ImageFont.load_default(size)
        pen.text(place, text, (30, 30, 90), font)
        boxes.append(upright(*np.add(pen.textbbox(place, text, font), [-2, -2, 2, 2])))
    found = fusion.load(device="cpu").detect(np.array(picture))
    assert len(found.boxes) == 2
    assert all(overlaps(box, found.boxes)[1].max() > 0.5 for box in boxes)
