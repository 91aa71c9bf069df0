"""Files as NumPy, zipfile and safetensors write them, and the bytes that `saveNpy` must match."""

import io
import zipfile

import numpy as np
import safetensors.numpy
from support.cases import Raises, Tensor, case
from support.values import ALL, noise, ordinary


class Pipe(io.BytesIO):
    """A file that cannot seek, to which zipfile writes data descriptors."""

    def seek(self, *_):
        raise OSError


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def npz(save, arrays, file_type=io.BytesIO):
    file = file_type()
    save(file, **arrays)
    return file.getvalue()


def zipped(members, method, file_type=io.BytesIO):
    file = file_type()
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = b"a comment"
        for name, content in members.items():
            info = zipfile.ZipInfo(name)
            info.comment = b"another"
            archive.writestr(info, content, method)
    return file.getvalue()


def load(function, file, expected):
    return case(f"tl.{function}(file)", {"file": file}, expected, layouts=False)


def saved(expression, x, expected):
    return case(f"tl.saveNpy({expression})", {"x": x}, npy(expected), layouts=False)


def string_cases():
    words = np.array([["cat", "", "naïve"], ["猫", "🐈 x", "a\0b"]])
    read = "tl.loadNpy(file).then((x) => x.toArray())"
    for x in words, np.asfortranarray(words), words[0, 0], words[0, 1:2], words[:0, 0].astype("U1"):
        x = np.asarray(x).astype(f"U{max([1, *map(len, np.ravel(x))])}", order="K")
        yield case(read, {"file": npy(x)}, x.tolist())
        yield case(read, {"file": npy(x.astype(x.dtype.newbyteorder(">")))}, x.tolist())
        yield case("tl.loadNpy(file).then((x) => tl.saveNpy(x))", {"file": npy(x)}, npy(x))
    yield case(read, {"file": npy(np.char.encode(words, "utf-8"))}, words.tolist())
    yield case(read, {"file": npy(np.char.encode(words[0], "latin-1"))}, words[0].tolist())
    for save in np.savez, np.savez_compressed:
        file = npz(save, {"words": words, "bytes": np.array([b"ab", b""])})
        expression = "tl.loadNpz(file).then((x) => [x.words.toArray(), x.bytes.toArray()])"
        yield case(expression, {"file": file}, [words.tolist(), ["ab", ""]])
    file = npy(np.array(["a"]))[:-4] + b"\0\0\x11\0"
    yield load("loadNpy", file, Raises("RangeError", "code point"))


def npy_cases():
    for dtype in ALL:
        x = noise(dtype, 30).reshape(2, 3, 5)
        yield load("loadNpy", npy(x), x)
        yield load("loadNpy", npy(np.asfortranarray(x)), Tensor(x, strides=(1, 2, 6)))
        if dtype != "bfloat16":
            yield load("loadNpy", npy(x.astype(x.dtype.newbyteorder(">"))), x)
        yield saved("x", x, x)

    x = ordinary("int16", (4, 10, 1))
    for version in (2, 0), (3, 0):
        yield load("loadNpy", npy(x, version), x)
    yield saved("x.T", x, x.T)
    yield saved("x.permute(1, 0, 2)", x, x.transpose(1, 0, 2))
    yield saved('x.get("::-1", "::3")', x, x[::-1, ::3])
    yield saved("x.expand(4, 10, 2)", x, np.broadcast_to(x, (4, 10, 2)))

    # The long shapes take the header across a multiple of 64 bytes, one byte at a time.
    long_shapes = [(0, 10**digits) + (1,) * ones for ones in (9, 10, 11) for digits in range(5)]
    for shape in [(), (0,), (1,), (3, 0, 2), (1,) * 16, *long_shapes]:
        x = ordinary("float32", shape)
        yield load("loadNpy", npy(x), x)
        yield saved("x", x, x)

    for array, message in [
        (np.array([{}, 1], object), "pickled"),
        (np.zeros(2, "i4,f4"), "structured"),
        (np.zeros(2, "M8[ns]"), "datetime"),
        (np.zeros(2, "m8[s]"), "timedelta"),
        (np.zeros(2, np.longdouble), "long double"),
        (np.zeros(2, "V3"), "raw bytes"),
        (np.zeros(2, "float8_e4m3fn"), "float8"),
    ]:
        yield load("loadNpy", npy(array), Raises("TypeError", message))
    yield load("loadNpy", npy(np.zeros((1,) * 17)), Raises("RangeError", "at most 16 dims, got 17"))


def npz_cases():
    x = ordinary("float32", (3, 5))
    arrays = {"x": x, "dir/größe 猫": ordinary("int64", ()), "__proto__": ordinary("bool", (0, 2))}
    arrays |= {"a.npy": ordinary("bfloat16", (7,)), "": ordinary("complex64", (2,))}
    for file_type in io.BytesIO, Pipe:
        for save in np.savez, np.savez_compressed:
            yield load("loadNpz", npz(save, arrays, file_type), arrays)
            yield load("loadNpz", npz(save, {"x": x.T.astype(">f4")}, file_type), {"x": x.T})
        folder = {"d/": b"", "d/x.npy": npy(x), "__MACOSX/d/._x.npy": b"\0\5\26\7"}
        folder |= {"d/._x.npy": b"\0\5\26\7", "d/.DS_Store": bytes(99)}
        for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
            yield load("loadNpz", zipped(folder, method, file_type), {"d/x": x})
    yield load("loadNpz", npz(np.savez, {}), {})

    # Elements that look like a data descriptor.
    decoy = np.frombuffer(b"PK\7\10" * 9, "uint8")
    yield load("loadNpz", npz(np.savez, {"x": decoy}, Pipe), {"x": decoy})

    # Names without the UTF-8 flag, as macOS and Windows write them.
    for encoding in "utf-8", "cp437":
        name = "größe".encode(encoding)
        placeholder = "?" * len(name)
        file = zipped({f"{placeholder}.npy": npy(x)}, zipfile.ZIP_DEFLATED)
        yield load("loadNpz", file.replace(placeholder.encode(), name), {"größe": x})

    bomb = {"x.npy": npy(x) + bytes(10**6)}
    for file, kind, message in [
        (npz(np.savez, {"x": x, "o": np.array([{}])}), "TypeError", '"o.npy".*pickled'),
        (zipped({"x.npy": npy(x)}, zipfile.ZIP_BZIP2), "RangeError", "bzip2"),
        (zipped({"model/data.pkl": b"\x80\2"}, zipfile.ZIP_STORED), "RangeError", "PyTorch"),
        (zipped(bomb, zipfile.ZIP_DEFLATED), "RangeError", "zip bomb"),
        (zipped(bomb, zipfile.ZIP_DEFLATED, Pipe), "RangeError", "zip bomb"),
    ]:
        yield load("loadNpz", file, Raises(kind, message))


def safetensors_cases():
    arrays = {dtype: noise(dtype, 3) for dtype in ALL if dtype != "complex128"}
    arrays |= {"größe 猫": ordinary("int8", ()), "__proto__": ordinary("float64", (2, 0))}
    file = safetensors.numpy.save(arrays, {"note": "naïve"})
    yield load("loadSafetensors", file, arrays)
    yield load("loadSafetensors", safetensors.numpy.save({}), {})
    metadata = "tl.readSafetensorsHeader(file).then((header) => header.metadata)"
    yield case(metadata, {"file": file}, {"note": "naïve"}, layouts=False)
    file = safetensors.numpy.save({"w": np.zeros(2, "float8_e4m3fn")}).replace(b"E4M3", b"E8M0")
    yield load("loadSafetensors", file, Raises("TypeError", '"w".*float8'))


def cases():
    yield from npy_cases()
    yield from string_cases()
    yield from npz_cases()
    yield from safetensors_cases()
