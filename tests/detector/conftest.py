import pytest

from firebayes.trainer.datasets.scenarios import FIRES, simulate
from firebayes.trainer.learning.training import train
from firebayes.trainer.spec.model import METHODS


@pytest.fixture(scope="session")
def simulated_fires():
    return [simulate(name, seed, step_s=10) for name in FIRES for seed in range(2)]


@pytest.fixture(scope="session")
def simulated_models(simulated_fires):
    return {method: train(simulated_fires, method) for method in METHODS}
