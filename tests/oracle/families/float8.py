"""Every pattern of the 8-bit floats, and their rounding, as ml_dtypes has them."""

import ml_dtypes  # noqa: F401  Gives NumPy the dtypes' names.
import numpy as np
import safetensors.numpy
import torch
from support.cases import case


def boundaries(values, dtype):
    """Each value, each tie between two, their neighbours in `dtype`, and what lies beyond."""
    finite = np.unique(values[np.isfinite(values) & (values >= 0)]).astype(dtype)
    steps = np.append(finite, 2 * finite[-1] - finite[-2])
    points = np.concatenate([steps, (steps[1:] + steps[:-1]) / 2])
    extremes = np.array([np.finfo(dtype).max, np.inf], dtype)
    near = np.concatenate([points, np.nextafter(points, np.inf), np.nextafter(points, 0), extremes])
    return np.concatenate([near, -near, np.array([np.nan], dtype)])


def rounded_once(x, name):
    """ml_dtypes takes float64 through float32. Rounding to odd there avoids a second rounding."""
    near = x.astype("float32")
    inward = np.where(np.abs(near) > np.abs(x), np.nextafter(near, np.float32(0)), near)
    return (inward.view("uint32") | (np.isfinite(x) & (near != x))).view("float32").astype(name)


def cases():
    for name in "float8_e4m3fn", "float8_e5m2":
        patterns = np.arange(256, dtype="uint8").view(name)
        values = patterns.astype("float32")
        stored = f"tl.fromBytes(bits, {{ dtype: tl.{name} }})"
        bits = {"bits": patterns.tobytes()}
        yield case(f"{stored}.to(tl.float32)", bits, values)
        yield case(f"{stored}.flip(0).toBytes()", bits, patterns[::-1].tobytes())
        squares = (values * values).astype(name).astype("float32")
        yield case(f"{stored}.square().to(tl.float32)", bits, squares)

        for dtype in "float32", "float64":
            x = boundaries(values, dtype)
            expected = x.astype(name) if dtype == "float32" else rounded_once(x, name)
            yield case(f"x.to(tl.{name}).toBytes()", {"x": x}, expected.tobytes())

        limits = torch.finfo(getattr(torch, name))
        fields = ["bits", "eps", "max", "min", "tiny", "resolution"]
        yield case(
            f"{fields}.map((field) => tl.finfo(tl.{name})[field])",
            {},
            [getattr(limits, field) for field in fields],
        )

        file = safetensors.numpy.save({"w": patterns.reshape(16, 16)})
        load = "tl.loadSafetensors(file).then"
        yield case(f"{load}(({{ w }}) => w.to(tl.float32))", {"file": file}, values.reshape(16, 16))
        yield case(f"{load}((tensors) => tl.saveSafetensors(tensors))", {"file": file}, file)
