// Files built by hand, and ways to deliver them.
import assert from "node:assert/strict";
import * as tl from "tensorlane";
import { loadCases } from "./fixtures.mjs";

export const bytesOf = (...parts) =>
  new Uint8Array(Buffer.concat(parts.map((part) => Buffer.from(part))));

function littleEndian(value, width) {
  const bytes = Buffer.alloc(width);
  bytes.writeUIntLE(value, 0, Math.min(width, 6));
  return bytes;
}

export const npyFile = (dict, data = []) =>
  bytesOf([0x93], "NUMPY", [1, 0], littleEndian(dict.length, 2), dict, data);

export function safetensorsFile(header, data = []) {
  const json = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  return bytesOf(littleEndian(json.length, 8), json, data);
}

/** The intact files that Python wrote for this loader. */
export const pythonFiles = (loader) =>
  loadCases("files")
    .filter((c) => c.expression === `tl.${loader}(file)` && c.expected.$ !== "error")
    .map((c) => c.inputs.file);

/** A response of unknown length. `nextSize` gives the size of each chunk, and may take its time. */
export function trickle(bytes, nextSize, init) {
  let position = 0;
  const pull = async (controller) => {
    if (position >= bytes.length) return controller.close();
    const size = await nextSize(position);
    controller.enqueue(bytes.slice(position, position + size));
    position += size;
  };
  return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), init);
}

/** A comparable copy of a tensor or a record of them, which it frees. */
export function snapshot(loaded) {
  const entries = Object.entries(loaded instanceof tl.Tensor ? { loaded } : loaded);
  const copy = entries.map(([key, x]) => [key, x.dtype.name, x.shape, x.toBytes()]);
  for (const [, x] of entries) x.dispose();
  return copy;
}

/** Asserts that a load rejects as expected, and leaves no tensor behind. */
export async function assertRefused(load, expected) {
  const before = tl.memory();
  await assert.rejects(load, expected instanceof RegExp ? { message: expected } : expected);
  const after = tl.memory();
  // Eviction may have lowered the counts, but a leak is the newest tensor and would not be evicted.
  assert.ok(after.tensors <= before.tensors && after.bytes <= before.bytes, "the load leaked");
}
