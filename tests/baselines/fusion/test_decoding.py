import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from evalkit.baselines.fusion.decoding import decode, suppress
from evalkit.baselines.fusion.targets import encode
from evalkit.baselines.quads import in_reading_order, overlaps, to_quads, upright


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(12, 180), st.floats(12, 60), st.floats(-3.1, 3.1), st.floats(120, 136), st.integers(0, 3))
def test_targets_decode_back_to_their_box(width, height, angle, centre, first_corner):
    quad = to_quads(np.array([[centre, 128]]), np.array([[width, height]]), np.array([angle]))[0]
    written = in_reading_order([np.roll(quad[::-1], first_corner, 0)])
    found = decode(encode(written, np.array([False]), 256)[:6])
    assert len(found.boxes) == 1
    assert overlaps(quad, found.boxes)[1][0] > 0.98


def test_touching_words_stay_apart():
    quads = np.array([upright(10, 10, 70, 30), upright(70, 10, 120, 30), upright(10, 30, 120, 50)])
    found = decode(encode(quads, np.zeros(3, bool), 128)[:6])
    assert len(found.boxes) == 3
    assert all(overlaps(quad, found.boxes)[1].max() > 0.99 for quad in quads)


def test_a_bridge_of_text_cells_does_not_join_two_words():
    quads = np.array([upright(10, 10, 70, 30), upright(70, 10, 120, 30)])
    maps = encode(quads, np.zeros(2, bool), 128)[:6]
    for column in range(16, 19):
        maps[:, 4, column] = maps[:, 4, 15] + np.array([0, 4, 0, -4, 0, 0]) * (column - 15)
    assert maps[0, 4, 10:25].all()
    assert len(decode(maps.clip(0)).boxes) == 2


def test_dont_cares_carry_no_loss_and_cut_words_no_box_loss():
    quads = np.array([upright(8, 8, 48, 24), upright(30, 40, 100, 60)])
    maps = encode(quads, np.array([True, False]), 64)
    assert not maps[6, 2:6, 2:12].any()
    assert maps[0, 12, 12] == 1 and maps[6, 12, 12] > 0
    assert not maps[7].any()


def test_only_the_gap_within_a_line_weighs_more():
    quads = np.array([upright(8, 8, 56, 32), upright(64, 8, 120, 32), upright(8, 32, 56, 56)])
    maps = encode(quads, np.zeros(3, bool), 128)
    rows, columns = np.nonzero((maps[6] > 1) & (maps[0] == 0))
    assert {14, 15} <= set(columns) <= set(range(12, 18))
    assert set(rows) <= set(range(3, 7))


def test_a_word_that_only_grazes_the_crop_gives_no_negative_distance():
    maps = encode(np.array([upright(-100, 8, 1, 24)]), np.array([False]), 64)
    assert maps[0].any()
    assert maps[1:5].min() == 0


def test_near_duplicates_merge_by_weight_and_fragments_go():
    quads = np.array([upright(0, 0, 100, 20), upright(8, 0, 108, 20), upright(5, 2, 25, 18)])
    found = suppress(quads, np.array([0.9, 0.8, 0.7]), np.array([3.0, 1.0, 0.5]))
    assert np.allclose(found.boxes, [upright(2, 0, 102, 20)])


def test_a_blank_map_gives_no_boxes():
    assert decode(np.zeros((6, 8, 8), np.float32)).boxes.shape == (0, 4, 2)
