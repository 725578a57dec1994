"""Patterns as immutable values."""

import base64
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import Error, InvalidError
from ._operations import Operations, load
from ._record import escaped, image
from ._text import as_text, briefly
from ._types import Integer, Region, Text

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import ArrayLike, NDArray

_LIFE = "B3/S23"

# How large a picture in a notebook is, at most.
_PICTURE_PIXELS = (640, 400)
_CELL_PIXELS = 16

# A notebook animates a pattern up to this wide, if it has a period up to this long.
_ANIMATED_SIDE = 128
_ANIMATED_PERIOD = 64


class Pattern(Operations):
    """Cells, with a rule and a generation. `Pattern(source)` is `load(source)`.

    A pattern never changes. `|` (or `+`), `&`, `-` and `^` are those of sets, and keep the rule
    and generation of the left side, but no name. Two patterns are equal if they have the same
    cells, in the same places and states, whatever their rule, generation and colours.
    """

    __slots__ = ()

    def normalise(self) -> "Pattern":
        """Moved so that the top-left corner of its bounds is (0, 0)."""
        bounds = self.bounds
        return self.shift(-bounds.x, -bounds.y) if bounds else self

    def text(self, format: str = "rle", **options: Any) -> str:
        """What `save` would write in a format that is text. It takes the same options."""
        try:
            return (self.save("-", format=format, **options) or b"").decode()
        except UnicodeDecodeError:
            raise InvalidError(f"{format} is not text", '`save("-")` gives its bytes') from None

    def to_numpy(self, region: Region | None = None, *, colours: bool = False) -> "NDArray[uint8]":
        """The state of each cell of the region, or of the bounding box, as `array[y, x]`.

        With `colours`, each cell is (red, green, blue, 255), or four zeros if it is dead.
        """
        return _numpy().asarray(_native.to_array(self, region, colours))  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[Callable[[bytes], "Pattern"], tuple[bytes]]:
        return _unpickle, (self._saved(),)

    def __copy__(self) -> "Pattern":
        return self

    def __deepcopy__(self, memo: object) -> "Pattern":
        return self

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Pattern{name}: {self._summary(as_text)}>"

    def _summary(self, number: Callable[[int], str]) -> str:
        cells = "1 cell" if self.population == 1 else f"{number(self.population)} cells"
        return f"{cells}, generation {number(self.generation)}, {self.rule}"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        """A picture, for Jupyter."""
        bundle = {"text/plain": repr(self)}
        if not (bounds := self.bounds):
            return bundle
        caption = ": ".join(filter(None, [self.name, self._summary(briefly)]))
        caption += f", {briefly(bounds.width)} x {briefly(bounds.height)}"
        try:
            bundle["image/png"] = self._picture("png")
            kind = "gif" if self._is_worth_animating() else "png"
            picture = self._picture(kind) if kind == "gif" else bundle["image/png"]
        except Error as error:
            return {"text/plain": f"{self!r}\nno picture: {error}"}
        return {**bundle, "text/html": f"<div>{image(kind, picture)}<br>{escaped(caption)}</div>"}

    def _is_worth_animating(self) -> bool:
        if not self.bounds or max(self.bounds.width, self.bounds.height) > _ANIMATED_SIDE:
            return False
        later = self
        for period in range(1, _ANIMATED_PERIOD + 1):
            later = later.advance()
            if (offset := self.offset_to(later)) is not None:
                return period > 1 or offset != (0, 0)
        return False

    def _picture(self, format: str) -> str:
        _, _, width, height = self.bounds or (0, 0, 0, 0)
        # Room for a margin, and for what an animation adds.
        sides = zip(_PICTURE_PIXELS, (width + 8, height + 8), strict=True)
        cell_size = min(_CELL_PIXELS, *(pixels // cells for pixels, cells in sides))
        fit: dict[str, Any] = {"cell_size": cell_size} if cell_size else {"size": _PICTURE_PIXELS}
        return base64.b64encode(self.save("-", format=format, **fit) or b"").decode()


# Pickles name this function, so it must stay.
def _unpickle(file: bytes) -> Pattern:
    return load(file.decode(), states=True)


def from_cells(cells: Iterable[Sequence[Integer | Text]], *, rule: str = _LIFE) -> Pattern:
    """A pattern of cells, each (x, y), (x, y, state) or (x, y, colour), in any order."""
    return _native.from_cells(cells, rule)


def from_numpy(array: "ArrayLike", x: Integer = 0, y: Integer = 0, *, rule: str = _LIFE) -> Pattern:
    """A pattern of the states in `array[row, column]`, with the first at (x, y).

    With a third axis, it is in colour mode. Each cell is then (red, green, blue), dead if it is
    black, or (red, green, blue, alpha), dead if alpha is 0.
    """
    numpy = _numpy()
    given = numpy.asarray(array)
    if given.ndim != 2 and given.shape[2:] not in [(3,), (4,)]:
        hint = "give rows and columns, and for colours a third axis of 3 or 4"
        raise InvalidError(f"an array of shape {given.shape} is no pattern", hint)
    is_in_range = given.dtype.kind in "biuf" and (
        given.size == 0 or 0 <= given.min() <= given.max() <= 255
    )
    cells = given.astype(numpy.uint8, copy=False) if is_in_range else None
    if cells is None or (given.dtype.kind == "f" and not numpy.array_equal(cells, given)):
        hint = "compare it with a threshold first, as in `array > 0.5`"
        raise InvalidError("the array holds more than whole numbers from 0 to 255", hint)
    if cells.shape[2:] == (3,):
        cells = numpy.dstack([cells, cells.max(axis=2)])
    return _native.from_array(cells.tobytes(), cells.shape[1], cells.ndim == 3, (x, y), rule)


def _numpy() -> Any:
    try:
        import numpy
    except ModuleNotFoundError:
        raise ModuleNotFoundError("arrays need NumPy: pip install numpy", name="numpy") from None
    return numpy
