import { callInternal, requireAlive } from "./call.js";
import { describe, isPlainObject } from "./guard.js";
import { handleOf, isTensor, type Tensor } from "./tensor.js";

const MAX_DEPTH = 256;
const MAX_ITEMS = 2 ** 20;

const identities = new WeakMap<Tensor, number>();
let identityCount = 0;

function identityOf(tensor: Tensor): number {
  requireAlive("hash", handleOf(tensor));
  if (!identities.has(tensor)) identities.set(tensor, ++identityCount);
  return identities.get(tensor) as number;
}

/** `known` holds the tuples seen so far, so that one which appears many times is hashed once. */
function hashOf(value: unknown, depth: number, known: Map<unknown, number>): number {
  if (isTensor(value)) return callInternal("hashIdentity", "hash", [identityOf(value)]) as number;
  if (!Array.isArray(value) && !isPlainObject(value))
    return callInternal("hash", "hash", [value]) as number;
  if (!Array.isArray(value) || !Object.isFrozen(value)) {
    throw new TypeError(
      `hash: ${describe(value)} is unhashable, since it can change; use tl.tuple()`,
    );
  }
  if (depth === MAX_DEPTH)
    throw new RangeError(`hash: tuples can be nested at most ${MAX_DEPTH} deep`);
  if (!known.has(value)) {
    if (value.length > MAX_ITEMS)
      throw new RangeError(`hash: a tuple has at most ${MAX_ITEMS} items`);
    const hashes = Array.from(value, (item) => hashOf(item, depth + 1, known));
    known.set(value, callInternal("hashTuple", "hash", [hashes]) as number);
  }
  return known.get(value) as number;
}

/**
 * A safe integer that is the same for values that compare equal. Scalars, strings, dtypes, devices
 * and tuples hash by value, and tensors by identity.
 */
export function hash(value: unknown): number {
  return hashOf(value, 0, new Map());
}

/** A frozen array, which unlike a mutable one can be hashed. */
export function tuple<Items extends unknown[]>(...items: Items): Readonly<Items> {
  return Object.freeze(items);
}
