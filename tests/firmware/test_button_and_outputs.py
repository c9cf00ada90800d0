"""The button's timing, and the interconnect. The promises have the LEDs, the buzzer and relays."""

import pytest
from host_core import (
    PIN,
    POWER,
    WATCHDOG,
    button,
    command,
    cycles,
    level,
    of_kind,
    press,
    runs,
    statuses,
    wait,
)

from firebayes.trainer.spec import wire
from firebayes.trainer.spec.device import Event

SMOKE = {"mq2": level(22_000)}
CO = {"mq7": level(4_000), "hot": level(1_500)}


def events(messages):
    raws = (wire.parse_raw(fields["raw"]) for fields in of_kind("live", messages))
    return [raw.events for raw in raws if raw.events]


@pytest.mark.parametrize(
    ("seconds", "meant"),
    [
        (0.05, [Event.TAP]),
        (2.95, [Event.TAP]),
        (3, [Event.LONG_PRESS]),
        (20, [Event.LONG_PRESS]),
        (20.05, []),
    ],
)
def test_the_length_of_a_press_says_what_it_means(calibrated, seconds, meant):
    assert events(calibrated.boot(cycles(1), press(seconds), cycles(2), reset=PIN)) == meant


@pytest.mark.parametrize(
    ("reset", "seconds", "counts"),
    [
        (POWER, 4.95, False),
        (POWER, 5, True),
        (PIN, 20, True),
        (PIN, 20.05, False),
        (WATCHDOG, 8, False),
    ],
)
def test_a_press_through_a_reset_announces_new_sensors(calibrated, reset, seconds, counts):
    messages = calibrated.boot(cycles(0), press(seconds), cycles(2), reset=reset)
    assert events(messages) == [Event.NEW_SENSORS] * counts


@pytest.mark.parametrize(("down_s", "up_s"), [(0.05, 0.05), (0.1, 0.25), (0.5, 0.5), (0.2, 1.8)])
def test_chatter_is_a_fault_that_sounds_on_and_ends_after_a_rest(calibrated, down_s, up_s):
    chatter = [button(True), wait(down_s), button(False), wait(up_s)] * round(60 / (down_s + up_s))
    messages = calibrated.boot(cycles(40, **SMOKE), *chatter, cycles(17, **SMOKE), reset=PIN)
    seen = statuses(messages)
    assert runs(status.faults for status in seen) == [set(), {"button"}, set()]
    assert calibrated.pin("buzzer")[1000:1400].count("#") == 150
    assert up_s >= 0.3 or not events(messages)


def test_nine_taps_are_no_chatter(calibrated):
    messages = calibrated.boot(
        cycles(40, **SMOKE), *[press(0.1)] * 9, cycles(2, **SMOKE), reset=PIN
    )
    assert (statuses(messages)[-1].state, statuses(messages)[-1].faults) == ("hushed", set())


def test_a_self_test_with_a_fault_chirps_quickly_in_yellow(calibrated):
    calibrated.boot(cycles(10, line=1), press(), cycles(4, line=1), reset=PIN)
    test = slice(220, 280)
    assert calibrated.pin("buzzer")[test] == "#........." * 6
    assert set(calibrated.pin("green")[test] + calibrated.pin("red")[test]) == {"."}


def replay(pin):
    """What one board drove, as the steps of another on the same wire."""
    return [f"wire {'low' if state == '#' else 'free'}\n{wait(0.1)}" for state in pin]


@pytest.mark.parametrize(("air", "alarm", "sound"), [(SMOKE, "fire", "t3"), (CO, "co", "t4")])
def test_a_second_board_sounds_with_the_first_and_does_not_hold_the_wire(
    equipped, air, alarm, sound
):
    before = equipped.memory.read_bytes()
    first = of_kind("live", equipped.boot(cycles(200, **air), cycles(200), reset=PIN))
    wire_of_first = equipped.pin("interconnect")
    equipped.memory.write_bytes(before)
    messages = equipped.boot(cycles(0), *replay(wire_of_first), command("log"), reset=PIN)
    second = of_kind("live", messages)

    def span(lines):
        times = [int(fields["t"]) for fields in lines if fields["buzzer"] == sound]
        return times[0], times[-1]

    assert [*span(second)] == pytest.approx([t + 3 for t in span(first)], abs=3)
    assert not any("remote" in fields for fields in first)
    shown = {(f["alarm"], f.get("remote"), f["led"], f["buzzer"]) for f in second}
    assert shown == {("none", None, "green", "off"), ("none", alarm, "yellow+red", sound)}
    assert [event.get("remote") for event in of_kind("event", messages)][-2:] == [alarm, None]
    assert "#" not in equipped.pin("interconnect")[1:] + equipped.pin(f"{alarm}_relay")


def test_noise_on_the_wire_sounds_nothing(equipped):
    noise = "#...#.#.#" + "." * 30 + "#####" + "." * 30 + "###" + "." * 30
    equipped.boot(cycles(1), *replay(noise), reset=PIN)
    assert "#" not in equipped.pin("buzzer")


def test_a_hush_frees_the_wire_but_does_not_mute_another_boards_fire(equipped):
    steps = [cycles(40, **SMOKE), press(), cycles(5, **SMOKE), "wire low", cycles(5, **SMOKE)]
    lines = of_kind("live", equipped.boot(*steps, reset=PIN))
    assert [(f["state"], f["led"], f["buzzer"]) for f in (lines[44], lines[-1])] == [
        ("hushed", "yellow", "off"),
        ("hushed", "yellow", "t3"),
    ]
    assert "#" not in equipped.pin("interconnect")[830:]


def test_another_boards_fire_comes_before_own_co(equipped):
    lines = of_kind(
        "live", equipped.boot(cycles(200, **CO), "wire low", cycles(3, **CO), reset=PIN)
    )
    assert [(f["alarm"], f["buzzer"]) for f in (lines[199], lines[-1])] == [
        ("co", "t4"),
        ("co", "t3"),
    ]


def test_the_self_test_finds_a_wire_that_cannot_be_pulled(equipped):
    steps = [cycles(2), "wire high", cycles(2), press(), cycles(8), "wire free", cycles(3)]
    seen = statuses(equipped.boot(*steps, reset=PIN))
    assert runs(status.faults for status in seen) == [set(), {"interconnect"}, set()]
    assert runs(equipped.pin("healthy")) == [".", "#", ".", "#"]


def test_pins_counts_the_beats_in_which_each_output_was_active(calibrated):
    steps = [
        cycles(40, **SMOKE),
        command("pins"),
        wait(8),
        button(True),
        wait(0.05),
        command("pins"),
    ]
    counted = of_kind("pins", calibrated.boot(*steps, reset=PIN))[1]
    wanted = {"ticks": 80, "button": 1, "green": 0, "yellow": 80, "red": 0, "buzzer": 30}
    assert counted == {key: str(count) for key, count in wanted.items()}
