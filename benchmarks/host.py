"""`python -m benchmarks.host [WORD...]`: time and memory of the commands, each in a new process.

This process stays small, because a child's peak memory starts from its parent's.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import track

from firebayes.trainer.base.files import write_whole
from firebayes.trainer.report.table import Table, number, print_tables

_OUTPUT = Path("build/bench_host.json")
_ENOUGH_S = 10
_MOST_RUNS = 5
_PANDAS = 'python -c \'import pandas; pandas.read_csv("{}").to_csv("out.csv", index=False)\''
_PYTHON = "python -c 'import firebayes as f; f.classify(f.load_model(), f.read_log(\"{}\"))'"
_RETRAINED = "cp other.json swap.json && cp model.json other.json && cp swap.json model.json"
_PREPARATIONS = (
    "python -m benchmarks.host_inputs {folder}",
    "firebayes init {folder}",
    "cd {folder} && firebayes train logs_1/*.csv -o other.json",
    "cd {folder} && firebayes material train odours_1 --exposure status -o mat.json",
    "cd {folder} && firebayes build && firebayes classify hour.csv",
)
_JOBS = {
    "--help": "firebayes --help",
    "monitor, to its first row": "firebayes monitor --seconds 0",
    "doctor": "firebayes doctor",
    "init": "rm -rf new && firebayes init new",
    "generate": "firebayes generate",
    "build, nothing changed": "firebayes build",
    "build, new model": f"{_RETRAINED} && firebayes build",
    "pio run, new model": f"{_RETRAINED} && pio run",
    "classify, an hour": "firebayes classify hour.csv > out.csv",
    "classify, a month": "firebayes classify month.csv > out.csv",
    "classify, ten months": "firebayes classify ten_months.csv > out.csv",
    "pandas reads and writes a month": _PANDAS.format("month.csv"),
    "Python: read and classify an hour": _PYTHON.format("hour.csv"),
    "Python: read and classify a month": _PYTHON.format("month.csv"),
    "classify --on renode, an hour": "firebayes classify hour.csv --on renode > out.csv",
    "emulate, an hour": "firebayes emulate hour.csv --speed 0 --seconds 3600",
    "emulate, ten hours": "firebayes emulate month.csv --speed 0 --seconds 36000",
    "verify, NIST": "firebayes verify",
    "train, NIST": "firebayes train -o out.json",
    "train, 12 logs": "firebayes train logs_1/*.csv -o out.json",
    "train, 120 logs": "firebayes train logs_10/*.csv -o out.json",
    "evaluate --quick, NIST": "firebayes evaluate --quick",
    "evaluate, NIST": "firebayes evaluate",
    "evaluate, 12 logs": "firebayes evaluate logs_1/*.csv",
    "evaluate, 120 logs": "firebayes evaluate logs_10/*.csv",
    "material train, 27 files": "firebayes material train odours_1 --exposure status -o m.json",
    "material train, 270 files": "firebayes material train odours_10 --exposure status -o m.json",
    "material evaluate, 27 files": "firebayes material evaluate odours_1 --exposure status",
    "material evaluate, 270 files": "firebayes material evaluate odours_10 --exposure status",
    "material classify, an hour": "firebayes material classify odour_hour.csv --model mat.json",
    "material classify, a month": "firebayes material classify odour_month.csv --model mat.json",
    "demo": "firebayes demo",
}


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest process that the command waited for."""

    seconds: float
    megabytes: float


def main(words: list[str]) -> None:
    """Run the jobs whose names hold one of `words`, or all."""
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    names = [name for name in _JOBS if not words or any(word in name for word in words)]
    with tempfile.TemporaryDirectory() as folder:
        for command in _PREPARATIONS:
            _run(command.format(folder=folder), ".")
        timed = track(names, "Timing", console=Console(stderr=True), transient=True)
        costs = {name: _measure(_JOBS[name], folder) for name in timed}
    write_whole(_OUTPUT, json.dumps({n: c._asdict() for n, c in costs.items()}, indent=2) + "\n")
    rows = [[name, number(cost.seconds, 2), number(cost.megabytes)] for name, cost in costs.items()]
    note = f"The median of up to {_MOST_RUNS} runs, on {os.cpu_count()} cores."
    print_tables([Table("On the host", ["job", "s", "MB"], rows, note)])


def _measure(command: str, folder: str) -> Cost:
    if "monitor" not in command:
        return _median(command, folder)
    emulate = ["firebayes", "emulate", "--speed", "100"]
    with subprocess.Popen(emulate, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as board:
        assert board.stdout is not None
        try:
            return _median(f"{command} --port {board.stdout.readline().decode()}", folder)
        finally:
            board.kill()


def _median(command: str, folder: str) -> Cost:
    runs = [_run(command, folder)]
    while len(runs) < _MOST_RUNS and sum(run.seconds for run in runs) < _ENOUGH_S:
        runs.append(_run(command, folder))
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


def _run(command: str, folder: str) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(
        command, shell=True, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        assert process.stderr is not None
        complaint = process.stderr.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`{command}` failed:\n{complaint}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


if __name__ == "__main__":
    main(sys.argv[1:])
