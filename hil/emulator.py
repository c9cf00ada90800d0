"""The board in Renode: its start-up script, and the process, which never outlives this one."""

import os
import queue
import re
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from firebayes.codegen.emit.renode_platform import renode_platform
from firebayes.codegen.project.settings import Settings
from firebayes.hil.renode_tool import find_renode
from firebayes.trainer.base.errors import CheckFailed

RENODE_FILES = Path(__file__).resolve().parent.parent / "renode"
TETHER = ("sh", "-c", '{ cat; kill -9 0; } | { "$@"; kill -9 0; }', "sh")
"""Put before a command in a new session, this ends it with its input, even if we are killed."""
_COMMAND_TIMEOUT_S = 600
_DONE = "# done"
"""Renode echoes this comment only when the command before it has finished."""
_FAILED = re.compile(r"^(There was an error|Could not|No such command|Error E\d+).*", re.M | re.S)
_PROMPT = re.compile(r"^(\([\w-]+\) )+")

Execute = Callable[[str], str]
"""Runs one command of Renode's monitor and returns what it printed."""


class _Monitor:
    """Renode's command line, over pipes: it opens no socket."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._reader.join()

    def __call__(self, command: str) -> str:
        """Run one command and return what it printed."""
        assert self._process.stdin is not None
        printed: list[str] = []
        try:
            self._process.stdin.write(f"{command}\n{_DONE}\n")
            self._process.stdin.flush()
            while (line := self._lines.get(timeout=_COMMAND_TIMEOUT_S)) != _DONE:
                if line is None:
                    raise BrokenPipeError
                if line and line != command:
                    printed.append(line)
        except (BrokenPipeError, queue.Empty) as error:
            raise CheckFailed(f"Renode stopped at `{command}`: {' '.join(printed[-5:])}") from error
        text = "\n".join(printed)
        if failure := _FAILED.search(text):
            raise CheckFailed(f"Renode refused `{command}`: {failure[0]}")
        return text

    def _read(self) -> None:
        for line in self._process.stdout or ():
            self._lines.put(_PROMPT.sub("", line).strip())
        self._lines.put(None)


@contextmanager
def renode() -> Iterator[Execute]:
    """A Renode process of our own."""
    tool = find_renode()
    with (
        tempfile.TemporaryDirectory(prefix="firebayes-") as folder,
        subprocess.Popen(
            [*TETHER, *tool.command, "--disable-gui", "--console", "--plain", "--hide-log"],
            cwd=folder,
            # Renode's settings, history and scratch files stay out of the user's.
            env=tool.env | {"XDG_CONFIG_HOME": folder, "TMPDIR": folder},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        ) as process,
    ):
        monitor = _Monitor(process)
        try:
            yield monitor
        finally:
            monitor.kill()


@contextmanager
def machine(execute: Execute, settings: Settings, image: Path) -> Iterator[Path]:
    """Fill Renode's empty emulation with a paused board that has `image` in its flash.

    Yields a scratch folder, in which `serial` is the board's pty.
    """
    with tempfile.TemporaryDirectory(prefix="firebayes-") as name:
        folder = Path(name)
        models = sorted((RENODE_FILES / "models").glob("*.cs"), key=lambda at: at.stem != "Usings")
        (folder / "models.cs").write_bytes(b"".join(path.read_bytes() for path in models))
        (folder / "board.repl").write_text(renode_platform(settings), "utf-8")
        shutil.copyfile(image, folder / "firmware.bin")
        execute(f'include "{shutil.copy(RENODE_FILES / "board.resc", folder)}"')
        yield folder
