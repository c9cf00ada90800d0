"""The C of the whole device, under UBSan, against the reference on days of mistreatment."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from firebayes.codegen.emit.library import generate_library
from firebayes.trainer.reference.runner import CYCLE, Device
from firebayes.trainer.simulation.parts import draw_unit
from firebayes.trainer.simulation.sensors import FAILURES, SimulatedSensors, heater_schedule
from firebayes.trainer.spec.device import Boot, CoScale, Event, Fault, Memory, Outcome
from firebayes.trainer.spec.model import load_model
from firebayes.trainer.spec.sensor_settings import SensorSettings

SETTINGS = {
    "default": {},
    "no-co": {"mq7": {"heater": "fixed"}, "mq2": {"load_ohms": 1000}, "dht11": {"part": "dht22"}},
    "known": {"mq7": {"sensitivity": 8, "load_ohms": 1000}, "dht11": {"ceiling_c": 57}},
}


def compile_device(settings, folder):
    written = generate_library(load_model(), folder, settings)
    sources = [path for path in written if path.suffix == ".c"]
    flags = "-std=c99 -O1 -Wall -Wextra -Wconversion -Werror"
    flags += " -fsanitize=undefined -fno-sanitize-recover=all"
    main = Path(__file__).with_name("device_main.c")
    program = folder / "device"
    subprocess.run(
        ["cc", *flags.split(), f"-I{folder}", main, *sources, "-o", program],
        check=True,
    )
    return program


def mistreatment(settings, seed, warm):
    """Spells of clean air, gas, failures, requests and noise, on a unit that ages quickly."""
    rng = np.random.default_rng(seed)
    unit = draw_unit(seed)
    ageing = rng.choice([1, 0.02, 50, 1e6], 2)
    unit = unit._replace(
        mq2=unit.mq2._replace(ageing=ageing[0]), mq7=unit.mq7._replace(ageing=ageing[1])
    )
    sensors = SimulatedSensors(settings, unit, warm)
    boot = sensors.calibrated_boot(co_known=seed % 2)._replace(warm=warm)
    spells, done = [], 0
    for _ in range(60):
        kind = rng.integers(8)
        sensors.clear_faults()
        sensors.set_air(
            temperature_c=rng.uniform(-15, 70) if kind == 0 else 22,
            smoke_pct_m=10 ** rng.uniform(-1, 1.3) * (kind == 1),
            co_ppm=10 ** rng.uniform(0, 2.7) * (kind in (2, 3)),
        )
        if kind == 4:
            sensors.inject_fault(rng.choice(FAILURES))
        count = rng.choice([5, 200, 500, 20000 if kind > 5 else 3000])
        raws = sensors.read_many(heater_schedule(done, count, warm))
        raws["events"][rng.integers(min(count, 100))] = rng.choice([0, 0, *Event])
        raws["co_meter"] = sensors.air.co_ppm
        if kind == 5 and count <= 200:
            for field in ("mq2", "mq7", "own_smoke"):
                raws[field] = 2 ** rng.uniform(0, 15 if field == "own_smoke" else 16, count) - 1
            raws["vref"] = rng.integers(20000, 35000, count)
            raws["frame"] = rng.choice([0, 1, 3, 9, 45, 128, 255], (count, 5))
            raws["frame"][:, 4] = raws["frame"][:, :4].sum(axis=1)
            raws["board_faults"] = Fault.HOOK
        spells.append(raws)
        done += count
    return boot, np.concatenate(spells, dtype=spells[0].dtype)


@pytest.mark.parametrize("name", SETTINGS)
def test_the_c_equals_the_reference_in_every_field(name, tmp_path, host_compiler):
    settings = SensorSettings(**SETTINGS[name])
    program = compile_device(settings, tmp_path)
    seen, memory = [], Memory()
    for seed in range(8):
        boot, raws = mistreatment(settings, seed, warm=seed % 3 > 0)
        if seed % 4 == 3:
            boot = Boot(0, memory._replace(fire=2, co=1, room=220), boot.warm)
        device = Device(load_model(), settings, boot)
        wanted = device.run(raws)
        given = boot.memory.to_bytes() + struct.pack("<H?x", boot.vrefint_cal, boot.warm)
        output = subprocess.check_output([program], input=given + raws.tobytes())
        found, memory = np.frombuffer(output[:-16], CYCLE), Memory.from_bytes(output[-16:])
        for index in np.flatnonzero(found != wanted)[:1]:
            pytest.fail(f"seed {seed}, cycle {index}: {found[index]} != {wanted[index]}")
        assert memory == device.memory
        seen.append(wanted)
    if name == "default":
        cycles = np.concatenate(seen)
        assert set(cycles["outcome"]) == set(Outcome)
        assert set(cycles["co_scale"]) == set(CoScale)
        faults = Fault(int(np.bitwise_or.reduce(cycles["faults"])))
        assert Fault.MQ2_RANGE | Fault.MQ7_HEATER | Fault.SENSOR_SUPPLY in faults
