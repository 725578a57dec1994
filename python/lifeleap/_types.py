"""What arguments may be. Text serves for any of them, written as in a command."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import SupportsIndex, TypeAlias

from ._native import Universe

Integer: TypeAlias = SupportsIndex | str
Number: TypeAlias = float | str
Path: TypeAlias = str | PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
Source: TypeAlias = Universe | Path

# (x, y, width, height)
Region: TypeAlias = Sequence[Integer] | str

# Also a range, a size as (width, height), or a colour as (red, green, blue).
Text: TypeAlias = str | int | range | tuple[int, int] | tuple[int, int, int]
