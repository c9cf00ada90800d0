import pytest
from fake_board import FakeBoard

import firebayes.hil.link
import firebayes.hil.parity
from firebayes.codegen.emit.board_sources import settings_hash
from firebayes.codegen.project.project import Project
from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.spec.wire import Message


@pytest.fixture
def port(tmp_path):
    board = FakeBoard(tmp_path / "port")
    yield board.port
    board.close()


@pytest.fixture
def uploaded(tmp_path, monkeypatch):
    """The file to which a mock uploader copies the image."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "openocd").write_text(
        f"#!/bin/sh\ncp .pio/build/firebayes/firmware.bin '{tmp_path}/uploaded.bin'\n"
    )
    (tmp_path / "openocd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    return tmp_path / "uploaded.bin"


def test_a_board_that_runs_another_model_afterwards_fails_the_flash(
    cli, uploaded, port, monkeypatch
):
    project = Project.find()
    identity = {"model": "00000000", "settings": settings_hash(project.settings), "tables": "ok"}
    monkeypatch.setattr(firebayes.hil.link.Link, "identify", lambda _: Message(0, "id", identity))
    status, _, err = cli("flash", "--no-verify", "--port", port)
    assert uploaded.read_bytes() == firebayes.build(project).bin.read_bytes()
    assert (status, f"is 00000000, and this project's is {project.model.hash}" in err) == (1, True)


def test_an_image_that_fails_in_renode_is_not_uploaded(cli, uploaded, monkeypatch):
    def fail(project, image):
        raise CheckFailed(f"{image.name} differs")

    monkeypatch.setattr(firebayes.hil.parity, "require_parity", fail)
    status, _, err = cli("flash", "--no-check")
    assert (status, "firmware.bin differs" in err, uploaded.exists()) == (1, True, False)


def test_a_failed_upload_is_reported(cli, uploaded):
    uploaded.with_name("openocd").write_text("#!/bin/sh\nexit 1\n")
    status, out, err = cli("flash", "--no-check", "--no-verify")
    assert (status, "Flashed" in out, "the upload failed" in err) == (1, False, True)
