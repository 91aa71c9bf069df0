"""Ranges and identity matrices with NumPy's values, and the limits of each dtype."""

import ml_dtypes
import numpy as np
from support.cases import BigInt, case
from support.values import ALL, FLOAT, INTEGER


def cases():
    for bounds in [(0,), (5,), (-3, 4), (10, 0, -3), (0, 10, 20), (2, 2), (2**31 - 3, 2**31 - 1)]:
        yield case(f"tl.arange(...{list(bounds)})", {}, np.arange(*bounds).astype("int32"))
    for bounds in [(2.5,), (0, 1, 0.1), (1, -1, -0.25), (0.5, 70)]:
        yield case(f"tl.arange(...{list(bounds)})", {}, np.arange(*bounds).astype("float32"))

    ranges = [(0, 1, 0), (3, 9, 1), (0, 1, 2), (-1, 1, 7), (5, -5, 33), (0.1, 0.7, 67)]
    for start, end, steps in ranges:
        for dtype in ["float16", "float32", "float64"]:
            expression = f"tl.linspace({start}, {end}, {steps}, {{ dtype: tl.{dtype} }})"
            yield case(expression, {}, np.linspace(start, end, steps).astype(dtype))

    for dtype in ALL:
        option = f"{{ dtype: tl.{dtype} }}"
        yield case(f"tl.zeros([2, 3], {option})", {}, np.zeros((2, 3), dtype))
        yield case(f"tl.ones([19], {option})", {}, np.ones(19, dtype))
        yield case(f"tl.full([3, 1], 7, {option})", {}, np.full((3, 1), 7).astype(dtype))
        yield case(f"tl.eye(3, {option})", {}, np.eye(3).astype(dtype))
        yield case(f"tl.eye(4, 2, {option})", {}, np.eye(4, 2).astype(dtype))
        yield case(f"tl.eye(0, 2, {option})", {}, np.eye(0, 2).astype(dtype))
        yield case(f"tl.arange(2, {option})", {}, np.arange(2).astype(dtype))
        x = np.zeros((2, 3), dtype)
        yield case("[tl.onesLike(x), tl.fullLike(x, 0)]", {"x": x}, [np.ones_like(x), x])

    for dtype in FLOAT:
        info = ml_dtypes.finfo(dtype)
        for key in ["bits", "eps", "max", "min", "tiny"]:
            yield case(f"tl.finfo(tl.{dtype}).{key}", {}, float(getattr(info, key)))
    for dtype in INTEGER:
        info = np.iinfo(dtype)
        limits = [BigInt(x) if info.bits == 64 else x for x in (info.min, info.max)]
        yield case(f"[tl.iinfo(tl.{dtype}).min, tl.iinfo(tl.{dtype}).max]", {}, limits)
