"""Prints lifeleap/_operations.pyi, from the declarations in the installed package.

python write_stubs.py > lifeleap/_operations.pyi
"""

import re
import textwrap
from inspect import Parameter

from lifeleap import _binding, _native

HEADER = """\
# Written by write_stubs.py.

from collections.abc import Iterator
from typing import Literal

from . import _native, results
from ._pattern import Pattern
from ._record import Cell, Drawing, Table
from ._types import Integer, Number, Path, Paths, Region, Source, Text
"""

TYPES = {"Switch": "bool", "Pattern": "Source"}


def annotated(parameter: Parameter, declared: _native.Parameter) -> str:
    choices = ", ".join(f'"{choice}"' for choice in declared.choices)
    kind = f"Literal[{choices}]" if choices else TYPES.get(declared.kind, declared.kind)
    if parameter.default is Parameter.empty:
        return f"{parameter.name}: {kind}"
    return (
        f"{parameter.name}: {kind}{' | None' * (parameter.default is None)} = {parameter.default}"
    )


def returned(operation: _native.Operation) -> str:
    kind = _binding.RETURNS.get(operation.name, "Pattern")
    text = kind.__name__ if kind is int else str(kind).removeprefix("<class '").removesuffix("'>")
    text = text.replace("tuple[typing.Any, ...]", "Cell")
    return re.sub(r"lifeleap\.|collections\.abc\.", "", text)


def definition(operation: _native.Operation) -> str:
    declared = {parameter.name: parameter for parameter in operation.parameters}
    lines: list[str] = []
    for name, parameter in _binding.signature(operation).parameters.items():
        if parameter.kind is Parameter.KEYWORD_ONLY and "*" not in lines:
            lines.append("*")
        lines.append(annotated(parameter, declared[name]) if name in declared else name)
    parameters = "".join(f"    {line},\n" for line in lines)
    docstring = textwrap.indent(f'"""{_binding.docstring(operation)}\n"""', "    ")
    return f"def {operation.name}(\n{parameters}) -> {returned(operation)}:\n{docstring}\n"


def stubs() -> str:
    functions = [definition(it) for it in _binding.OPERATIONS if not it.is_method]
    methods = [
        textwrap.indent(definition(it), "    ") for it in _binding.OPERATIONS if it.is_method
    ]
    class_head = "class Operations(_native.Universe):\n    __slots__ = ()\n"
    return "\n".join([HEADER, *functions, class_head, *methods])


if __name__ == "__main__":
    print(stubs(), end="")
