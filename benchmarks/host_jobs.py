"""What `benchmarks.host` times: shell commands, run in a new project."""

from typing import NamedTuple


class Job(NamedTuple):
    """With `board`, an emulated board with these arguments runs beside it, at $FIREBAYES_PORT.

    A job that `reports` prints a figure of its own.
    """

    command: str
    board: str | None = None
    reports: bool = False


def _python(statement: str) -> Job:
    return Job(f"python -c 'import firebayes as f, glob; {statement}'")


def _pandas(log: str) -> Job:
    return Job(
        f'python -c \'import pandas; pandas.read_csv("{log}").to_csv("out.csv", index=False)\''
    )


def _night(alarms: int) -> str:
    return (
        f"firebayes emulate night_{alarms}.csv --eeprom night_{alarms}.eeprom "
        f"--speed 0 --seconds {3600 * alarms}"
    )


MADE_BY = {
    "retrained": "firebayes init retrained && firebayes train logs_1/*.csv -o retrained/next.json"
    " && cd retrained && firebayes build",
    "mat.json": "firebayes material train odours_1 --exposure status -o mat.json",
    "night_1.eeprom": _night(1),
    "night_10.eeprom": _night(10),
}
"""Inputs that a command makes. `benchmarks.host_inputs` writes the others."""

# In a project of its own, so that all other jobs keep the shipped model.
_RETRAINED = (
    "cd retrained && mv model.json was.json && mv next.json model.json && mv was.json next.json"
)
_INCIDENTS = "rm -rf saved && firebayes incidents --save saved --report out.html"
_EJECTED = "rm -rf own && firebayes init own && cd own && firebayes eject"

JOBS = {
    "--help": Job("firebayes --help"),
    "monitor, to its first row": Job("firebayes monitor --seconds 0", board="--speed 100"),
    "doctor": Job("firebayes doctor"),
    "init": Job("rm -rf new && firebayes init new"),
    "init and eject": Job(_EJECTED),
    "init, eject and build": Job(f"{_EJECTED} && firebayes build"),
    "generate": Job("firebayes generate"),
    "generate --library": Job("rm -rf library && firebayes generate --library -o library"),
    "build, nothing changed": Job("firebayes build"),
    "build, new model": Job(f"{_RETRAINED} && firebayes build"),
    "pio run, new model": Job(f"{_RETRAINED} && pio run"),
    "qualify": Job("firebayes qualify"),
    "qualify, 120 units": Job("firebayes qualify --units 120"),
    "robot, the suite of a new project": Job("firebayes robot"),
    "doctor --port": Job("firebayes doctor --port $FIREBAYES_PORT", board="--speed 100"),
    "incidents, one alarm": Job(_INCIDENTS, board="--eeprom night_1.eeprom"),
    "incidents, ten alarms": Job(_INCIDENTS, board="--eeprom night_10.eeprom"),
    "classify, an hour": Job("firebayes classify hour.csv > out.csv"),
    "classify, a month": Job("firebayes classify month.csv > out.csv"),
    "classify, ten months": Job("firebayes classify ten_months.csv > out.csv"),
    "pandas reads and writes a month": _pandas("month.csv"),
    "classify, a raw hour": Job("firebayes classify raw_hour.csv > out.csv"),
    "classify, a raw month": Job("firebayes classify raw_month.csv > out.csv"),
    "classify, ten raw months": Job("firebayes classify raw_ten_months.csv > out.csv"),
    "pandas reads and writes a raw month": _pandas("raw_month.csv"),
    "pandas reads and writes ten raw months": _pandas("raw_ten_months.csv"),
    "the whole device, a month": Job("python -m benchmarks.host_device 30", reports=True),
    "the whole device, ten months": Job("python -m benchmarks.host_device 300", reports=True),
    "classify --on renode, an hour": Job("firebayes classify hour.csv --on renode > out.csv"),
    "emulate, an hour": Job("firebayes emulate hour.csv --speed 0 --seconds 3600"),
    "emulate, ten hours": Job("firebayes emulate day.csv --speed 0 --seconds 36000"),
    "verify, NIST": Job("firebayes verify"),
    "verify, a day": Job("firebayes verify day.csv"),
    "verify, a raw hour": Job("firebayes verify raw_hour.csv"),
    "teach, one incident": Job("firebayes train --label NF dinners_1/*.csv -o out.json"),
    "teach, ten incidents": Job("firebayes train --label NF dinners_10/*.csv -o out.json"),
    "train, NIST": Job("firebayes train -o out.json"),
    "train, 12 logs": Job("firebayes train logs_1/*.csv -o out.json"),
    "train, 120 logs": Job("firebayes train logs_10/*.csv -o out.json"),
    "evaluate --quick, NIST": Job("firebayes evaluate --quick"),
    "evaluate, NIST": Job("firebayes evaluate"),
    "evaluate, 12 logs": Job("firebayes evaluate logs_1/*.csv"),
    "evaluate, 120 logs": Job("firebayes evaluate logs_10/*.csv"),
    **{
        f"material {name}, {27 * times} files": Job(
            f"firebayes material {command} odours_{times} --exposure status"
        )
        for name, command in (
            ("train", "train -o out_material.json"),
            ("evaluate", "evaluate"),
            ("evaluate --model", "evaluate --model mat.json"),
        )
        for times in (1, 10)
    },
    "material classify, an hour": Job(
        "firebayes material classify odour_hour.csv --model mat.json"
    ),
    "material classify, a month": Job(
        "firebayes material classify odour_month.csv --model mat.json"
    ),
    **{
        f"Python: {name}, {size}": _python(statement.format(log))
        for name, statement in (
            ("read_log and classify", 'f.classify(f.load_model(), f.read_log("{}"))'),
            ("find_log and features", 'f.features(f.find_log("{}"))'),
        )
        for size, log in (
            ("a month", "month.csv"),
            ("a raw hour", "raw_hour.csv"),
            ("a raw month", "raw_month.csv"),
            ("ten raw months", "raw_ten_months.csv"),
        )
    },
    "Python: nist_logs and board_view": _python("[*map(f.board_view, f.nist_logs())]"),
    "Python: teach, one incident": _python('f.teach(glob.glob("dinners_1/*"), "NF")'),
    "Python: teach, ten incidents": _python('f.teach(glob.glob("dinners_10/*"), "NF")'),
    "demo": Job("firebayes demo"),
}
