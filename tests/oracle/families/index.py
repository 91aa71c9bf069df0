"""Shape ops against PyTorch, and generated indices against NumPy."""

import json

import numpy as np
import torch
from support.cases import Raises, case
from support.values import generator, ordinary

SHAPE = (3, 4, 2, 5)


def random_entry(random, shape):
    """One entry for these remaining dims, as JS and as Python, and how many dims it takes."""
    kind = random.integers(8)
    if kind == 0 or not shape:
        return ("null", None, 0) if random.integers(4) else ("true", True, 0)
    if kind == 1:
        position = int(random.integers(-shape[0], shape[0]))
        return str(position), position, 1
    if kind <= 3:
        start, stop = random.integers(-6, 6, 2).tolist()
        step = int(random.choice([-2, -1, 1, 2]))
        return (f'"{start}:{stop}"', slice(start, stop), 1) if kind == 2 else (f'"::{step}"', slice(None, None, step), 1)
    if kind <= 6:
        index = random.integers(-shape[0], shape[0], [(2,), (3, 1), (1,)][kind - 4])
        text = json.dumps(index.tolist())
        return (text if kind == 4 else f'tl.tensor({text}, {{ dtype: "int16" }})'), index, 1
    dims = shape[: random.integers(1, 3)]
    mask = np.zeros(dims, bool)
    mask.flat[random.choice(mask.size, 2, replace=False)] = True
    return json.dumps(mask.tolist()), mask, len(dims)


def random_index(random):
    """What follows an ellipsis has to take all of the dims that it leaves."""
    chosen, shape = [], SHAPE
    ellipsis, length = random.integers(8), random.integers(1, 5)
    while len(chosen) < length or (ellipsis < len(chosen) and shape):
        if len(chosen) == ellipsis:
            text, entry, used = '"..."', ..., random.integers(len(shape) + 1)
        else:
            text, entry, used = random_entry(random, shape)
        chosen.append((text, entry))
        shape = shape[used:]
    texts, entries = zip(*chosen)
    return ", ".join(texts), entries


def numpy_cases():
    random = generator("index")
    for number in range(250):
        dtype = ["uint8", "int16", "float32", "complex128"][number % 4]
        x = np.arange(np.prod(SHAPE)).astype(dtype).reshape(SHAPE)
        text, index = random_index(random)
        picked = np.array(x[index])
        yield case(f"x.get({text})", {"x": x}, picked)
        values = np.arange(picked.size).astype(dtype).reshape(picked.shape)
        changed = x.copy()
        changed[index] = values
        yield case(f"x.clone().set([{text}], values)", {"x": x, "values": values}, changed)


def torch_cases(dtype):
    x = ordinary(dtype, (3, 4, 5))
    index = generator("gather").integers(0, 3, (2, 3, 4))
    t, i = torch.from_numpy(x), torch.from_numpy(index)
    calls = {
        "x.flatten(0, 1)": t.flatten(0, 1),
        "x.unflatten(1, [-1, 2])": t.unflatten(1, [-1, 2]),
        "x.movedim([0, -1], [1, 0])": t.movedim([0, -1], [1, 0]),
        "x.narrow(-1, -3, 2)": t.narrow(-1, -3, 2),
        "x.diagonal(-1, 2, 0)": t.diagonal(-1, 2, 0),
        "x.diagonal(7)": t.diagonal(7),
        "x.unfold(2, 2, 3)": t.unfold(2, 2, 3),
        "x.flip(0, -1)": t.flip(0, -1),
        "x.roll(-7)": t.roll(-7),
        "x.roll([1, 12], [0, 2])": t.roll([1, 12], [0, 2]),
        "x.repeat(2, 1, 3, 2)": t.repeat(2, 1, 3, 2),
        "x.tril(1)": t.tril(1),
        "x.triu(-9)": t.triu(-9),
        "x.mT.triu(2)": t.mT.triu(2),
        "x.split([1, 0, 4], 2)": t.split([1, 0, 4], 2),
        "x.chunk(4, -1)": t.chunk(4, -1),
        "x.unbind(1)": t.unbind(1),
        "tl.cat([x, tl.zeros([0], { dtype: x.dtype }), x.flip(1)], -2)": torch.cat([t, t.flip(1)], -2),
        "tl.stack([x, x.flip(0)], 2)": torch.stack([t, t.flip(0)], 2),
        'tl.meshgrid(x.get(0, 0), x.get(1, ":", 0), { indexing: "xy" })': torch.meshgrid(t[0, 0], t[1, :, 0], indexing="xy"),
        "x.indexSelect(2, i.get(0, 0))": t.index_select(2, i[0, 0]),
        "x.maskedSelect(x.get(0).ne(x.get(1)))": t.masked_select(t[0] != t[1]),
        "x.nonzero()": t.nonzero().int(),
    }
    for dim in range(3):
        calls[f"x.gather({dim}, i)"] = t.gather(dim, i)
        calls[f"x.scatter({dim}, i, x.flip(0))"] = t.scatter(dim, i, t.flip(0))
        calls[f"x.scatterAdd({dim}, i, x)"] = t.scatter_add(dim, i, t)
    for js, result in calls.items():
        expected = [part.numpy() for part in result] if isinstance(result, tuple) else result.numpy()
        yield case(js, {"x": x, "i": index}, expected)


def refusals():
    x = ordinary("int8", (3, 4))
    for js, kind, message in [
        ("x.get([0, 1], [0, 1, 2])", "RangeError", "cannot broadcast"),
        ("x.get([0.5])", "TypeError", "whole numbers"),
        ("x.get(tl.ones([1]))", "TypeError", "integer dtype"),
        ("x.get(tl.tensor([2n ** 64n - 1n], { dtype: 'uint64' }))", "RangeError", "18446744073709551615"),
        ("x.get(tl.tensor([2n ** 32n]))", "RangeError", "4294967296"),
        ("x.set([[0, 1, 3]], 0)", "RangeError", "index 3"),
        ("x.set([[0]], 300)", "RangeError", "does not fit"),
        ("x.set([[0]], tl.ones([2, 4]))", "RangeError", "cannot broadcast"),
        ("x.scatter_(0, tl.tensor([[0n], [-1n]]), 1)", "RangeError", "index -1"),
        ("x.gather(0, tl.tensor([0n]))", "RangeError", "does not fit"),
        ("tl.stack([x, x.T])", "RangeError", "cannot stack"),
        ("tl.cat([x, tl.tensor(new tl.TypedInt(300)).expand(1, 4)])", "RangeError", "does not fit"),
        ("x.split([1, 1])", "RangeError", "sum to 2"),
        ("x.get(0, 0).expand(2 ** 30).unbind()", "RangeError", "at most"),
        ("x.to('meta').nonzero()", "Error", "depends on data"),
    ]:
        yield case(js, {"x": x}, Raises(kind, message))


def cases():
    yield from numpy_cases()
    for dtype in ["bool", "int16", "float16", "float64", "complex64"]:
        yield from torch_cases(dtype)
    yield from refusals()
