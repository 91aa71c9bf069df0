// What all loads share: their options, and tensors that are filled as the bytes arrive.

import { classOf } from "../bytes.js";
import { callInternal } from "../call.js";
import type { DType } from "../dtype.js";
import { heapBytes } from "../elements.js";
import { checkOptions, describe } from "../guard.js";
import type { Platform } from "../platform.js";
import { handleOf, type Tensor } from "../tensor.js";
import { ByteReader } from "./reader.js";
import { type Format, requireFormat } from "./signature.js";
import { openSource } from "./source.js";
import { readStrings } from "./text.js";

/** What `onProgress` is told. */
export interface LoadProgress {
  /** The bytes of the file that have been read. */
  loaded: number;
  /** The size of the file, or null while it is unknown. */
  total: number | null;
}

/** The options of the functions that read files. */
export interface LoadOptions {
  onProgress?: (progress: LoadProgress) => void;
  /** Stops the load, which then rejects with the signal's reason. */
  signal?: Platform<"AbortSignal">;
}

/** @internal An array as a file holds it; see src/io/stored_array.h. */
export interface StoredArray {
  dtype: DType;
  shape: number[];
  fortranOrder: boolean;
  bigEndian: boolean;
  nbytes: number;
  /** For strings, the characters in each and the bytes in one of those. */
  textWidth: number;
  characterSize: number;
}

/** @internal Sees a part of a tensor's memory that has just been filled, and is not yet decoded. */
export type OnFilled = (tensor: Tensor, start: number, bytes: number) => void;

function setHeld(tensor: Tensor, held: boolean): void {
  const { storage } = handleOf(tensor);
  if (held) storage?.pool.hold(storage);
  else storage?.pool.letGo(storage);
}

/** @internal The tensors of one load. */
export class Arrivals {
  readonly #tensors: Tensor[] = [];
  /** It stays in the heap to the end: the smaller ones could not reuse all the room that it left. */
  #largest: Tensor | null = null;

  /** Streams the reader's next bytes into a new tensor. */
  async read(
    reader: ByteReader,
    { dtype, shape, fortranOrder, bigEndian, nbytes }: StoredArray,
    onFilled?: OnFilled,
  ): Promise<Tensor> {
    const { label } = reader;
    const what = `${dtype} of the shape [${shape.join(", ")}]`;
    callInternal("requireLoadable", label, [dtype, shape]);
    await reader.expect(nbytes, what);
    const tensor = callInternal("allocateStored", label, [dtype, shape, fortranOrder]) as Tensor;
    this.#tensors.push(tensor);
    setHeld(tensor, true);
    for (let filled = 0; filled < nbytes; ) {
      const piece = await reader.take(nbytes - filled, what);
      // Other code has run meanwhile, and may have grown the heap.
      heapBytes(label, tensor).set(piece, filled);
      onFilled?.(tensor, filled, piece.length);
      filled += piece.length;
    }
    callInternal("decodeStored", label, [tensor, bigEndian]);
    this.#holdLargest(tensor);
    return tensor;
  }

  /** As `read`, for an array of strings. `inspect` sees its bytes. */
  async readStrings(
    reader: ByteReader,
    array: StoredArray,
    inspect?: (bytes: Uint8Array) => void,
  ): Promise<Tensor> {
    const tensor = await readStrings(reader, array, inspect);
    this.#tensors.push(tensor);
    return tensor;
  }

  /** Hands over the tensors that are part of the result, and frees the others. */
  settle(delivered: readonly unknown[]): void {
    const kept = new Set(delivered);
    for (const tensor of this.#tensors) {
      if (kept.has(tensor)) setHeld(tensor, false);
      else tensor.dispose();
    }
  }

  #holdLargest(finished: Tensor): void {
    const isLargest = finished.nbytes > (this.#largest?.nbytes ?? -1);
    const smaller = isLargest ? this.#largest : finished;
    if (smaller !== null) setHeld(smaller, false);
    if (isLargest) this.#largest = finished;
  }
}

function checkLoadOptions(name: string, options: LoadOptions): void {
  checkOptions(name, options, ["onProgress", "signal"]);
  const { onProgress, signal } = options;
  if (onProgress != null && typeof onProgress !== "function") {
    throw new TypeError(`${name}: onProgress must be a function, got ${describe(onProgress)}`);
  }
  if (signal != null && classOf(signal) !== "AbortSignal") {
    throw new TypeError(`${name}: signal must be an AbortSignal, got ${describe(signal)}`);
  }
}

/**
 * @internal Opens a file and runs `parse` on it. Tensors that are not among the values of the
 * result are freed. None is made before the first `await`, so none belongs to the caller's scope.
 */
export async function load<T extends object>(
  name: string,
  format: Format,
  source: unknown,
  options: LoadOptions,
  parse: (reader: ByteReader, arrivals: Arrivals) => Promise<T>,
): Promise<T> {
  checkLoadOptions(name, options);
  const { onProgress, signal } = options;
  const { pull, size, announced, cancel = () => {} } = await openSource(name, source, signal);

  let loaded = 0;
  let total = announced;
  let isOver = false;
  const pullAndReport = async () => {
    signal?.throwIfAborted();
    const chunk = await pull().finally(() => signal?.throwIfAborted());
    // A read ahead may outlast a load that failed.
    if (isOver || (chunk === null && total === loaded)) return null;
    loaded += chunk?.length ?? 0;
    if (chunk === null) total = loaded;
    else if (total !== null && loaded > total) total = null;
    onProgress?.({ loaded, total });
    return chunk;
  };

  const reader = new ByteReader(name, pullAndReport, size);
  const arrivals = new Arrivals();
  let delivered: unknown[] = [];
  signal?.addEventListener("abort", cancel);
  try {
    await requireFormat(reader, format);
    const result = await parse(reader, arrivals);
    signal?.throwIfAborted();
    delivered = Object.values(result);
    return result;
  } finally {
    isOver = true;
    signal?.removeEventListener("abort", cancel);
    cancel();
    arrivals.settle(delivered);
  }
}
