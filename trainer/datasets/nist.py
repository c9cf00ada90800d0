"""NIST's Home Smoke Alarm Tests (Bukowski et al., NIST TN 1455-1) as labelled logs.

NIST's channel list and calibration curves were not available: the meaning of the columns, both
scales and the levels at which the commercial alarms trip are inferred.
"""

import logging
import math
import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pooch
from numpy.typing import NDArray

from firebayes.trainer.base.errors import InputError, ToolMissing
from firebayes.trainer.base.files import cache_dir
from firebayes.trainer.datasets.labels import centred_median, labelled
from firebayes.trainer.datasets.views import to_resolution
from firebayes.trainer.logs.log import Log, RawLog
from firebayes.trainer.spec.units import UNLABELLED

FOLDER_VARIABLE = "FIREBAYES_NIST"
URL = (
    "https://raw.githubusercontent.com/firemodels/exp/{commit}"
    "/Validation/NIST_Dunes_2000/Experimental_Data/{file}"
)
TIMEOUT_S = 5
_FIRES_FILE = Path(__file__).with_name("fires.csv")
HOW = (
    f"Online, NIST's files are downloaded once, unless {FOLDER_VARIABLE} is set. Offline, set "
    f"{FOLDER_VARIABLE} to a folder that holds them: each is at "
    f"{URL.format(commit='COMMIT', file='NIST_Dunes_2000_FIRE.csv')}, with FIRE and COMMIT from "
    f"{_FIRES_FILE}"
)

OVER_RANGE = -6999
FULL_SCALE_COUNTS = 5000
SMOKE_PCT_M_PER_COUNT = 0.017
CO_PPM_PER_COUNT = 0.13
PHOTO_TRIP_COUNTS = 300
ION_TRIP_VOLTS = 1.8


@dataclass(frozen=True)
class Recording:
    """One fire seen from one station, and when the commercial alarms there tripped, if at all."""

    log: Log
    kind: str
    description: str = ""
    photo_s: float | None = None
    ion_s: float | None = None
    raw: RawLog | None = None
    """The resistances that the readings were made of, if they are known."""


@dataclass(frozen=True)
class _Fire:
    fire: str
    kind: str
    description: str
    stations: str
    flame_s: float
    peak_s: float
    commit: str
    sha256: str

    @property
    def file(self) -> str:
        return f"NIST_Dunes_2000_{self.fire}.csv"

    @property
    def url(self) -> str:
        return URL.format(commit=self.commit, file=self.file)


def recordings() -> list[Recording]:
    """Every station of every fire. Raises ToolMissing if the files cannot be had."""
    return [each for fire in _fires() for each in _stations(fire, _locate(fire))]


def nist_logs() -> list[Log]:
    """The 68 model-labelled logs. Those of one fire have the same `fire`."""
    return [each.log for each in recordings()]


def at_hand() -> bool:
    """True if every file is on this computer. Nothing is downloaded."""
    return all(_kept(fire) for fire in _fires())


def recording(name: str) -> Recording:
    """One station of one fire, such as "SDC41_B". Only that fire's file is needed."""
    for fire in _fires():
        names = [f"{fire.fire}_{station}" for station in fire.stations]
        if name.upper() in names:
            return _stations(fire, _locate(fire))[names.index(name.upper())]
    known = ", ".join(f"{fire.fire}_[{fire.stations}]" for fire in _fires())
    raise InputError(f"there is no NIST recording {name!r}; there are {known}")


@cache
def _fires() -> list[_Fire]:
    table = pd.read_csv(_FIRES_FILE).fillna(math.inf)
    return [_Fire(*row) for row in table.itertuples(index=False)]


def _folder() -> Path | None:
    folder = os.environ.get(FOLDER_VARIABLE)
    return Path(folder).expanduser() if folder else None


def _kept(fire: _Fire) -> Path | None:
    folder = _folder() or cache_dir() / "nist"
    places = folder / fire.file, folder / "raw" / fire.file
    return next(filter(os.path.isfile, places), None)


def _locate(fire: _Fire) -> Path:
    if _folder() is None:
        return _download(fire)
    if (path := _kept(fire)) is None:
        raise ToolMissing(f"{FOLDER_VARIABLE} names {_folder()}, which holds no {fire.file}. {HOW}")
    if pooch.file_hash(str(path)) != fire.sha256:
        raise InputError(f"{path} is not NIST's file: its SHA-256 differs. Get it from {fire.url}")
    return path


def _download(fire: _Fire) -> Path:
    def download(url: str, output: str, registry: object) -> None:
        pooch.HTTPDownloader(timeout=TIMEOUT_S)(url, output, registry)
        print(f"downloaded {fire.file}", file=sys.stderr)

    pooch.get_logger().setLevel(logging.ERROR)
    folder = cache_dir() / "nist"
    try:
        return Path(pooch.retrieve(fire.url, fire.sha256, fire.file, folder, downloader=download))
    except (OSError, ValueError) as error:
        cause = "it cannot be downloaded" if isinstance(error, OSError) else "its SHA-256 differs"
        raise ToolMissing(f"NIST's {fire.file} is missing ({cause}). {HOW}") from error


@cache
def _stations(fire: _Fire, path: Path) -> tuple[Recording, ...]:
    table = pd.read_csv(
        path,
        usecols=lambda name: name.strip().startswith(("TIME", "TC", "Pho1", "CO2", "Ion1")),
        dtype=str,
    ).rename(columns=str.strip)
    # SDC01 holds its table twice, header included.
    table = table[~(table["TIME"].str.strip() == "TIME").cummax()]
    return tuple(_station(fire, table, station) for station in fire.stations)


def _station(fire: _Fire, table: pd.DataFrame, station: str) -> Recording:
    def column(name: str) -> NDArray[np.float64]:
        return table[name].to_numpy(dtype=np.float64)

    def above_clean_air(name: str) -> NDArray[np.float64]:
        counts = np.where(column(name) == OVER_RANGE, FULL_SCALE_COUNTS, column(name))
        return counts - float(np.median(counts[: 3 if fire.kind == "flaming" else 9]))

    def trip_s(signal: NDArray[np.float64], threshold: float) -> float | None:
        tripped = time_s[centred_median(signal, 3) >= threshold]
        return float(tripped[0]) if len(tripped) else None

    time_s = column("TIME")
    temperature = pd.Series(column(f"TC{station}_1")).replace(OVER_RANGE, np.nan).ffill()
    photo = above_clean_air(f"Pho1{station}")
    # In the first test house, stations B and E share one ionization channel.
    ion = column(f"Ion1{station}" if f"Ion1{station}" in table else "Ion1BE")
    log = Log(
        f"{fire.fire}_{station}",
        time_s,
        np.asarray(temperature, np.float64),
        photo * SMOKE_PCT_M_PER_COUNT,
        above_clean_air(f"CO2{station}") * CO_PPM_PER_COUNT,
        np.full(len(table), UNLABELLED, np.int8),
        fire=fire.fire,
    )
    smolders = fire.kind != "flaming"
    return Recording(
        labelled(to_resolution(log), smolders=smolders, flame_s=fire.flame_s, peak_s=fire.peak_s),
        fire.kind,
        fire.description,
        trip_s(photo, PHOTO_TRIP_COUNTS),
        trip_s(ion[:3].mean() - ion, ION_TRIP_VOLTS),
    )
