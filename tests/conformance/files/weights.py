"""Weight records."""

import math
import struct
from collections.abc import Iterable
from pathlib import Path

from ..tensor import Array
from .schema import DTYPES, pb

ELEMENT_SIZES = {0: 1, 1: 2, 2: 4, 3: 8, 4: 2, 5: 4, 6: 8, 20: 1, 21: 1}


def record_of(array: Array) -> bytes:
    description: bytes = pb.VarType.TensorDesc(data_type=DTYPES[array.dtype.name], dims=array.shape).SerializeToString()
    return struct.pack("<IQIi", 0, 0, 0, len(description)) + description + array.tobytes()


def record_end(data: bytes, start: int) -> int:
    (levels,), at = struct.unpack_from("<Q", data, start + 4), start + 12
    for _ in range(levels):
        at += 8 + struct.unpack_from("<Q", data, at)[0]
    (length,) = struct.unpack_from("<i", data, at + 4)
    description = pb.VarType.TensorDesc.FromString(data[at + 8 : at + 8 + length])
    return int(at + 8 + length + math.prod(description.dims) * ELEMENT_SIZES[description.data_type])


def read_records(program: Path, names: Iterable[str]) -> dict[str, bytes]:
    """The records of a program's weights. Its files must hold these and nothing else."""
    if program.name == "__model__":
        files = {x.name: x.read_bytes() for x in program.parent.iterdir() if x != program}
        assert sorted(files) == sorted(names), f"the weight files are {sorted(files)}"
        return files
    path, records, start = program.with_suffix(".pdiparams"), {}, 0
    data = path.read_bytes() if path.exists() else b""
    for name in sorted(names, key=str.encode):
        assert start < len(data), f"{path.name} has no record for {name}"
        records[name] = data[start : record_end(data, start)]
        start = record_end(data, start)
    assert start == len(data), f"{path.name} has {len(data)} bytes, and the program's weights take {start}"
    assert records or not path.exists(), "the predictor refuses an empty weights file"
    return records


def write_combined(path: Path, records: dict[str, bytes]) -> None:
    path.write_bytes(b"".join(records[name] for name in sorted(records, key=str.encode)))
