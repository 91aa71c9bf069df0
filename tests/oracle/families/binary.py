"""The binary rows of the op table, `where` and `clamp`."""

import jax.numpy as jnp
import numpy as np
from support.sweep import sweep, transcendental
from support.values import ALL, BOOL, COMPLEX, FLOAT, HALF, INTEGER, NUMBER, REAL

LARGEST_LOG_POWER = 15


def finite_complex(dtype, arrays):
    """Libraries disagree on complex products and powers of infinities and of zero."""
    if dtype not in COMPLEX:
        return arrays
    kept = np.logical_and.reduce([np.isfinite(x) for x in arrays])
    return [x[kept] for x in arrays]


def nonzero_divisor(dtype, arrays):
    a, b = arrays
    return [a[b != 0], b[b != 0]] if dtype in INTEGER + COMPLEX else arrays


def valid_power(dtype, arrays):
    a, b = finite_complex(dtype, arrays)
    if dtype in INTEGER:
        return [a[b >= 0], b[b >= 0]]
    kept = np.abs(b * np.log(a)) < LARGEST_LOG_POWER if dtype in COMPLEX else slice(None)
    return [a[kept], b[kept]]


def valid_quotient(dtype, arrays):
    return nonzero_divisor(dtype, finite_complex(dtype, arrays)) if dtype in COMPLEX else arrays


def close_angles(dtype, arrays):
    """As in PyTorch, the error of a complex logaddexp grows with the gap between the angles."""
    a, b = finite_complex(dtype, arrays)
    kept = np.abs(a.imag - b.imag) < 8 if dtype in COMPLEX else slice(None)
    return [a[kept], b[kept]]


def bool_condition(_, arrays):
    return [np.arange(arrays[0].size) % 3 != 1, *arrays[1:]]


def trunc_divide(a, b):
    return np.trunc(a / b) if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def logaddexp(a, b):
    if not np.iscomplexobj(a):
        return np.logaddexp(a, b)
    high, low = np.where(a.real >= b.real, a, b), np.where(a.real >= b.real, b, a)
    return high + np.log1p(np.exp(low - high))


def shift(function):
    """Bools are shifted as the default int."""
    return lambda a, b: function(*(x.astype("int32") if x.dtype == bool else x for x in (a, b)))


def complex_only(dtype):
    return {"ulps": 4, "anyZeroSign": True} if dtype in COMPLEX else None


def power_tolerance(dtype):
    """complex128 has no wider type to work in, so as in NumPy its error grows with |b log a|."""
    if dtype == "complex128":
        return {"ulps": 4 * (1 + LARGEST_LOG_POWER), "anyZeroSign": True}
    return complex_only(dtype) or transcendental(dtype)


def logaddexp_tolerance(dtype):
    atol = 0 if dtype in HALF else 4 * float(np.finfo(dtype).eps)
    return (complex_only(dtype) or transcendental(dtype)) | {"atol": atol}


def either_zero(dtype):
    """NumPy's choice between 0 and -0 depends on the processor."""
    return {"anyZeroSign": True} if dtype in FLOAT else None


def cases():
    def binary(op, name, takes, **options):
        return sweep(op, 2, takes, getattr(np, name), getattr(jnp, name), **options)

    yield from binary("add", "add", ALL)
    yield from binary("sub", "subtract", NUMBER)
    yield from binary("mul", "multiply", ALL, adjust=finite_complex, tolerance=complex_only)
    yield from binary("div", "true_divide", ALL, adjust=valid_quotient, tolerance=complex_only)
    yield from binary("floorDivide", "floor_divide", REAL, adjust=nonzero_divisor)
    truncated = {"adjust": nonzero_divisor, "expression": 'tl.div(a, b, { roundingMode: "trunc" })'}
    yield from sweep("truncDivide", 2, REAL, trunc_divide, jnp.floor_divide, **truncated)
    yield from binary("remainder", "remainder", REAL, adjust=nonzero_divisor)
    yield from binary("fmod", "fmod", REAL, adjust=nonzero_divisor)
    yield from binary("pow", "power", NUMBER, adjust=valid_power, tolerance=power_tolerance)

    for op in ["maximum", "minimum", "fmax", "fmin"]:
        yield from binary(op, op, BOOL + REAL, tolerance=either_zero)

    yield from binary("atan2", "arctan2", BOOL + REAL, tolerance=transcendental)
    yield from binary("hypot", "hypot", BOOL + REAL, tolerance=transcendental)
    yield from binary("copysign", "copysign", BOOL + REAL)
    bounded = {"adjust": close_angles, "tolerance": logaddexp_tolerance}
    yield from sweep("logaddexp", 2, ALL, logaddexp, jnp.logaddexp, **bounded)

    yield from binary("eq", "equal", ALL)
    yield from binary("ne", "not_equal", ALL)
    for op, name in dict(lt="less", le="less_equal", gt="greater", ge="greater_equal").items():
        yield from binary(op, name, BOOL + REAL)

    for name in ["and", "or", "xor"]:
        yield from binary(f"logical{name.title()}", f"logical_{name}", ALL)
        yield from binary(f"bitwise{name.title()}", f"bitwise_{name}", BOOL + INTEGER)
    for side in ["left", "right"]:
        reference, typed_like = (getattr(module, f"{side}_shift") for module in (np, jnp))
        op = f"bitwise{side.title()}Shift"
        yield from sweep(op, 2, BOOL + INTEGER, shift(reference), typed_like)

    yield from sweep("where", 3, ALL, np.where, jnp.where, adjust=bool_condition)
    yield from sweep("clamp", 3, BOOL + REAL, np.clip, jnp.clip, tolerance=either_zero)
