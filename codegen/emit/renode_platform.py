"""From settings to Renode's description of the board."""

from firebayes.codegen.emit.render import render
from firebayes.codegen.project.chips import (
    CLOCK_HZ,
    PWM_CHANNELS,
    SERIAL_BY_TX,
    pin_index,
)
from firebayes.codegen.project.settings import OUTPUTS, Settings
from firebayes.trainer.simulation import physics
from firebayes.trainer.simulation.parts import Unit
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.dht import DHT_PARTS, Encoding


def renode_platform(settings: Settings, unit: Unit) -> str:
    """The emulated board, wired as the firmware expects, with the sensors of `unit`."""
    wiring = settings.wiring
    pins = {job: pin_index(pin) for job, pin in wiring.items()}
    outputs = (
        f"{job}:{pins[job]}:{not settings.is_active_low(job):d}" for job in OUTPUTS if job in pins
    )
    return render(
        "board.repl",
        settings=settings,
        chip=settings.chip,
        clock_hz=CLOCK_HZ,
        baud=wire.BAUD,
        dht_in_words=DHT_PARTS[settings.dht11.part].encoding == Encoding.WORDS,
        unit=unit,
        physics=physics,
        pins=pins,
        outputs=" ".join(outputs),
        usart=SERIAL_BY_TX[wiring["serial_tx"]].usart,
        heater=PWM_CHANNELS.get(wiring.get("mq7_heater", "")),
    )
