"""Makes a Python function of each operation that the Rust crate declares."""

import textwrap
from collections.abc import Callable, Iterator
from inspect import Parameter, Signature
from typing import Any

from . import _native, results
from ._record import Cell, Drawing, Table, converter

# What each operation gives, unless it is a Pattern. A test holds this to the truth.
RETURNS: dict[str, Any] = {
    "advance_until": results.Arrival,
    "cells": list[Cell],
    "circuit": results.Response,
    "count": int,
    "diff": results.Differences,
    "envelope": results.Footprint,
    "find": results.Matches,
    "growth": results.Growth,
    "identify": results.Analysis,
    "info": results.Info,
    "merge": results.SearchResult,
    "objects": results.Inventory,
    "patterns": Table[results.BuiltIn],
    "plot": Drawing | None,
    "rules": Iterator[str],
    "save": bytes | None,
    "search": results.SearchResult,
    "settle": results.Settlement,
    "show": Drawing,
    "speed": results.Motion,
}

# `bounds` has no options of its own, so the property of that name is all of it.
OPERATIONS = [operation for operation in _native.operations() if operation.name != "bounds"]


def function_of(operation: _native.Operation) -> Callable[..., Any]:
    """It is a method, if the operation works on a pattern."""
    run, name = operation.run, operation.name
    convert = converter(RETURNS[name]) if name in RETURNS else None

    def method(self: _native.Universe | None, /, *arguments: object, **options: object) -> Any:
        result = run(self, arguments, options)
        return convert(result) if convert else result

    def function(*arguments: object, **options: object) -> Any:
        return method(None, *arguments, **options)

    made: Any = method if operation.is_method else function
    made.__name__, made.__module__ = name, "lifeleap"
    made.__qualname__ = f"Pattern.{name}" if operation.is_method else name
    made.__doc__, made.__signature__ = docstring(operation), signature(operation)
    made.__annotations__ = {}
    return made  # type: ignore[no-any-return]


def signature(operation: _native.Operation) -> Signature:
    def described(parameter: _native.Parameter) -> Parameter:
        default = False if parameter.kind == "Switch" and not parameter.is_positional else None
        return Parameter(
            parameter.name,
            Parameter.POSITIONAL_OR_KEYWORD if parameter.is_positional else Parameter.KEYWORD_ONLY,
            default=Parameter.empty if parameter.is_required else default,
        )

    own = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)] if operation.is_method else []
    return Signature(own + sorted(map(described, operation.parameters), key=lambda it: it.kind))


def docstring(operation: _native.Operation) -> str:
    summary, *details = operation.help.split("\n\n")
    paragraphs = [_wrapped(paragraph) for paragraph in (f"{summary}.", *details)]
    lines = [
        _wrapped(f"{it.name}: {it.help}{f' [default: {it.default}]' if it.default else ''}", "    ")
        for it in operation.parameters
    ]
    return "\n\n".join([*paragraphs, "\n".join(lines)]).strip()


def _wrapped(text: str, indent: str = "") -> str:
    # Most lines are short, and wrapping them all would slow the import.
    return text if len(text) <= 88 else textwrap.fill(text, 88, subsequent_indent=indent)
