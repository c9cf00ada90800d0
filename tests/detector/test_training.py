"""Training, quantising, and `firebayes train`."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from firebayes.trainer.datasets.scenarios import simulate
from firebayes.trainer.datasets.views import board_view
from firebayes.trainer.learning import training
from firebayes.trainer.learning.tuned import MonotoneTables
from firebayes.trainer.logs.logfile import write_log
from firebayes.trainer.reference.detector import classify, features
from firebayes.trainer.spec.model import METHODS, load_model


def numbers(model):
    entries = [table.sf + table.of for table in model.tables]
    return np.concatenate([[model.alarm_score], model.bias, *entries])


def test_the_shipped_model_is_what_training_on_nist_gives(nist, cli, tmp_path):
    assert cli("train", "-o", tmp_path / "model.json").status == 0
    fresh, shipped = load_model(tmp_path / "model.json"), load_model()
    # Another processor's linear algebra may round an entry the other way.
    assert np.abs(numbers(fresh) - numbers(shipped)).max() <= 1
    rest = {"alarm_score": True, "bias": True, "tables": {"__all__": {"sf", "of"}}}
    assert fresh.model_dump(exclude=rest) == shipped.model_dump(exclude=rest)


@pytest.mark.parametrize("method", METHODS)
def test_the_integer_model_agrees_with_the_floating_point_one(nist, method):
    logs = [recording.log for recording in nist]
    model = training.train(logs, method)
    fitted = training.fit_tuned(logs) if method == "tuned" else training.fit_paper(logs, method)
    logs += [*map(board_view, logs)]
    rows = np.concatenate([features(log) for log in logs])[:, [t.column for t in model.tables]]
    classes = np.concatenate([classify(model, log).fire_class for log in logs])
    assert np.mean(fitted.predict(rows) == classes) >= 0.999


@pytest.mark.parametrize("method", METHODS)
def test_training_is_deterministic(simulated_fires, simulated_models, method):
    assert training.train(simulated_fires, method) == simulated_models[method]


def test_tuned_tables_never_fall(simulated_models):
    for table in (*simulated_models["tuned"].tables, *load_model().tables):
        assert min(np.diff(table.sf).min(), np.diff(table.of).min()) >= 0


def test_it_is_a_scikit_learn_estimator():
    unfit = {"check_classifiers_train": "its blobs are not ordered from mild to severe"}
    check_estimator(MonotoneTables(), expected_failed_checks=unfit, on_skip=None)


@pytest.fixture
def own_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("clean", "smoldering", "flaming"):
        write_log(simulate(name, step_s=10), f"{name}.csv")


def test_a_model_from_a_users_logs_sounds_on_a_new_fire(cli, own_logs):
    done = cli("train", "clean.csv", "smoldering.csv", "flaming.csv", "-o", "new/model.json")
    model = load_model("new/model.json")
    assert f"model {model.hash} (tuned)" in done.out
    assert classify(model, simulate("smoldering", seed=7)).alarm[-1] == 1
    assert not classify(model, simulate("cigarette", seed=7)).alarm.any()


def test_clean_air_alone_can_go_on_top_of_nist(cli, own_logs, nist):
    done = cli("train", "clean.csv", "--with-nist", "--method", "dwcnb", "-o", "model.json")
    assert f"of {len(nist) + 1} logs" in done.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["clean.csv", "smoldering.csv"], "no row is labelled OF"),
        (["clean.csv", "--method", "svm"], "no method 'svm'"),
        (["absent.csv"], "absent.csv"),
    ],
)
def test_a_bad_run_names_the_cause_and_keeps_the_model(cli, own_logs, tmp_path, arguments, cause):
    cli("init", ".")
    done = cli("train", *arguments, "-o", "model.json")
    assert (done.status, cause in done.err) == (2, True)
    assert load_model("model.json") == load_model()


def test_a_model_never_replaces_a_log(cli, own_logs, tmp_path):
    before = (tmp_path / "clean.csv").read_bytes()
    done = cli("train", "-o", "clean.csv", "flaming.csv", "smoldering.csv")
    assert (done.status, (tmp_path / "clean.csv").read_bytes()) == (2, before)
