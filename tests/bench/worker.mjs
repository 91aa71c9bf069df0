// Hosts one library, so that no two share a heap, a collector or the JIT's type feedback.
import { variantsOf } from "./variants.mjs";

// With no way to start a worker, no library can use a second thread.
delete globalThis.Worker;

let libraryName;
let library;
let variants = [];

const commands = {
  async load(name) {
    const url = `/libraries/${name}.js`;
    libraryName = name;
    library = (await import(url)).default;
  },

  /** Returns the number of variants. */
  async open(family, index, inputs) {
    const cases = (await import(`./cases/${family}.mjs`)).default;
    variants = await variantsOf(library, cases[index][libraryName], inputs);
    return variants.length;
  },

  compute: (variant) => variants[variant].compute(),

  /** Milliseconds per call, and whether the calls left memory in use. */
  async time(variant, count) {
    const { repeat } = variants[variant];
    // Another library has run since: bring the operands back into the cache.
    if (count > 1) await repeat(1);
    const inUse = library.inUse?.();
    const start = performance.now();
    await repeat(count);
    const time = (performance.now() - start) / count;
    return { time, leaks: library.inUse?.() > inUse };
  },

  async close() {
    for (const variant of variants.splice(0)) await variant.close();
  },
};

globalThis.onmessage = async ({ data: [command, ...args] }) => {
  try {
    postMessage({ value: await commands[command](...args) });
  } catch (error) {
    postMessage({ error: String(error?.message ?? error) });
  }
};
