"""Moved; this goes once nothing imports it."""

from firebayes.trainer.datasets.sources import find_log as find_log
from firebayes.trainer.simulation.air import Air as Air
from firebayes.trainer.simulation.air import air_from as air_from
from firebayes.trainer.simulation.air import air_rows as air_rows
