"""`verify` and `classify --on` against the firmware in Renode, through pyserial."""

from xml.etree import ElementTree

import pytest
from elftools.elf.elffile import ELFFile

from firebayes.codegen.project.project import Project
from firebayes.codegen.project.settings import Settings
from firebayes.codegen.toolchain.build import build
from firebayes.hil.parity import require_parity
from firebayes.trainer.datasets.scenarios import FIRES, simulate
from firebayes.trainer.learning.training import train
from firebayes.trainer.spec.model import load_model, save_model

FLASH_START = 0x08000000


@pytest.fixture(autouse=True)
def outside_any_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def image():
    return build(Project(Settings(), load_model(None)))


@pytest.fixture(scope="module")
def fires():
    return [simulate(name, seed=0, step_s=10) for name in FIRES]


def test_every_nist_row_and_the_edge_and_random_inputs_agree(cli, nist, tmp_path):
    done = cli("verify", "--junit", "verify.xml")
    assert done.status == 0, done.err
    rows = int(done.out.split(": ")[1].split()[0].replace(",", ""))
    assert rows > sum(len(recording.log) for recording in nist)
    assert done.out.endswith(" 0 mismatches\n")
    cases = ElementTree.parse(tmp_path / "verify.xml").findall(".//testcase")
    assert {recording.log.name for recording in nist} < {case.get("name") for case in cases}
    assert not any(len(case) for case in cases)


def test_a_paper_model_agrees_on_the_nucleo(fires):
    settings = Settings.model_validate({"board": "nucleo_l152re", "dht11": {"ceiling_c": 57}})
    summary = require_parity(Project(settings, train(fires, "dwcnb")), logs=fires[-1:])
    assert summary.endswith(" 0 mismatches")


def test_a_corrupted_table_fails(cli, image, tmp_path):
    with image.elf.open("rb") as file:
        (tables,) = (
            ELFFile(file).get_section_by_name(".symtab").get_symbol_by_name("fb_model_tables")
        )
    content = bytearray(image.bin.read_bytes())
    middle = tables["st_value"] - FLASH_START + tables["st_size"] // 8 * 4
    for offset in range(middle, middle + 128, 4):
        content[offset] ^= 1
    (tmp_path / "bad.bin").write_bytes(content)
    done = cli("verify", "flaming", "--image", "bad.bin", "--junit", "verify.xml")
    assert done.status == 1
    assert "rows differ" in done.out
    assert "fail their checksum" in done.out
    assert ElementTree.parse(tmp_path / "verify.xml").findall(".//failure")


def test_a_target_with_another_model_is_refused(cli, image, fires, tmp_path):
    save_model(train(fires, "nb"), tmp_path / "other.json")
    done = cli("verify", "flaming", "--model", "other.json", "--image", image.bin)
    assert done.status == 1
    assert f"is {load_model(None).hash.upper()}" in done.err


def test_a_port_that_is_not_there(cli, tmp_path):
    done = cli("verify", "--port", tmp_path / "ttyNONE")
    assert (done.status, done.out) == (1, "")
    assert "No such file" in done.err


def test_the_image_keeps_its_budget(image):
    assert image.flash_bytes <= 14 * 1024
    assert image.ram_bytes <= 2 * 1024
