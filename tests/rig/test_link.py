"""The serial link and injection, on a cable that loses and damages lines."""

import os
import tty

import numpy as np
import pytest

from firebayes.hil.link import Link, LinkLost, NoReply
from firebayes.hil.replay import air_rows
from firebayes.trainer.datasets.scenarios import simulate
from firebayes.trainer.logs.log import Log
from firebayes.trainer.reference.detector import classify
from firebayes.trainer.spec import wire


@pytest.fixture
def cable():
    far_end, port = os.openpty()
    tty.setraw(port)
    with Link(os.ttyname(port)) as link, os.fdopen(far_end, "wb", buffering=0) as board:
        yield board, link
    os.close(port)


def test_damaged_and_lost_lines_are_counted(cable):
    board, link = cable
    lines = [wire.frame(f"{number} live t=2") for number in (65534, 65535, 0, 3, 4, 5, 0)]
    lines[4] = lines[4].replace(b"t=2", b"t=3")
    board.write(b"ve t=0 *1234\n" + b"".join(lines))
    assert [link.expect("live").sequence for _ in range(6)] == [65534, 65535, 0, 3, 5, 0]
    assert (link.damaged, link.lost) == (1, 2)


def test_silence_unplugging_and_a_second_program(cable):
    board, link = cable
    with pytest.raises(NoReply):
        link.expect("live", timeout_s=0.1)
    with pytest.raises(LinkLost, match="another program"):
        Link(link.port)
    board.close()
    with pytest.raises(LinkLost):
        link.read(1)


@pytest.mark.parametrize("damage", [lambda line: line.replace(b",", b"."), lambda line: b""])
def test_injection_survives_a_damaged_or_a_lost_line(new_board, monkeypatch, damage):
    new_board.wait(1)
    log, write, count = simulate("flaming", seed=0), new_board.link.write, iter(range(10**6))
    monkeypatch.setattr(
        new_board.link, "write", lambda line: write(damage(line) if next(count) == 6 else line)
    )
    with new_board.target() as target:
        answers = target.classify(log)
    assert np.array_equal(answers.scores, classify(new_board.project.model, log).scores)


def test_gaps_hold_and_impossible_values_are_clamped():
    nan = np.nan
    columns = np.array([[0, 2, 4], [nan, 25, nan], [-1, nan, 500], [nan, nan, nan]])
    rows = air_rows(Log("gaps", *columns, np.zeros(3, np.int8)))
    assert rows.tolist() == [[25, 45, 0, 0], [25, 45, 0, 0], [25, 45, 100, 0]]
