"""What all results share: how they are made from fields, and how they show themselves."""

import base64
import html
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from ._text import as_text

Row = TypeVar("Row")

# (x, y), and then the state in a rule with more than two, or the colour in colour mode.
Cell = tuple[Any, ...]

# A table in a notebook shows this much.
_MOST_ROWS = 40
_MOST_CHARACTERS = 120


class Rect(NamedTuple):
    """A rectangle of cells, with its top-left one at (x, y)."""

    x: int
    y: int
    width: int
    height: int

    def __repr__(self) -> str:
        return "Rect(x={}, y={}, width={}, height={})".format(*map(as_text, self))


class Result:
    """A read-only record, whose fields have the names that `--json` gives them.

    What does not apply is None.
    """

    def as_dict(self) -> dict[str, Any]:
        """The fields as plain dicts and lists, under their names in JSON."""
        return {name.rstrip("_"): _plain(value) for name, value in vars(self).items()}

    def __repr__(self) -> str:
        fields = (f"{name}={_repr(value)}" for name, value in self._fields_that_apply())
        return f"{type(self).__name__}({', '.join(fields)})"

    def _repr_html_(self) -> str:
        fields = self._fields_that_apply()
        return _table(f"<th>{name}</th>{_cell(value)}" for name, value in fields)

    def _fields_that_apply(self) -> list[tuple[str, object]]:
        return [(name, value) for name, value in vars(self).items() if value is not None]


class Table(list[Row]):
    """A list of results of one kind. `pandas.DataFrame(table)` has a column for each field."""

    def _repr_html_(self) -> str:
        rows = [vars(row) for row in self[:_MOST_ROWS]]
        if not rows:
            return "none"
        names = [name for name in rows[0] if any(row[name] is not None for row in rows)]
        lines = ["".join(f"<th>{name}</th>" for name in names)]
        lines += ("".join(_cell(row[name]) for name in names) for row in rows)
        if len(self) > len(rows):
            lines.append(f'<td colspan="{len(names)}">and {len(self) - len(rows):,} more</td>')
        return _table(lines)


class Drawing(str):
    """Text that is meant to be looked at, and so shows itself with no quotes."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str | None:
        is_svg = self.startswith(("<svg", "<?xml"))
        return image("svg+xml", base64.b64encode(self.encode()).decode()) if is_svg else None


def image(kind: str, encoded: str) -> str:
    """HTML for a picture in base 64, which shrinks to fit the page."""
    return f'<img src="data:image/{kind};base64,{encoded}" alt="a picture" style="max-width: 100%">'


def _table(rows: Iterable[str]) -> str:
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _cell(value: object) -> str:
    if isinstance(value, Table) and value and isinstance(value[0], Result):
        return f"<td>{value._repr_html_()}</td>"
    items = value if isinstance(value, list) else [] if value is None else [value]
    text = ", ".join(f"{it:.4g}" if isinstance(it, float) else as_text(it) for it in items)
    if len(text) > _MOST_CHARACTERS:
        text = text[:_MOST_CHARACTERS] + "…"
    return f'<td style="text-align: left">{escaped(text)}</td>'


def escaped(text: str) -> str:
    """As HTML that stays text, also where a notebook would look for mathematics in it."""
    return f'<code style="background: none">{html.escape(text)}</code>' if text else ""


def _repr(value: object) -> str:
    return as_text(value) if isinstance(value, int) else repr(value)


def _plain(value: object) -> object:
    if isinstance(value, Result):
        return value.as_dict()
    if isinstance(value, Rect):
        return value._asdict()
    return [_plain(item) for item in value] if isinstance(value, list) else value


def converter(annotation: Any) -> Callable[[Any], Any] | None:
    """What gives a native result this type, if it does not have it already."""
    if isinstance(annotation, UnionType):
        kinds = [kind for kind in get_args(annotation) if kind is not NoneType]
        convert = converter(kinds[0])
        return convert and (lambda value: None if value is None else convert(value))
    if get_origin(annotation) is Table:
        [row] = get_args(annotation)
        return lambda rows: Table(_result(row, fields) for fields in rows)
    if annotation == list[Cell]:
        return lambda cells: [tuple(cell.values()) for cell in cells]
    if annotation is Drawing:
        return lambda contents: Drawing(contents.decode())
    if get_origin(annotation) is None and issubclass(annotation, Result):
        return lambda fields: _result(annotation, fields)
    return None


def _result(kind: type, fields: Mapping[str, object]) -> object:
    converters = _converters(kind)
    attributes: dict[str, object] = {}
    for name, value in fields.items():
        attribute, convert = converters[name]
        attributes[attribute] = convert(value) if convert else value
    return kind(**attributes)


@cache
def _converters(kind: type) -> dict[str, tuple[str, Callable[[Any], Any] | None]]:
    """By a field's name in JSON, its name here and its converter."""
    hints = get_type_hints(kind, localns={"Pattern": object})
    return {name.rstrip("_"): (name, converter(hint)) for name, hint in hints.items()}
