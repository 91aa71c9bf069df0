// Not a library: the loops of ../limit.wat, on one thread.
import { binary } from "../../../build/bench-limit.mjs";

const PRODUCTS_PER_STEP = 48;

export default function load() {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(binary)));
  // Pages that were never written would all be one page of zeros, which stays in the cache.
  new Float32Array(exports.memory.buffer).fill(0.5);
  return {
    prepare({ bytes, products }) {
      // A copy reads half of the bytes and writes the other half.
      const half = 64 * Math.ceil(bytes / 128);
      const run = bytes
        ? () => exports.copy(half, half)
        : () => exports.multiplyAdd(Math.ceil(products / PRODUCTS_PER_STEP));
      return {
        repeat(count) {
          for (let i = 0; i < count; i++) run();
        },
        close() {},
      };
    },
  };
}
