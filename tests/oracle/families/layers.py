"""The layers of `tl.nn` against PyTorch's: their keys, in order, and their results."""

import json
import re

import numpy as np
import torch
from support.cases import case
from support.values import generator, ordinary
from torch import nn

TOLERANCE = {"atol": 2e-5, "rtol": 2e-5, "anyZeroSign": True}


def camel(name):
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def values(*shape, seed=0):
    return ordinary("float32", shape, seed) / 4


def to_numpy(result):
    if isinstance(result, tuple):
        return [to_numpy(part) for part in result]
    return None if result is None else result.detach().numpy()


def layer(name, args, named, inputs, options=None):
    """Builds a layer on both sides, loads the same state, and calls it. Equal inputs are shared."""
    module = getattr(nn, name)(*args, **named).eval()
    state = {}
    for key, tensor in module.state_dict().items():
        drawn = ordinary("float32", tuple(tensor.shape), key) / 16
        drawn = np.abs(drawn) + 0.25 if key == "running_var" else drawn
        state[key] = np.asarray(drawn).astype(tensor.numpy().dtype)
    module.load_state_dict({key: torch.tensor(array) for key, array in state.items()})

    options = options or {}
    operands = {f"x{i}": x for i, x in enumerate({id(x): x for x in inputs}.values())}
    names = [next(key for key, known in operands.items() if known is x) for x in inputs]
    tensors = {key: torch.tensor(x) for key, x in operands.items()}
    torch_options = {k: torch.tensor(v) if isinstance(v, np.ndarray) else v for k, v in options.items()}
    result = to_numpy(module(*(tensors[key] for key in names), **torch_options))

    arguments = json.dumps([*args, {camel(key): value for key, value in named.items()}])[1:-1]
    call = ", ".join(names + ["options"] * bool(options))
    steps = f"m.loadStateDict(state), [Object.keys(m.stateDict()), m.forward({call})]"
    given = operands | {"state": state, "options": {camel(k): v for k, v in options.items()}}
    expression = f"((m) => ({steps}))(new tl.nn.{name}({arguments}))"
    return case(expression, given, [list(state), result], **TOLERANCE)


def simple_cases():
    x = values(2, 3, 5)
    ids = np.array([[0, 3, 6], [5, 5, 1]])
    for name, args, named, given in [
        ("Linear", (5, 4), {}, x),
        ("Linear", (5, 4, False), {}, x[0, 0]),
        ("Linear", (), {"in_features": 5, "out_features": 1}, x[:0]),
        ("Embedding", (7, 4), {}, ids),
        ("Embedding", (7, 4, -2), {}, ids.astype("int32")),
        ("Embedding", (7, 4), {"max_norm": 0.55}, ids),
        ("Embedding", (7, 4, None, 1.0, 1), {}, ids),
        ("LayerNorm", (5,), {}, x),
        ("LayerNorm", ([3, 5], 0.5), {"bias": False}, x),
        ("LayerNorm", (5, 1e-3, False), {}, x),
        ("RMSNorm", (5,), {}, x),
        ("RMSNorm", ([3, 5], 0.5, False), {}, x),
        ("Flatten", (), {}, x),
        ("Flatten", (0, 1), {}, x),
        ("ReLU", (), {}, x),
        ("ReLU", (True,), {}, x),
        ("GELU", (), {}, x),
        ("GELU", ("tanh",), {}, x),
        ("Identity", (), {}, x),
    ]:
        yield layer(name, args, named, [given])


def image_cases():
    x = values(2, 4, 6, 7)
    for name, args, named in [
        ("Conv2d", (4, 3, 3), {}),
        ("Conv2d", (4, 6, [2, 3], [2, 1], [1, 2], [2, 1], 2, False), {}),
        ("Conv2d", (4, 4, 3), {"groups": 4, "padding": 1, "stride": 2}),
        ("Conv2d", (4, 2, [2, 4]), {"padding": "same"}),
        ("Conv2d", (4, 2, 3), {"padding": "valid", "padding_mode": "reflect"}),
        ("MaxPool2d", (2,), {}),
        ("MaxPool2d", ([3, 2], 2, 1, 1, False, True), {}),
        ("MaxPool2d", (2,), {"stride": 1, "dilation": [2, 3]}),
    ]:
        yield layer(name, args, named, [x])
    yield layer("Conv2d", (4, 2, 1), {}, [x[0]])
    yield layer("MaxPool2d", (3,), {}, [x[0]])
    for mode in "reflect", "replicate", "circular":
        yield layer("Conv2d", (4, 2, 3, 2, [1, 2]), {"padding_mode": mode}, [x])
        named = {"padding": "same", "dilation": [1, 3], "padding_mode": mode}
        yield layer("Conv2d", (4, 2, [4, 2]), named, [x])
    for args in (4,), (4, 0.5, None, False), (4, 1e-3, 0.2, True, False):
        yield layer("BatchNorm2d", args, {}, [x])


def hidden(*shape):
    """A bool mask that leaves the first source visible."""
    mask = generator("mask", shape).random(shape) < 0.4
    mask[..., 0] = False
    return mask


def causal(targets, sources):
    return np.triu(np.ones((targets, sources), bool), 1)


def attention_cases():
    def attention(named, inputs, **options):
        for need_weights in True, False:
            yield layer("MultiheadAttention", (8, 2), named, inputs, options | {"need_weights": need_weights})

    first = {"batch_first": True}
    x, key, value = values(3, 4, 8), values(3, 5, 8), values(3, 5, 8, seed=1)
    cross = [x, key, value]
    yield from attention({}, [x, x, x])
    yield from attention(first | {"bias": False}, [x, x, x], average_attn_weights=False)
    yield from attention({}, [values(2, 4, 8), x, x], key_padding_mask=hidden(4, 3))
    yield from attention(first, [x, x, x], attn_mask=causal(4, 4), is_causal=True)
    yield from attention(first, cross, attn_mask=values(4, 5), key_padding_mask=values(3, 5))
    yield from attention(first, cross, attn_mask=hidden(6, 4, 5), key_padding_mask=hidden(3, 5))
    yield from attention(first | {"kdim": 3, "vdim": 6}, [x, values(3, 5, 3), values(3, 5, 6)])
    unbatched = [x[0], key[0], value[0]]
    yield from attention({}, unbatched, attn_mask=hidden(2, 4, 5), key_padding_mask=hidden(5))
    yield from attention(first, unbatched, average_attn_weights=False)
    for bias_kv, zero in (True, False), (False, True), (True, True):
        named = first | {"add_bias_kv": bias_kv, "add_zero_attn": zero}
        yield from attention(named, cross, attn_mask=hidden(4, 5), key_padding_mask=hidden(3, 5))


def encoder_cases():
    x = values(3, 4, 8)
    name = "TransformerEncoderLayer"
    yield layer(name, (8, 2, 6), {}, [x])
    yield layer(name, (8, 4, 6), {"bias": False}, [x[0]], {"src_mask": values(4, 4)})
    for norm_first in False, True:
        args = (8, 2, 6, 0.5, "gelu", 1e-2, True, norm_first)
        yield layer(name, args, {}, [x], {"src_key_padding_mask": hidden(3, 4)})
        yield layer(name, args, {}, [x], {"src_mask": causal(4, 4), "is_causal": True})


def cases():
    yield from simple_cases()
    yield from image_cases()
    yield from attention_cases()
    yield from encoder_cases()
