import pytest

from trainer.model import METHODS, Model, Table
from trainer.scenarios import FIRES, simulate
from trainer.training import train


@pytest.fixture(scope="session")
def deaf_model():
    """A user's worst model: it answers NF to everything."""
    table = Table(feature="smoke", shift=0, sf=[0], of=[0])
    return Model(method="nb", bias=(-100, -100), tables=[table])


@pytest.fixture(scope="session")
def simulated_fires():
    return [simulate(name, seed, step_s=10) for name in FIRES for seed in range(2)]


@pytest.fixture(scope="session")
def simulated_models(simulated_fires):
    return {method: train(simulated_fires, method) for method in METHODS}
