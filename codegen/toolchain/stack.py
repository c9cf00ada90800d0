"""The worst-case stack of a linked Cortex-M image, from its disassembly.

Reading the image, not the compiler's reports, also covers libgcc and assembly. A function's frame
is the sum of all that it pushes, and a tail call counts as a call, so the result is an upper bound.
"""

import re
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from firebayes.codegen.toolchain.compiler import find_compiler
from firebayes.trainer.base.errors import CheckFailed

ENTRY = "reset_handler"
EXCEPTION_FRAME_BYTES = 36
"""Eight registers, and a word of alignment."""

_LABEL = re.compile(r"[0-9a-f]+ <(.+)>:")
_PUSH = re.compile(r"(?:push\S* |stmdb\S* sp!, )\{(.+)\}")
_RESERVE = re.compile(r"sub\S* sp, (?:sp, )?#(\d+)|str.* \[sp, #-(\d+)\]!")
_BRANCH = re.compile(r"(?:b|cbn?z)\S* (?:\w+, )?([0-9a-f]+) <[^+]+(\+0x[0-9a-f]+)?>")
_UNBOUNDED = re.compile(r"bl?x\S* (?!lr)\w+$|sub\S* sp, (?:sp, )?[a-z]\w*$")


@dataclass
class _Function:
    name: str
    frame_bytes: int = 0
    branches: set[int] = field(default_factory=set)
    unbounded: str = ""


def worst_stack(elf: Path) -> int:
    """Bytes on the deepest path from reset, with the deepest interrupt handler on top.

    Handlers are named *_handler and share one priority, so they do not nest.
    """
    functions = _read_functions(elf)
    path: list[int] = []

    @cache
    def depth(start: int) -> int:
        function = functions[start]
        if function.unbounded or start in path:
            cause = f"`{function.unbounded}`" if function.unbounded else "recursion"
            raise CheckFailed(f"the stack has no bound because of {cause} in {function.name}")
        path.append(start)
        owners = {max(at for at in functions if at <= target) for target in function.branches}
        deepest = max(map(depth, owners), default=0)
        path.pop()
        return function.frame_bytes + deepest

    roots = {
        each.name: depth(at) for at, each in functions.items() if each.name.endswith("_handler")
    }
    return roots.pop(ENTRY) + EXCEPTION_FRAME_BYTES + max(roots.values(), default=0)


def _read_functions(elf: Path) -> dict[int, _Function]:
    objdump = find_compiler().with_name("arm-none-eabi-objdump")
    listing = subprocess.check_output([objdump, "-d", "--no-show-raw-insn", elf], text=True)
    functions: dict[int, _Function] = {}
    for block in listing.split("\n\n"):
        head, *lines = block.splitlines() or [""]
        if not (label := _LABEL.fullmatch(head)):
            continue
        start = int(head.partition(" ")[0], 16)
        function = functions[start] = _Function(label[1])
        for line in lines:
            instruction = " ".join(line.split("\t")[1:3])
            if found := _PUSH.match(instruction):
                function.frame_bytes += 4 * len(found[1].split(","))
            elif found := _RESERVE.match(instruction):
                function.frame_bytes += int(found[1] or found[2])
            elif found := _BRANCH.match(instruction):
                is_call = instruction.startswith("bl ") and not found[2]
                if is_call or f"<{function.name}{found[2] or ''}>" not in instruction:
                    function.branches.add(int(found[1], 16))
            elif _UNBOUNDED.match(instruction):
                function.unbounded = instruction
    return functions
