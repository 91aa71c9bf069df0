import * as np from "numpy-ts";

const library = {
  context: { np },
  upload({ dtype, shape, data }) {
    const x = np.zeros(shape, dtype);
    x.data.set(data);
    if (np.wasmFreeBytes() < 2 ** 28) throw new Error("its wasm heap is nearly full");
    return x;
  },
  read(x) {
    // A reduction over every dim gives a plain number.
    if (typeof x !== "object") return { shape: [], values: [x] };
    const dense = x.copy();
    const values = dense.data.slice();
    dense.dispose();
    return { shape: [...x.shape], values };
  },
  free: (x) => x.dispose?.(),
  inUse: () => -np.wasmFreeBytes(),
};

export default function load() {
  // Once its fixed heap is full it falls back to slower JS arrays, so give it room.
  np.configureWasm({ maxMemory: 2 ** 30 });
  return library;
}
