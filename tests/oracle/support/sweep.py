"""The cases that tests/js/sweep.test.mjs requires of every row of the op table."""

import jax
import numpy as np

from .cases import Raises, case
from .values import ALL, COMPLEX, FLOAT, HALF, edges, noise, ordinary


def operands(dtype, arity):
    """Every combination of edge values (of every other one, for three operands), then others."""
    edge = edges(dtype)
    if arity == 3 and edge.size > 9:
        edge = edge[::2]
    grids = np.meshgrid(*[edge] * arity, indexing="ij")
    return [
        np.concatenate([grid.ravel(), ordinary(dtype, 24, i), noise(dtype, 12, i)])
        for i, grid in enumerate(grids)
    ]


def evaluate(reference, arrays, result, exact):
    """Exact ops compute as the library does; the others in extended precision, then round."""
    if result in FLOAT and not any(x.dtype.name in FLOAT + COMPLEX for x in arrays):
        arrays = [x.astype(result) for x in arrays]
    arrays = [x.astype("float32") if x.dtype.name in HALF else x for x in arrays]
    if not exact:
        arrays = [x.astype(np.clongdouble if np.iscomplexobj(x) else np.longdouble) for x in arrays]
    values = np.asarray(reference(*arrays))
    return (values.astype("float32") if result in HALF else values).astype(result)


def sweep(op, arity, takes, reference, typed_like, *, adjust=None, tolerance=None, expression=None):
    """One case for each dtype: the op's values if it is in `takes`, else a TypeError.

    reference:  the NumPy function that gives the values
    typed_like: the JAX function that gives the result dtype
    adjust:     (dtype, operands) -> the operands to use instead, as a list of equally long vectors
    tolerance:  result dtype -> options of `case`; none means exact
    expression: the JS over a, b and c that reaches the row, if that is not tl.op(a, b, c)
    """
    names = "abc"[:arity]
    expression = expression or f"tl.{op}({', '.join(names)})"
    for dtype in ALL:
        arrays = operands(dtype, arity)
        if adjust:
            arrays = adjust(dtype, arrays)
        if dtype in takes:
            result = jax.eval_shape(typed_like, *arrays).dtype.name
            options = (tolerance(result) if tolerance else None) or {}
            exact = not options.keys() & {"ulps", "rtol", "atol"}
            expected = evaluate(reference, arrays, result, exact)
        else:
            arrays, options = [x[:1] for x in arrays], {}
            expected = Raises("TypeError", f'^\\w+: .*class "\\w+", got {dtype}')
        inputs = dict(zip(names, arrays))
        yield case(expression, inputs, expected, layouts=False, sweep=[op, dtype], **options)


def transcendental(dtype):
    """The contract's bound. Half floats round a float32 result, so they are off by one at most."""
    return {"ulps": 1 if dtype in HALF else 4} if dtype in FLOAT + COMPLEX else None
