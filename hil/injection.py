"""Lines for the board's second device, each obeyed exactly once though the port loses some.

The board keeps a mark: a copy of the second device that it can go back to. Lines are sent in
blocks, and their replies counted. If one is short, the board goes back and the block is sent
again, so a loss costs one block however long the log is.
"""

import itertools
import random
import time
from collections import deque
from collections.abc import Sequence

from firebayes.hil.link import Link, NoReply, is_reset
from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.wire import Message

_LONGEST_BLOCK = 256
_FIRST_BLOCK = 16
_FAILURES_IN_A_ROW = 24
"""The block is a single line after at most eight of them."""
_FENCE_BYTES = 48
"""Of the board's inbox, what is left free for two `echo` lines."""
_SILENCE_S = 0.3
_GIVE_UP_S = 30.0


class Injection:
    """One recording. `start` is the `fresh` command that it begins with."""

    def __init__(self, link: Link, inbox_bytes: int, start: str = "fresh") -> None:
        self._link = link
        self._window = inbox_bytes - _FENCE_BYTES
        # Replies to an earlier program may still be on their way, so the numbers start anywhere.
        self._numbers = itertools.count(random.randrange(1, 10**6))
        self._block = _FIRST_BLOCK
        self._mark = ""
        self._since_mark: list[str] = []
        self._insist(start)
        self._set_mark()

    def ask(self, commands: Sequence[str]) -> list[Message]:
        """The reply to each command."""
        waiting = deque(commands)
        replies: list[Message] = []
        failures = 0
        while waiting:
            if len(self._since_mark) >= self._block:
                self._set_mark()
            room = self._block - len(self._since_mark)
            block = list(itertools.islice(waiting, room))
            if (answered := self._exchange(block)) is not None:
                self._since_mark += [waiting.popleft() for _ in block]
                replies += answered
                self._block, failures = min(self._block + 1, _LONGEST_BLOCK), 0
                continue
            failures += 1
            if failures == _FAILURES_IN_A_ROW:
                raise self._hopeless()
            self._insist(self._mark)
            waiting.extendleft(reversed(self._since_mark))
            del replies[max(0, len(replies) - len(self._since_mark)) :]
            self._since_mark = []
            self._block = max(1, self._block // 2)
        # Going back can repeat commands of an earlier call, whose replies come first.
        return replies[len(replies) - len(commands) :]

    def _set_mark(self) -> None:
        self._mark, self._since_mark = f"mark {next(self._numbers)}", []
        self._insist(self._mark)

    def _insist(self, command: str) -> None:
        """Send a command that is safe to repeat until it is answered."""
        if not any(self._exchange([command]) for _ in range(_FAILURES_IN_A_ROW)):
            raise self._hopeless()

    def _exchange(self, commands: Sequence[str]) -> list[Message] | None:
        """The replies, or None unless each command got its own. Nothing is in flight afterwards.

        The board takes no command while it sends a line, so more unanswered bytes than its inbox
        holds would be lost. An `echo` goes last: when it comes back, so has all that ever will.
        """
        kind = commands[0].split()[0]
        unsent = deque(map(wire.frame, commands))
        in_flight: deque[int] = deque()
        replies: list[Message] = []
        fence, failed = "", False
        heard_at = asked_at = time.monotonic()
        while True:
            outgoing = b""
            while unsent and not (fence or failed) and self._fits(in_flight, unsent[0]):
                in_flight.append(len(unsent[0]))
                outgoing += unsent.popleft()
            is_silent = time.monotonic() - asked_at > _SILENCE_S + (asked_at - heard_at) / 2
            if is_silent or (not fence and (failed or not unsent)):
                fence = fence or str(next(self._numbers))
                outgoing += b"\n" + wire.frame(f"echo {fence}")
                asked_at = time.monotonic()
            if outgoing:
                self._link.write(outgoing)

            message = self._link.read(_SILENCE_S)
            if message is None or message.kind not in (kind, "echo", "error"):
                self._check_alive(message, asked_at - heard_at)
                continue
            heard_at = asked_at = time.monotonic()
            if message.kind == "error":
                failed = True
            elif message.kind == kind and in_flight and "result" not in message.fields:
                in_flight.popleft()
                replies.append(message)
            elif message.kind == "echo" and message.fields["is"] == fence:
                if failed or in_flight:
                    return None
                if not unsent:
                    return replies
                fence = ""  # The board was only slow.

    def _fits(self, in_flight: deque[int], line: bytes) -> bool:
        return not in_flight or sum(in_flight) + len(line) <= self._window

    def _check_alive(self, message: Message | None, unanswered_s: float) -> None:
        if message and is_reset(message):
            cause = message.fields["reset"]
            raise CheckFailed(f"the board on {self._link.port} was reset ({cause}) in mid-run")
        if unanswered_s > _GIVE_UP_S:
            raise NoReply(f"the board on {self._link.port} has stopped answering")

    def _hopeless(self) -> CheckFailed:
        return CheckFailed(
            f"the board on {self._link.port} lost or refused one line {_FAILURES_IN_A_ROW} times "
            "in a row; check the cable"
        )
