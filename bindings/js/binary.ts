// The compiled module and its memory. One binary serves with shared memory and without.
import { requireCapableEngine } from "./engine.js";
import { memoryImport } from "./generated/wasm.js";
import { wasmBinary } from "./wasm-text.js";

const limits = { initial: memoryImport.pages, maximum: 2 ** 16 };
const UNSHARED_WITH_MAXIMUM = 1;

/** Shared memory is reserved in full at once, which a phone may refuse. */
function sharedMemory(): WebAssembly.Memory | null {
  if (typeof SharedArrayBuffer === "undefined" || globalThis.crossOriginIsolated === false) {
    return null;
  }
  try {
    return new WebAssembly.Memory({ ...limits, shared: true });
  } catch {
    return null;
  }
}

function compile(isShared: boolean): WebAssembly.Module {
  const bytes = wasmBinary();
  if (!isShared) bytes[memoryImport.flagsAt] = UNSHARED_WITH_MAXIMUM;
  return new WebAssembly.Module(bytes);
}

requireCapableEngine();
const shared = sharedMemory();

export const isMemoryShared = shared !== null;
export const wasmMemory = shared ?? new WebAssembly.Memory(limits);
export const wasmModule = compile(isMemoryShared);
