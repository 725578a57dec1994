"""NumPy and pandas."""

import gc
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import lifeleap as life

CHANCE = np.random.default_rng(1970)


@pytest.mark.parametrize(("rule", "states"), [("B3/S23", 2), ("23/3/256", 256)])
@pytest.mark.parametrize(("x", "y"), [(0, 0), (-37, 11), (10**30 + 5, -(10**30))])
def test_states_go_in_and_out_cell_for_cell(rule, states, x, y):
    array = CHANCE.integers(states, size=(70, 131))
    pattern = life.from_numpy(array, x, y, rule=rule)
    cells = [
        (x + int(column), y + int(row), array[row, column]) for row, column in np.argwhere(array)
    ]
    assert pattern.cells() == [cell if states > 2 else cell[:2] for cell in cells]
    assert np.array_equal(pattern.to_numpy(), array)
    assert np.array_equal(pattern.to_numpy((x - 3, y + 9, 50, 70)), np.pad(array, 9)[18:88, 6:56])


def test_any_layout_and_any_type_of_whole_numbers_will_do():
    array = life.load("acorn").to_numpy()
    for same in (
        array > 0,
        array.astype(">i8"),
        array * 1.0,
        array.tolist(),
        np.asfortranarray(array),
    ):
        assert life.from_numpy(same) == life.load("acorn")
    assert life.from_numpy(array[::-1]) == life.load("acorn").transform("flip-y").normalise()
    assert life.from_cells(np.argwhere(array.T)) == life.load("acorn")
    assert life.from_numpy(np.zeros((4, 0))).to_numpy().shape == (0, 0)


def test_colours_go_in_and_out():
    pixels = CHANCE.integers(256, size=(40, 45, 4), dtype=np.uint8)
    pixels[0, 0] = 0
    pixels[..., 3] = 255
    pixels[5:9, 3:44] = 0
    pattern = life.from_numpy(pixels)
    assert np.array_equal(pattern.to_numpy(colours=True), pixels)
    assert (
        pattern.colour(0, 0) == "#000000"
        and pattern.colour(2, 1) == f"#{pixels[1, 2, :3].tobytes().hex()}"
    )
    assert life.from_numpy(pixels[..., :3]) == pattern.unset(0, 0)
    assert life.load("o!").to_numpy(colours=True).tolist() == [[[255] * 4]]


@pytest.mark.parametrize(
    "array", [[1, 0], [[-1]], [[256]], [[0.5]], [[np.nan]], [["o"]], [[2]], np.ones((2, 2, 2))]
)
def test_an_array_that_is_no_pattern_is_refused(array):
    with pytest.raises(life.InvalidError):
        life.from_numpy(array)


def test_an_array_is_the_callers_own():
    glider = life.load("glider")
    array = glider.to_numpy()
    gc.collect()
    array[0, 0] = 1
    assert array.sum() == 6 and glider.to_numpy().sum() == 5


def test_an_array_too_large_for_memory_is_refused_and_a_region_is_not():
    gun = life.load("gosper-gun").at(2**40)
    with pytest.raises(life.LimitError, match="`region=`"):
        gun.to_numpy()
    assert gun.to_numpy((0, 0, 40, 20)).sum() == gun.count(region=(0, 0, 40, 20)) > 36


def test_numpy_is_optional():
    code = "import sys, lifeleap; assert 'numpy' not in sys.modules; sys.modules['numpy'] = None\n"
    code += "lifeleap.load('glider').to_numpy()"
    outcome = subprocess.run([sys.executable, "-I", "-c", code], capture_output=True, text=True)
    assert "pip install numpy" in outcome.stderr


def test_a_census_and_a_growth_table_are_data_frames():
    census = pd.DataFrame(life.load("r-pentomino").settle().census)
    assert list(census.columns) == ["apgcode", "name", "count", "headings"]
    assert census.set_index("name")["count"]["block"] == 8
    samples = pd.DataFrame(life.load("glider").growth().samples)
    assert list(samples.columns) == ["generation", "population"] and set(samples.population) == {5}
    found = life.search(seed="a", range=range(20))
    assert pd.DataFrame(found.census)["count"].sum() == found.objects
