"""How PyTorch lays out values. The dtype that follows them is always shown, unlike in PyTorch."""

import re

import numpy as np
import torch
from support.cases import case
from support.values import ordinary

FLOATS = [
    2.5,
    3.0,
    [1, 2, 3],
    [0.5, -12.25, 100],
    [0, -0.0, 1],
    [1e-5, 1],
    [1, 2000],
    [100125, 12344.5, 1],
    [1e9, 2e9],
    [1e-5, 2e-5],
    [0.03125, 0.09375, 1.03125],
    [np.nan, 1, -np.inf],
    [np.nan, np.inf],
    [np.nan, 0.5, 0],
    [0, 0.25, -100.5],
    [[1, -2], [30, 4]],
]


def printed(x):
    values = re.sub(r"(,\s+dtype=[\w.]+)?\)$", "", str(torch.from_numpy(x)))
    values = values.replace("True", "true").replace("False", "false")
    return case("String(x)", {"x": x}, f"{values}, dtype={x.dtype})")


def cases():
    for values in FLOATS:
        yield printed(np.array(values, "float32"))
    yield printed(np.array([1e300, -1e-300]))
    yield printed(np.array([2**63 - 1, -5]))
    yield printed(np.array([1 + 2j, -30.5 - 0.25j], "complex64"))
    for dtype in ["bool", "int8", "float16", "float32", "complex64"]:
        for shape in [(40,), (3, 4), (2, 2, 3), (2, 1, 2, 1)]:
            yield printed(ordinary(dtype, shape))
    for shape in [(1000,), (1001,), (40, 30), (2, 600), (7, 7, 30)]:
        yield printed((np.arange(np.prod(shape)) % 251).astype("uint8").reshape(shape))
