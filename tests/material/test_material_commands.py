"""`firebayes material`, as a user runs it."""

import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from joblib import parallel_config

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.material.channels import choose_channels
from firebayes.trainer.material.model import load_material_model
from firebayes.trainer.material.recordings import read_recordings
from firebayes.trainer.material.simulation import simulate_recordings, write_recordings

NAMES = {"ambient": "ambient", "odour_1": "=1+1", "odour_2": '<b>"a, $b$'}


@pytest.fixture(autouse=True)
def _in_one_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with parallel_config("sequential"):
        yield


def write(folder, seed=0, per_class=2):
    recordings = simulate_recordings(seed, channels=3, classes=3, per_class=per_class)
    renamed = (
        replace(item, name=item.name.replace(item.material, NAMES[item.material]))
        for item in recordings.items
    )
    write_recordings(recordings.holding(renamed), folder)
    return folder


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "my odours")


@pytest.fixture
def model(cli, folder, tmp_path):
    done = cli("material", "train", folder, "--exposure", "status", "-o", "model.json")
    assert done.status == 0
    assert "channels: s1, s2, s3" in done.err
    return tmp_path / "model.json"


@pytest.mark.parametrize(
    ("name", "cell"), [("=1+1", "'=1+1"), (NAMES["odour_2"], NAMES["odour_2"])]
)
def test_classify_prints_a_row_per_row_and_names_stay_text(cli, model, tmp_path, name, cell):
    log = write(tmp_path / "new", seed=1) / name / "1.csv"
    rows = list(csv.DictReader(cli("material", "classify", log, "--model", model).out.splitlines()))
    assert [row["time_s"] for row in rows] == [str(2 * row) for row in range(150)]
    assert {row["material"] for row in rows[40:]} == {cell}


def test_classify_reads_a_file_as_a_spreadsheet_saves_it(cli, model, folder, tmp_path):
    log = folder / "=1+1" / "1.csv"
    text = log.read_text().replace(",", ";").replace(".", ",").replace("s1", " S1 ")
    (tmp_path / "saved.csv").write_text("Kitchen\n\n" + text, "utf-8-sig", newline="\r\n")
    clean, saved = (cli("material", "classify", f, "--model", model) for f in (log, "saved.csv"))
    assert saved.out == clean.out


def test_classify_warns_of_another_rate_and_names_a_missing_channel(cli, model, tmp_path):
    (tmp_path / "slow.csv").write_text("time_s,s1,s2,s3\n0,1,1,1\n10,1,1,1\n")
    assert "every 10 s" in cli("material", "classify", "slow.csv", "--model", model).err
    (tmp_path / "other.csv").write_text("s1,s2,third\n1,1,\n1,1,1\n")
    refused = cli("material", "classify", "other.csv", "--model", model)
    assert refused.status == 2
    assert "no column s3" in refused.err
    mapped = cli("material", "classify", "other.csv", "--model", model, "--column", "s3=third")
    assert mapped.out.splitlines()[:2] == ["row,material,lead_bits", "1,unknown,0"]


def test_channels_are_taken_in_the_order_given(cli, folder):
    cli("material", "train", folder, "--channels", "s3, s1", "--method", "paper", "-o", "m.json")
    assert load_material_model("m.json").channels == ("s3", "s1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--channels", "s1,s9"], "no column s9"),
        (["--channels", "s1,S1"], "stands twice"),
        (["--channels", ",".join("abcdefghijk")], "1 to 10 channels"),
        (["--exposure", "lid"], "no column lid"),
        (["--cost", "ambient"], "CLASS=WEIGHT"),
        (["--unknown-rate", "5"], "from 0 to 0.5"),
    ],
)
def test_a_bad_run_names_the_cause_and_keeps_the_model(cli, folder, tmp_path, arguments, cause):
    old = '{"format": "firebayes-material"}'
    (tmp_path / "model.json").write_text(old)
    done = cli("material", "train", folder, *arguments, "-o", "model.json")
    assert done.status == 2
    assert cause in done.err
    assert (tmp_path / "model.json").read_text() == old


def test_a_model_never_replaces_a_recording(cli, folder):
    assert cli("material", "train", folder, "-o", folder / "ambient" / "1.csv").status == 2


def test_what_is_passed_over_is_said(folder):
    shutil.copy(folder / "ambient" / "1.csv", folder / "ambient" / "copy.csv")
    shutil.copy(folder / "ambient" / "1.csv", folder / "loose.csv")
    (folder / "wood").mkdir()
    (folder / "ambient" / "._1.csv").write_bytes(b"\0")
    assert read_recordings(folder).ignored == {
        "ambient/copy.csv": "a copy of ambient/1.csv",
        "loose.csv": "in no class's folder",
        "wood": "holds no recordings",
        "status": "not a sensor",
    }


def test_default_channels_leave_out_bookkeeping_and_dead_columns():
    draw = np.random.default_rng(0)
    tables = [
        {
            **{name: draw.random(20) for name in ("NO2", "Reading ID", "Time (ms)", "Label")},
            "CO": draw.random(20) * (index > 2),
            "n": np.arange(20.0) + index,
            "dead": np.full(20, 7.0),
            "humidity": np.full(20, 100.0) if index % 2 else draw.random(20),
        }
        for index in range(6)
    ]
    assert choose_channels(tables)[0] == ["NO2", "CO"]
    with pytest.raises(InputError, match="choose at most 10"):
        choose_channels([{f"s{n}": draw.random(20) for n in range(11)}])


def test_evaluate_holds_out_each_recording_beside_the_control(cli, folder, tmp_path):
    arguments = "--exposure", "status", "--repetitions", 2, "--json", "--report", "page.html"
    results = json.loads(cli("material", "evaluate", folder, *arguments).out)
    held_out, protocol = results["held_out"], results["paper_protocol"]
    assert (results["folds"], results["ambient"]) == (6, "ambient")
    assert held_out["default"]["recordings_right"] == 6
    assert held_out["clean-air control"]["accuracy"] < 0.6
    assert list(protocol["classifiers"]) == ["PNN", "kNN", "feed-forward", "Elman"]
    assert all(peer["accuracy"] > 0.9 for peer in protocol["classifiers"].values())
    assert results["classes_left_out"][0]["of_left_out_classes"] > 0.5
    page = (tmp_path / "page.html").read_text()
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    assert "data:image/svg+xml" in page


def test_the_test_folder_is_scored_and_never_learned(cli, folder, tmp_path):
    swapped = write(tmp_path / "test", seed=1, per_class=1)
    shutil.rmtree(swapped / "ambient")
    shutil.rmtree(swapped / NAMES["odour_2"])
    (swapped / "=1+1").rename(swapped / "ambient")
    arguments = "--test", swapped, "--exposure", "status", "--repetitions", 1
    lines = cli("material", "evaluate", folder, *arguments).out.splitlines()
    assert next(line for line in lines if line.startswith("default")).split()[-3:] == [
        "0",
        "of",
        "1",
    ]


def test_evaluate_scores_finished_models_side_by_side_and_says_the_result_first(
    cli, model, tmp_path
):
    content = json.loads(model.read_text())
    content["classes"] = [content["classes"][index] for index in (1, 2, 0)]
    (tmp_path / "muddled.json").write_text(json.dumps(content))
    models = "--model", "model.json", "--model", "muddled.json"
    arguments = write(tmp_path / "new", seed=0, per_class=3), "--exposure", "status", *models
    done = cli("material", "evaluate", *arguments, "--report", "page.html")
    assert done.out.startswith("model.json names 9 of 9 recordings rightly")
    assert "muddled.json names 0 of 9" in done.out
    page = (tmp_path / "page.html").read_text()
    assert page.index("names 9 of 9") < page.index("Written by firebayes") < page.index("<table")


def test_a_training_recording_is_refused_as_a_test(cli, folder):
    done = cli("material", "evaluate", folder, "--test", folder)
    assert done.status == 2
    assert "cannot be held out" in done.err


def test_evaluate_says_so_when_nothing_can_be_held_out(cli, tmp_path):
    folder = write(tmp_path / "once", per_class=1)
    arguments = "--channels", "s1", "--repetitions", 1, "--report", "page.html"
    done = cli("material", "evaluate", folder, *arguments)
    assert done.status == 0
    assert "none can be held out" in " ".join(done.out.split())
