"""Writes a combined weights file."""

from __future__ import annotations

import struct
from pathlib import Path

from .common import Arrays

TYPE_CODES = {"int32": 2, "int64": 3, "float16": 4, "float32": 5, "float64": 6}


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def write_weights(path: Path, weights: Arrays) -> None:
    with path.open("wb") as file:
        for name in sorted(weights, key=str.encode):
            value = weights[name]
            fields = [b"\x08" + varint(TYPE_CODES[value.dtype.name])]
            description = b"".join(fields + [b"\x10" + varint(n) for n in value.shape])
            file.write(struct.pack("<IQIi", 0, 0, 0, len(description)) + description)
            file.write(value.tobytes())
