"""A material model's answers as CSV."""

from typing import TextIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from firebayes.trainer.logs.csv_output import write_csv
from firebayes.trainer.material.fixed import SCORE_BITS, UNKNOWN
from firebayes.trainer.material.model import MaterialModel
from firebayes.trainer.material.reference import MaterialAnswers

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_answers(
    model: MaterialModel, answers: MaterialAnswers, time_s: NDArray[np.float64] | None, to: TextIO
) -> None:
    """A line per row: its time or number, the material, and the lead over the next class."""
    indices = [*range(len(model.classes)), UNKNOWN]
    names = np.array([_as_text(model.name(index)) for index in indices], object)
    first = {"row": np.arange(len(answers.material)) + 1} if time_s is None else {"time_s": time_s}
    table = {
        **first,
        "material": names[np.minimum(answers.material, len(model.classes))],
        "lead_bits": np.round(answers.score / (1 << SCORE_BITS), 3),
    }
    write_csv(pd.DataFrame(table), to)


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.startswith(_FORMULA_STARTS) else name
