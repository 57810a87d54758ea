"""The command line, as installed with the Python package."""

import os
import signal
import sys

from . import _core
from ._command import PROGRAM


def main() -> int:
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    return _core.main(PROGRAM, [os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
