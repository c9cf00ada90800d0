"""A smart fire alarm for the STM32L151: trainer, firmware generator and test rig.

The public names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codegen.build import build as build
    from codegen.project import Project as Project
    from trainer.bayes import WeightedNaiveBayes as WeightedNaiveBayes
    from trainer.errors import FirebayesError as FirebayesError
    from trainer.errors import InputError as InputError
    from trainer.log import Log as Log
    from trainer.logfile import read_log as read_log
    from trainer.logfile import write_log as write_log
    from trainer.material.corrections import BaselineCorrection as BaselineCorrection
    from trainer.material.corrections import with_baselines as with_baselines
    from trainer.material.fusion import PcaFusion as PcaFusion
    from trainer.material.paper import PcaPnn as PcaPnn
    from trainer.material.pnn import Pnn as Pnn
    from trainer.material.pnn import ShapedPnn as ShapedPnn
    from trainer.model import Model as Model
    from trainer.model import load_model as load_model
    from trainer.model import save_model as save_model
    from trainer.reference.detector import Detector as Detector
    from trainer.reference.detector import classify as classify
    from trainer.scenarios import simulate as simulate
    from trainer.training import train as train
    from trainer.units import ALARMS as ALARMS
    from trainer.units import CLASSES as CLASSES

# A name added here goes into the block above too, which type checkers read; a test compares them.
_HOMES = {
    "ALARMS": "trainer.units",
    "BaselineCorrection": "trainer.material.corrections",
    "CLASSES": "trainer.units",
    "Detector": "trainer.reference.detector",
    "FirebayesError": "trainer.errors",
    "InputError": "trainer.errors",
    "Log": "trainer.log",
    "Model": "trainer.model",
    "PcaFusion": "trainer.material.fusion",
    "PcaPnn": "trainer.material.paper",
    "Pnn": "trainer.material.pnn",
    "Project": "codegen.project",
    "ShapedPnn": "trainer.material.pnn",
    "WeightedNaiveBayes": "trainer.bayes",
    "build": "codegen.build",
    "classify": "trainer.reference.detector",
    "load_model": "trainer.model",
    "read_log": "trainer.logfile",
    "save_model": "trainer.model",
    "simulate": "trainer.scenarios",
    "train": "trainer.training",
    "with_baselines": "trainer.material.corrections",
    "write_log": "trainer.logfile",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'firebayes' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
