"""The serial line format: `SEQUENCE KIND key=value ... *CRC`. docs/protocol.md has the fields."""

import binascii
import re
from enum import Enum
from typing import NamedTuple

BAUD = 115200
SEQUENCE_WRAP = 1 << 16
ABSENT = "-"

# A terminal may put a timestamp in front, so a line is searched, not matched from its start.
_LINE = re.compile(rb"(\d+ [a-z]+(?: [a-z0-9_]+=[!-~]*)*) \*([0-9A-F]{4})\s*$")


class Message(NamedTuple):
    """One line from the board whose checksum is right."""

    sequence: int
    kind: str
    fields: dict[str, str]


def checksum(text: bytes) -> int:
    """CRC-16/CCITT-FALSE."""
    return binascii.crc_hqx(text, 0xFFFF)


def name_of(member: Enum) -> str:
    """How the board spells a fault, a state or an outcome."""
    return member.name.lower().replace("_", "-")


def frame(text: str) -> bytes:
    """The line that carries `text`, checksum and line end included."""
    body = text.encode("ascii")
    return b"%s *%04X\n" % (body, checksum(body))


def parse(line: bytes) -> Message | None:
    """The message in `line`, or None if the line is damaged."""
    found = _LINE.search(line)
    if not found or checksum(found[1]) != int(found[2], 16):
        return None
    sequence, kind, *pairs = found[1].decode("ascii").split(" ")
    return Message(int(sequence), kind, dict(pair.split("=", 1) for pair in pairs))
