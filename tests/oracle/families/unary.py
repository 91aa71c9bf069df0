"""The unary rows of the op table, `lerp`, and the ops that are made of several rows."""

import math

import jax.numpy as jnp
import numpy as np
import torch
from support.cases import Raises, case
from support.sweep import sweep, transcendental
from support.values import ALL, BOOL, COMPLEX, HALF, INTEGER, NUMBER, REAL, edges, ordinary


def finite_complex(dtype, arrays):
    """Libraries disagree on complex infinities, and on the poles at 0, 1 and i."""
    if dtype not in COMPLEX:
        return arrays
    kept = np.logical_and.reduce([np.isfinite(x) & (np.abs(x) != 1) & (x != 0) for x in arrays])
    return [x[kept] for x in arrays]


def moderate_complex(dtype, arrays):
    """exp2 rounds its angle, and sigmoid has poles, so their errors grow with the imaginary part."""
    (x,) = finite_complex(dtype, arrays)
    return [x[(np.abs(x.imag) < 2.5) & (np.abs(x.real) < 80)] if dtype in COMPLEX else x]


def no_overflow(dtype, arrays):
    (x,) = finite_complex(dtype, arrays)
    return [x[np.abs(x) < 80] if dtype in COMPLEX else x]


def bounded(dtype):
    return transcendental(dtype) | ({"anyZeroSign": True} if dtype in COMPLEX else {})


def complex_only(dtype):
    return bounded(dtype) if dtype in COMPLEX else None


def activation(dtype):
    return {"ulps": 1 if dtype in HALF else 8, "anyZeroSign": True}


def gelu_tolerance(dtype):
    return activation(dtype) | {"atol": 4 * float(np.finfo("float32" if dtype in HALF else dtype).eps)}


erfc = np.vectorize(math.erfc, otypes=[float])
erf = np.vectorize(math.erf, otypes=[float])


def gated(gate):
    return lambda x: np.where(x == -np.inf, 0, x * gate(x))


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def lerp(start, end, weight):
    near = np.abs(weight) < 0.5
    return np.where(near, start, end) + np.where(near, weight, weight - 1) * (end - start)


def row_cases():
    def unary(op, takes, reference=None, typed_like=None, name=None, **options):
        name = name or op
        reference = reference or getattr(np, name)
        return sweep(op, 1, takes, reference, typed_like or getattr(jnp, name), **options)

    exact, moduli = unary("abs", NUMBER), unary("abs", NUMBER, tolerance=transcendental)
    for dtype, of_real, of_complex in zip(ALL, exact, moduli):
        yield of_complex if dtype in COMPLEX else of_real
    yield from unary("neg", NUMBER, name="negative")
    yield from unary("sign", NUMBER, tolerance=complex_only, adjust=finite_complex)
    yield from unary("square", NUMBER, tolerance=complex_only, adjust=finite_complex)
    relu = {"tolerance": lambda _: {"anyZeroSign": True}}
    yield from unary("relu", REAL, lambda x: np.maximum(x, 0), jnp.negative, **relu)
    for op in ["floor", "ceil", "round", "trunc"]:
        yield from unary(op, REAL, typed_like=jnp.negative)
    for op in ["isnan", "isinf", "isfinite", "real", "imag"]:
        yield from unary(op, ALL)
    for index, dtype in enumerate(ALL):
        # A half float is evaluated as float32, whose limits are not its own.
        largest = float(jnp.finfo(dtype).max) if dtype in HALF else None
        finite = lambda x: np.nan_to_num(x, posinf=largest, neginf=largest and -largest)
        yield list(unary("nanToNum", ALL, finite, jnp.copy))[index]
    yield from unary("conj", ALL, typed_like=jnp.copy)
    yield from unary("logicalNot", ALL, name="logical_not")
    yield from unary("bitwiseNot", BOOL + INTEGER, name="invert")

    def float_valued(op, reference, takes=ALL, tolerance=bounded, adjust=finite_complex, **options):
        return unary(op, takes, reference, jnp.exp, tolerance=tolerance, adjust=adjust, **options)

    yield from unary("angle", ALL, typed_like=lambda x: jnp.exp(x).real, tolerance=transcendental)
    yield from float_valued("reciprocal", lambda x: 1 / x, tolerance=complex_only)
    yield from float_valued("sqrt", np.sqrt, tolerance=complex_only)
    yield from float_valued("rsqrt", lambda x: 1 / np.sqrt(x))
    yield from float_valued("exp2", np.exp2, adjust=moderate_complex)
    for op in ["exp", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh"]:
        yield from float_valued(op, getattr(np, op), adjust=no_overflow)
    for op in ["log", "log2", "log10", "log1p"]:
        yield from float_valued(op, getattr(np, op))
    for op in ["asin", "acos", "atan", "asinh", "acosh", "atanh"]:
        yield from float_valued(op, getattr(np, "arc" + op[1:]))

    real = BOOL + REAL
    yield from float_valued("sigmoid", sigmoid, tolerance=activation, adjust=moderate_complex)
    yield from float_valued("erf", erf, real)
    yield from float_valued("silu", gated(sigmoid), real, activation)
    yield from float_valued("softplus", lambda x: np.where(x > 20, x, np.logaddexp(x, 0)), real, activation)
    yield from float_valued("gelu", gated(lambda x: erfc(-x / math.sqrt(2)) / 2), real, gelu_tolerance)
    by_tanh = gated(lambda x: sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)))
    yield from float_valued("geluTanh", by_tanh, real, gelu_tolerance, expression='tl.gelu(a, "tanh")')

    typed_like = lambda a, b, c: jnp.exp(a)
    yield from sweep("lerp", 3, ALL, lerp, typed_like, adjust=finite_complex, tolerance=complex_only)


def composite_cases():
    for dtype in ["float32", "float64"]:
        x = np.concatenate([edges(dtype), ordinary(dtype, 20)])
        yield case("x.nanToNum()", {"x": x}, np.nan_to_num(x))
        yield case("x.nanToNum(1, 2, -3)", {"x": x}, np.nan_to_num(x, nan=1, posinf=2, neginf=-3))
        y = x + ordinary(dtype, x.shape, 1) / 64
        close = np.isclose(x, y, 0.01, 0.02, True)
        yield case("x.isclose(y, 0.01, 0.02, true)", {"x": x, "y": y}, close)
        yield case("[x.allclose(x), x.equal(x)]", {"x": x}, [False, False])

        x = ordinary(dtype, (4, 6)) * 7
        yield case("[x.allclose(x.mul(1.000001)), x.equal(x), x.equal(x.T)]", {"x": x}, [True, True, False])
        for decimals in [-1, 1]:
            yield case(f"x.round({decimals})", {"x": x}, x.round(decimals))
        scaled = torch.nn.functional.softplus(torch.from_numpy(x), 0.5, 3).numpy()
        yield case("x.softplus(0.5, 3)", {"x": x}, scaled, ulps=8)
        yield case("x.clone().maskedFill_(x.gt(0), -Infinity)", {"x": x}, np.where(x > 0, -np.inf, x))

    for dtype in ["float16", "complex64"]:
        yield case("x.nanToNum()", {"x": edges(dtype)}, np.nan_to_num(edges(dtype)))
    x = ordinary("int8", 9)
    yield case("x.round(-1)", {"x": x}, x.round(-1))
    yield case("x.maskedFill(x.gt(0), 2.5)", {"x": x}, np.where(x > 0, 2, x))
    yield case("x.maskedFill(x.gt(0), 300)", {"x": x}, Raises("RangeError", "does not fit"))
    yield case("x.maskedFill(x, 1)", {"x": x}, Raises("TypeError", "mask must be bool"))
    yield case("x.square({ dtype: 'int32' })", {"x": x}, x.astype("int32") ** 2)
    yield case("x.gelu('fast')", {"x": x}, Raises("RangeError", "approximate"))


def cases():
    yield from row_cases()
    yield from composite_cases()
