"""The `board` fixture: the project's firmware in Renode, or on a serial port with --port."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from firebayes.codegen.project.project import Project
    from firebayes.hil.board import Board
    from firebayes.hil.emulated_board import EmulatedBoard
    from firebayes.hil.emulator import Execute


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("firebayes").addoption(
        "--port",
        dest="firebayes_port",
        metavar="PORT",
        help="Test the board on this serial port, not the emulated one.",
    )


@pytest.fixture(scope="session")
def firebayes_project(pytestconfig: pytest.Config) -> "Project":
    """The project around pytest's root folder, else the default board and the shipped model."""
    from firebayes.codegen.project.project import Project

    return Project.find(pytestconfig.rootpath)


@pytest.fixture(scope="session")
def firebayes_renode() -> "Iterator[Execute]":
    """One Renode process for all tests. If Renode cannot be had they fail; they do not skip."""
    from firebayes.hil.emulator import renode

    with renode() as execute:
        yield execute


@pytest.fixture
def new_board(
    firebayes_project: "Project", request: pytest.FixtureRequest
) -> "Iterator[EmulatedBoard]":
    """An emulated board as it comes out of the box: cold, and never calibrated."""
    from firebayes.hil.emulated_board import emulated_board

    if request.config.getoption("firebayes_port"):
        pytest.skip("needs a new emulated board, and --port was given")
    with emulated_board(firebayes_project, request.getfixturevalue("firebayes_renode")) as board:
        yield board


@pytest.fixture
def board(firebayes_project: "Project", request: pytest.FixtureRequest) -> "Iterator[Board]":
    """A warm, calibrated board in clean air. On --port, what needs the emulator skips the test."""
    port = request.config.getoption("firebayes_port")
    if not port:
        emulated = request.getfixturevalue("new_board")
        emulated.commission()
        yield emulated
        return

    from firebayes.hil.board import Board
    from firebayes.hil.emulated_board import EmulatedBoard
    from firebayes.hil.target import Target

    class BoardOnPort(Board):
        def __getattr__(self, name: str) -> object:
            if not name.startswith("_") and hasattr(EmulatedBoard, name):
                pytest.skip(f"board.{name} needs the emulated board, and --port was given")
            raise AttributeError(name)

    with closing(BoardOnPort(firebayes_project, port)) as real:
        Target(real.link, firebayes_project)
        yield real
