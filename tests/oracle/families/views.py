"""Random chains of views, and the strides that PyTorch gives them and their copies."""

import math

import numpy as np
import torch
from support.cases import Raises, Tensor, case
from support.values import generator

SHAPES = [(6,), (4, 6), (2, 3, 4), (2, 3, 2, 2), (2, 1, 3, 2), (2, 3, 1, 1), (2, 2, 2, 3, 2)]
FORMATS = {4: ("channelsLast", torch.channels_last), 5: ("channelsLast3d", torch.channels_last_3d)}


def random_view(random, x):
    """One view of `x`, as JS and as a tensor."""
    dim, other = random.integers(-x.ndim, x.ndim, 2).tolist()
    kind = random.integers(7)
    if kind == 0:
        dims = random.permutation(x.ndim).tolist()
        return f".permute({dims})", x.permute(dims)
    if kind == 1 and x.ndim < 5:
        return f".unsqueeze({dim})", x.unsqueeze(dim)
    if kind == 2 and x.ndim > 1:
        return f".squeeze({dim})", x.squeeze(dim)
    if kind == 3 and x.ndim > 1:
        return '.get("...", -1)', x[..., -1]
    if kind == 4 and x.shape[-1] > 2:
        return '.get("...", "::2")', x[..., ::2]
    if kind == 5:
        shape = [2 if size == 1 else -1 for size in x.shape]
        return f".expand({shape})", x.expand(shape)
    return f".transpose({dim}, {other})", x.transpose(dim, other)


def random_shape(random, count):
    shape = []
    for _ in range(random.integers(3)):
        left = count // math.prod(shape)
        shape.append(int(random.choice([size for size in range(1, left + 1) if left % size == 0])))
    return [*shape, -1]


def strided(x):
    return Tensor(x.numpy(), strides=x.stride())


def chain_cases(random, shape):
    source = np.arange(math.prod(shape), dtype="uint8").reshape(shape)
    js, x = "x", torch.from_numpy(source)
    for _ in range(random.integers(1, 5)):
        step, x = random_view(random, x)
        js += step

    def check(suffix, expected, layouts=False):
        return case(js + suffix, {"x": source}, expected, layouts=layouts)

    yield check("", strided(x))
    yield check(".isContiguous()", x.is_contiguous())
    yield check(".contiguous()", strided(x.contiguous()))
    yield check(".clone()", strided(x.clone()))
    yield check(".to(tl.int16)", strided(x.to(torch.int16)))
    yield check('.to("meta").strides', x.to("meta").stride())
    if x.ndim in FORMATS:
        name, memory_format = FORMATS[x.ndim]
        option = f"{{ memoryFormat: tl.{name} }}"
        yield check(f".isContiguous({option})", x.is_contiguous(memory_format=memory_format))
        converted = x.to(torch.int8, memory_format=memory_format)
        yield check(f".to(tl.int8, {option})", strided(converted))

    target = random_shape(random, x.numel())
    yield check(f".reshape({target})", x.reshape(target).numpy(), layouts=True)
    try:
        viewed = x.view(target).numpy()
    except RuntimeError:
        viewed = Raises("RangeError", "reshape")
    yield check(f".view({target})", viewed)


def slice_cases():
    x = np.arange(5, dtype="int8")
    bounds = [None, -7, -5, -2, 0, 1, 4, 5, 7]
    for step in [None, 2, 9, -1, -2, -9]:
        for start in bounds:
            slices = [(start, stop, step) for stop in bounds]
            texts = [":".join("" if part is None else str(part) for part in s) for s in slices]
            yield case(f"{texts}.map((s) => x.get(s))", {"x": x}, [x[slice(*s)] for s in slices])


def cases():
    for shape in SHAPES:
        for seed in range(30):
            yield from chain_cases(generator(shape, seed), shape)
    yield from slice_cases()
