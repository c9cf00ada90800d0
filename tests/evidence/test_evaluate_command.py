import base64
import json
import re
from dataclasses import replace
from itertools import chain
from xml.etree import ElementTree

import joblib
import numpy as np
import pytest

from firebayes.trainer.datasets.scenarios import simulate
from firebayes.trainer.evaluation import by_row, held_out, study, tables
from firebayes.trainer.evaluation.dataset import nist_dataset, own_dataset
from firebayes.trainer.logs.logfile import write_log
from firebayes.trainer.spec.model import load_model

ODD_NAME = "<script>$\\frac$[red]&火\x07"


@pytest.fixture(autouse=True)
def small_and_in_this_process(monkeypatch):
    monkeypatch.setattr(study, "QUICK", study.Effort(folds=2, draws=1, runs=1))
    with joblib.parallel_config("sequential"):
        yield


@pytest.fixture
def write(tmp_path):
    def write(scenario, seed=0, name=None, **changes):
        path = tmp_path / f"{name or f'{scenario}{seed}'}.csv"
        write_log(replace(simulate(scenario, seed, 10), **changes), path)
        return path

    return write


def test_own_logs_give_json_and_a_page_in_which_names_stay_text(cli, write, tmp_path):
    logs = write("smolder_to_flame", 0, ODD_NAME), write("smolder_to_flame", 1), write("clean")
    status, out, err = cli("evaluate", *logs, "--quick", "--json", "--report", tmp_path / "r.html")
    found = json.loads(out)
    assert (status, found["folds"], len(found["logs"])) == (0, 2, 3)
    assert "scoring 2 folds" in err
    assert {"tuned", "dwcnb", "dwnb", "nb", "forest", "threshold"} < set(found["contenders"])
    tuned = found["contenders"]["tuned"]["recorded"]
    assert (tuned["alarmed"], tuned["missed"], tuned["false_alarms"]) == (2, [], [])
    assert tuned["accuracy"] > 90

    page = (tmp_path / "r.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|https?:", page)
    charts = [ElementTree.fromstring(base64.b64decode(c)) for c in re.findall('64,(.*?)"', page)]
    assert sum(ODD_NAME[:-1] in "".join(chart.itertext()) for chart in charts) == 1


def test_a_finished_model_is_scored_on_a_single_log(cli, write):
    status, out, _ = cli(
        "evaluate", write("flaming", name=ODD_NAME), "--model", "shipped", "--quick"
    )
    assert status == 0
    assert load_model().hash in out
    assert re.search(re.escape(ODD_NAME[:-1]) + r"\\x07 +NF\+OF +\d+\.\d\d +no +\d+", out)


def test_the_nist_tables_hold_every_fire_and_sensor(nist):
    found = study.evaluate_model(nist_dataset(), load_model(), study.QUICK).figures
    assert np.sum(found["contenders"]["tuned"]["board"]["confusion"]) == 13632
    _, fuels, _, fires, _, _, _, dead = chain(*tables.sections(found).values())
    assert (len(fuels.rows), len(fires.rows), len(dead.rows)) == (5 * 2, 19, 4 * 2)
    assert found["dead_sensor"]["smoke"]["board"]["alarmed"] < 60


@pytest.mark.parametrize("at_most", [4, 20])
def test_no_fire_stands_on_both_sides_of_a_fold(nist, at_most):
    folds = nist_dataset().folds(at_most)
    assert len(folds) == min(at_most, 19)
    assert sorted(each.log.name for fold in folds for each in fold.held_out) == [
        each.log.name for each in nist
    ]
    for fold in folds:
        assert not {log.name[:5] for log in fold.training} & {each.fire for each in fold.held_out}
        assert len(fold.training) + len(fold.held_out) == 68


def test_the_split_by_row_shares_out_each_class():
    log = simulate("smolder_to_flame")
    (training,), (scored,) = by_row.split([log], seed=0)
    assert not ((training.label >= 0) & (scored.label >= 0)).any()
    np.testing.assert_array_equal(np.maximum(training.label, scored.label), log.label)
    for label in range(3):
        assert (training.label == label).sum() == round(0.6 * (log.label == label).sum())


def test_a_log_that_alone_has_a_class_is_named_and_not_scored(write, monkeypatch):
    for module in (study, held_out, by_row):
        monkeypatch.setattr(
            module, "train", lambda _, m: load_model().model_copy(update={"method": m})
        )
    data = own_dataset([write("flaming"), write("smoldering"), write("smoldering", 1)])
    found = study.evaluate(data, replace(study.QUICK, folds=3)).figures
    assert list(found["logs"]) == ["smoldering0", "smoldering1"]
    assert re.search("flaming0 cannot be held out: no other log has OF", found["notes"][0])


@pytest.mark.parametrize(
    ("logs", "message"),
    [
        ([("smoldering", 0), ("smoldering", 1)], "no row of these logs is labelled OF"),
        ([("smolder_to_flame", 0)], "cannot be held out: no other log has NF or SF or OF"),
        ([("flaming", 0), ("flaming", 0, "copy")], "copy.csv holds the same readings as"),
    ],
)
def test_logs_that_cannot_be_held_out_are_refused(cli, write, logs, message):
    status, out, err = cli("evaluate", *(write(*log) for log in logs))
    assert (status, out) == (2, "")
    assert message in err


def test_a_log_without_labels_is_refused(cli, write):
    status, _, err = cli("evaluate", write("clean", label=simulate("clean", 0, 10).label - 1))
    assert status == 2
    assert "clean0.csv has no labelled row" in err


def test_the_report_never_replaces_a_log(cli, write):
    status, _, err = cli("evaluate", "--report", write("flaming"), write("smoldering"))
    assert status == 2
    assert "ends in .html" in err
