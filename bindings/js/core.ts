// The wasm module, compiled and started synchronously when the package is imported.
import { wasmMemory, wasmModule } from "./binary.js";
import createModule from "./generated/module.js";
import type { Handle } from "./memory/residency.js";

/** The embind `Tensor`. Instances are pooled: a call fills one, and `_reset` empties it. */
export interface NativeTensor {
  /** Its address as a signed 32-bit number, by which the plain exports take it. */
  pointer: number;
  /** The resident handle that it serves. */
  handle: Handle | null;
  restore(sibling: number, storageBytes: number): number;
  address(): number;
  delete(): void;
}

/** What C++ calls when it needs room. A result of true means that something was freed. */
interface Pressure {
  /** Announces a large allocation. */
  beforeAllocation(bytes: number): void;
  /** No free block can take a large allocation, so the heap is about to grow from `heapEnd`. */
  beforeGrowth(bytes: number, heapEnd: number): boolean;
  afterFailure(bytes: number): boolean;
}

/** The addresses of up to three tensors. Where one is 0, the number after it takes its place. */
type ShortArguments = [
  first: number,
  second: number,
  secondNumber: number,
  third: number,
  thirdNumber: number,
];

interface Core {
  /** These views are replaced whenever the heap grows, so they must not be kept across a call. */
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAP32: Int32Array<ArrayBuffer>;
  HEAPF64: Float64Array<ArrayBuffer>;
  Tensor: new () => NativeTensor;
  reserveCells(cells: number): number;
  layoutAddress(): number;
  stringToUTF8(text: string, address: number, maxBytes: number): number;
  UTF8ToString(address: number, maxBytes: number): string;
  pressure: Pressure;
  /** Called from C++ when an op first has tasks to share. */
  launchWorkers(): void;
  /** Called from C++ when a recorded storage that has a tag gets its bytes. */
  computed(tag: number): void;
  /** Called from C++ to convert elements of a registered dtype. Returns whether it could. */
  convert(dtype: number, encodes: boolean, out: number, from: number, count: number): boolean;

  // The plain exports. An address that they return is signed.
  _call(index: number, cells: number, positional: number, named: number): number;
  /** This and the next are described in ../module.cc. */
  _call_short(result: number, index: number, count: number, ...args: ShortArguments): number;
  _apply(result: number, row: number, ...args: ShortArguments): number;
  _reply_cells(): number;
  _take(tensor: number): void;
  _reset(tensor: number): void;
  _save_layout(tensor: number): void;
  _record(enabled: number): void;
  _tag_if_pending(tensor: number, tag: number): number;
  _compute(tensor: number): number;
  _storage_data(tensor: number): number;
  _allocate_stack(): number;
  _use_workers(count: number): void;
  _launch_on_demand(): void;
}

// Nothing is fetched. `locateFile` only keeps the glue from building a URL for the binary.
export const core = createModule({
  wasmModule,
  wasmMemory,
  locateFile: (name: string) => name,
}) as Core;

// Every op calls some of these, and the glue's object is slow to search.
export const { _apply, _call, _call_short, _record, _reply_cells, _reset, _tag_if_pending, _take } =
  core;

export const storageAddress = (native: NativeTensor): number =>
  core._storage_data(native.pointer) >>> 0;
