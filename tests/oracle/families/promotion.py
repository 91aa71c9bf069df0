"""JAX's result dtypes and weakness, in the 64-bit mode, where the two libraries share defaults."""

import jax
import jax.numpy as jnp
import numpy as np
from support.cases import case
from support.values import ALL

SCALARS = {"true": True, "1": 1, "1n": 1, "1.5": 1.5, "new tl.Complex(1, 1)": 1j}
TENSORS = {f"tl.ones([1], {{ dtype: tl.{dtype} }})": np.ones(1, dtype) for dtype in ALL}


def typed(expression, function, *operands):
    result = jax.eval_shape(function, *operands)
    summary = f"(({{ dtype, weakType }}) => [dtype.name, weakType])({expression})"
    expected = [result.dtype.name, result.weak_type]
    return case(f"tl.withX64(true, () => {summary})", {}, expected, layouts=False)


def cases():
    for left, a in TENSORS.items():
        for right, b in (TENSORS | SCALARS).items():
            yield typed(f"tl.add({left}, {right})", jnp.add, a, b)
        for right, b in SCALARS.items():
            yield typed(f"tl.where(true, {right}, {left})", jnp.where, True, b, a)
        for right, b in TENSORS.items():
            quotient = jax.eval_shape(jnp.true_divide, a, b).dtype.name
            yield case(f"tl.div({left}, {right}).dtype.name", {}, quotient, layouts=False)

    for a in ALL:
        expression = f"{ALL}.map((other) => tl.promoteTypes(tl.{a}, other).name)"
        yield case(expression, {}, [jnp.promote_types(a, b).name for b in ALL], layouts=False)
