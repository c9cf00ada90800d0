import pytest

from firebayes.trainer.datasets.scenarios import FIRES, simulate
from firebayes.trainer.learning.training import train
from firebayes.trainer.spec.model import METHODS, LookupTable, Model


@pytest.fixture(scope="session")
def deaf_model():
    """A user's worst model: it answers NF to everything."""
    table = LookupTable(feature="smoke", shift=0, sf=[0], of=[0])
    return Model(method="nb", bias=(-100, -100), tables=[table])


@pytest.fixture(scope="session")
def simulated_fires():
    return [simulate(name, seed, step_s=10) for name in FIRES for seed in range(2)]


@pytest.fixture(scope="session")
def simulated_models(simulated_fires):
    return {method: train(simulated_fires, method) for method in METHODS}
