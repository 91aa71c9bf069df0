// Hosts one library, so that no two share a heap, a collector or the JIT's type feedback.
import { variantsOf } from "./variants.mjs";

const port = globalThis.process?.getBuiltinModule("worker_threads").parentPort ?? globalThis;

let libraryName;
let library;
let variants = [];

const commands = {
  async load(name, threads) {
    // With no way to start a worker, no library can use a second thread.
    if (threads === 1) delete globalThis.Worker;
    const url = `./libraries/${name}.mjs`;
    libraryName = name;
    library = await (await import(url)).default(threads);
  },

  openLimit(work) {
    variants = [library.prepare(work)];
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

port.onmessage = async ({ data: [command, ...args] }) => {
  try {
    port.postMessage({ value: await commands[command](...args) });
  } catch (error) {
    port.postMessage({ error: String(error?.message ?? error) });
  }
};
