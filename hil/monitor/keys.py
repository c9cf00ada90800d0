"""Single key presses, without waiting for them or for Enter."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def key_presses() -> Iterator[Callable[[], str]]:
    """Yields a function that returns the keys pressed since its last call."""
    if not sys.stdin.isatty():
        yield lambda: ""
    elif sys.platform == "win32":
        import msvcrt

        yield lambda: msvcrt.getwch() if msvcrt.kbhit() else ""
    else:
        import select
        import termios
        import tty

        terminal = sys.stdin.fileno()

        def pressed() -> str:
            ready = select.select([terminal], [], [], 0)[0]
            # An arrow key is ESC O A in some terminals, and must not count as the key O.
            return os.read(terminal, 64).partition(b"\x1b")[0].decode("latin-1") if ready else ""

        before = termios.tcgetattr(terminal)
        try:
            tty.setcbreak(terminal)
            yield pressed
        finally:
            termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
