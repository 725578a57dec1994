"""Exceptions and warnings."""

import errno
import pickle

import pytest

import lifeleap as life

GLIDER = life.load("glider")


def test_an_exception_carries_the_hint():
    with pytest.raises(ValueError) as caught:
        life.load("glidr")
    error = caught.value
    assert isinstance(error, life.Error) and "glider" in error.hint and error.hint in str(error)


def test_a_fault_in_a_file_has_its_place_also_after_a_pickle(tmp_path):
    (tmp_path / "bad.rle").write_text("x = 3, y = 1\n2o?!")
    with pytest.raises(life.ParseError) as caught:
        life.load(tmp_path / "bad.rle")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column, str(error)) == (2, 3, str(caught.value))


def test_a_failed_write_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        GLIDER.save(tmp_path / "nowhere" / "glider.rle")
    assert pickle.loads(pickle.dumps(caught.value)).hint == caught.value.hint != ""
    with pytest.raises(OSError) as caught:
        life.load(tmp_path)
    assert caught.value.errno in (errno.EISDIR, errno.EACCES)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: GLIDER.shift(1), "missing argument 'dy'"),
        (lambda: GLIDER.shift(1, 2, 3), "3 positional arguments, but it takes 2"),
        (lambda: GLIDER.shift(1, 2, dx=1), "two values for argument 'dx'"),
        (lambda: GLIDER.identify(mx=5), "did you mean `max=`"),
        (lambda: GLIDER.shift([], 2), "argument 'dx': expected an integer, not list"),
        (lambda: GLIDER.advance(True), "not bool"),
        (lambda: GLIDER.crop((1, 2, 3)), "expected a region"),
        (lambda: life.load(5), "expected a Pattern, text or a path, not int"),
        (lambda: life.from_cells([1, 2]), "expected a cell"),
    ],
)
def test_a_wrong_call_is_a_type_error(misuse, message):
    with pytest.raises(TypeError, match=message):
        misuse()


def test_a_limit_names_its_way_out_in_pythons_words():
    far = life.load("gosper-gun").at(2**32)
    with pytest.raises(life.LimitError, match="`region=`"):
        far.cells()
    with pytest.raises(life.LimitError, match="`region=`"):
        far.text()


def test_the_memory_limit_holds_also_for_older_patterns():
    try:
        life.configure(memory=2 << 20)
        with pytest.raises(MemoryError, match=r"configure\(memory=\)"):
            GLIDER.to_numpy((0, 0, 1440, 1456))
    finally:
        life.configure()
    assert GLIDER.advance(4) == GLIDER.shift(1, 1)


def test_a_warning_points_at_the_callers_line():
    board = GLIDER.with_board((8, 8), "wrap")
    for lose in (lambda: board.shift(100, 0), lambda: board | GLIDER.shift(100, 0)):
        with pytest.warns(life.LifeleapWarning, match="outside the board") as caught:
            lose()
        assert [warning.filename for warning in caught] == [__file__]
