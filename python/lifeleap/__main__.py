"""The `lifeleap` program."""

import signal
import sys

from . import _native


def main() -> None:
    # The program handles Ctrl-C itself, unless it was started with that ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_program(sys.argv[1:]))


if __name__ == "__main__":
    main()
