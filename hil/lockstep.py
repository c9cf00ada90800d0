"""A board's `live` lines, held against the reference on the counts that they report."""

from collections.abc import Iterable

from firebayes.codegen.project.project import Project
from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.reference.device import Boot, Device
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.curves import make_curve
from firebayes.trainer.spec.device import Event, Line, Raw
from firebayes.trainer.spec.live import Status
from firebayes.trainer.spec.units import (
    ALARMS,
    CLASSES,
    CO,
    HUMIDITY,
    MISSING,
    SMOKE,
    TEMPERATURE,
    TICK_S,
)


def compare_with_reference(project: Project, messages: Iterable[wire.Message]) -> int:
    """Run the reference on the raw counts in all that a board has sent since power-on.

    Returns the number of cycles, or raises CheckFailed at the first that differs.
    """
    device, cycles, seconds = None, 0, 0
    for sequence, kind, fields in messages:
        if kind == "id" and sequence == 0:
            seconds = 0
            if fields["start"] != "resumed":
                device = _device(project, fields)
        elif kind == "live":
            found = Status.of(fields)
            seconds += TICK_S
            if device is None or found.seconds != seconds:
                raise CheckFailed(f"a line before t={found.seconds} is missing from the comparison")
            frame, *numbers = fields["raw"].split(",")
            line, mq2, mq7, vref, events = map(int, numbers)
            device.step(Raw(bytes.fromhex(frame), Line(line), mq2, mq7, vref, Event(events)))
            if found != (wanted := _status_of(device, found)):
                raise CheckFailed(f"the board has {found}, but the reference {wanted}")
            cycles += 1
    return cycles


def _device(project: Project, identity: dict[str, str]) -> Device:
    from firebayes.trainer.reference.detector import Detector

    settings = project.settings
    mq2, mq7 = map(int, identity["clean"].split(","))
    warm, intact = identity["start"] == "warm", identity["tables"] == "ok"
    return Device(
        Detector(project.model, settings.dht11.ceiling_c),
        make_curve(settings.mq2),
        make_curve(settings.mq7),
        has_co=settings.mq7.heater == "cycled",
        boot=Boot(int(identity["vrefcal"]), (mq2, mq7), warm, intact),
    )


def _status_of(device: Device, found: Status) -> Status:
    values = device.temperature, device.humidity, device.smoke, device.co
    readings = {
        channel.column: None if value == MISSING else value / channel.scale
        for channel, value in zip((TEMPERATURE, HUMIDITY, SMOKE, CO), values, strict=True)
    }
    return Status(
        found.seconds,
        **readings,
        fire_class=CLASSES[device.detector.fire_class],
        alarm=ALARMS[device.detector.alarm],
        scores=device.detector.scores,
        state=wire.name_of(device.state),
        faults=frozenset(map(wire.name_of, device.faults)),
        material=found.material,
    )
