"""Cases and the fixture format, which tests/js/support/fixtures.mjs reads."""

import gzip
import json
import math
from dataclasses import dataclass

import numpy as np


@dataclass
class Tensor:
    """An expected array whose weakness or strides matter too."""

    array: np.ndarray
    weak: bool = False
    strides: tuple | None = None


@dataclass
class Raises:
    """An expected error: its JS class, and a regular expression that its message matches."""

    kind: str
    message: str = ""


class BigInt(int):
    """An int that reaches JS as a bigint."""


def case(expression, inputs, expected, *, layouts=True, sweep=None, **tolerance):
    """A JS expression over `tl` and the named inputs, with its result. See ../README.md."""
    unknown = tolerance.keys() - {"ulps", "rtol", "atol", "anyZeroSign"}
    if unknown:
        raise TypeError(f"unknown options: {sorted(unknown)}")
    record = {"expression": expression, "inputs": inputs, "expected": expected}
    optional = {"layouts": layouts, "sweep": sweep, "tolerance": tolerance}
    return record | {key: value for key, value in optional.items() if value}


def pack(cases):
    """One line of JSON, then the bytes that it points to, gzipped. Equal bytes are stored once."""
    heap = bytearray()
    spans = {}

    def store(data):
        if data not in spans:
            spans[data] = [len(heap), len(heap) + len(data)]
            heap.extend(data)
        return spans[data]

    def encode(value):
        if isinstance(value, np.ndarray | np.generic):
            value = Tensor(value)
        if isinstance(value, Tensor):
            array = np.asarray(value.array)
            record = {"$": "tensor", "dtype": array.dtype.name, "shape": array.shape}
            record["span"] = store(array.tobytes())
            if value.weak:
                record["weakType"] = True
            if value.strides is not None:
                record["strides"] = value.strides
            return record
        if isinstance(value, Raises):
            return {"$": "error", "kind": value.kind, "message": value.message}
        if isinstance(value, bytes):
            return {"$": "bytes", "span": store(value)}
        if isinstance(value, BigInt):
            return {"$": "bigint", "text": str(int(value))}
        if isinstance(value, float) and not math.isfinite(value):
            return {"$": "number", "text": json.dumps(value)}
        if isinstance(value, list | tuple):
            return [encode(item) for item in value]
        if isinstance(value, dict):
            return {key: encode(item) for key, item in value.items()}
        return value

    header = json.dumps(encode(cases), separators=(",", ":"))
    return gzip.compress(header.encode() + b"\n" + heap, mtime=0)
