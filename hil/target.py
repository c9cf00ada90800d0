"""A running board, real or emulated, that computes answers for injected readings."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from firebayes.codegen.emit.board_sources import ROWS_PER_LINE, line_bytes, settings_hash
from firebayes.codegen.project.project import Project
from firebayes.codegen.toolchain.build import build
from firebayes.hil.emulator import machine, renode
from firebayes.hil.link import Link, NoReply
from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.logs.log import Log
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.units import MAX_GAP_TICKS

if TYPE_CHECKING:
    from firebayes.trainer.material.reference import MaterialAnswers
    from firebayes.trainer.reference.detector import Answers

RENODE = "renode"
_LINES_IN_FLIGHT = 2
"""The board holds one command while it sends the reply to the one before."""
_ATTEMPTS = 3


class Target:
    """The board behind `link`. It is refused unless it runs the project's models and settings."""

    def __init__(self, link: Link, project: Project, identity: wire.Message | None = None) -> None:
        self.link = link
        self.identity = (identity or link.identify()).fields
        self._room = line_bytes(project.material_model is not None) - len(wire.frame(""))
        expected = {"model": project.model.hash, "settings": settings_hash(project.settings)}
        if project.material_model:
            expected["material"] = project.material_model.hash
        for key, wanted in expected.items():
            found = self.identity.get(key, "none")
            if found.upper() != wanted.upper():
                raise CheckFailed(
                    f"the {key} hash of the board on {link.port} is {found}, and this project's is "
                    f"{wanted}; run `firebayes flash`, or use the project that built it"
                )

    def classify(self, log: Log) -> "Answers":
        """The target's answers to a log, from a fresh detector."""
        return self.run(log.readings(), log.ticks())

    def run(self, readings: NDArray[np.int16], ticks: NDArray[np.int64]) -> "Answers":
        """The target's answers to integer rows, each `ticks` after the one before."""
        from firebayes.trainer.reference.detector import Answers

        rows = np.column_stack([np.minimum(ticks, MAX_GAP_TICKS), readings]).tolist()
        answers = self._inject("rows", list(self._batches(rows))).reshape(len(rows), 4)
        fire_class, alarm = answers[:, :2].T.astype(np.uint8)
        return Answers(fire_class, alarm, answers[:, 2:].astype(np.int16))

    def name_material(self, readings: NDArray[np.int32]) -> "MaterialAnswers":
        """The material model's answers to one recording, in the model's integer units."""
        from firebayes.trainer.material.reference import MaterialAnswers

        answers = self._inject("odour", [_joined(row) for row in readings.tolist()])
        material, score = answers.reshape(len(readings), 2).T
        return MaterialAnswers(material.astype(np.uint8), score.astype(np.int32))

    def _batches(self, rows: Sequence[Sequence[int]]) -> Iterator[str]:
        batch: list[str] = []
        ticks, chars = 0, len("rows")
        for row in rows:
            text = _joined(row)
            ticks, chars = ticks + row[0], chars + len(text) + 1
            if len(batch) == ROWS_PER_LINE or ticks > MAX_GAP_TICKS or chars > self._room:
                yield ",".join(batch)
                batch, ticks, chars = [], row[0], len(f"rows {text}")
            batch.append(text)
        if batch:
            yield ",".join(batch)

    def _inject(self, verb: str, lines: Sequence[str]) -> NDArray[np.int64]:
        """A row cannot be sent twice, so after a damaged line the whole recording starts again."""
        for _ in range(_ATTEMPTS):
            self.link.request("fresh", "fresh")
            if (replies := self._converse(verb, lines)) is not None:
                return np.fromstring(",".join(replies), np.int64, sep=",")
        raise CheckFailed(f"lines to or from {self.link.port} keep getting lost; check the cable")

    def _converse(self, verb: str, lines: Sequence[str]) -> list[str] | None:
        replies: list[str] = []
        for line in lines[: _LINES_IN_FLIGHT - 1]:
            self.link.send(f"{verb} {line}")
        for ahead in range(_LINES_IN_FLIGHT - 1, len(lines) + _LINES_IN_FLIGHT - 1):
            if ahead < len(lines):
                self.link.send(f"{verb} {lines[ahead]}")
            try:
                reply = self.link.expect(verb, "error")
            except NoReply:
                return None
            if reply.kind == "error":
                return None
            replies.append(reply.fields["is"])
        return replies


def _joined(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


@contextmanager
def connect(project: Project, on: str = RENODE, image: Path | None = None) -> Iterator[Target]:
    """The board on the serial port `on`, or in Renode with `image` (default: a fresh build)."""
    with ExitStack() as stack:
        if on == RENODE:
            execute = stack.enter_context(renode())
            folder = stack.enter_context(
                machine(execute, project.settings, image or build(project).bin)
            )
            link = stack.enter_context(Link(str(folder / "serial")))
            execute("start")
            yield Target(link, project, link.expect("id", timeout_s=30))
        else:
            yield Target(stack.enter_context(Link(on)), project)
