"""Products, einsum and singular values."""

import numpy as np
from support.cases import Raises, case
from support.values import COMPLEX, FLOAT, NUMBER, generator, ordinary

PAIRS = [
    ((5,), (5,)),
    ((3, 5), (5,)),
    ((5,), (2, 5, 3)),
    ((2, 1, 3, 5), (3, 5, 2)),
    ((3, 0), (0, 2)),
    ((6, 19), (19, 9)),
]

EQUATIONS = [
    ("ij,jk", (3, 4), (4, 5)),
    ("ba", (3, 4)),
    ("ii", (4, 4)),
    ("iji->ji", (3, 2, 3)),
    ("bhqd, bhkd -> bhqk", (2, 2, 3, 4), (2, 2, 5, 4)),
    ("...ij,...j->...i", (2, 1, 3, 4), (5, 4)),
    ("i...,i...", (3, 2), (3, 2)),
    ("i,j,k->kji", (2,), (3,), (4,)),
    ("ab,cd,bc,d->a", (2, 3), (4, 5), (3, 4), (5,)),
    ("ij,ij->", (3, 1), (3, 4)),
    (",i->i", (), (3,)),
    ("Aa,a", (2, 3), (3,)),
]


def whole(dtype, shape, seed=0):
    """Small enough that float sums are exact in any order."""
    values = ordinary("int8", shape, seed) // 8
    return np.asarray(values + 1j * values[..., ::-1] if dtype in COMPLEX else values).astype(dtype)


def product_cases():
    for dtype in NUMBER:
        wide = "float64" if dtype in FLOAT else dtype
        for left, right in PAIRS:
            a, b = whole(dtype, left), whole(dtype, right, 1)
            product = np.asarray(a.astype(wide) @ b.astype(wide)).astype(dtype)
            yield case("a.matmul(b)", {"a": a, "b": b}, product, anyZeroSign=True)

    a, b = ordinary("uint8", (4, 20)), whole("float32", (20, 4))
    inputs = {"a": a, "b": b}
    yield case("a.matmul(b)", inputs, a @ b, anyZeroSign=True)
    yield case("a.matmul(a.T, { out: tl.zeros([4, 4]) })", inputs, a.astype("float32") @ a.T)
    yield case("a.matmul(b, { accumulate: tl.ones([4, 4]) })", inputs, a @ b + 1, anyZeroSign=True)
    yield case("a.get(0).outer(b.get(0))", inputs, np.outer(a[0], b[0]))
    yield case("a.dot(b)", inputs, Raises("RangeError", "two vectors"))
    yield case("a.gt(0).matmul(b.gt(0))", inputs, Raises("TypeError", "number"))
    yield case('a.to("meta").expand(3, 4, 20).matmul(b.to("meta")).shape', inputs, [3, 4, 4])


def einsum_cases():
    for equation, *shapes in EQUATIONS:
        for dtype in ["int16", "float32"]:
            inputs = {name: whole(dtype, shape, name) for name, shape in zip("abcd", shapes)}
            expected = np.asarray(np.einsum(equation, *inputs.values()))
            yield case(f'tl.einsum("{equation}", {", ".join(inputs)})', inputs, expected, anyZeroSign=True)
    for equation in ["ij,jk", "ijk,ij", "ij,ij->ii", "ij,ij->k", "i1,ij", "ii,ij", "ij"]:
        yield case(f'tl.einsum("{equation}", a, a)', {"a": whole("float32", (2, 3))}, Raises("RangeError", "^einsum"))


def svd_cases():
    def check(x, expected=None, **tolerance):
        if expected is None:
            expected = np.linalg.svd(x.astype("complex128"), compute_uv=False)
        tolerance = tolerance or {"atol": float(20 * np.finfo(x.dtype).eps * expected.max())}
        return case("tl.linalg.svdvals(x)", {"x": x}, np.asarray(expected, x.real.dtype), **tolerance)

    for dtype in ["float32", "float64", "complex128"]:
        for shape in [(1, 1), (1, 4), (2, 3, 3), (4, 9), (23, 11)]:
            yield check(ordinary(dtype, shape))
    x = generator("svd").normal(size=(6, 2))
    yield check(x @ x.T)
    for scale in [1e-300, 1e300]:
        yield check(x * scale, np.linalg.svd(x, compute_uv=False) * scale, ulps=16)
    yield check(np.diag([1e-200, -3, 0, 3]), [3, 3, 1e-200, 0], ulps=2)
    yield check(np.array([[1, np.nan], [0, 1]]), [np.nan, np.nan], ulps=0)


def cases():
    yield from product_cases()
    yield from einsum_cases()
    yield from svd_cases()
