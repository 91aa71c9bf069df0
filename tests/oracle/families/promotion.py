"""JAX's result dtypes and weakness, in the 64-bit mode, where the two libraries share defaults."""

import jax
import jax.numpy as jnp
import numpy as np
from support.cases import case
from support.values import ALL

SCALARS = {"true": True, "1": 1, "1n": 1, "1.5": 1.5, "new tl.Complex(1, 1)": 1j}


def typed(expression, function, *operands):
    result = jax.eval_shape(function, *operands)
    summary = f"(({{ dtype, weakType }}) => [dtype.name, weakType])({expression})"
    return case(f"tl.withX64(true, () => {summary})", {}, [result.dtype.name, result.weak_type], layouts=False)


def cases():
    tensors = {f"tl.ones([1], {{ dtype: tl.{dtype} }})": np.ones(1, dtype) for dtype in ALL}
    for left, a in tensors.items():
        for right, b in (tensors | SCALARS).items():
            yield typed(f"tl.add({left}, {right})", jnp.add, a, b)
        for right, b in SCALARS.items():
            yield typed(f"tl.where(true, {right}, {left})", jnp.where, True, b, a)

    for a in ALL:
        expression = f"{ALL}.map((other) => tl.promoteTypes(tl.{a}, other).name)"
        yield case(expression, {}, [jnp.promote_types(a, b).name for b in ALL], layouts=False)
        for b in ALL:
            result = jax.eval_shape(jnp.true_divide, np.ones(1, a), np.ones(1, b))
            expression = f"tl.ones([1], {{ dtype: tl.{a} }}).div(tl.ones([1], {{ dtype: tl.{b} }})).dtype.name"
            yield case(expression, {}, result.dtype.name, layouts=False)
