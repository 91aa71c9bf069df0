import { requireAlive } from "../call.js";
import { core } from "../core.js";
import {
  describe,
  isPlainObject,
  refuseIfBlocked,
  requireSyncFunction,
  requireSyncResult,
} from "../guard.js";
import { handleOf, isTensor, type Tensor } from "../tensor.js";
import { closeScope, openScope, passToParent, passToProgram } from "./owners.js";
import { usage } from "./residency.js";

/** The tensors in a value: itself, or those in arrays and plain objects at any depth. */
function tensorsIn(root: unknown): Tensor[] {
  if (isTensor(root)) return [root];
  const tensors: Tensor[] = [];
  const containers = new Set<unknown>([root]);
  for (const container of containers) {
    if (!Array.isArray(container) && !isPlainObject(container)) continue;
    for (const value of Object.values(container)) {
      if (isTensor(value)) tensors.push(value);
      else if (typeof value === "object") containers.add(value);
    }
  }
  return tensors;
}

/**
 * Runs `fn`, and frees the tensors made inside it, except those that it returns (alone, in arrays
 * or in plain objects) or passes to `keep`. Nothing needs this; it only makes loops faster.
 *
 * @example
 * const y = tl.scope(() => x.mul(2).add(1)); // the product is freed at once
 */
export function scope<T>(fn: () => T): T {
  requireSyncFunction("scope", fn);
  return runScoped("scope", fn);
}

/** @internal As `scope`, on behalf of the public function `name`. */
export function runScoped<T>(name: string, fn: () => T): T {
  refuseIfBlocked(name);
  const opened = openScope();
  try {
    const result = requireSyncResult(name, fn());
    for (const tensor of tensorsIn(result)) passToParent(handleOf(tensor), opened);
    return result;
  } finally {
    closeScope(opened);
  }
}

/** Saves a tensor, or those in an array or plain object, from the scope that would free it. */
export function keep<T extends object>(value: T): T {
  refuseIfBlocked("keep");
  if (!isTensor(value) && !Array.isArray(value) && !isPlainObject(value)) {
    throw new TypeError(
      `keep: expected a tensor, or an array or object of them, got ${describe(value)}`,
    );
  }
  const handles = tensorsIn(value).map((tensor) => requireAlive("keep", handleOf(tensor)));
  for (const handle of handles) passToProgram(handle);
  return value;
}

/** What `memory` returns. */
export interface MemoryUsage {
  /** The tensors in the wasm heap. */
  tensors: number;
  /** The bytes of their elements. */
  bytes: number;
  /** The size of the wasm heap, which never shrinks. */
  heapBytes: number;
  /** The total that has been moved out of the heap so far. */
  evictedBytes: number;
}

/** What the wasm heap holds now. */
export function memory(): MemoryUsage {
  refuseIfBlocked("memory");
  const { tensors, bytes, evictedBytes } = usage;
  return { tensors, bytes, heapBytes: core.HEAPU8.length, evictedBytes };
}
