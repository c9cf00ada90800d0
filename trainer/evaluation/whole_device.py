"""NIST's fires as the air around simulated sensors, and through the whole device."""

from collections.abc import Mapping, Sequence

from firebayes.trainer.datasets.nist import Recording
from firebayes.trainer.evaluation.results import Alarms
from firebayes.trainer.spec.model import Model
from firebayes.trainer.spec.sensor_settings import SensorSettings


def score_units(
    recordings: Sequence[Recording], scored_by: Mapping[str, Model], settings: SensorSettings
) -> dict[str, Alarms]:
    return {}
