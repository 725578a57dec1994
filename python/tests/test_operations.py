"""Holds the package to the declarations, to Lua, to the program's JSON and to its own stubs."""

import dataclasses
import inspect
import json
import re
import subprocess
import sys
import types
import typing
from collections.abc import Iterator
from pathlib import Path

import pytest

import lifeleap as life
from lifeleap import _binding, _native

PYTHON = Path(__file__).parent.parent

# What Python has in place of these parts of Lua.
IN_PYTHON_ITSELF = {"int", "json", "csv", "files", "version"}
ONLY_IN_THE_SHELL = {"command", "current", "set_current"}


def program(*arguments):
    command = [sys.executable, "-m", "lifeleap", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_every_operation_is_in_python_and_in_lua():
    for operation in _native.operations():
        assert hasattr(life.Pattern if operation.is_method else life, operation.name)
        assert operation.is_method or operation.name in life.__all__
    names = {"count": "population"}
    calls = [
        f"{'life.load(GLIDER)' if it.is_method else 'life'}.{names.get(it.name, it.name)}"
        for it in _native.operations()
    ]
    code = f"GLIDER = 'glider' print({', '.join(f'type({call})' for call in calls)})"
    assert program("lua", code).split() == ["function"] * len(calls)


def test_all_else_that_lua_has_is_in_python():
    names = (PYTHON.parent / "tests/suite/lua/names.txt").read_text().split()
    methods = {name[2:] for name in names if name.startswith("p:")}
    functions = {name[5:] for name in names if name.startswith("life.")}
    assert "normalise" in methods and not methods - set(dir(life.Pattern))
    assert functions - set(life.__all__) == IN_PYTHON_ITSELF | ONLY_IN_THE_SHELL


def merged(folder):
    for start in (0, 5):
        result = life.search(seed="a", range=range(start, start + 5))
        (folder / f"{start}.json").write_text(json.dumps(result.as_dict()))
    whole = life.merge(folder.glob("*.json"))
    assert whole == life.search(seed="a", range=range(10))
    return whole


def listed(folder):
    (folder / "list.txt").write_text("xq4_153\nb2o$2o$bo!\n")
    return life.search(patterns=folder / "list.txt")


glider, gun, load = life.load("glider"), life.load("gosper-gun"), life.load

# Between them, these fill in every class of result.
CALLS = {
    "advance": lambda _: [glider.advance()],
    "advance_until": lambda _: [gun.advance_until(above=60), gun.advance_until(below=2, max=9)],
    "at": lambda _: [glider.at(3)],
    "cells": lambda _: [glider.cells()],
    "circuit": lambda _: [load("p8-bouncer").circuit()],
    "count": lambda _: [glider.count(at=1)],
    "crop": lambda _: [glider.crop((0, 0, 2, 2))],
    "diff": lambda _: [glider.diff("block"), glider.diff(glider)],
    "envelope": lambda _: [glider.envelope(4)],
    "erase": lambda _: [glider.erase((0, 0, 2, 2))],
    "find": lambda _: [glider.find("glider"), glider.find(glider, count=True)],
    "growth": lambda _: [glider.growth(), gun.growth()],
    "identify": lambda _: [it.identify() for it in (glider, gun, glider | gun.shift(0, -99))],
    "info": lambda _: [gun.info(), life.from_cells([]).info()],
    "load": lambda _: [glider],
    "merge": lambda folder: [merged(folder)],
    "objects": lambda _: [glider.paste("block", 20, 0).objects()],
    "paint": lambda _: [glider.paint("red")],
    "paste": lambda _: [glider.paste(glider, 9, 9, phase=1)],
    "patterns": lambda _: [life.patterns()],
    "plot": lambda folder: [gun.plot(to=50), gun.plot(to=50, output=folder / "plot.svg")],
    "replace": lambda _: [glider.replace("glider", "block")],
    "rewind": lambda _: [glider.rewind(8)],
    "rules": lambda _: [life.rules("B3/S23", "B36/S23")],
    "save": lambda folder: [glider.save("-"), glider.save(folder / "glider.rle")],
    "search": lambda folder: [
        life.search(seed="a", range=range(9), symmetry="D8_1"),
        listed(folder),
    ],
    "set": lambda _: [glider.set(9, 9)],
    "settle": lambda _: [load("r-pentomino").settle(), gun.settle()],
    "shift": lambda _: [glider.shift(1, 1)],
    "show": lambda _: [glider.show()],
    "soup": lambda _: [life.soup(seed="a")],
    "speed": lambda _: [glider.speed(), load("acorn").speed(max=10)],
    "transform": lambda _: [glider.transform(name) for name in life.transforms],
    "unset": lambda _: [glider.unset(1, 0)],
    "with_board": lambda _: [glider.with_board("9x9", "wrap")],
    "with_colour": lambda _: [glider.with_colour(True)],
    "with_rule": lambda _: [glider.with_rule("highlife")],
}


def has_type(value, kind):
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return any(has_type(value, part) for part in parts)
    if origin in (list, life.Table, Iterator):
        return isinstance(value, origin) and all(has_type(item, parts[0]) for item in value)
    if dataclasses.is_dataclass(kind) and type(value) is kind:
        for name, hint in typing.get_type_hints(kind, localns=vars(life)).items():
            assert has_type(getattr(value, name), hint), f"{kind.__name__}.{name}"
    return type(value) is (origin or kind)


@pytest.mark.parametrize("operation", _binding.OPERATIONS, ids=lambda it: it.name)
def test_each_operation_gives_what_its_stub_says(operation, tmp_path):
    for result in CALLS[operation.name](tmp_path):
        assert has_type(result, _binding.RETURNS.get(operation.name, life.Pattern))


def numbers_as_text(value):
    if isinstance(value, dict):
        return {name: numbers_as_text(item) for name, item in value.items()}
    if isinstance(value, list):
        return [numbers_as_text(item) for item in value]
    return str(value) if type(value) is int else value


@pytest.mark.parametrize("query", ["info", "speed", "identify", "settle", "growth", "objects"])
def test_results_have_the_fields_of_the_programs_json(query):
    printed = json.loads(program(query, "--json", "b-heptomino"))
    given = {"input": "b-heptomino", **getattr(load("b-heptomino"), query)().as_dict()}
    assert numbers_as_text(given) == numbers_as_text(printed)


def test_a_function_describes_itself():
    assert str(inspect.signature(glider.set)).startswith("(x, y, *, ")
    assert "phase: " in life.Pattern.paste.__doc__
    for name in [*life.__all__, *(name for name in dir(life.Pattern) if name[0] != "_")]:
        assert inspect.getdoc(getattr(life.Pattern, name, None) or getattr(life, name)), name


def test_the_stubs_are_what_the_declarations_say():
    script = [sys.executable, "-I", PYTHON / "write_stubs.py"]
    written = subprocess.run(script, capture_output=True, encoding="utf-8", check=True).stdout
    assert (PYTHON / "lifeleap/_operations.pyi").read_text("utf-8") == written


def test_the_stubs_agree_with_the_module(tmp_path):
    allowed = PYTHON / "tests/stubtest-allowlist.txt"
    check = [sys.executable, "-m", "mypy.stubtest", "lifeleap", "--allowlist", allowed]
    outcome = subprocess.run(check, capture_output=True, text=True, cwd=tmp_path)
    assert outcome.returncode == 0, outcome.stdout


@pytest.mark.parametrize("page", ["README.md", "../docs/python.md"])
def test_the_examples_in_the_manual_run(page, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (PYTHON / page).read_text("utf-8"), re.DOTALL)
    assert examples
    (tmp_path / "examples.py").write_text("".join(examples), "utf-8")
    subprocess.run([sys.executable, "-W", "error", "examples.py"], check=True, cwd=tmp_path)


def test_the_program_is_installed_and_has_its_exit_codes():
    def run(*arguments):
        return subprocess.run(
            [Path(sys.executable).with_name("lifeleap"), *arguments], capture_output=True
        )

    assert run("-c", "load gosper-gun; goto 2^40; pop").stdout.split() == [b"183251938004"]
    assert run("--version").stdout.split()[1].decode() == life.__version__
    assert (run("pop", "no-such-thing").returncode, run("--no-such-flag").returncode) == (1, 2)
