"""Shows how far long work has come: in a notebook, or on a terminal."""

import html
import os
import sys
import time
from typing import Any

from ._text import briefly

# Work that ends sooner shows nothing.
_DELAY = 0.5
_INTERVAL = 0.2

is_wanted = True


def _notebook() -> Any:
    """IPython's display module, if this is a kernel."""
    ipython = sys.modules.get("IPython")
    is_kernel = ipython and hasattr(ipython.get_ipython(), "kernel")
    return sys.modules.get("IPython.display") if is_kernel else None


class Meter:
    """The progress of one call."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._next = self._started + _DELAY
        self._display: Any = None
        self._has_line = False

    def update(
        self, fraction: float | None, generation: int | None, soups: int | None, left: float | None
    ) -> None:
        now = time.monotonic()
        if not is_wanted or now < self._next:
            return
        self._next = now + _INTERVAL
        parts = [
            f"{now - self._started:.1f} s",
            soups is not None and f"{briefly(soups)} soups",
            generation is not None and f"generation {briefly(generation)}",
            left is not None and f"about {left:,.0f} s left",
        ]
        text = ", ".join(part for part in parts if part)
        if _notebook():
            self._show_in_notebook(text, fraction)
        elif sys.stderr and sys.stderr.isatty():
            self._has_line = True
            _rewrite_line(text if fraction is None else f"{fraction:4.0%} {text}")

    def _show_in_notebook(self, text: str, fraction: float | None) -> None:
        value = "" if fraction is None else f' value="{fraction:.3f}"'
        markup = f"<progress{value}></progress> {html.escape(text)}"
        bundle = {"text/plain": text, "text/html": markup}
        if self._display is None:
            self._display = _notebook().display(bundle, raw=True, display_id=True)
        else:
            self._display.update(bundle, raw=True)

    def close(self) -> None:
        if self._display is not None:
            self._display.update({"text/plain": ""}, raw=True)
        if self._has_line:
            _rewrite_line("")


def _rewrite_line(text: str) -> None:
    # A line that wraps could not be taken away again, and an echoed ^C needs room too.
    room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 3
    print(f"\r{text[:room]}\x1b[K", end="", file=sys.stderr, flush=True)
