"""The thermometers that fit the DHT11's socket. A further one is a row here and a decoder."""

from enum import IntEnum
from typing import NamedTuple


class Encoding(IntEnum):
    """How a frame holds humidity and temperature."""

    WHOLE_AND_TENTHS = 0
    """A byte of wholes and a byte of tenths each, with the sign in bit 7 of the last."""
    WORDS = 1
    """A big-endian word of tenths each, with the sign in bit 15."""


class DhtPart(NamedTuple):
    """What a working part can report, in 0.1 C and 0.1 %RH."""

    encoding: Encoding
    coldest: int
    driest: int
    """Only hot air is drier than this."""


DHT_PARTS = {
    "dht11": DhtPart(Encoding.WHOLE_AND_TENTHS, coldest=-200, driest=50),
    "dht22": DhtPart(Encoding.WORDS, coldest=-400, driest=20),
}

DHT11_BYTES = 5
HOT_AIR_FROM, HOT_AIR_TO = 400, 1250
"""The temperatures at which air that is drier than `driest` is believed."""
