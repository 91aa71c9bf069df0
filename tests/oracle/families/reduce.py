"""Reductions, scans and norms. References are computed in 64 bits and rounded once."""

import ml_dtypes
import numpy as np
import torch
from support.cases import Raises, case
from support.values import ALL, BOOL, COMPLEX, FLOAT, INTEGER, REAL, UNSIGNED, ordinary

SHAPE = (3, 4, 5)
INF = float("inf")


def wide(x):
    return x.astype("complex128" if x.dtype.name in COMPLEX else "float64")


def float_valued(dtype):
    if dtype in FLOAT + COMPLEX:
        return dtype
    return "float64" if dtype.endswith("64") else "float32"


def real_of(dtype):
    return {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)


def sum_dtype(dtype):
    if dtype in INTEGER:
        return "uint64" if dtype in UNSIGNED else "int64"
    return "int32" if dtype in BOOL else dtype


def rounded(js, x, value, dtype, ulps=8):
    """Sums cancel, so the bound is relative to the largest finite result."""
    value = np.asarray(value)
    if dtype not in FLOAT + COMPLEX:
        return case(js, {"x": x}, value.astype(dtype))
    scale = np.abs(value[np.isfinite(value)]).max(initial=0)
    atol = float(ulps * float(ml_dtypes.finfo(dtype).eps) * scale)
    return case(js, {"x": x}, value.astype(dtype), atol=atol, anyZeroSign=True)


def reduction_cases(dtype):
    x = ordinary(dtype, SHAPE)
    exact = x if dtype in BOOL + INTEGER else wide(x)
    floats = float_valued(dtype)
    for js, axis in [("", None), ("0", 0), ("-1", -1), ("[0, 2]", (0, 2))]:
        yield rounded(f"x.sum({js})", x, exact.sum(axis), sum_dtype(dtype))
        yield rounded(f"x.mean({js})", x, wide(x).mean(axis), floats)
        yield rounded(f"x.var({js})", x, wide(x).var(axis, ddof=1), real_of(floats))
        yield rounded(f"x.countNonzero({js})", x, np.count_nonzero(exact, axis), "int32")
        if dtype not in COMPLEX:
            yield rounded(f"x.amax({js})", x, exact.max(axis), dtype, 0)
            yield rounded(f"x.amin({js})", x, exact.min(axis), dtype, 0)
    yield rounded("x.std(1, false, true)", x, wide(x).std(1, keepdims=True), real_of(floats))
    yield rounded("x.logsumexp(1)", x, np.log(np.exp(wide(x)).sum(1)), floats)
    yield rounded("x.prod(0)", x, exact.prod(0), sum_dtype(dtype))
    yield rounded("x.all(1)", x, exact.all(1), "bool")
    yield rounded("x.any(2, true)", x, exact.any(2, keepdims=True), "bool")
    for dim in (0, 2):
        yield rounded(f"x.cumsum({dim})", x, exact.cumsum(dim), sum_dtype(dtype))
        yield rounded(f"x.cumprod({dim})", x, exact.cumprod(dim), sum_dtype(dtype))
        if dtype in COMPLEX:
            continue
        values = torch.from_numpy(wide(x))
        yield rounded(f"x.softmax({dim})", x, values.softmax(dim), floats)
        yield rounded(f"x.logSoftmax({dim})", x, values.log_softmax(dim), floats)
        yield rounded(f"x.argmin({dim})", x, exact.argmin(dim), "int32")
        pair = {"values": exact.max(dim).astype(dtype), "indices": exact.argmax(dim).astype("int32")}
        yield case(f"x.max({dim})", {"x": x}, pair)
    if dtype in BOOL + REAL:
        yield rounded("x.argmax()", x, exact.argmax(), "int32")


def special_cases(dtype):
    rows = [[1, np.nan, 3, np.nan], [-INF] * 4, [INF, 0, 1, INF], [-INF, 0, -100, 0], [INF, -INF, 1, 1]]
    x = np.array(rows, dtype)
    for array, dim in [(x, 1), (x.T.copy(), 0)]:
        t = torch.from_numpy(array)
        for name in ["sum", "amax", "amin", "logsumexp", "var", "cumsum", "softmax", "logSoftmax"]:
            expected = getattr(t, name.replace("Soft", "_soft"))(dim).numpy()
            yield case(f"x.{name}({dim})", {"x": array}, expected, ulps=4, anyZeroSign=True)
        for name in ["argmax", "argmin"]:
            yield case(f"x.{name}({dim})", {"x": array}, getattr(t, name)(dim).numpy().astype("int32"))


def norm_cases(dtype):
    x = ordinary(dtype, SHAPE, seed=1)
    for order in [None, "fro", "nuc", INF, -INF, 0, 1, -1, 2, -2, 3, 0.5]:
        text = {None: "null", INF: "Infinity", -INF: "-Infinity"}.get(order, repr(order))
        for dims, keepdim in [([1], False), ([2, 0], True), ([-2, -1], False)]:
            js = f"tl.linalg.norm(x, {text}, {dims}, {str(keepdim).lower()})"
            try:
                value = torch.linalg.norm(torch.from_numpy(wide(x)), order, dims, keepdim)
            except RuntimeError:
                yield case(js, {"x": x}, Raises("RangeError", "order"))
            else:
                yield rounded(js, x, value, real_of(float_valued(dtype)))


def extreme_norm_cases(dtype):
    """Each row is 3, 4, 0 times a scale at which squares overflow or underflow."""
    info = np.finfo(dtype)
    scales = np.array([info.max / 8, 1, info.smallest_normal, 0, INF], "float64")
    x = np.stack([3 * scales, 4 * scales, np.zeros(5)], 1).astype(dtype)
    for order, factor in [(2, 5), (3, 91 ** (1 / 3)), (1, 7)]:
        expected = (factor * scales).astype(dtype)
        yield case(f"tl.linalg.norm(x, {order}, 1)", {"x": x}, expected, ulps=4)


def cases():
    for dtype in ALL:
        yield from reduction_cases(dtype)
    for dtype in ["float32", "float64"]:
        yield from special_cases(dtype)
        yield from extreme_norm_cases(dtype)
    for dtype in ["float32", "float16", "complex128", "int32"]:
        yield from norm_cases(dtype)
