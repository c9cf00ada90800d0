import subprocess

import pytest

from firebayes.codegen.toolchain.compiler import find_compiler
from firebayes.codegen.toolchain.stack import EXCEPTION_FRAME_BYTES, worst_stack

PRELUDE = """
#define FRAME(bytes) volatile char frame[bytes]; frame[0] = 0
#define APART __attribute__((noipa))
volatile unsigned long long wide;
"""


@pytest.fixture
def link(tmp_path):
    """Returns the ELF, and the compiler's own figure for each function's frame."""

    def link(code, optimise="-Os"):
        (tmp_path / "a.c").write_text(PRELUDE + code)
        flags = "-mcpu=cortex-m3 -mthumb -nostdlib -fstack-usage -ereset_handler"
        command = [find_compiler(), *flags.split(), optimise, "a.c", "-lgcc", "-o", "a.elf"]
        subprocess.run(command, cwd=tmp_path, check=True)
        rows = [row.split("\t") for row in next(tmp_path.glob("*.su")).read_text().splitlines()]
        return tmp_path / "a.elf", {name.split(":")[-1]: int(size) for name, size, _ in rows}

    return link


def test_the_deepest_path_and_the_deepest_handler_add_up(link):
    elf, frames = link("""
        APART void leaf(void) { FRAME(5000); }
        APART void shallow(void) { FRAME(300); }
        APART void middle(void) { FRAME(600); for (int i = 0; i < wide; ++i) leaf(); wide = 0; }
        void reset_handler(void) { FRAME(8); shallow(); middle(); for (;;); }
        void usart_handler(void) { shallow(); }
        void timer_handler(void) { FRAME(100); }
    """)
    path = ("reset_handler", "middle", "leaf", "usart_handler", "shallow")
    assert worst_stack(elf) == (sum(frames[name] for name in path) + EXCEPTION_FRAME_BYTES, "")


def test_libgcc_counts_too(link):
    elf, frames = link("void reset_handler(void) { wide /= wide + 3; }")
    assert worst_stack(elf).size >= frames["reset_handler"] + EXCEPTION_FRAME_BYTES + 16 + 32


@pytest.mark.parametrize("optimise", ["-Os", "-O2"])
@pytest.mark.parametrize("choice", ["table[wide & 1]", "choose()"])
def test_a_call_through_a_pointer_counts_the_deepest_function_that_it_can_reach(
    link, choice, optimise
):
    code = f"""
        APART void small(void) {{ FRAME(40); }}
        APART void large(void) {{ FRAME(900); }}
        APART void never_pointed_to(void) {{ FRAME(3000); }}
        static void (*const table[])(void) = {{small, large}};
        APART static void (*choose(void))(void) {{ return wide ? small : large; }}
        void reset_handler(void) {{ FRAME(8); for (;;) {choice}(); }}
    """
    elf, frames = link(code, optimise)
    expected = frames["reset_handler"] + frames["large"] + EXCEPTION_FRAME_BYTES
    assert worst_stack(elf) == (expected, "")


@pytest.mark.parametrize(
    "code",
    [
        "APART void work(void) { if (wide--) work(); wide++; }",
        "APART void work(void) { (*(void (*volatile *)(void))4)(); wide++; }",
        "APART void work(void) { (*(void (*volatile *)(void))4)(); }",
        "APART void work(void) { FRAME(wide); }",
    ],
    ids=["recursion", "pointer", "pointer in tail position", "variable array"],
)
def test_a_stack_without_a_bound_is_named(link, code):
    elf, _ = link(code + "void reset_handler(void) { work(); }")
    assert worst_stack(elf).unbounded.endswith(" in work")
