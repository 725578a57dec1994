"""A Game of Life pattern explorer: HashLife jumps of any length, exact at any size.

>>> import lifeleap as life
>>> gun = life.load("gosper-gun")
>>> gun.advance(2**40).population
183251938004
>>> gun.identify().period
30
"""

import os as _os
from collections.abc import Iterable as _Iterable

from . import _native, _progress, _types, results
from ._errors import (
    Error,
    FileError,
    InvalidError,
    LifeleapWarning,
    LimitError,
    MissingFileError,
    OutOfMemoryError,
    ParseError,
)
from ._operations import load, merge, patterns, rules, search, soup
from ._pattern import Pattern, from_cells, from_numpy
from ._record import Drawing, Rect, Result, Table

__all__ = [
    "Drawing",
    "Error",
    "FileError",
    "InvalidError",
    "LifeleapWarning",
    "LimitError",
    "MissingFileError",
    "OutOfMemoryError",
    "ParseError",
    "Pattern",
    "Rect",
    "Result",
    "Table",
    "configure",
    "from_cells",
    "from_numpy",
    "load",
    "merge",
    "patterns",
    "results",
    "rule",
    "rules",
    "search",
    "soup",
    "transforms",
]

__version__: str = _native.VERSION

# The names of the eight rotations and reflections, "identity" first.
transforms: tuple[str, ...] = tuple(_native.transforms())

_LEAST_MEMORY = 1 << 20
_MOST_THREADS = 1024


def rule(text: str) -> str:
    """A rule in canonical form."""
    return _native.canonical_rule(text)


def configure(
    *,
    memory: int | None = None,
    threads: int | None = None,
    rule_folders: _Iterable[_types.Path] = (),
    progress: bool = True,
) -> None:
    """Sets the terms on which later calls run. What is left out goes back to its default.

    memory: The limit in bytes, for each call that is running [default: half of what is free]
    threads: How many threads one call may use [default: one for each core]
    rule_folders: Where to look for rule files first
    progress: Whether long work shows how far it has come, in a notebook or on a terminal
    """
    if memory is not None and memory < _LEAST_MEMORY:
        raise InvalidError(f"{memory} bytes is less than 1 MB", "give bytes, such as 500 * 2**20")
    if threads is not None and not 1 <= threads <= _MOST_THREADS:
        raise InvalidError(f"{threads} threads cannot be", f"give from 1 to {_MOST_THREADS}")
    folders = [rule_folders] if isinstance(rule_folders, str | _os.PathLike) else [*rule_folders]
    _native.configure(memory, threads, folders)
    _progress.is_wanted = progress


# Pickles and tracebacks should name a class by its public home.
for _name in __all__:
    if isinstance(_class := globals()[_name], type):
        _class.__module__ = __name__

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.after_fork)
