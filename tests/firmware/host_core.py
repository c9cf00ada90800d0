"""firmware/core built for the host under ASan and UBSan, and the scripts that drive it."""

import os
import subprocess
from pathlib import Path

from firebayes.codegen.emit.generate import generate_firmware
from firebayes.codegen.project.project import FIRMWARE
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.live import Status

POWER, PIN = 1, 2
VREF = 24000
"""With the harness's VREFINT_CAL of 1650, a supply of 3.3 V."""


def level(ohms):
    """The ADC level of a sensor in the default circuit, from Ohm's law alone."""
    load = 10_000 * 25_000 / 35_000
    return round(5 * 0.6 * load / (load + ohms) / 3.3 * 4095 * 16)


def frame(celsius=22, humidity=45, tenths=0):
    data = bytes([humidity, 0, celsius, tenths])
    return data + bytes([sum(data) & 0xFF])


def cycles(count, dht11=None, line=0, mq2=None, mq7=None, vref=VREF):
    mq2 = level(50_000) if mq2 is None else mq2
    mq7 = level(200_000) if mq7 is None else mq7
    return f"cycles {count} {(dht11 or frame()).hex()} {line} {mq2} {mq7} {vref}"


def typed(content):
    return f"serial {content.hex()}"


def command(text):
    return typed(wire.frame(text))


def calibration(**levels):
    """From power-on to a stored calibration."""
    return [command("calibrate"), cycles(170, **levels)]


def statuses(messages):
    return [Status.of(message.fields) for message in messages if message.kind == "live"]


def compile_core(project, folder):
    generate_firmware(project, folder)
    program = folder / "host_board"
    flags = "-std=c11 -O1 -g -Wall -Wextra -Wconversion -Werror -fsanitize=address,undefined"
    sources = [*(FIRMWARE / "core").glob("*.c"), *folder.glob("*.c")]
    harness = Path(__file__).with_name("host_board.c")
    includes = [f"-I{folder}", f"-I{FIRMWARE / 'core'}"]
    options = [*flags.split(), "-fno-sanitize-recover=all", *includes, "-o", program]
    subprocess.run(["cc", *options, harness, *sources], check=True)
    return program


class HostBoard:
    """Each `boot` is a process; the EEPROM and the kept RAM last from one to the next."""

    def __init__(self, program, memory):
        self.program, self.memory = program, memory

    def boot(self, *steps, reset=POWER, cut_at_write=0, torn_bits=0):
        arguments = [self.memory, reset, cut_at_write, torn_bits]
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            input="".join(f"{step}\n" for step in steps).encode(),
            capture_output=True,
            env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"},
        )
        assert done.returncode == 0, done.stderr.decode()
        messages = [wire.parse(line) for line in done.stdout.splitlines()]
        assert None not in messages, done.stdout
        numbers = [message.sequence for message in messages]
        assert numbers == [count % wire.SEQUENCE_WRAP for count in range(len(numbers))]
        return messages
