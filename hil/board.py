"""The board as a test sees it: what a serial line alone can do."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from firebayes.codegen.project.project import Project
from firebayes.hil import calibration
from firebayes.hil.link import REPLY_TIMEOUT_S, Link
from firebayes.hil.replay import find_log
from firebayes.hil.target import Target
from firebayes.trainer.base.errors import CheckFailed, InputError
from firebayes.trainer.logs.log import Log
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.live import Status
from firebayes.trainer.spec.units import ALARMS, CLASSES, TICK_S
from firebayes.trainer.spec.wire import Message

_PATIENT_STEP_S = 20
"""Renode is quicker in long steps, and the very cycle in which a calibration ends is no matter."""


class Board:
    """A board on a serial port. All times are seconds of the board's own clock.

    `messages` holds every sound line that it has sent.
    """

    def __init__(self, project: Project, port: str) -> None:
        self.project = project
        self.messages: list[Message] = []
        self.link = Link(port, self.messages)

    def close(self) -> None:
        self.link.close()

    @property
    def history(self) -> list[Status]:
        """Every cycle so far."""
        return [Status.of(message.fields) for message in self.messages if message.kind == "live"]

    @property
    def status(self) -> Status:
        """The latest cycle."""
        return Status.of(self._last_live())

    def wait(self, seconds: float) -> None:
        for _ in range(math.ceil(seconds / TICK_S)):
            self.link.expect("live", timeout_s=TICK_S + REPLY_TIMEOUT_S)

    def wait_until(self, wanted: Callable[[Status], bool], timeout_s: float, what: str) -> Status:
        """The first cycle from now on that is `wanted`; raises CheckFailed after `timeout_s`."""
        found = self._await(lambda m: m.kind == "live" and wanted(Status.of(m.fields)), timeout_s)
        if found is None:
            raise CheckFailed(f"no {what} within {timeout_s:g} s; the board has {self.status}")
        return Status.of(found.fields)

    def wait_for_alarm(self, alarm: str = "fire", timeout_s: float = 600) -> Status:
        """Wait until `alarm` is "fire", "co", "fault" or "none"."""
        if alarm not in ALARMS:
            raise InputError(f"{alarm!r} is no alarm; there are {', '.join(ALARMS)}")
        return self.wait_until(lambda status: status.alarm == alarm, timeout_s, f"alarm={alarm}")

    def leds(self) -> set[str]:
        """The LEDs that are lit or flashing."""
        return set(self._last_live()["led"].split("+"))

    def is_sounding(self) -> bool:
        """Whether the buzzer gives a fire or CO pattern; a fault's chirp is not one."""
        return self._last_live()["buzzer"] in ("t3", "t4")

    def request(self, command: str, kind: str) -> Message:
        """Send a command of the serial protocol, and return the next line of that kind."""
        start = len(self.messages)
        self._type(b"\n" + wire.frame(command))
        reply = self._await(lambda message: message.kind == kind, REPLY_TIMEOUT_S, start)
        if reply is None:
            raise CheckFailed(f"the board did not answer `{command}`")
        return reply

    def identify(self) -> dict[str, str]:
        """The fields of the `id` line."""
        return self.request("id", "id").fields

    def events(self) -> list[dict[str, str]]:
        """The board's log of resets, alarms and faults, oldest first."""
        start = len(self.messages)
        self.request("log", "log")
        return [message.fields for message in self.messages[start:] if message.kind == "event"]

    def calibrate(self) -> None:
        """Calibrate in the present air; raises CheckFailed if the board refuses."""
        start = len(self.messages)
        self.request("calibrate", "cal")
        verdict = self._await(calibration.is_verdict, calibration.LONGEST_S, start, _PATIENT_STEP_S)
        if verdict is None:
            raise CheckFailed("the calibration did not end")
        calibration.require_accepted(verdict)
        self.wait(TICK_S)

    def classify(self, source: Log | Path | str) -> list[tuple[str, str]]:
        """Class and alarm per row, computed by the board beside its live alarm."""
        with self.target() as target:
            answers = target.classify(find_log(source))
        pairs = zip(answers.fire_class, answers.alarm, strict=True)
        return [(CLASSES[fire_class], ALARMS[alarm]) for fire_class, alarm in pairs]

    @contextmanager
    def target(self) -> Iterator[Target]:
        """The board, running freely, as something to inject rows into."""
        yield Target(self.link, self.project)

    def _type(self, content: bytes) -> None:
        self.link.write(content)

    def _last_live(self) -> dict[str, str]:
        def is_live(message: Message) -> bool:
            return message.kind == "live"

        live = next(filter(is_live, reversed(self.messages)), None)
        if not (live := live or self._await(is_live, 2 * TICK_S)):
            raise CheckFailed("the board sends no readings")
        return live.fields

    def _await(
        self,
        wanted: Callable[[Message], bool],
        timeout_s: float,
        start: int | None = None,
        step_s: float = TICK_S,
    ) -> Message | None:
        seen = len(self.messages) if start is None else start
        for _ in range(math.ceil(timeout_s / step_s)):
            self.wait(step_s)
            for message in self.messages[seen:]:
                if wanted(message):
                    return message
            seen = len(self.messages)
        return None
