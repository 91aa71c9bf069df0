// The pool of embind instances: making and deleting one costs far more than a small op.
import { _reset, core, type NativeTensor } from "../core.js";

const MAX_SPARES = 1024;
const spares: NativeTensor[] = [];

export function takeNative(): NativeTensor {
  const spare = spares.pop();
  if (spare !== undefined) return spare;
  const native = new core.Tensor();
  native.pointer = native.address() | 0;
  native.handle = null;
  return native;
}

export function releaseNative(native: NativeTensor): void {
  if (spares.length < MAX_SPARES) {
    _reset(native.pointer);
    spares.push(native);
  } else {
    native.delete();
  }
}

/** Frees the spares, which may lie between free blocks. Returns whether there were any. */
export function dropSpares(): boolean {
  const dropped = spares.splice(0);
  for (const native of dropped) native.delete();
  return dropped.length > 0;
}

/** A tensor's header: the fields below, then its shape, then its strides. */
export type Layout = readonly number[];

export const DTYPE = 0;
export const WEAK = 1;
export const META = 2;
export const OFFSET = 3;
export const RANK = 4;
export const SHAPE = 5;

const layoutIndex = core.layoutAddress() / 8;

export function readLayout(native: NativeTensor): Layout {
  core._save_layout(native.pointer);
  const fields = core.HEAPF64;
  const layout = new Array<number>(SHAPE + 2 * fields[layoutIndex + RANK]);
  for (let i = 0; i < layout.length; i++) layout[i] = fields[layoutIndex + i];
  return layout;
}

/** Gives `native` this layout on the storage of `sibling`, or else on a new one. */
export function restoreLayout(
  native: NativeTensor,
  layout: Layout,
  sibling: NativeTensor | null,
  storageBytes: number,
): boolean {
  const fields = core.HEAPF64;
  for (let i = 0; i < layout.length; i++) fields[layoutIndex + i] = layout[i];
  return native.restore(sibling === null ? 0 : sibling.pointer >>> 0, storageBytes) >= 0;
}
