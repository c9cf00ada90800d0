"""A public serial port for the emulated board. As on a cable, bytes that nobody reads are lost."""

import os
import select
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from firebayes.hil.link import LinkLost

_POLL_S = 0.1
_CHUNK_BYTES = 4096


@contextmanager
def public_port(private: str) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """A new pty's path, and a function that moves bytes between it and Renode's for a moment.

    That function returns what the board sent. Renode's own pty would stop the board when full.
    """
    board = os.open(private, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    user, port = os.openpty()
    tty.setraw(port)
    os.set_blocking(user, False)

    def pump() -> bytes:
        sent = b""
        for source in select.select([board, user], [], [], _POLL_S)[0]:
            try:
                content = os.read(source, _CHUNK_BYTES)
            except BlockingIOError:
                continue
            except OSError:
                content = b""
            if not content:
                raise LinkLost("Renode has stopped")
            sent = content if source == board else sent
            with suppress(BlockingIOError):
                os.write(user if source == board else board, content)
        return sent

    try:
        yield os.ttyname(port), pump
    finally:
        for descriptor in (board, user, port):
            os.close(descriptor)
