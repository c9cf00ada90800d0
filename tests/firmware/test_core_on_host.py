"""The whole core, from raw counts and serial bytes to its lines, under ASan and UBSan."""

import itertools
import math
import struct

import pytest
from host_core import (
    PIN,
    POWER,
    HostBoard,
    calibration,
    command,
    compile_core,
    cycles,
    frame,
    level,
    press,
    statuses,
    typed,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from firebayes.codegen.project.project import Project
from firebayes.codegen.project.settings import Settings
from firebayes.hil.lockstep import compare_with_reference
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.model import load_model

pytestmark = pytest.mark.usefixtures("host_compiler")

SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
PROJECTS = {
    "default": Settings(),
    "other": Settings.model_validate(
        {
            "mq7": {"heater": "fixed"},
            "mq2": {"load_ohms": 1000, "divider_top_ohms": 7800, "smoke_at_half_resistance": 9},
            "dht11": {"ceiling_c": 57},
        }
    ),
}


@pytest.fixture(scope="module")
def cores(tmp_path_factory):
    projects = {name: Project(each, load_model(None)) for name, each in PROJECTS.items()}
    return {
        name: (project, compile_core(project, tmp_path_factory.mktemp(name)))
        for name, project in projects.items()
    }


@pytest.fixture
def host(cores, tmp_path):
    return HostBoard(cores["default"][1], tmp_path / "memory")


@pytest.fixture
def calibrated(host):
    """Its next boot with reset=PIN is warm."""
    assert statuses(host.boot(*calibration()))[-1].alarm == "none"
    return host


def clean_of(host):
    return host.boot()[0].fields["clean"]


def record(number, first, second, version=1):
    """An EEPROM record as docs/hardware.md describes it."""
    body = struct.pack("<HHII", number, version, first, second)
    return body + struct.pack("<I", wire.checksum(body))


levels = st.one_of(
    st.none(),
    st.sampled_from([0, 1, 55_392, 65_520, 65_535]),
    st.floats(2.5, 6.5).map(lambda exponent: level(10**exponent)),
)
frames = st.one_of(
    st.none(),
    st.builds(frame, st.integers(0, 70), st.integers(0, 110), st.sampled_from([0, 7, 0x83])),
    st.builds(frame, st.integers(0, 255), st.integers(0, 255), st.integers(0, 255)),
    st.binary(min_size=5, max_size=5),
)
readings = st.builds(
    cycles,
    st.sampled_from([1, 2, 3, 8, 40, 80, 100]),
    frames,
    st.sampled_from([0, 0, 0, 0, 1, 2]),
    levels,
    levels,
    st.sampled_from([24000] * 6 + [0, 20799, 20800, 33600, 65535]),
)
requests = st.sampled_from([press(), press(4), command("calibrate"), command("forget")])
boots = st.tuples(
    st.sampled_from([PIN, PIN, POWER]),
    st.lists(st.one_of(readings, readings, st.just(cycles(80)), requests), min_size=1, max_size=12),
)


@settings(SEEDED, max_examples=150)
@given(st.sampled_from(list(PROJECTS)), st.booleans(), st.lists(boots, min_size=1, max_size=3))
def test_core_equals_reference_on_random_runs(cores, tmp_path, name, start_calibrated, script):
    project, program = cores[name]
    (tmp_path / "memory").unlink(missing_ok=True)
    host = HostBoard(program, tmp_path / "memory")
    messages = host.boot(*calibration()) if start_calibrated else host.boot(cycles(1))
    for reset, steps in script:
        messages += host.boot(*steps, reset=reset)
    assert compare_with_reference(project, messages) == len(statuses(messages)) > 0


@pytest.mark.parametrize(
    ("data", "celsius", "humidity"),
    [
        (bytes([45, 0, 23, 0, 68]), 23.0, 45.0),
        (bytes([45, 0, 23, 7, 75]), 23.7, 45.0),
        (bytes([60, 0, 5, 0x83, 196]), -5.3, 60.0),
        (bytes([95, 0, 200, 0, 39]), 150.0, 95.0),
        (bytes([45, 0, 23, 7, 68]), None, None),  # a sum without the tenths
        (bytes(5), None, None),
    ],
)
def test_dht11_frames(calibrated, data, celsius, humidity):
    (status,) = statuses(calibrated.boot(cycles(1, data), reset=PIN))
    assert (status.temperature_c, status.humidity_pct) == (celsius, humidity)


@pytest.mark.parametrize(
    ("celsius", "humidity", "factor"),
    [(50, 60, 0.74 / 1.07), (20, 30, 1.25 / 1.07), (20, 85, 0.92 / 1.07)],
)
def test_the_datasheets_weather_is_compensated(host, celsius, humidity, factor):
    host.boot(*calibration(dht11=frame(20, 60)))
    changed = cycles(1, frame(celsius, humidity), mq2=level(50_000 * factor))
    assert abs(statuses(host.boot(changed, reset=PIN))[0].smoke_pct_m) <= 0.02


@pytest.mark.parametrize("sensor", ["mq2", "mq7"])
def test_a_sweep_of_the_counts_never_falls_and_ends_in_an_alarm(calibrated, sensor):
    counts = range(level(50_000 if sensor == "mq2" else 200_000), 65_521, 100)
    steps = [cycles(1, **{sensor: count}) for count in counts] + [cycles(200, **{sensor: 65_520})]
    seen = statuses(calibrated.boot(*steps, reset=PIN))
    values = [status.smoke_pct_m if sensor == "mq2" else status.co_ppm for status in seen]
    assert values == sorted(values)
    assert (seen[-1].alarm, seen[-1].faults) == ("fire" if sensor == "mq2" else "co", set())


def test_a_short_stays_a_fault_through_a_fire(calibrated):
    shorted = {"mq7": 65_520}
    steps = (
        cycles(160, **shorted),
        cycles(100, mq2=level(20_000), **shorted),
        cycles(400, **shorted),
    )
    seen = statuses(calibrated.boot(*steps, reset=PIN))
    assert [alarm for alarm, _ in itertools.groupby(status.alarm for status in seen)] == [
        *("none", "fault", "fire", "fault")
    ]


def test_a_fire_still_sounds_after_the_line_counter_has_wrapped(calibrated):
    seen = statuses(calibrated.boot(cycles(66_000, mq2=level(25_000)), reset=PIN))
    assert {status.alarm for status in seen[15:]} == {"fire"}


@pytest.mark.parametrize("start", ["calibrated", "provisional"])
def test_half_a_day_of_wander_sounds_nothing(host, start):
    host.boot(*(calibration() if start == "calibrated" else [cycles(100)]))
    swings = [1 + 0.14 * math.sin(step / 90) for step in range(2200)]
    steps = [cycles(10, mq2=level(50_000 * each), mq7=level(200_000 * each)) for each in swings]
    alarms = {status.alarm for status in statuses(host.boot(*steps, reset=PIN))}
    assert alarms == {"none" if start == "calibrated" else "fault"}


def test_new_sensors_can_be_calibrated_only_after_forgetting(calibrated):
    new = {"mq2": level(20_000)}
    steps = [cycles(30, **new), command("calibrate"), cycles(1, **new), typed(b"forget\n")]
    steps += [cycles(1, **new), command("forget"), cycles(180, **new), *calibration(**new)]
    messages = calibrated.boot(*steps, reset=PIN)
    verdicts = [
        m.fields.get("reason", m.fields.get("result")) for m in messages if m.kind != "live"
    ]
    assert verdicts[1:] == ["started", "alarm", "command", "forgotten", "started", "ok"]
    assert statuses(messages)[-1].alarm == "none"


@pytest.mark.parametrize("torn_bits", [0, 0xFFFF, 0xFFFF0000, 0x55555555, 0xFFFFFFFF])
@pytest.mark.parametrize("earlier", [1, 2])
def test_a_power_cut_at_every_write_leaves_the_old_record_or_the_new(host, earlier, torn_bits):
    for ohms in (48_000, 50_000)[-earlier:]:
        host.boot(*calibration(mq2=level(ohms)))
    old, before = clean_of(host), host.memory.read_bytes()
    steps = calibration(mq2=level(53_000))
    host.boot(*steps)
    new, found = clean_of(host), []
    for write in range(1, 17):
        host.memory.write_bytes(before)
        host.boot(*steps, cut_at_write=write, torn_bits=torn_bits)
        found.append(clean_of(host))
        host.boot(*steps)
        assert clean_of(host) == new
    assert old != new
    assert [clean for clean, _ in itertools.groupby(found)] == [old, new]


def test_records_of_version_1_open_and_their_numbers_wrap(host):
    event = record(2, 1234, 0x0010 << 16 | 3 << 8 | 1)
    older = record(0xFFFE, 15_000, 17_000) + record(0xFFFF, 15_900, 18_100)
    host.memory.write_bytes(older + bytes(32) + event)
    identity, logged, _ = host.boot(command("log"))
    assert identity.fields["clean"] == "15900,18100"
    assert logged.fields == {
        "boot": "0",
        "t": "1234",
        "reset": "watchdog",
        "alarm": "fire",
        "faults": "mq2-open",
    }
    (stored,) = [m for m in host.boot(*calibration()) if m.fields.get("result") == "ok"]
    assert clean_of(host) == stored.fields["clean"] != "15900,18100"


def test_a_damaged_record_is_no_calibration(host):
    damaged = bytearray(record(0, 15_900, 18_100))
    damaged[5] ^= 1
    host.memory.write_bytes(damaged)
    assert statuses(host.boot(cycles(95)))[-1].faults == {"uncalibrated"}


def test_the_log_keeps_the_last_sixteen_events(calibrated):
    flapping = [cycles(10, line=1), cycles(10)] * 12
    messages = calibrated.boot(*flapping, command("log"), reset=PIN)
    events = [message.fields for message in messages if message.kind == "event"]
    assert [event["faults"] for event in events] == ["dht11-absent", "none"] * 8
    assert [int(event["t"]) for event in events] == sorted(int(event["t"]) for event in events)


def test_damaged_ram_costs_the_baseline_but_not_a_warm_up(calibrated):
    memory = bytearray(calibrated.memory.read_bytes())
    memory[600] ^= 1
    calibrated.memory.write_bytes(memory)
    messages = calibrated.boot(cycles(15, mq2=level(25_000)), reset=PIN)
    assert (messages[0].fields["start"], statuses(messages)[-1].alarm) == ("warm", "fire")


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        (b"id\r", "id"),
        (b"\r\n\r\nid\r\n", "id"),
        (b"id *0000\n", "checksum"),
        (b"idx\n", "command"),
        (b"x" * 128 + b"\n", "length"),
        (b"rows 1,200,0,0\n", "command"),
        (wire.frame("rows 1,200,0,0"), "rows"),
        (wire.frame("rows 1,200,0"), "command"),
        (wire.frame("rows 1,200,0,32768"), "command"),
        (wire.frame("rows 1,200,0,4294967296"), "command"),
        (wire.frame("rows -1,200,0,0"), "command"),
        (wire.frame("rows 1800,200,0,0,1,200,0,0"), "command"),
        (wire.frame("rows " + ",".join("1" * 36)), "command"),
    ],
)
def test_commands(host, line, reply):
    (message,) = host.boot(command("fresh"), typed(line))[2:]
    assert message.fields.get("reason", message.kind) == reply


numbers = st.lists(st.integers(-40, 2000) | st.integers(-(2**33), 2**33), max_size=34)
noise = st.one_of(
    st.binary(max_size=400),
    st.sampled_from([b"id\n", b"log\n", b"calibrate\n", b"forget\n", wire.frame("fresh"), b"*"]),
    numbers.map(lambda each: wire.frame("rows " + ",".join(map(str, each)))),
    st.text("0123456789,- ", max_size=120).map(lambda text: wire.frame(f"rows {text}")),
)


@settings(SEEDED, max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(["serial", "burst"]), noise), max_size=10))
def test_no_bytes_crash_the_parser_or_touch_the_alarm(cores, tmp_path, arrivals):
    host = HostBoard(cores["default"][1], tmp_path / "memory")
    host.memory.write_bytes(record(0, 15_900, 18_100))
    smoke = {"mq2": level(20_000)}
    steps = [cycles(110, **smoke), command("fresh")]
    for how, content in arrivals:
        steps += [f"{how} {content.hex()}", cycles(1, **smoke)]
    lines = [message.fields for message in host.boot(*steps) if message.kind == "live"]
    assert len(lines) == 110 + len(arrivals)
    assert {(fields["alarm"], fields["buzzer"]) for fields in lines[109:]} == {("fire", "t3")}
