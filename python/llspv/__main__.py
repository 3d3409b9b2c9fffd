"""The `llspv` program."""

import signal
import sys

from ._native import run_program


def main() -> int:
    # Python's handler only sets a flag, which nothing would look at until the work was done.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return 0 if run_program(sys.argv) else 1


if __name__ == "__main__":
    sys.argv[0] = "llspv"
    sys.exit(main())
