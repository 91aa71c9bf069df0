"""tl.nn.functional, against torch.nn.functional."""

import json
import math
import re
import warnings
from itertools import product

import numpy as np
import torch
import torch.nn.functional as F

from support.cases import Raises, case
from support.values import FLOAT, generator, ordinary

warnings.filterwarnings("ignore", message="Using padding='same'")

# Of the largest element. A half float is the float32 result, rounded once.
TOLERANCES = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 4e-6, "float64": 1e-13}


def camel(name):
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def to_torch(value):
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.name in ("float16", "bfloat16"):
        value = value.astype("float32")
    return torch.from_numpy(value.copy())


def call(name, *positional, last=False, exact=False, **named):
    """The same call in both libraries. With `last`, the first argument is channels-last."""
    inputs = {}

    def text(value):
        if not isinstance(value, np.ndarray):
            return json.dumps(value)
        inputs[f"t{len(inputs)}"] = value
        return f"t{len(inputs) - 1}"

    arguments = [text(value) for value in positional]
    if last:
        arguments[0] += ".to({ memoryFormat: tl.channelsLast })"
    if named:
        fields = (f"{camel(key)}: {text(value)}" for key, value in named.items())
        arguments.append(f"{{ {', '.join(fields)} }}")
    result = getattr(F, name)(
        *map(to_torch, positional), **{key: to_torch(value) for key, value in named.items()}
    ).numpy()
    dtype = positional[1 if name == "embedding" else 0].dtype
    tolerance = {}
    if not exact:
        largest = np.abs(result[np.isfinite(result)]).max(initial=1)
        tolerance = {"atol": float(largest) * TOLERANCES[dtype.name]}
    expression = f"tl.nn.functional.{camel(name)}({', '.join(arguments)})"
    return case(expression, inputs, result.astype(dtype), layouts=not last, **tolerance)


def in_both_formats(name, *positional, **named):
    return [call(name, *positional, last=last, **named) for last in (False, True)]


def values(*shape, seed=0, dtype="float32"):
    return ordinary(dtype, shape, seed)


def each_dtype():
    for dtype in FLOAT:
        x, line = values(2, 5, 4, 7, dtype=dtype), values(7, dtype=dtype)
        channels = values(5, dtype=dtype)
        yield call("linear", x, values(5, 7, dtype=dtype), channels)
        yield call("layer_norm", x, [7], line, values(7, seed=1, dtype=dtype))
        yield call("rms_norm", x, [7], line)
        yield from in_both_formats("batch_norm", x, channels, np.abs(channels), channels, channels)
        yield call("normalize", x)
        yield call("cosine_similarity", x, line, -1)
        yield call("scaled_dot_product_attention", x / 4, x[:, :, ::-1] / 4, x, is_causal=True)
        yield from in_both_formats("conv2d", x, values(3, 5, 3, 2, dtype=dtype), None, 1, 1)
        yield from in_both_formats(
            "conv2d", x, values(5, 1, 3, 3, dtype=dtype), channels, padding=1, groups=5
        )
        yield call("max_pool2d", x, 2, exact=True)
        yield call("avg_pool2d", x, 3, 2, 1)
        yield call("adaptive_avg_pool2d", x, 1)
        yield call("interpolate", x, [3, 9], mode="bicubic")
        yield call("interpolate", x, [3, 9], exact=True)
        yield call("pad", x, [1, 2], "constant", 1.5, exact=True)


def features():
    x = values(2, 3, 6)
    for source, weight in product((x, x[0], x[0, 0], x[:0]), (values(4, 6), values(1, 6))):
        yield call("linear", source, weight)
        yield call("linear", source, weight, values(len(weight)))
    yield call("linear", x, values(6))
    yield call("linear", x[..., :0], values(4, 0), values(4))
    yield call("linear", *(values(*shape, dtype="int32") for shape in ((2, 3), (4, 3), (4,))), exact=True)

    indices = np.array([[3, 0, 3], [1, 4, 2]])
    for index in (indices, indices.astype("int32"), np.array(2), indices[:0]):
        yield call("embedding", index, values(5, 4), exact=True)
    yield call("embedding", indices, values(5, 4), 0, exact=True)
    yield call("embedding", indices, values(5, 4), max_norm=9)
    yield call("embedding", indices, values(5, 4), max_norm=15, norm_type=1)
    for index, classes in product((indices, np.array(2)), (-1, 7)):
        expected = F.one_hot(torch.from_numpy(index), classes).numpy().astype("int32")
        yield case(f"tl.nn.functional.oneHot(i, {classes})", {"i": index}, expected)


def normalizations():
    x = values(2, 3, 6)
    for name in ("layer_norm", "rms_norm"):
        yield call(name, x, [6])
        yield call(name, x, [3, 6], values(3, 6), eps=0.5)
        yield call(name, x[..., :1], [1])
        yield call(name, x[:0], [6])
        yield call(name, np.zeros_like(x), [6])
    yield call("layer_norm", x, [6], bias=values(6))
    for source in (x, x[..., 0]):
        yield call("batch_norm", source, values(3), np.abs(values(3, seed=1)), eps=0.25)
    yield call("batch_norm", x, None, None, values(3), values(3, seed=1), True)
    for power, dim in product((0, 1, 2, 3), (0, -1, [0, 2])):
        yield call("normalize", x, power, dim)
    yield call("normalize", np.zeros_like(x))
    yield call("normalize", x, eps=9)
    for other, dim in product((values(2, 3, 6, seed=1), values(3, 1), x * 0), (0, 1, -1)):
        yield call("cosine_similarity", x, other, dim)


def attention():
    name = "scaled_dot_product_attention"
    for length, keys in ((5, 7), (7, 5), (1, 9)):
        q, k, v = values(2, 4, length, 6) / 4, values(2, 4, keys, 6, seed=1) / 4, values(2, 4, keys, 3)
        yield call(name, q, k, v)
        yield call(name, q, k, v, is_causal=True)
        yield call(name, q[0, 0], k[0, 0], v[0, 0], scale=0.3)
        yield call(name, q, k[:1, :1], v[:, :1])
        yield call(name, q, k[:, :2], v[:, :2], enable_gqa=True)
        for shape in ((length, keys), (2, 1, 1, keys), (4, length, 1)):
            mask = ordinary("bool", shape)
            yield call(name, q, k, v, mask)
            yield call(name, q, k, v, np.where(mask, values(*shape), -math.inf).astype("float32"))


def convolutions():
    random = generator("conv2d")
    pair = lambda low, high: random.integers(low, high + 1, 2).tolist()
    shapes = ((3, 4, 1), (1, 2, 1), (4, 6, 2), (6, 6, 6), (3, 6, 3), (4, 1, 1))
    for (channels, outputs, groups), _ in product(shapes, range(5)):
        x = values(1, channels, 7, 9)
        weight = values(outputs, channels // groups, *pair(1, 3))
        yield from in_both_formats(
            "conv2d", x, weight, values(outputs), pair(1, 3), pair(0, 2), pair(1, 2), groups
        )
    for padding, groups in product(("same", "valid"), (1, 3)):
        weight = values(3, 3 // groups, 2, 4)
        yield call("conv2d", values(3, 5, 8), weight, padding=padding, dilation=[3, 1], groups=groups)
    for stride in (1, 2):
        yield from in_both_formats("conv2d", values(2, 6, 3, 5), values(4, 3, 1, 1), None, stride, groups=2)
    yield call("conv2d", values(0, 3, 4, 4), values(2, 3, 3, 3))


def pools():
    x = values(1, 3, 7, 10)
    windows = ((2, None, 0), (3, 2, 1), ([2, 5], [3, 1], [1, 2]), (1, 4, 0), (7, 3, 3), (2, 2, 1))
    for (kernel, stride, padding), ceil_mode in product(windows, (False, True)):
        given = {"padding": padding, "ceil_mode": ceil_mode} | ({"stride": stride} if stride else {})
        for dilation in (1, 2):
            yield from in_both_formats("max_pool2d", x, kernel, dilation=dilation, exact=True, **given)
        for counts in (False, True):
            yield from in_both_formats("avg_pool2d", x, kernel, count_include_pad=counts, **given)
    yield call("avg_pool2d", x[0], 3, divisor_override=4)
    special = np.where(x > 6, math.nan, np.where(x < 2, -math.inf, x)).astype("float32")
    yield from in_both_formats("max_pool2d", special, 2, exact=True)
    for dtype in ("uint8", "int32"):
        yield call("max_pool2d", values(2, 4, 5, dtype=dtype), 2, exact=True)
    for size in (1, 3, [7, 10], [1, 4], [9, 13], [0, 2]):
        yield from in_both_formats("adaptive_avg_pool2d", x, size)


def resizes():
    x = values(1, 2, 6, 9)
    targets = [{"size": size} for size in (1, [4, 14], [13, 2], [6, 9])]
    targets += [{"scale_factor": factor} for factor in (2, [0.7, 1.35], 1.1)]
    targets += [{"scale_factor": 1.3, "recompute_scale_factor": True}]
    for target in targets:
        for mode in ("nearest", "nearest-exact", "area"):
            yield from in_both_formats("interpolate", x, mode=mode, exact=mode != "area", **target)
        for mode, corners, antialias in product(("bilinear", "bicubic"), *[(False, True)] * 2):
            yield from in_both_formats(
                "interpolate", x, mode=mode, align_corners=corners, antialias=antialias, **target
            )
    for mode in ("nearest", "area", "linear"):
        yield call("interpolate", x[0], 13, mode=mode)
    for mode in ("nearest", "area", "trilinear"):
        yield call("interpolate", x[None], [3, 4, 11], mode=mode)
    wide = values(1, 1, 1, 700)
    for mode in ("nearest", "nearest-exact", "bilinear", "bicubic"):
        yield call("interpolate", wide, [1, 333], mode=mode)
    yield call("interpolate", values(1, 3, 4, 5, dtype="uint8"), scale_factor=2, exact=True)


def pads():
    x = values(1, 2, 4, 5)
    amounts = ([1, 2, 3, 0], [4, 4, 0, 3], [-1, 2, 1, -2], [0, 0, 0, 0], [1, 1, 1, 1, 1, 0])
    for pad, mode in product(amounts, ("constant", "reflect", "replicate", "circular")):
        yield from in_both_formats("pad", x, pad, mode, exact=True)
    yield call("pad", x[0], [-3, 4], "reflect", exact=True)
    yield call("pad", x[0], [5, 5], "circular", exact=True)
    yield call("pad", x[0], [9, 7], "replicate", exact=True)
    yield call("pad", x[0], [-5, 2], exact=True)
    yield call("pad", values(0, 2), [1, 1, 2, 0], value=3, exact=True)
    for dtype in ("bool", "uint8", "int64", "complex64"):
        yield call("pad", values(2, 3, dtype=dtype), [1, 0, 0, 2], value=1, exact=True)


def errors():
    inputs = {"x": values(1, 4, 5, 5), "w": values(2, 4, 3, 3), "i": np.array([0, 5], "int32")}
    for expression, kind, message in (
        ("linear(x, w.get(0, 0))", "RangeError", "expected an input"),
        ("linear(x, x.get(0, 0), i)", "RangeError", "broadcast"),
        ("embedding(i, x.get(0, 0))", "RangeError", "index 5 is out of range"),
        ("embedding(x, x.get(0, 0))", "TypeError", "float32"),
        ("oneHot(i, 5)", "RangeError", "index 5 is out of range"),
        ("oneHot(i.neg())", "RangeError", "index -5 is out of range"),
        ("layerNorm(x, [4])", "RangeError", "normalizedShape"),
        ("layerNorm(x, [5], w)", "RangeError", "the weight must have the shape"),
        ("layerNorm(i, [2])", "TypeError", "int32"),
        ("batchNorm(x)", "TypeError", "runningMean"),
        ("batchNorm(x, i, i)", "RangeError", "runningMean must have the shape"),
        ("conv2d(x, w, { groups: 2 })", "RangeError", "needs 8 input channels"),
        ("conv2d(x, w, { groups: 0 })", "RangeError", "0 groups"),
        ("conv2d(x, w, { stride: 0 })", "RangeError", "stride must be at least 1"),
        ("conv2d(x, w, { dilation: 3 })", "RangeError", "does not fit"),
        ("conv2d(x, w, { padding: 'same', stride: 2 })", "RangeError", "stride of 1"),
        ("conv2d(x, w, { padding: 'full' })", "RangeError", "padding must be"),
        ("conv2d(x, w, { padding: 1e9 })", "RangeError", "elements"),
        ("conv2d(x, w.to('meta'))", "Error", "one device"),
        ("maxPool2d(x, 2, 1, 2)", "RangeError", "half of the kernel"),
        ("maxPool2d(x, [1, 2, 3])", "RangeError", "1 or 2 values"),
        ("avgPool2d(x.get(0, 0), 2)", "RangeError", "expected images"),
        ("avgPool2d(x, 2, { divisorOverride: 0 })", "RangeError", "divisorOverride"),
        ("adaptiveAvgPool2d(x, 1e8)", "RangeError", "elements"),
        ("interpolate(x)", "TypeError", "either size or scaleFactor"),
        ("interpolate(x, { scaleFactor: NaN })", "RangeError", "scaleFactor"),
        ("interpolate(x, 1e6)", "RangeError", "elements"),
        ("interpolate(x, 3, { mode: 'linear' })", "RangeError", "3 dims"),
        ("interpolate(x, 3, { mode: 'lanczos' })", "RangeError", "mode must be"),
        ("interpolate(x, 3, { antialias: true })", "RangeError", "antialias"),
        ("pad(x, [1])", "RangeError", "a pair"),
        ("pad(x, [5, 0], 'reflect')", "RangeError", "at most 4"),
        ("pad(x, [0, 6], 'circular')", "RangeError", "at most 5"),
        ("pad(x, [-3, -3])", "RangeError", "keeps nothing"),
        ("pad(x, [1, 1], 'reflect', 2)", "RangeError", "no value"),
        ("scaledDotProductAttention(x, w, w)", "RangeError", "expected a query"),
        ("scaledDotProductAttention(x, x, x, x.to(tl.int32))", "TypeError", "bool or float"),
        ("scaledDotProductAttention(x, x, x, { dropoutP: 0.1 })", "RangeError", "dropoutP"),
    ):
        yield case(f"tl.nn.functional.{expression}", inputs, Raises(kind, message), layouts=False)


def cases():
    groups = (each_dtype, features, normalizations, attention, convolutions, pools, resizes, pads)
    for group in (*groups, errors):
        yield from group()
