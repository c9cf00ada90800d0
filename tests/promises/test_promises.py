"""The table of promises on the reference, and on the firmware's C."""

import pytest

from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.promises.promise import Promise
from firebayes.trainer.promises.reference_bench import ReferenceBench
from firebayes.trainer.promises.steps import OFF, ON, Logged, Pins, Reads, Stays, Wait, Within
from firebayes.trainer.promises.table import PROMISES
from firebayes.trainer.spec.sensor_settings import SensorSettings
from tests.promises import write_page
from tests.promises.host_bench import MODELS, HostBuilds


def each(promises):
    return pytest.mark.parametrize("promise", promises, ids=lambda promise: promise.name)


@pytest.fixture(scope="module")
def host(host_compiler, tmp_path_factory):
    return HostBuilds(tmp_path_factory.mktemp("promises"))


@each([promise for promise in PROMISES if not promise.whole])
def test_the_reference_keeps(promise):
    for model in MODELS[promise.model]:
        promise.check(ReferenceBench(promise, model, SensorSettings()))


@each(PROMISES)
def test_the_firmware_keeps(host, promise):
    host.check(promise)


@pytest.mark.parametrize(
    "step",
    [
        Within(10, alarm="fire"),
        Stays(10, led="red"),
        Reads("temp", 23, 30),
        Pins(4, green=OFF),
        Pins(4, buzzer=ON),
        Pins(10, buzzer=(0.5, 0.5)),
        Logged(alarm="fire"),
    ],
    ids=str,
)
def test_each_kind_of_expectation_can_fail(host, step):
    with pytest.raises(CheckFailed, match="step 2 wants"):
        host.check(Promise("Clean air is something else", Wait(2), step))


def test_the_manual_lists_the_table():
    assert write_page.PAGE.read_text("utf-8") == write_page.page(), "run `make promises`"
    assert len({promise.name for promise in PROMISES}) == len(PROMISES)
