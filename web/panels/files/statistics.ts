// Summarizes a tensor piece by piece, so that a large one neither fills memory nor stalls the page.
import * as tl from "tensorlane";
import { pause } from "../../shared/dom";
import { realValues } from "../../shared/preview";

const PIECE_SIZE = 2 ** 20;
const MAX_BINS = 64;

/** Of the finite elements, or for complex ones of their magnitudes. */
export interface Statistics {
  count: number;
  min: number;
  max: number;
  mean: number;
  /** Of the population, as NumPy's `std` is. */
  std: number;
  /** Counts in equal steps from `min` to `max`. */
  bins: number[];
}

const read = (x: tl.Tensor) => Number(x.item());

/** Calls `visit` with the finite values of each piece that has any, in float64. */
async function forEachPiece(x: tl.Tensor, signal: AbortSignal, visit: (values: tl.Tensor) => void) {
  for (let start = 0; start < x.numel; start += PIECE_SIZE) {
    if (start > 0) await pause();
    signal.throwIfAborted();
    tl.scope(() => {
      // A file's tensor is row-major or column-major, so this is a view.
      const flat = (x.isContiguous() ? x : x.T).reshape(-1);
      const values = realValues(flat.get(`${start}:${start + PIECE_SIZE}`));
      const mask = values.isfinite();
      const finite = mask.all().item() ? values : values.maskedSelect(mask);
      if (finite.numel > 0) visit(finite);
    });
  }
}

/** Gives null if no element is finite. Rejects once `signal` is aborted. */
export async function statisticsOf(x: tl.Tensor, signal: AbortSignal): Promise<Statistics | null> {
  let count = 0;
  let min = Infinity;
  let max = -Infinity;
  await forEachPiece(x, signal, (values) => {
    count += values.numel;
    min = Math.min(min, read(values.amin()));
    max = Math.max(max, read(values.amax()));
  });
  if (count === 0) return null;

  // In units of a power of two near the largest value, no sum or square overflows.
  const unit = 2 ** Math.min(1023, Math.floor(Math.log2(Math.max(-min, max) || 1)));
  const range = max / unit - min / unit;
  const isWhole = !x.dtype.is("inexact");
  const usefulBins = isWhole || min === max ? max - min + 1 : Math.ceil(2 * Math.sqrt(count));
  const binCount = Math.min(MAX_BINS, usefulBins);
  const bins = new Array<number>(binCount).fill(0);
  let seen = 0;
  let mean = 0;
  let squares = 0;
  await forEachPiece(x, signal, (values) => {
    const scaled = values.div(unit);
    const shift = read(scaled.mean()) - mean;
    const share = values.numel / (seen + values.numel);
    squares += read(scaled.var({ correction: 0 })) * values.numel + shift ** 2 * seen * share;
    mean += shift * share;
    seen += values.numel;

    const places = scaled.sub_(min / unit).mul_(binCount / (range || 1));
    const counts = places
      .clamp(0, binCount - 1)
      .to(tl.int32)
      .bincount({ minlength: binCount });
    for (const [bin, added] of counts.toTypedArray().entries()) {
      bins[bin] = (bins[bin] ?? 0) + Number(added);
    }
  });
  return { count, min, max, mean: mean * unit, std: Math.sqrt(squares / count) * unit, bins };
}
