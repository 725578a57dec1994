"""What can go wrong, and what may be worth a warning."""

import inspect
import warnings


class Error(Exception):
    """Anything that lifeleap refuses. `problem` says why, and `hint` gives a way out."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.problem}\n  hint: {self.hint}" if self.hint else self.problem


class InvalidError(Error, ValueError):
    """A value or a request that makes no sense."""


class ParseError(InvalidError):
    """A fault at a known place in a pattern's text. Lines and columns count from 1."""

    file: str
    line: int
    column: int


class LimitError(Error):
    """A request that makes sense, but is past one of the documented limits."""


class OutOfMemoryError(LimitError, MemoryError):
    """The work does not fit in the memory limit."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file, or its folder, does not exist."""


class LifeleapWarning(UserWarning):
    """Something that is no error, but may not be what was meant."""


def warn(message: str) -> None:
    """Warns at the line that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LifeleapWarning, stacklevel=level)
