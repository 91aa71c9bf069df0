"""Casts between all pairs of dtypes. NumPy rounds some of them twice, so these use fractions."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
from support.cases import case
from support.values import ALL, BOOL, COMPLEX, FLOAT, INTEGER, edges, noise, ordinary


def nearest(value, dtype):
    """The float of this dtype that is nearest to a Python number, with ties to even."""
    if value == 0 or not math.isfinite(value):
        return float(value)
    info = ml_dtypes.finfo(dtype)
    exact = Fraction(value)
    exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length()
    spacing = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    rounded = abs(round(exact / spacing) * spacing)
    return math.copysign(math.inf if rounded > float(info.max) else float(rounded), value)


def convert(value, dtype):
    if dtype in BOOL:
        return value != 0
    if dtype in COMPLEX:
        part = np.finfo(dtype).dtype
        return complex(nearest(value.real, part), nearest(value.imag, part))
    value = value.real
    if dtype in FLOAT:
        return nearest(value, dtype)
    info = np.iinfo(dtype)
    if isinstance(value, int):
        return (value - info.min) % 2**info.bits + info.min
    return 0 if math.isnan(value) else int(min(max(value, info.min), info.max))


def hard_values(dtype):
    """Integer limits and rounding ties of every narrower dtype, each with its neighbours."""
    if dtype in BOOL:
        return np.array([], dtype)
    limits = [2**bits for bits in (7, 8, 15, 16, 31, 32, 63, 64)] + [65520]
    if dtype in INTEGER:
        tops, precisions = (14, 30, 62), (8, 11, 24, 53)
        ties = [2**top + 2 ** (top - bits) for top in tops for bits in precisions if top >= bits]
        near = [sign * x + step for x in limits + ties for sign in (1, -1) for step in (-1, 0, 1)]
        return np.array([x for x in near if np.iinfo(dtype).min <= x <= np.iinfo(dtype).max], dtype)
    ties = [1 + odd * 2.0**-bits for bits in (8, 11, 24) for odd in (1, 3)]
    ties += [2.0**-25, 2.0**-134, 2.0**-150, 2.0**128 - 2.0**119, 2.0**128 - 2.0**103]
    part = ml_dtypes.finfo(dtype).dtype
    centres = np.array([sign * float(x) for x in limits + ties for sign in (1, -1)]).astype(part)
    neighbours = [np.nextafter(centres, np.array(end, part)) for end in (-np.inf, np.inf)]
    return np.concatenate([centres, *neighbours]).astype(dtype)


def cases():
    for source in ALL:
        parts = [edges(source), hard_values(source), ordinary(source, 8), noise(source, 8)]
        x = np.concatenate(parts)
        for target in ALL:
            expected = np.array([convert(value, target) for value in x.tolist()], target)
            yield case(f"x.to(tl.{target})", {"x": x}, expected)
