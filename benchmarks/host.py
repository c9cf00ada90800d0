"""`python -m benchmarks.host [WORD...]`: time and memory of the commands, each in a new process.

This process stays small, because a child's peak memory starts from its parent's.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.host_jobs import JOBS, MADE_BY, Job
from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.base.files import write_whole
from firebayes.trainer.report.table import Table, number, print_tables

_OUTPUT = Path("build/bench_host.json")
_ENOUGH_S = 10
_MOST_RUNS = 5


class Cost(NamedTuple):
    """`cores` is CPU time over elapsed time. `megabytes` is the largest process's peak.

    Both count only the processes that the command waited for.
    """

    seconds: float
    cores: float
    megabytes: float
    figure: str


def main(words: list[str]) -> None:
    """Run the jobs whose names hold one of `words`, or all."""
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
    jobs = {n: job for n, job in JOBS.items() if not words or any(word in n for word in words)}
    if not jobs:
        sys.exit("No job has such a name. There are:\n" + "\n".join(JOBS))
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        _prepare(jobs.values(), folder)
        for name, job in jobs.items():
            print(f"Timing {name}", file=sys.stderr)
            try:
                costs[name] = _measure(job, folder)
            except CheckFailed as error:
                print(error, file=sys.stderr)
            report = json.dumps({each: cost._asdict() for each, cost in costs.items()}, indent=2)
            write_whole(_OUTPUT, report + "\n")
    rows = [
        [name, number(cost.seconds, 2), number(cost.cores, 1), number(cost.megabytes), cost.figure]
        for name, cost in costs.items()
    ]
    note = f"The median of up to {_MOST_RUNS} runs, on {os.cpu_count()} cores."
    print_tables([Table("On the host", ["job", "s", "cores", "MB", ""], rows, note)])
    if failed := jobs.keys() - costs.keys():
        sys.exit(f"These jobs failed: {'; '.join(sorted(failed))}")


def _prepare(jobs: Iterable[Job], folder: str) -> None:
    """Make a project with the inputs that `jobs` name, and fill the caches."""
    commands = " ".join(f"{job.command} {job.board}" for job in jobs)
    making = [command for name, command in MADE_BY.items() if name in commands]
    words = set(re.findall(r"\w[\w.]*", " ".join([commands, *making])))
    for command in (
        "firebayes init .",
        f"python -m benchmarks.host_inputs . hour.csv raw_hour.csv {' '.join(words)}",
        "firebayes build && firebayes classify hour.csv && firebayes classify raw_hour.csv",
        *making,
    ):
        _run(Job(command), folder)


def _measure(job: Job, folder: str) -> Cost:
    if job.board is None:
        return _median(job, folder)
    emulate = ["firebayes", "emulate", *job.board.split()]
    with subprocess.Popen(
        emulate, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as board:
        assert board.stdout is not None
        try:
            command = f"export FIREBAYES_PORT={board.stdout.readline().strip()}; {job.command}"
            return _median(Job(command), folder)
        finally:
            board.kill()


def _median(job: Job, folder: str) -> Cost:
    runs = [_run(job, folder)]
    while len(runs) < _MOST_RUNS and sum(run.seconds for run in runs) < _ENOUGH_S:
        runs.append(_run(job, folder))
    return sorted(runs)[(len(runs) - 1) // 2]


def _run(job: Job, folder: str) -> Cost:
    started = time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as printed,
        subprocess.Popen(
            job.command,
            shell=True,
            cwd=folder,
            stdout=printed if job.reports else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        ) as process,
    ):
        assert process.stderr is not None
        complaint = process.stderr.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        printed.seek(0)
        figure = printed.read().strip()
    if status:
        raise CheckFailed(f"`{job.command}` failed:\n{complaint}")
    return Cost(
        seconds, (usage.ru_utime + usage.ru_stime) / seconds, usage.ru_maxrss / 1024, figure
    )


if __name__ == "__main__":
    main(sys.argv[1:])
