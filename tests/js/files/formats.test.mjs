// Saving, and files that Python's current writers do not produce. See also the oracle's family.
import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "../support/compare.mjs";
import { DTYPES } from "../support/dtypes.mjs";
import { bytesOf, npyFile, safetensorsFile } from "../support/files.mjs";
import { expanded, layouts } from "../support/layouts.mjs";
import { Random } from "../support/random.mjs";

const ramp = (dtype) => tl.arange(30).reshape(2, 3, 5).to(tl.dtype(dtype));

test("every dtype and layout survives each format", async () => {
  for (const dtype of DTYPES) {
    const views = Object.entries(layouts).map(([name, place]) => [name, place(ramp(dtype))]);
    const record = Object.fromEntries([
      ...views,
      ["__proto__", expanded(ramp(dtype), 2)],
      ["\ufeffgröße/🐈", ramp(dtype).get(1, 1, 1)],
      ["constructor", tl.zeros([0, 3], { dtype })],
    ]);
    const copies = [await tl.loadNpz(tl.saveNpz(record))];
    if (dtype !== "complex128") copies.push(await tl.loadSafetensors(tl.saveSafetensors(record)));
    for (const copy of copies) assert.deepEqual(Object.keys(copy), Object.keys(record));
    for (const [key, x] of Object.entries(record)) {
      assertTensor(await tl.loadNpy(tl.saveNpy(x)), x);
      for (const copy of copies) assertTensor(copy[key], x, { label: `${dtype} ${key}` });
    }
  }
});

test("the checksum in a saved archive is zlib's, at every length", () => {
  const random = new Random("crc");
  for (const length of [...Array(40).keys(), 100_003]) {
    const x = tl.tensor(random.bytes(length + 1)).get("1:");
    assert.equal(Buffer.from(tl.saveNpz({ x })).readUInt32LE(14), crc32(tl.saveNpy(x)));
  }
});

test("a saved safetensors file has aligned data, and a header that can be read alone", async () => {
  const record = { a: tl.zeros([3], { dtype: "int8" }), b: ramp("float16"), c: ramp("float64") };
  const file = Buffer.from(tl.saveSafetensors(record, { metadata: { note: "naïve" } }));
  const dataStart = 8 + file.readUInt32LE(0);
  const json = JSON.parse(file.subarray(8, dataStart));
  for (const [key, x] of Object.entries(record)) {
    assert.equal((dataStart + json[key].data_offsets[0]) % x.dtype.itemsize, 0);
  }
  assert.deepEqual(await tl.readSafetensorsHeader(file.subarray(0, dataStart)), {
    tensors: {
      a: { dtype: tl.int8, shape: [3] },
      b: { dtype: tl.float16, shape: [2, 3, 5] },
      c: { dtype: tl.float64, shape: [2, 3, 5] },
    },
    metadata: { note: "naïve" },
  });
});

test("safetensors data may be unaligned and in any order", async () => {
  const header = {
    wide: { dtype: "F64", shape: [1], data_offsets: [3, 11] },
    none: { dtype: "I32", shape: [0], data_offsets: [3, 3] },
    flags: { dtype: "BOOL", shape: [3], data_offsets: [0, 3] },
    __metadata__: null,
  };
  const file = safetensorsFile(header, bytesOf([0, 1, 7], Float64Array.of(1.5).buffer));
  const { wide, none, flags } = await tl.loadSafetensors(file);
  assert.deepEqual([wide.item(), none.shape, [...flags.toBytes()]], [1.5, [0], [0, 1, 1]]);
});

test("a .npy header may come from Python 2 or another writer", async () => {
  for (const dict of [
    "{'descr': '<u1', 'fortran_order': False, 'shape': (1L, 2L), }\n",
    '{"shape":(1,2,),"fortran_order":True,"descr":"u1"}',
  ]) {
    assertTensor(await tl.loadNpy(npyFile(dict, [5, 6, 7])), [[5, 6]], { dtype: "uint8" });
  }
});

test("fromBytes reads big-endian codes, and shared buffers", () => {
  const bytes = new Random("swap").bytes(2 ** 19 + 48);
  for (const [code, swap] of Object.entries({ i2: 16, f4: 32, u8: 64, c8: 32, c16: 64 })) {
    const swapped = Buffer.from(bytes)[`swap${swap}`]();
    assert.ok(swapped.equals(tl.fromBytes(bytes, { dtype: `>${code}` }).toBytes()), code);
  }
  const shared = new SharedArrayBuffer(2);
  new Uint8Array(shared).set([1, 2]);
  assert.equal(tl.fromBytes(shared, { dtype: "<i2" }).item(), 0x0201);
  assert.deepEqual(tl.fromBytes(shared, { dtype: ">i1" }).toArray(), [1, 2]);
});

test("a save refuses what its format cannot hold, and frees what it made", () => {
  const x = ramp("int32").T;
  const meta = x.to("meta");
  const complex = ramp("complex128");
  const { tensors } = tl.memory();
  assertThrows(() => tl.saveNpy([1]), TypeError, /^saveNpy: expected a tensor/);
  assertThrows(() => tl.saveNpy(meta), Error, /meta/);
  for (const save of [tl.saveNpz, tl.saveSafetensors]) {
    save({ x });
    assertThrows(() => save(x), TypeError, /plain object of tensors, got a tensor/);
    assertThrows(() => save(new Map([["x", x]])), TypeError, /plain object/);
    assertThrows(() => save({ x, y: 1 }), TypeError, /"y": expected a tensor/);
    assertThrows(() => save({ x, meta }), Error, /"meta": .* no data/);
    assertThrows(() => save({ "\ud800": x }), RangeError, /surrogate/);
  }
  assertThrows(() => tl.saveNpz({ ["n".repeat(65532)]: x }), RangeError, /65535 bytes/);
  assertThrows(() => tl.saveNpz({ "._x": x }), RangeError, /this name/);
  assertThrows(() => tl.saveSafetensors({ complex }), TypeError, /no complex128/);
  assertThrows(() => tl.saveSafetensors({ __metadata__: x }), RangeError, /reserves/);
  assertThrows(() => tl.saveSafetensors({ x }, { metadata: { n: 1 } }), TypeError, /strings/);
  assert.equal(tl.memory().tensors, tensors);
});
