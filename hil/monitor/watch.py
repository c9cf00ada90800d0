"""Following a board through resets, damaged lines and unplugging."""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress

from firebayes.hil.link import Link, LinkLost, NoReply
from firebayes.hil.monitor.status import Status
from firebayes.hil.ports import find_port
from firebayes.trainer.base.errors import InputError
from firebayes.trainer.logs.capture import Rows
from firebayes.trainer.spec.units import TICK_S

POLL_S = 0.1
SILENCE_S = 4.0 * TICK_S


class Watch(AbstractContextManager["Watch"]):
    """A board's `live` lines. `trouble` says why there are none just now, or is empty."""

    def __init__(self, port: str | None) -> None:
        self.port = port or find_port()
        self.identity: dict[str, str] = {}
        self.trouble = ""
        self._named_port = port
        self._rows = Rows()
        self._heard_at = time.monotonic()
        self._asked_at = -math.inf
        try:
            self._link = Link(self.port)
        except LinkLost as error:
            raise InputError(str(error)) from error
        self._plugged_in = True

    def __exit__(self, *_: object) -> None:
        self._link.close()

    @property
    def tally(self) -> str:
        link = self._link
        return f"lines damaged: {link.damaged}, lost: {link.lost}; resets: {self._rows.resets}"

    def statuses(self, seconds: float | None = None) -> Iterator[Status | None]:
        """Each status, and None after each POLL_S without one, for `seconds` of board time."""
        first_s = None
        while True:
            yield (status := self._poll())
            if seconds is None:
                continue
            if status:
                first_s = status.row["time_s"] if first_s is None else first_s
                if status.row["time_s"] - first_s + TICK_S >= seconds:
                    return
            elif time.monotonic() - self._heard_at > seconds + SILENCE_S:
                raise NoReply(f"gave up: {self.trouble}")

    def _poll(self) -> Status | None:
        if not self._plugged_in:
            self._plug_in()
            return None
        try:
            return self._read()
        except LinkLost:
            self._link.close()
            self._plugged_in = False
            self.trouble = f"{self.port} is unplugged"
            return None

    def _read(self) -> Status | None:
        # The reply is not waited for, as that would pass over live lines.
        if not self.identity and time.monotonic() - self._asked_at > TICK_S:
            self._asked_at = time.monotonic()
            self._link.write(b"\n")
            self._link.send("id")
        if message := self._link.read(POLL_S):
            if message.kind == "id":
                self.identity = message.fields
            if row := self._rows.feed(message):
                self._heard_at, self.trouble = time.monotonic(), ""
                return Status(row, message.fields)
        if time.monotonic() - self._heard_at > SILENCE_S:
            self.trouble = f"{self.port} is silent; is the firebayes firmware running there?"
        return None

    def _plug_in(self) -> None:
        """A USB port can come back under another name, so an unnamed one is looked for again."""
        time.sleep(POLL_S)
        if self._named_port and self._named_port.startswith("/dev/pts/"):
            return  # A freed pty's number goes to the next terminal that anyone opens.
        with suppress(LinkLost, InputError):
            link = Link(self._named_port or find_port())
            link.damaged, link.lost = self._link.damaged, self._link.lost
            self._link, self.port, self._plugged_in = link, link.port, True
            self.identity, self._asked_at = {}, -math.inf
