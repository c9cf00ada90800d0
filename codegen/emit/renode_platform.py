"""From settings to Renode's description of the board."""

from firebayes.codegen.emit.render import render
from firebayes.codegen.project.chips import (
    CLOCK_HZ,
    PWM_CHANNELS,
    SERIAL_BY_TX,
    pin_index,
)
from firebayes.codegen.project.settings import Settings
from firebayes.trainer.spec import wire


def renode_platform(settings: Settings) -> str:
    """The emulated board, wired as the firmware expects."""
    wiring = settings.wiring
    return render(
        "board.repl",
        settings=settings,
        chip=settings.chip,
        clock_hz=CLOCK_HZ,
        baud=wire.BAUD,
        pins={job: pin_index(pin) for job, pin in wiring.items()},
        usart=SERIAL_BY_TX[wiring["serial_tx"]].usart,
        heater=PWM_CHANNELS.get(wiring.get("mq7_heater", "")),
    )
