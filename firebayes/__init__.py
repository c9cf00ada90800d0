"""A smart fire alarm for the STM32L151: trainer, firmware generator and test rig.

The public names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firebayes.codegen.project.project import Project as Project
    from firebayes.codegen.toolchain.build import build as build
    from firebayes.trainer.base.errors import FirebayesError as FirebayesError
    from firebayes.trainer.base.errors import InputError as InputError
    from firebayes.trainer.datasets.nist import nist_logs as nist_logs
    from firebayes.trainer.datasets.scenarios import simulate as simulate
    from firebayes.trainer.datasets.sources import find_log as find_log
    from firebayes.trainer.datasets.views import board_view as board_view
    from firebayes.trainer.evaluation.classification import FEATURES as FEATURES
    from firebayes.trainer.evaluation.classification import classify as classify
    from firebayes.trainer.evaluation.classification import features as features
    from firebayes.trainer.learning.bayes import WeightedNaiveBayes as WeightedNaiveBayes
    from firebayes.trainer.learning.teaching import teach as teach
    from firebayes.trainer.learning.training import train as train
    from firebayes.trainer.logs.log import Log as Log
    from firebayes.trainer.logs.log import RawLog as RawLog
    from firebayes.trainer.logs.logfile import read_log as read_log
    from firebayes.trainer.logs.logfile import write_log as write_log
    from firebayes.trainer.material.corrections import BaselineCorrection as BaselineCorrection
    from firebayes.trainer.material.corrections import with_baselines as with_baselines
    from firebayes.trainer.material.fusion import PcaFusion as PcaFusion
    from firebayes.trainer.material.paper import PcaPnn as PcaPnn
    from firebayes.trainer.material.pnn import Pnn as Pnn
    from firebayes.trainer.material.pnn import ShapedPnn as ShapedPnn
    from firebayes.trainer.reference.detector import Detector as Detector
    from firebayes.trainer.spec.model import Model as Model
    from firebayes.trainer.spec.model import load_model as load_model
    from firebayes.trainer.spec.model import save_model as save_model
    from firebayes.trainer.spec.units import ALARMS as ALARMS
    from firebayes.trainer.spec.units import CLASSES as CLASSES

# A name added here goes into the block above too, which type checkers read; a test compares them.
_HOMES = {
    "ALARMS": "firebayes.trainer.spec.units",
    "BaselineCorrection": "firebayes.trainer.material.corrections",
    "CLASSES": "firebayes.trainer.spec.units",
    "Detector": "firebayes.trainer.reference.detector",
    "FEATURES": "firebayes.trainer.evaluation.classification",
    "FirebayesError": "firebayes.trainer.base.errors",
    "InputError": "firebayes.trainer.base.errors",
    "Log": "firebayes.trainer.logs.log",
    "Model": "firebayes.trainer.spec.model",
    "PcaFusion": "firebayes.trainer.material.fusion",
    "PcaPnn": "firebayes.trainer.material.paper",
    "Pnn": "firebayes.trainer.material.pnn",
    "Project": "firebayes.codegen.project.project",
    "RawLog": "firebayes.trainer.logs.log",
    "ShapedPnn": "firebayes.trainer.material.pnn",
    "WeightedNaiveBayes": "firebayes.trainer.learning.bayes",
    "board_view": "firebayes.trainer.datasets.views",
    "build": "firebayes.codegen.toolchain.build",
    "classify": "firebayes.trainer.evaluation.classification",
    "features": "firebayes.trainer.evaluation.classification",
    "find_log": "firebayes.trainer.datasets.sources",
    "load_model": "firebayes.trainer.spec.model",
    "nist_logs": "firebayes.trainer.datasets.nist",
    "read_log": "firebayes.trainer.logs.logfile",
    "save_model": "firebayes.trainer.spec.model",
    "simulate": "firebayes.trainer.datasets.scenarios",
    "teach": "firebayes.trainer.learning.teaching",
    "train": "firebayes.trainer.learning.training",
    "with_baselines": "firebayes.trainer.material.corrections",
    "write_log": "firebayes.trainer.logs.logfile",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'firebayes' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
