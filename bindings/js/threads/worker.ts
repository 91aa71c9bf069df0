// Starts one worker, which shares the module and its memory. It runs only kernels, and those call
// nothing outside the module, so it needs none of the glue.
import { wasmMemory, wasmModule } from "../binary.js";

/** Text, so that no bundler has a file to find or anything to rewrite. */
const SERVE = `(port, { wasmModule, wasmMemory, stack, index }) => {
  const imports = {};
  for (const { module, name, kind } of WebAssembly.Module.imports(wasmModule)) {
    imports[module] ??= {};
    imports[module][name] = kind === "memory" ? wasmMemory : () => {
      throw new Error("tensorlane: a worker called " + name);
    };
  }
  const { exports } = new WebAssembly.Instance(wasmModule, imports);
  exports._emscripten_stack_restore(stack);
  port.postMessage("ready");
  exports.serve(index);
}`;

interface NodeWorker {
  once(event: "message" | "error", listener: () => void): void;
  unref(): void;
}

interface NodeModules {
  os: { availableParallelism(): number };
  worker_threads: { Worker: new (source: string, options: object) => NodeWorker };
}

interface NodeProcess {
  getBuiltinModule?<Name extends keyof NodeModules>(name: Name): NodeModules[Name];
}

// Unlike an import, this leaves bundlers nothing to resolve.
const nodeProcess = (globalThis as { process?: NodeProcess }).process;
const nodeThreads = nodeProcess?.getBuiltinModule?.("worker_threads");

/** A browser's worker starts only once the event loop turns, and the page may then refuse it. */
export const startsAtOnce = nodeThreads !== undefined;

export function countCores(): number {
  const os = nodeProcess?.getBuiltinModule?.("os");
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

/** Resolves with whether the worker is serving. It never keeps Node alive. */
export function startWorker(index: number, stack: number): Promise<boolean> {
  const data = { wasmModule, wasmMemory, stack, index };
  return new Promise<boolean>((resolve) => {
    if (nodeThreads === undefined) {
      const source = `onmessage = ({ data }) => (${SERVE})(self, data);`;
      const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
      const worker = new Worker(url);
      worker.onmessage = () => resolve(true);
      worker.onerror = (event) => {
        event.preventDefault();
        resolve(false);
      };
      worker.postMessage(data);
    } else {
      const source = `const { parentPort, workerData } = require("node:worker_threads");
        (${SERVE})(parentPort, workerData);`;
      // The program's own flags, such as loaders or its input type, are not meant for this source.
      const options = { eval: true, workerData: data, execArgv: [], env: {} };
      const worker = new nodeThreads.Worker(source, options);
      worker.once("message", () => resolve(true));
      worker.once("error", () => resolve(false));
      worker.unref();
    }
  }).catch(() => false);
}
