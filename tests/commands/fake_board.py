"""A pty that stands in for a board's serial port, and `firebayes` run against it."""

import os
import select
import subprocess
import sys
import time
import tty

import pytest

from firebayes.trainer.spec import wire

FIREBAYES = [sys.executable, "-m", "firebayes"]
PATIENCE_S = 30
QUIET = {
    "temp": "21.5",
    "rh": "40.0",
    "smoke": "0.02",
    "co": "0.4",
    "ohms": "98000,210000",
    "coscale": "nominal",
    "class": "NF",
    "alarm": "none",
    "score": "-128,-12800",
    "share": "0,0,0",
    "state": "ready",
    "heater": "low",
    "led": "green",
    "buzzer": "off",
    "faults": "none",
}


def live_line(t, sequence=None, **fields):
    pairs = " ".join(f"{key}={value}" for key, value in (QUIET | fields).items())
    return wire.frame(f"{t // 2 if sequence is None else sequence} live t={t} {pairs}")


def line(text, sequence=0):
    return wire.frame(f"{sequence} {text}")


def read_until(descriptor, text):
    seen = b""
    while text.encode() not in seen:
        assert select.select([descriptor], [], [], PATIENCE_S)[0], f"no {text!r} in {seen!r}"
        more = os.read(descriptor, 65536)
        assert more, f"no {text!r} in {seen!r}"
        seen += more
    return seen.decode(errors="replace")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class FakeBoard:
    def __init__(self, port):
        self.port = port
        self.programs = []
        self.plug_in()

    def plug_in(self):
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.port.symlink_to(os.ttyname(self._slave))

    def unplug(self):
        self.port.unlink()
        os.close(self._master)
        os.close(self._slave)

    def wait_for_question(self, command="id *"):
        """Returns all that was sent up to it."""
        return read_until(self._master, command)

    def commands(self, until):
        """The first word of each line that is sent, until `until()`."""
        sent = b""
        while not until():
            if select.select([self._master], [], [], 0.02)[0]:
                *lines, sent = (sent + os.read(self._master, 4096)).split(b"\n")
                yield from (line.split()[0].decode() for line in lines if line)

    def say(self, *lines):
        os.write(self._master, b"".join(lines))

    def start(self, *arguments, env=None, **streams):
        """Start a command on this port, and return once it listens."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        program = subprocess.Popen(
            [*FIREBAYES, *map(str, arguments), "--port", self.port],
            text=True,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "100", "LINES": "30"} | (env or {}),
            **pipes | streams,
        )
        self.programs.append(program)
        self.wait_for_question()
        return program

    def close(self):
        for program in self.programs:
            with program:
                program.kill()
        self.unplug()


@pytest.fixture(name="fake")
def fake_fixture(tmp_path):
    board = FakeBoard(tmp_path / "port")
    yield board
    board.close()
