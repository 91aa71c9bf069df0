// The same values in other places in memory.
import * as tl from "tensorlane";

/** Gaps hold ones, so that a kernel that reads one is likely to give a wrong answer. */
const backing = (x, shape) => tl.ones(shape, { dtype: x.dtype });

/** Each maker returns a new, writable tensor that equals `x`. */
export const layouts = {
  contiguous: (x) => backing(x, x.shape).copy_(x),

  transposed: (x) => backing(x, x.shape.toReversed()).T.copy_(x),

  /** Every third element of the last dim. */
  strided: (x) =>
    backing(x, [...x.shape, 3])
      .get("...", 1)
      .copy_(x),

  /** Negative strides in every dim. */
  reversed: (x) =>
    backing(x, x.shape)
      .get(...x.shape.map(() => "::-1"))
      .copy_(x),

  /** Unaligned, with a gap after each row. */
  offset: (x) =>
    backing(
      x,
      x.shape.map((size) => size + 2),
    )
      .get(...x.shape.map(() => "1:-1"))
      .copy_(x),
};

/** A read-only view that repeats `x` along a new first dim, with a stride of 0. */
export const expanded = (x, count) => x.unsqueeze(0).expand(count, ...x.shape);
