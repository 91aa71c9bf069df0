"""Derives the constants of the vector math functions. Needs mpmath.

    python scripts/fit_polynomials.py > src/kernels/math/coefficients.h
    clang-format -i src/kernels/math/coefficients.h
"""

import mpmath as mp

mp.mp.dps = 60
PRECISION = {"float": 24, "double": 53}
GRID_POINTS = 800
EXCHANGES = 8


def peaks(errors):
    """The index of the largest error in each run of one sign."""
    found = [0]
    for index, error in enumerate(errors):
        if (error > 0) != (errors[found[-1]] > 0):
            found.append(index)
        elif abs(error) > abs(errors[found[-1]]):
            found[-1] = index
    return found


def fit(target, weight, low, high, terms):
    """Remez exchange: the polynomial p that minimises max |weight * (p - target)|."""
    angles = [mp.pi * (i + 0.5) / GRID_POINTS for i in range(GRID_POINTS)]
    grid = [low + (high - low) * (1 - mp.cos(angle)) / 2 for angle in angles]
    samples = [(x, target(x), abs(weight(x))) for x in grid]
    nodes = [int(GRID_POINTS * (i + 0.6) / (terms + 1)) for i in range(terms + 1)]
    for _ in range(EXCHANGES):
        chosen = [samples[node] for node in nodes]
        rows = [
            [x**power for power in range(terms)] + [(-1) ** i / w]
            for i, (x, _, w) in enumerate(chosen)
        ]
        coefficients = list(mp.lu_solve(rows, [y for _, y, _ in chosen]))[:terms]
        errors = [w * (sum(c * x**i for i, c in enumerate(coefficients)) - y) for x, y, w in samples]
        nodes = peaks(errors)
        while len(nodes) > terms + 1:
            nodes.pop(0 if abs(errors[nodes[0]]) < abs(errors[nodes[-1]]) else -1)
    return coefficients, max(map(abs, errors))


def literal(value, ctype):
    with mp.workprec(PRECISION[ctype]):
        rounded = float(+value)
    mantissa, exponent = rounded.hex().split("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{'f' if ctype == 'float' else ''}"


def emit(name, comment, values):
    """Prints an array, as a template if `values` has an entry for each type."""
    arrays = {
        ctype: "std::array{" + ", ".join(literal(value, ctype) for value in row) + "}"
        for ctype, row in values.items()
    }
    print(f"\n/// {comment}")
    if len(arrays) == 1:
        print(f"inline constexpr auto {name} = {arrays.popitem()[1]};")
    else:
        print("template <class T>")
        print(f"inline constexpr auto {name} = by_type<T>({arrays['float']}, {arrays['double']});")


def emit_fit(name, formula, problem, **terms):
    fits = {ctype: fit(*problem, count) for ctype, count in terms.items()}
    errors = " and ".join(f"{float(error):.1e}" for _, error in fits.values())
    emit(name, f"{formula}. Error {errors}.", {ctype: row for ctype, (row, _) in fits.items()})


def split(value, *fraction_bits):
    """Parts that sum to `value`: a multiple of 2^-bits for each entry, and then the rest."""
    parts = []
    for bits in fraction_bits:
        parts.append(mp.ldexp(mp.nint(mp.ldexp(value - sum(parts), bits)), -bits))
    return parts + [value - sum(parts)]


def odd_series(function, limit):
    """The problem function(x) = x + x^3 P(x^2), for |x| <= limit."""
    return (
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
        0,
        limit**2,
    )


def emit_exponentials():
    limit = mp.ln2 / 2 * 1.001

    def problem(relative_to):
        return lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / relative_to(r), -limit, limit

    formula = "e^r = 1 + r + r^2 P(r), |r| <= ln(2)/2"
    emit_fit("kExp", formula, problem(mp.exp), float=4, double=10)
    emit_fit("kExpm1", f"{formula}, relative to e^r - 1", problem(mp.expm1), float=5, double=10)
    exp2 = (lambda r: (2**r - 1) / r, lambda r: r / 2**r, -0.5, 0.5)
    emit_fit("kExp2Coarse", "2^r = 1 + r P(r), |r| <= 1/2", exp2, double=6)
    emit_fit("kExp2", "2^r = 1 + r P(r), |r| <= 1/2", exp2, float=5, double=11)
    tangent = odd_series(mp.tanh, limit / 2)
    emit_fit("kTanh", "tanh(r) = r + r^3 P(r^2), |r| <= ln(2)/4", tangent, float=2, double=6)
    parts = {"float": split(mp.ln2, 15), "double": split(mp.ln2, 40)}
    emit("kLn2Parts", "ln(2). The first part times any exponent is exact.", parts)


def emit_logarithms():
    def problem(limit):
        return odd_series(lambda u: 2 * mp.atanh(u / 2), limit)

    def log2_over_s(z):
        return 2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) / mp.ln2

    limit = 3 - 2 * mp.sqrt(2)
    formula = "2 atanh(u/2) = u + u^3 P(u^2), |u| <="
    emit_fit("kLog", f"{formula} 0.344", problem(2 * limit), float=3, double=7)
    emit_fit("kLogWide", f"{formula} 2/3", problem(mp.mpf(2) / 3), float=4, double=10)
    emit_fit("kLogNarrow", f"{formula} 1/63", problem(mp.mpf(1) / 63), double=3)
    log2 = (log2_over_s, lambda z: 1 / log2_over_s(z), 0, limit**2)
    emit_fit("kLog2Coarse", "2 atanh(s) / ln(2) = s P(s^2), |s| <= 0.172", log2, double=4)
    parts = {"float": split(mp.log10(2), 15), "double": split(mp.log10(2), 40)}
    emit("kLog10Of2Parts", "log10(2). The first part times any exponent is exact.", parts)
    table = [part for i in range(32) for part in split(mp.log(1 + mp.mpf(i) / 32), 40)]
    emit("kLogTable", "log(1 + i/32) in pairs: a multiple of 2^-40, and the rest.", {"double": table})


def emit_trigonometry():
    limit = mp.pi / 4 * 1.005
    sine = odd_series(mp.sin, limit)
    emit_fit("kSin", "sin(r) = r + r^3 P(r^2), |r| <= pi/4", sine, float=3, double=6)
    cosine = (lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z / mp.cos(mp.sqrt(z)), 0, limit**2)
    emit_fit("kCos", "cos(r) = 1 + r^2 P(r^2), |r| <= pi/4", cosine, float=3, double=6)
    arctangent = odd_series(mp.atan, mp.mpf(1))
    emit_fit("kAtan", "atan(t) = t + t^3 P(t^2), |t| <= 1", arctangent, float=8, double=20)
    arcsine = odd_series(mp.asin, mp.mpf(0.5))
    emit_fit("kAsin", "asin(s) = s + s^3 P(s^2), |s| <= 1/2", arcsine, float=5, double=12)
    parts = {"float": split(mp.pi / 2, 11, 24, 37), "double": split(mp.pi / 2, 26, 53, 80)}
    emit("kHalfPiParts", "pi/2. The first three parts have at most 12 or 27 bits each.", parts)


def emit_error_function():
    def erf_of_root(z):
        return mp.erf(mp.sqrt(z))

    def exponent(x):
        return mp.log(mp.erfc(x)) / x

    whole = (exponent, lambda x: x * mp.erfc(x) / mp.erf(x), 0, 4)
    emit_fit("kErf", "erf(x) = -expm1(x P(x)), 0 <= x <= 4", whole, float=9)

    small = (lambda z: erf_of_root(z) / mp.sqrt(z) - 1, lambda z: mp.sqrt(z) / erf_of_root(z), 0, 1)
    emit_fit("kErfSmall", "erf(x) = x + x P(x^2), |x| <= 1", small, double=12)

    def x_at(t):
        return 2 / (t + 0.5) - 2

    tail = (lambda t: mp.erfc(x_at(t)) * mp.exp(x_at(t) ** 2), lambda t: mp.exp(-x_at(t) ** 2))
    formula = "erfc(x) = exp(-x^2) P(2 / (2 + x) - 1/2), 1 <= x <= 6, relative to erf"
    emit_fit("kErfTail", formula, (*tail, mp.mpf(-0.25), mp.mpf(1) / 6), double=12)

    def logit_over_x(z):
        return mp.log(mp.ncdf(mp.sqrt(z)) / mp.ncdf(-mp.sqrt(z))) / mp.sqrt(z)

    logit = (logit_over_x, lambda z: (z + mp.sqrt(z)) * mp.ncdf(mp.sqrt(z)) * mp.ncdf(-mp.sqrt(z)), 0, 30)
    emit_fit("kGelu", "gelu(x) = x sigmoid(x P(x^2)), x^2 <= 30, in absolute terms", logit, float=7)


print("""// Generated by scripts/fit_polynomials.py. Polynomials are minimax fits with the constant term
// first. Errors are relative, for float and then double, before the coefficients are rounded.
#pragma once

#include <array>

#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {""")
emit_exponentials()
emit_logarithms()
emit_trigonometry()
emit_error_function()
print("\n}  // namespace tensorlane::kernels::math")
