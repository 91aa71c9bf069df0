"""Sorting, searching and counting, and the random stream."""

import jax.numpy as jnp
import numpy as np
import torch
from jax.extend.random import threefry2x32_p
from support.cases import Raises, case
from support.values import HALF, REAL, edges, generator, ordinary


def sort_cases(dtype):
    x = generator("sort", dtype).choice(np.concatenate([edges(dtype), ordinary(dtype, 5)]), (3, 14))
    wide = x.astype("float32") if dtype in HALF else x
    ranks = np.unique(wide, return_inverse=True)[1].reshape(x.shape)

    def taken(order, dim):
        return {"values": np.take_along_axis(x, order, dim), "indices": order.astype("int32")}

    for dim in (0, 1):
        rising, falling = (np.argsort(keys, dim, stable=True) for keys in (ranks, -ranks))
        yield case(f"x.sort({dim})", {"x": x}, taken(rising, dim))
        yield case(f"x.sort({dim}, true)", {"x": x}, taken(falling, dim))
        yield case(f"x.topk(2, {dim})", {"x": x}, taken(falling.take([0, 1], dim), dim))
        yield case(f"x.topk(2, {dim}, false)", {"x": x}, taken(rising.take([0, 1], dim), dim))
    yield case("x.msort()", {"x": x}, np.take_along_axis(x, np.argsort(ranks, 0, stable=True), 0))

    values, inverse, counts = np.unique(wide, return_inverse=True, return_counts=True)
    expected = [values.astype(dtype), inverse.astype("int32"), counts.astype("int32")]
    yield case("x.unique(true, true, true)", {"x": x}, expected, anyZeroSign=True)
    for side in ["left", "right"]:
        found = np.searchsorted(np.sort(wide[0]), wide, side).astype("int32")
        yield case(f'x.get(0).msort().searchsorted(x, {{ side: "{side}" }})', {"x": x}, found)


def other_cases():
    x = ordinary("float32", (4, 6, 3))
    x[1, 2, 0] = np.nan
    t = torch.from_numpy(x)
    for dim in range(3):
        values, indices = t.median(dim, True)
        yield case(f"x.median({dim}, true)", {"x": x}, {"values": values.numpy(), "indices": indices.int().numpy()})
    yield case("x.get(0).median()", {"x": x}, t[0].median().numpy())

    x = ordinary("uint8", (12, 2)) % 3
    t = torch.from_numpy(x)
    for dim in (0, 1):
        values, inverse, counts = t.unique(True, True, True, dim)
        expected = [values.numpy(), inverse.int().numpy(), counts.int().numpy()]
        yield case(f"x.unique({{ dim: {dim}, returnInverse: true, returnCounts: true }})", {"x": x}, expected)
    yield case("x.flatten().bincount({ minlength: 5 })", {"x": x}, np.bincount(x.ravel(), minlength=5).astype("int32"))
    weighted = np.bincount(x[:, 0], x[:, 1] / 2).astype("float32")
    yield case("x.T.get(0).bincount(x.T.get(1).div(2))", {"x": x}, weighted)
    rows = torch.searchsorted(t.T.sort()[0].contiguous(), t.T.contiguous(), right=True).int().numpy()
    yield case("tl.searchsorted(x.T.sort().values, x.T, { right: true })", {"x": x}, rows)
    for value in [-1, 1, 1.5, 300]:
        found = np.int32(np.searchsorted(np.sort(x.ravel()).astype(float), value))
        yield case(f"x.flatten().msort().searchsorted({value})", {"x": x}, found)
    yield case("x.to(tl.int8).neg().flatten().bincount()", {"x": x}, Raises("RangeError", "negative"))
    yield case("x.to(tl.complex64).sort()", {"x": x}, Raises("TypeError", "ord"))


def bool_cases():
    """Bools are not in the class `ord`, but they can be counted and reduced."""
    x = ordinary("bool", (3, 5))
    for call in ["sort()", "argsort()", "msort()", "topk(1)", "searchsorted(x)"]:
        yield case(f"x.{call}", {"x": x}, Raises("TypeError", "ord"))
    values, inverse, counts = np.unique(x, return_inverse=True, return_counts=True)
    yield case("x.unique(true, true, true)", {"x": x}, [values, inverse.astype("int32"), counts.astype("int32")])
    yield case("x.unique({ dim: 1 })", {"x": x}, np.unique(x, axis=1))
    yield case("x.median()", {"x": x}, np.sort(x.ravel())[x.size // 2])


def stream_cases():
    """JAX's Threefry, on the same key and counters."""
    seed = 0x0123456789ABCDEF
    keys = (jnp.uint32(part) for part in divmod(seed, 2**32))
    words = threefry2x32_p.bind(*keys, jnp.zeros(16, "uint32"), jnp.arange(16, dtype="uint32"))
    bits = np.stack([np.reshape(word, (4, 4)) for word in words], 1).ravel()
    generator_option = f"{{ generator: new tl.Generator({seed}n) }}"
    yield case(f"tl.rand([32], {generator_option})", {}, ((bits >> 8) / 2**24).astype("float32"))
    integers = [(int(fraction) * 1000 >> 64) - 7 for fraction in bits.view("uint64")]
    yield case(f"tl.randint(-7, 993, [16], {generator_option})", {}, np.array(integers, "int32"))


def cases():
    for dtype in REAL:
        yield from sort_cases(dtype)
    yield from other_cases()
    yield from bool_cases()
    yield from stream_cases()
