// Turns the masks of `MultiheadAttention` into one that is added to the scores.
import { full, where } from "../generated/ops.js";
import type { Tensor } from "../tensor.js";

export interface Masks {
  keyPaddingMask: Tensor | null;
  attnMask: Tensor | null;
  isCausal: boolean;
}

/** Under `infer`, a size that is a symbol or unknown may turn out to be any other. */
const mayEqual = (a: unknown, b: unknown): boolean =>
  a === b || typeof a !== "number" || typeof b !== "number";

export function requireShape(name: string, { shape }: Tensor, expected: readonly unknown[]): void {
  const fits = shape.length === expected.length && shape.every((n, i) => mayEqual(n, expected[i]));
  if (fits) return;
  throw new RangeError(
    `MultiheadAttention: ${name} must have the shape [${expected.join(", ")}], got [${shape.join(", ")}]`,
  );
}

/** In a bool mask, true means "do not attend". */
function additive(name: string, mask: Tensor, { dtype }: Tensor): Tensor {
  if (mask.dtype.name === "bool") return where(mask, -Infinity, 0, { dtype });
  if (mask.dtype.is("float")) return mask.to(dtype);
  throw new TypeError(`MultiheadAttention: ${name} must be bool or float, got ${mask.dtype}`);
}

/** Broadcasts to [batch, heads, targets, sources]. `queries` is [batch, heads, targets, width]. */
export function combineMasks(
  { keyPaddingMask, attnMask, isCausal }: Masks,
  queries: Tensor,
  sources: number,
): Tensor | undefined {
  const [batch, heads, targets] = queries.shape;
  let mask: Tensor | undefined;
  if (attnMask?.ndim === 3) {
    requireShape("attnMask", attnMask, [
      typeof batch === "number" ? batch * heads : null,
      targets,
      sources,
    ]);
    mask = additive("attnMask", attnMask, queries).unflatten(0, [batch, heads]);
  } else if (attnMask !== null) {
    requireShape("attnMask", attnMask, [targets, sources]);
    mask = additive("attnMask", attnMask, queries);
  } else if (isCausal) {
    const { dtype, device } = queries;
    mask = full([targets, sources], -Infinity, { dtype, device }).triu(1);
  }
  if (keyPaddingMask === null) return mask;
  requireShape("keyPaddingMask", keyPaddingMask, [batch, sources]);
  const padding = additive("keyPaddingMask", keyPaddingMask, queries).unsqueeze(1).unsqueeze(1);
  return mask?.add(padding) ?? padding;
}
