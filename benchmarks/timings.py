"""Estimates Cortex-M3 cycles from a trace of the instructions that ran.

The figures are those of ARM's Cortex-M3 Technical Reference Manual (DDI 0337I, table 3.1), for
memory without wait states. Where it gives a range, this takes the middle.
"""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
from elftools.elf.elffile import ELFFile
from numpy.typing import NDArray

from firebayes.codegen.toolchain.compiler import find_compiler
from firebayes.trainer.base.errors import CheckFailed

_REFILL = 2
"""Of the pipeline, after a jump: 1 to 3."""

_CYCLES = {
    "mla|mls": 2,
    "[su]mull": 4,
    "[su]mlal": 5.5,
    "[su]div": 7,
    "ldrd|strd": 3,
    "ldr|str|tb[bh]": 2,
}
"""By the start of the mnemonic. All others take one cycle, and one for each register in a list."""

_SINGLE_TRANSFER = re.compile("(ldr|str)(?!d)")
_LINE = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(\S+)\t?([^@;\n]*)", re.M)


class _Instruction(NamedTuple):
    size: int
    mnemonic: str
    operands: str


def cycles_per_instruction(image: Path, trace: NDArray[np.uint32]) -> float:
    """The mean over the calls of `contender_answer` in `trace`, a list of addresses."""
    code = _disassemble(image)
    with image.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab")
        (answer,) = symbols.get_symbol_by_name("contender_answer")  # type: ignore[union-attr]
    # The lowest bit of a function's address only says that it is Thumb code.
    calls = trace == answer["st_value"] & ~1
    if not calls.any():
        raise CheckFailed(f"Renode's trace of {image} never reaches the contender")
    caller = int(trace[calls.argmax() - 1])
    returns = trace == caller + code[caller].size
    inside = np.flatnonzero((calls.cumsum() > returns.cumsum())[:-1])
    steps = np.column_stack([trace[inside - 1], trace[inside], trace[inside + 1]])
    kinds, counts = np.unique(steps.view(f"V{steps[0].nbytes}"), return_counts=True)
    cycles = [
        _cycles(code[before], code[at]) + _REFILL * (after != at + code[at].size)
        for before, at, after in kinds.view(trace.dtype).reshape(-1, 3).tolist()
    ]
    return float(np.average(cycles, weights=counts))


def _cycles(before: _Instruction, now: _Instruction) -> float:
    # A load or store overlaps the load before it, unless its address comes from that load.
    if all(_SINGLE_TRANSFER.match(each.mnemonic) for each in (before, now)):
        loaded, address = before.operands.partition(",")[0], now.operands.partition("[")[2]
        if before.mnemonic.startswith("ldr") and loaded not in re.findall(r"\w+", address):
            return 1
    for start, cycles in _CYCLES.items():
        if re.match(start, now.mnemonic):
            return cycles
    return 1 + len(re.findall(r"\w+", now.operands.partition("{")[2]))


def _disassemble(image: Path) -> dict[int, _Instruction]:
    compiler = Path(find_compiler())
    objdump = compiler.with_name(compiler.name.replace("gcc", "objdump"))
    listing = subprocess.check_output([objdump, "-d", image], text=True)
    return {
        int(address, 16): _Instruction(len(digits.replace(" ", "")) // 2, mnemonic, operands)
        for address, digits, mnemonic, operands in _LINE.findall(listing)
    }
