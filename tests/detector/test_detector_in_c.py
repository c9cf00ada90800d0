"""The detector's C, built for the host, against the reference."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firebayes.codegen.emit.library import generate_library
from firebayes.trainer.reference.detector import Detector
from firebayes.trainer.spec.model import load_model
from firebayes.trainer.spec.units import MISSING

pytestmark = pytest.mark.usefixtures("host_compiler")

SANITISED = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
HUSH, POWER_CUT, FORGET, REBASE = range(1, 5)


def compile_detector(model, folder, flags):
    sources = [path for path in generate_library(model, folder) if path.suffix == ".c"]
    main = Path(__file__).with_name("detector_main.c")
    subprocess.run(["cc", *flags, f"-I{folder}", main, *sources, "-o", folder / "run"], check=True)

    def run(rows):
        content = np.asarray(rows, np.int16).tobytes()
        env = {"ASAN_OPTIONS": "detect_leaks=0"}
        answers = subprocess.check_output(folder / "run", input=content, env=env)
        return np.frombuffer(answers, np.int16).reshape(-1, 13)

    return run


@pytest.fixture(scope="module", params=["shipped", "dwcnb"])
def twins(request, simulated_models, tmp_path_factory):
    model = simulated_models.get(request.param) or load_model()
    return model, compile_detector(model, tmp_path_factory.mktemp("detector"), SANITISED)


def reading(usual):
    return st.one_of(usual, usual, usual, st.just(MISSING), st.integers(-32768, 32767))


rows = st.tuples(
    reading(st.integers(0, 600)),
    reading(st.integers(-50, 1200)),
    reading(st.integers(-50, 900)),
    st.sampled_from([0] * 8 + [1, 2, 3, 4, 16, 16]),
    st.sampled_from([0, 1, 1, 1, 2, 5, 9, 40, 95, 300, 1800, 32767]),
    st.sampled_from([0] * 8 + [HUSH, HUSH, HUSH, POWER_CUT, FORGET, REBASE]),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.lists(rows, min_size=1, max_size=40))
def test_random_readings_gaps_and_presses_give_the_references_answers(twins, script):
    model, in_c = twins
    detector, wanted = Detector(model), []
    for *values, flags, ticks, action in script:
        detector.feed(np.array([values]), np.array([ticks]), flags)
        shares = detector.shares() if ticks else (0, 0, 0)
        if action == POWER_CUT:
            stood, detector = detector.standing(), Detector(model)
            detector.resume(stood)
        elif action:
            {HUSH: detector.hush, FORGET: detector.forget, REBASE: detector.rebase}[action]()
        stood = struct.unpack("hBB", detector.standing())
        answer = detector.fire_class, detector.alarm, *detector.scores
        wanted.append([*answer, detector.hushed, detector.suspect, detector.rule, *stood, *shares])
    assert in_c(script).tolist() == wanted


def test_a_year_of_simulated_drift_sounds_nothing_and_a_fire_then_does(tmp_path):
    day = np.arange(0, 365, 10 / 86400)
    daily, yearly = np.sin(2 * np.pi * day), np.sin(2 * np.pi * day / 365)
    noise = np.random.default_rng(0).normal(0, (1, 10, 5), (len(day), 3))
    script = np.zeros((len(day), 6), np.int16)
    script[:, :3] = noise + np.outer(daily, (60, 80, 40)) + np.outer(yearly, (80, 60, 40))
    script[:, 0] += 200
    script[:, 4] = 5
    script[-6:, 1] += 400
    alarm = compile_detector(load_model(), tmp_path, ["-O2"])(script)[:, 1]
    assert not alarm[:-6].any()
    assert alarm[-1] == 1
