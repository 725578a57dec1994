"""Patterns as values: loading, operators, integers, pickles and files."""

import copy
import pickle
import random
from collections import Counter
from pathlib import Path

import pytest

import lifeleap as life

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


def naive_step(cells):
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in around)
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells)}


def random_cells(seed):
    chance = random.Random(seed)
    return {(chance.randrange(-20, 20), chance.randrange(-20, 20)) for _ in range(600)}


@pytest.mark.parametrize("seed", range(5))
def test_advancing_agrees_with_a_naive_stepper(seed):
    cells = start = random_cells(seed)
    for _ in range(30 + seed):
        cells = naive_step(cells)
    assert set(life.from_cells(start).advance(30 + seed).cells()) == cells


def test_the_operators_are_those_of_sets():
    left, right = random_cells(1), random_cells(2)
    a, b = life.from_cells(left), life.from_cells(right)
    assert set((a | b).cells()) == set((a + b).cells()) == left | right
    assert set((a & b).cells()) == left & right
    assert set((a - b).cells()) == left - right
    assert set((a ^ b).cells()) == left ^ right
    assert a and not a - a
    with pytest.raises(TypeError):
        a | left


@pytest.mark.parametrize(
    "far", [2**63 - 3, 2**63, -(2**63), 10**100, -(2**15000)], ids=int.bit_length
)
def test_integers_of_any_size_go_in_and_come_out(far):
    moved = life.load("glider").shift(far, -far).with_generation(far)
    assert moved.bounds == (far, -far, 3, 3) and moved.generation == far
    assert moved.is_alive(far + 1, -far) and not moved.is_alive(far, -far)
    assert "5 cells" in repr(moved) and "population=5" in repr(moved.info())


def test_a_number_may_be_text_or_an_exact_float():
    glider = life.load("glider")
    assert glider.advance("2^100") == glider.shift(2**98, 2**98)
    assert glider.advance(1e6).generation == 10**6
    for inexact in (1e30, 0.5, float("nan")):
        with pytest.raises(life.InvalidError, match="not an exact integer"):
            glider.advance(inexact)


def test_equal_patterns_hash_alike():
    glider = life.load("glider")
    same = [
        life.from_cells(GLIDER),
        glider.advance(400).shift(-100, -100),
        life.Pattern("bo$2bo$3o!"),
    ]
    assert {glider, *same} == {glider}
    assert len({hash(glider.shift(x, 0)) for x in range(50)}) == 50
    assert glider != glider.advance() and glider != "glider"


def facts(pattern):
    cells = pattern.cells()
    return cells, pattern.rule, pattern.generation, pattern.name, pattern.author, pattern.comments


@pytest.mark.parametrize(
    "make",
    [
        lambda: life.load("gosper-gun").at(1001).shift(-(10**50), 7),
        lambda: life.from_cells([(0, 0, "red"), (5, -3, (1, 2, 3)), (9, 9)]),
        lambda: life.from_cells([(0, 0, 1), (1, 0, 2), (-2, 0, 3)], rule="WireWorld"),
        lambda: life.from_cells([(0, 0, 1), (1, 0, 4)], rule="LifeHistory"),
        lambda: life.load("glider").with_board((12, 10), "wrap").advance(33),
        lambda: life.load("glider", rule="B036/S23").advance(3),
        lambda: life.from_cells([]).with_generation(-5),
        lambda: life.load("o!").with_description("a dot", author="é", comments=["one", "two"]),
    ],
)
def test_a_pickle_keeps_everything(make):
    pattern = make()
    restored = pickle.loads(pickle.dumps(pattern))
    assert type(restored) is life.Pattern and facts(restored) == facts(pattern)
    assert restored.advance(5) == pattern.advance(5) and copy.deepcopy(pattern) == pattern


def test_a_pickle_carries_a_rule_file_that_came_with_the_pattern():
    table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n100002\n"
    pickled = pickle.dumps(life.load(f"x = 1, y = 1, rule = Fade\nA!\n{table}"))
    assert pickle.loads(pickled).advance().cells() == [(0, 0, 2)]


def test_a_pickle_of_the_first_version_opens():
    pattern = pickle.loads((Path(__file__).parent / "glider-v1.pickle").read_bytes())
    assert (set(pattern.cells()), pattern.generation) == ({(x + 1, y + 1) for x, y in GLIDER}, 4)


def test_files_are_named_by_text_or_by_path(tmp_path):
    glider, path = life.load("glider"), tmp_path / "ship é.mc.gz"
    assert glider.save(path) is None
    assert life.load(path) == life.load(str(path)) == life.load(glider.text("mc")) == glider
    assert glider.save("-", format="png").startswith(b"\x89PNG")
    assert glider.paste(path, 10, 0).population == 10
    with pytest.raises(FileNotFoundError):
        life.load(Path("glider"))


def test_arguments_take_pythons_own_shapes():
    gun = life.load("gosper-gun")
    assert gun.crop(gun.bounds) == gun and gun.count(region=(0, 0, 2, 9)) == 4
    assert gun.count(region="0,0,2,9", at=None) == 4
    assert life.soup(size=(4, 3), density=1.0, seed=1).population == 12
    assert gun.paint((255, 0, 0)).colour(0, 4) == "#ff0000"
    assert gun.plot(from_=1, to=3, format="csv").split()[1] == "1,39"
    assert gun.shift(dy=2, dx=1).normalise() == gun and gun.offset_to(gun.shift(1, 2)) == (1, 2)
    assert next(life.rules("B/S", "B12345678/S012345678")) == life.rule("b/s")
