"""Dtypes by class, and repeatable input values."""

import zlib

import ml_dtypes
import numpy as np

BOOL = ["bool"]
SIGNED_INTEGER = ["int8", "int16", "int32", "int64"]
UNSIGNED = ["uint8", "uint16", "uint32", "uint64"]
INTEGER = SIGNED_INTEGER + UNSIGNED
HALF = ["float16", "bfloat16"]
FLOAT = HALF + ["float32", "float64"]
COMPLEX = ["complex64", "complex128"]
REAL = INTEGER + FLOAT
NUMBER = REAL + COMPLEX
ALL = BOOL + NUMBER


def generator(*key):
    """A random stream that depends only on `key`, so that a new case changes no other."""
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def ordinary(dtype, shape, seed=0):
    """Moderate values. Floats are multiples of 1/64 within ±8, which compress well."""
    random = generator(dtype, shape, seed)
    if dtype in BOOL:
        return np.asarray(random.integers(0, 2, shape)).astype(dtype)
    if dtype in INTEGER:
        return np.asarray(random.integers(0 if dtype in UNSIGNED else -20, 21, shape)).astype(dtype)
    real, imaginary = (random.integers(-512, 513, shape) / 64 for _ in range(2))
    return np.asarray(real + 1j * imaginary if dtype in COMPLEX else real).astype(dtype)


def noise(dtype, count, seed=0):
    """Values that use every bit: any integer, or floats between about 1e-3 and 1e3 in size."""
    random = generator(dtype, count, seed)
    if dtype in BOOL:
        return ordinary(dtype, count, seed)
    if dtype in INTEGER:
        return np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype).copy()
    parts = (2, count)
    real, imaginary = np.ldexp(random.uniform(-1, 1, parts), random.integers(-9, 10, parts))
    return (real + 1j * imaginary if dtype in COMPLEX else real).astype(dtype)


def edges(dtype):
    """The values at which kernels tend to go wrong."""
    if dtype in BOOL:
        return np.array([False, True])
    if dtype in INTEGER:
        info = np.iinfo(dtype)
        values = [0, 1, 2, 7, info.bits - 1, info.bits, info.max // 2 + 1, info.max - 1, info.max]
        if dtype in SIGNED_INTEGER:
            values += [-1, -3, info.min + 1, info.min]
        return np.array(values, dtype)
    if dtype in COMPLEX:
        inf, nan = np.inf, np.nan
        pairs = [(0, 0), (-0.0, -0.0), (1, 0), (0, 1), (-2, 0), (1.5, -0.5), (1.5, 2)]
        pairs += [(inf, 1), (1, -inf), (nan, 0), (0, nan)]
        return np.array([complex(*pair) for pair in pairs], dtype)
    info = ml_dtypes.finfo(dtype)
    largest, normal, tiny = map(float, (info.max, info.smallest_normal, info.smallest_subnormal))
    values = [0, -0.0, 1, -1, 0.5, 2, -3, -2.5, 1 + float(info.eps)]
    values += [tiny, tiny - normal, normal, largest, -largest, np.inf, -np.inf, np.nan]
    return np.array(values).astype(dtype)
