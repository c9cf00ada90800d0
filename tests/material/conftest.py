import pytest

from firebayes.trainer.material.simulation import paper_shape_model, simulate_recordings
from firebayes.trainer.material.training import Options, train


@pytest.fixture(scope="session")
def simulated():
    return simulate_recordings()


@pytest.fixture(scope="session")
def paper_model():
    return paper_shape_model()


@pytest.fixture(scope="session")
def shaped_model(simulated):
    return train(simulated, Options("shaped")).model
